"""Open the notebooks in JupyterLab; with no source, on a scratch copy of the demo."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help="a memory file, export, mem0 folder or config")
    parser.add_argument("--folder", metavar="DIR", help="where your copies of the notebooks are kept")
    parser.add_argument("--port", type=int, help="the port to listen on")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.epilog = "Any other option goes to JupyterLab. Write it as --name=value."
    parser.allow_abbrev = False
    parser.set_defaults(extra=[])


def run(options: argparse.Namespace) -> int:
    from dreamkit.cli import jupyter

    port = [] if options.port is None else [f"--port={options.port}"]
    browser = ["--no-browser"] if options.no_browser else []
    return jupyter.start(jupyter.prepare(options.source, options.folder, [*port, *browser, *options.extra]))
