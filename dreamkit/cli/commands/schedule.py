"""Run a planning command every night at a random time."""

import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    add = actions.add_parser("add", help="schedule a command, such as: add dream MEMORY.md --auto")
    add.add_argument("--no-cron", action="store_true", help="leave the crontab alone; you call `schedule tick`")
    add.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND…")
    remove = actions.add_parser("remove", help="stop running a job")
    remove.add_argument("id", metavar="JOB", help="an id from `dreamkit status`")
    run_now = actions.add_parser("run-now", help="run a job at once, whatever its gates say")
    run_now.add_argument("id", nargs="?", metavar="JOB", help="by default, every scheduled job")
    actions.add_parser("status", help="the same as `dreamkit status`")
    actions.add_parser("tick", help="run the jobs that are due; for the system's scheduler")


def run(options: argparse.Namespace) -> int | None:
    from dreamkit.cli import main, scheduling

    match options.action:
        case "add":
            scheduling.add(options.command, cron=not options.no_cron)
        case "remove":
            scheduling.remove(options.id)
        case "run-now":
            return scheduling.run_now(options.id)
        case "tick":
            return scheduling.tick()
        case _:
            return main(["status"])
    return None
