"""Run the notebooks without a browser; changes no memory and stores no widget state."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="by default, a scratch copy of the demo")
    parser.add_argument("-o", "--output", metavar="DIR", help="save each as NAME.executed.ipynb in this folder")
    parser.add_argument("--only", action="append", metavar="NOTEBOOK", help="a name or an .ipynb file; repeatable")


def run(options: argparse.Namespace) -> int:
    from dreamkit.cli.headless import run_notebooks

    return 0 if run_notebooks(options.source, options.only or [], options.output) else 1
