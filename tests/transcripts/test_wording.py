import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamkit.cli import main
from dreamkit.language.relative_dates import absolute_dates
from dreamkit.transcripts import shell
from dreamkit.transcripts.records import seconds
from dreamkit.transcripts.wording import scoring
from dreamkit.transcripts.wording.statements import statements

WEDNESDAY = date(2027, 3, 10)


def explicit(message):
    return [(found.kind, found.text) for found in statements(message) if found.force == "explicit"]


@pytest.mark.parametrize(
    ("message", "kind", "text"),
    [
        ("ok, also never rename `a. b` tables!!", "rule", "Never rename `a. b` tables."),
        ("Fix it. From now on, sort imports with isort", "rule", "Sort imports with isort."),
        ("\x1b[32mNever\xa0push to main.\x1b[0m\0", "rule", "Never push to main."),
        ("Could you always add type hints?", "rule", "Always add type hints."),
        ("Please remember that QA shares the staging bucket.", "knowledge", "QA shares the staging bucket."),
        ("The vendor folder is generated. Never edit it.", "rule", "The vendor folder is generated. Never edit it."),
        ("We chose gRPC over REST. Reason: streaming.", "decision", "We chose gRPC over REST. Reason: streaming."),
        *(
            (text, kind, text)
            for kind, text in [
                ("rule", "Always run the tests before you finish."),
                ("rule", "Keep state in the store, never in components."),
                ("rule", "Always format files before committing them."),
                ("rule", "Never cache tokens, because they probably expire today."),
                ("rule", "错误提示必须用中文。"),
                ("decision", "We decided to use queues so we could scale the workers."),
                ("decision", "会议上决定改用 Kafka，主要是吞吐量高。"),
            ]
        ),
        ("对了，以后日志都用英文写", "rule", "以后日志都用英文写。"),
        ("我们决定用 Go 重写网关。因为部署简单。", "decision", "我们决定用 Go 重写网关。 因为部署简单。"),
        ("```\nNever do this\n```\nAlways quote shell variables.", "rule", "Always quote shell variables."),
    ],
)
def test_a_statement_keeps_the_persons_words(message, kind, text):
    assert explicit(message) == [(kind, text)]


@pytest.mark.parametrize(
    "message",
    [
        "I never saw that before",
        "Never do that again.",
        "> Always squash your commits.",
        "Feedback from the reviewer:\n\nAlways squash your commits.",
        "# Review\n\nAlways check the tests.\n\n## Output\n\nNever edit files.",
        "Write a parser with these requirements:\n- Never throw exceptions\n- Always return a list",
        "Just for this task:\n- never run the migrations",
        "Always deploy with the blue profile. Actually, scratch that.",
        'Set the banner to "Never share your password".',
        "Go through the seeds and make every name realistic, then reload the database and show me ten rows.",
        "Download action repository 'checkout' with no tags from the mirror",
        "部署以后页面总是白屏。",
    ],
)
def test_what_only_sounds_like_a_rule(message):
    assert explicit(message) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We decided yesterday.", "We decided on 2027-03-09."),
        ("Starting tomorrow, use v2 until next Monday.", "Starting 2027-03-11, use v2 until 2027-03-15."),
        ("Last Wednesday we agreed", "On 2027-03-03 we agreed"),
        ("We decided on Monday to stop", "We decided on 2027-03-08 to stop"),
        ("It moved two weeks ago and ends next month", "It moved on 2027-02-24 and ends in 2027-04"),
        ("After yesterday's outage last week", "After 2027-03-09's outage in the week of 2027-03-01"),
        ("昨天决定，下周一开始，三天前提出", "2027-03-09决定，2027-03-15开始，2027-03-07提出"),
        ("Never deploy on Friday; call `today()` or date.today for today's date", None),
        ("The trial ends in two weeks", "The trial ends on 2027-03-24"),
        ("Tokens expire in two weeks", None),
        ("We may use port 8080", None),
    ],
)
def test_relative_dates_become_absolute(text, expected):
    assert absolute_dates(text, WEDNESDAY) == (expected or text)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("cd /w && CI=1 npm run build 2>&1 | tail -5; ls", ["npm build"]),
        ("uv run python -m pytest -q && git -C x push", ["pytest", "git push"]),
        ("git commit -m \"$(cat <<'EOF'\na; b && c\nEOF\n)\"\ngh pr create", ["git commit", "gh pr create"]),
        ("cat dump.sql | psql shop # load; it", ["psql"]),
        ("docker compose -f a.yml up -d", ["docker compose up"]),
        ("for f in *.png; do\n optipng $f; done; ssh web 'cd /srv && make up'", ["optipng", "ssh make up"]),
        ("pwsh tools/load.ps1 a.csv && ./gradlew :api:jar", ["load.ps1", "gradlew jar"]),
        ("python -c 'print(1)'; git status; node --version", []),
    ],
)
def test_commands_are_cut_into_named_steps(command, names):
    assert [step.name for step in shell.steps(command, "/w") if step.role != "look"] == names


@given(
    st.lists(st.sampled_from([*"\"'`\\|;&$()<#\n:.。 ", "cd ", "<<E", "uv run ", "never ", "以后", "npm run", "x=1 "]))
)
def test_any_text_can_be_read(pieces):
    text = "".join(pieces)
    assert all(step.name and step.words for step in shell.steps(text))
    assert all(found.text.strip() for found in statements(text))


@pytest.mark.parametrize("stamp", ["9999-12-31T23:59:59-12:00", 1e15, -1, "soon", None])
def test_an_impossible_time_is_unknown(stamp):
    assert seconds(stamp) is None


def test_the_shipped_weights_are_those_that_refit_writes(tmp_path, monkeypatch):
    shipped = json.loads(scoring.WEIGHTS.read_bytes())["weights"]
    monkeypatch.setattr(scoring, "WEIGHTS", tmp_path / "weights.json")
    assert main(["refit", str(Path(__file__).parents[2] / "data" / "labelled"), "--only", "statements"]) == 0
    fitted = json.loads(scoring.WEIGHTS.read_bytes())["weights"]
    assert all(shipped.get(name, [0] * 4) == pytest.approx(row, abs=0.06) for name, row in fitted.items())
