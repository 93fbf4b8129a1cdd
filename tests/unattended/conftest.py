import argparse
import json

import pytest

from dreamkit.cli import main
from dreamkit.cli.due import add_if_due, gated
from dreamkit.cli.options import add_planning

THINGS = ("apple bridge candle drum engine ferry garden harp", "island jacket kite lamp map net oar")


@pytest.fixture
def store(tmp_path):
    """Thirty memories, two of which are copies."""
    texts = [
        f"Ana {verb} the {thing} at the depot" for verb in ("repairs", "insures") for thing in " ".join(THINGS).split()
    ]
    rows = [{"id": f"m{n}", "memory": text, "user_id": f"u{n}"} for n, text in enumerate(texts[:28])]
    rows += [{"id": id, "memory": "Prefers aisle seats on long flights", "user_id": "ana"} for id in "ab"]
    (path := tmp_path / "memories.json").write_text(json.dumps(rows))
    return path


@pytest.fixture
def dreamkit(capsys):
    """Runs the command, and gives its status with all that it printed."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def attempt(capsys):
    """Puts some work behind a command's gates. Gives `ran`, or what was printed in its place."""

    def run(command, target, *flags, work=lambda: None, oldest=None):
        parser = argparse.ArgumentParser()
        parser.add_argument("source")
        parser.add_argument("--auto", action="store_true")
        add_if_due(parser)
        add_planning(parser)
        ran = []
        guarded = gated(command, "source", oldest=lambda _: oldest)(lambda _: ran.append(True) or work())
        guarded(parser.parse_args([str(target), "--if-due", *flags]))
        printed = "".join(capsys.readouterr())
        return "ran" if ran else printed

    return run


@pytest.fixture
def settings(made_up_home):
    def save(**values):
        from dreamkit.settings import Settings

        Settings().change(unattended=values).save()

    return save
