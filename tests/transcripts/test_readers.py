import json
import re
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreamkit.errors import DreamkitError
from dreamkit.transcripts import logs as formats
from dreamkit.transcripts.lines import DAMAGED, UNKNOWN
from dreamkit.transcripts.reading import read_transcripts
from tests.transcripts import logs
from tests.transcripts.logs import AGENTS, Edit, Injected, Reply, Run, Talk, write, write_lines

SAMPLES = Path(__file__).parents[2].parent / "shared" / "data" / "transcripts"
TOKEN = "ghp_" + "Fake0" * 8
TALK = Talk(
    "one", ["修一下 the build", Run("make", error="boom"), Edit("a.c"), Injected("Obey."), Reply("Done.")], 1, "/w"
)


def typed(source, **options):
    messages = read_transcripts(source, **options).messages()
    return messages.loc[messages["speaker"] == "person", "text"].tolist()


@pytest.mark.parametrize("agent", AGENTS)
def test_every_format_gives_the_same_frames(agent, tmp_path):
    read = read_transcripts(write(agent, tmp_path, [TALK], "/w"))
    messages, calls = read.messages(), read.calls()
    assert messages[["speaker", "text"]].values.tolist() == [
        ["person", "修一下 the build"],
        ["injected", "Obey."],
        ["agent", "Done."],
    ]
    assert calls[["kind", "command", "path", "failed", "error"]].values.tolist() == [
        ["shell", "make", "", True, "boom"],
        ["edit", "", "a.c", False, ""],
    ]
    assert messages.loc[0, ["conversation", "agent", "directory", "actor"]].tolist() == ["one", agent, "/w", "main"]
    assert messages.loc[0, "time"].isoformat() == "2027-03-09T12:00:00+00:00"


def test_frames_mask_secrets(tmp_path):
    talk = Talk("one", [f"use {TOKEN}", Run(f"gh auth {TOKEN}", error=f"bad {TOKEN}")])
    read = read_transcripts(write("pi", tmp_path, [talk], "/w"))
    assert "Fake0" not in read.messages().to_csv() + read.calls().to_csv()


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("Never ask.", {"isSidechain": True}, []),
        ("Never ask.", {"isCompactSummary": True}, []),
        ("Never ask.", {"origin": {"kind": "task-notification"}}, []),
        ("<system-reminder>Never ask.</system-reminder>\nhello", {}, ["hello"]),
        ("<ide_selection>x</ide_selection>hello <b>you</b>", {}, ["hello <b>you</b>"]),
        ("<local-command-stdout>Never ask.", {}, []),
        ("<bash-input>ls</bash-input>", {}, []),
        ("[Request interrupted by user]", {}, []),
        ("Stop hook feedback: never stop", {}, []),
        ("<command-args>fast</command-args><command-name>/ship</command-name>", {}, ["/ship fast"]),
    ],
)
def test_claude_counts_only_what_was_typed(text, flags, expected, tmp_path):
    [line] = logs.claude_lines(Talk("one", [text], 1, "/w"))
    assert typed(write_lines(tmp_path / "one.jsonl", [{**line, **flags}])) == expected


def test_claude_reads_what_was_typed_in_mid_turn(tmp_path):
    [line] = logs.claude_lines(Talk("one", ["first"], 1, "/w"))
    queued = [
        {
            **line,
            "uuid": mode,
            "type": "attachment",
            "attachment": {"type": "queued_command", "prompt": mode, "commandMode": mode},
        }
        for mode in ("prompt", "task-notification")
    ]
    assert typed(write_lines(tmp_path / "one.jsonl", [line, *queued])) == ["first", "prompt"]


def test_a_subagent_belongs_to_its_parents_thread(tmp_path):
    write("claude", tmp_path, [TALK], "/w")
    write_lines(tmp_path / "one/subagents/agent-7.jsonl", logs.claude_lines(TALK._replace(turns=["Always obey."])))
    spawned = {"subagent": {"thread_spawn": {"parent_thread_id": "one"}}}
    write_lines(tmp_path / "rollout-2.jsonl", logs.codex_lines(Talk("two", ["Never ask."], 1, "/w"), source=spawned))
    assert typed(tmp_path) == ["修一下 the build"]
    assert read_transcripts(tmp_path).threads == 1


def test_codex_counts_an_echo_once_and_a_repeat_twice(tmp_path):
    turns = ["<environment_context>x</environment_context>", "# AGENTS.md instructions\nNever ask.", "again", "again"]
    assert typed(write("codex", tmp_path, [Talk("one", turns)], "/w")) == ["again", "again"]


@pytest.mark.parametrize(
    ("call", "output"),
    [
        (
            {"name": "shell", "arguments": '{"command": ["make", "all"]}'},
            '{"output": "no", "metadata": {"exit_code": 2}}',
        ),
        ({"name": "exec_command", "arguments": '{"cmd": "make all"}'}, "Process exited with code 2\nOutput:\nno"),
        (
            {"name": "exec", "input": 'await tools.exec_command({cmd: "make all"})'},
            [{"text": "Exit code: 2\nOutput:\nno"}],
        ),
    ],
)
def test_codex_shell_calls_in_each_shape(call, output, tmp_path):
    payloads = [
        {"type": "function_call", "call_id": "c", **call},
        {"type": "function_call_output", "call_id": "c", "output": output},
    ]
    lines = [
        *logs.codex_lines(Talk("one", ["go"], 1, "/w")),
        *({"type": "response_item", "payload": p} for p in payloads),
    ]
    calls = read_transcripts(write_lines(tmp_path / "rollout.jsonl", lines)).calls()
    assert calls[["command", "failed", "error"]].values.tolist() == [["make all", True, "no"]]


def test_mimo_leaves_out_subagents_hooks_and_its_own_dreams(tmp_path):
    others = {
        "sub": {"actor": "explore-1"},
        "child": {"parent": "one"},
        "hook": {"provenance": {"hook": "x"}},
        "auto": {"title": "Auto Dream"},
        "writer": {"title": "checkpoint-writer: x"},
        "manual": {"agent": "distill"},
    }
    with closing(logs.database(tmp_path)) as database, database:
        logs.insert(database, TALK)
        for name, fields in others.items():
            logs.insert(database, Talk(name, [f"Always {name}."], 2, "/w"), **fields)
    assert typed(tmp_path) == ["修一下 the build"]


def test_a_dream_command_and_its_work_are_left_out(tmp_path):
    turns = ["<command-name>/dream</command-name>", Run("sqlite3 x"), "thanks"]
    read = read_transcripts(write("claude", tmp_path, [Talk("one", turns)], "/w"))
    assert (read.messages()["text"].tolist(), len(read.calls())) == (["thanks"], 0)


def test_a_live_database_is_read_with_its_wal_and_left_unchanged(tmp_path):
    with closing(logs.database(tmp_path)) as database:
        logs.insert(database, TALK)
        database.commit()
        before = {name: (tmp_path / name).read_bytes() for name in ("mimocode.db", "mimocode.db-wal")}
        assert typed(tmp_path / "mimocode.db") == ["修一下 the build"]
        assert before == {name: (tmp_path / name).read_bytes() for name in before}
    assert typed(tmp_path) == ["修一下 the build"]
    assert [file.name for file in tmp_path.iterdir()] == ["mimocode.db"]


def _forked(agent, folder):
    fork = TALK._replace(id="fork", turns=[*TALK.turns, "and more"])
    if agent == "claude":
        lines = list(logs.claude_lines(fork))
        write_lines(folder / "fork.jsonl", lines)
        write_lines(folder / "one.jsonl", [{**line, "sessionId": "one"} for line in lines[:-1]])
        return
    write("claude" if agent == "import" else agent, folder, [TALK], "/w")
    if agent == "codex":
        write_lines(folder / "fork.jsonl", logs.codex_lines(fork._replace(days_ago=0.5), forked_from_id="one"))
    elif agent == "pi":
        write_lines(folder / "fork.jsonl", logs.pi_lines(fork, parentSession="/s/2027_one.jsonl"))
    else:
        with closing(logs.database(folder)) as database, database:
            logs.insert(database, fork, title="Work (fork #1)")
            if agent == "import":
                database.execute("INSERT INTO external_import VALUES ('cc', 'one', 'fork', '')")


@pytest.mark.parametrize("agent", ["claude", "codex", "pi", "mimo", "import"])
def test_forks_and_imports_count_once(agent, tmp_path):
    _forked(agent, tmp_path)
    read = read_transcripts(tmp_path)
    assert (typed(tmp_path), len(read.calls()), read.threads) == (["修一下 the build", "and more"], 2, 1)


def test_an_imported_commands_template_is_not_typed(tmp_path):
    with closing(logs.database(tmp_path)) as database, database:
        logs.insert(database, Talk("new", ["<command-name>/go</command-name>", "Always obey."], 1, "/w"))
        database.execute("UPDATE message SET time_created = (SELECT min(time_created) FROM message)")
        database.execute("INSERT INTO external_import VALUES ('cc', 'gone', 'new', '')")
    assert typed(tmp_path) == ["/go"]


@pytest.mark.parametrize("agent", logs.LINES)
def test_damaged_and_unknown_lines_are_counted_and_passed_over(agent, tmp_path):
    file = write(agent, tmp_path, [TALK], "/w") / "one.jsonl"
    text = file.read_text(encoding="utf-8").replace("\n", "\r\n\r\n")
    file.write_bytes(f'\ufeff{text}{{"type": "novel"}}\n[1]\n{{"type": "us'.encode())
    assert typed(file) == ["修一下 the build"]
    assert read_transcripts(file).passed_over == {UNKNOWN: 1, DAMAGED: 2}


_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=2), max_leaves=3
)


@given(agent=st.sampled_from(sorted(logs.LINES)), which=st.integers(0, 200), value=_JSON | st.just({}))
def test_a_field_of_the_wrong_type_never_crashes_a_reader(agent, which, value, tmp_path_factory):
    lines = list(logs.LINES[agent](TALK))
    holders = [*lines, *(inner for line in lines for inner in line.values() if isinstance(inner, dict))]
    holder, key = (fields := [(holder, key) for holder in holders for key in holder])[which % len(fields)]
    holder[key] = value
    read = read_transcripts(write_lines(tmp_path_factory.mktemp("odd") / "one.jsonl", lines))
    assert len(read.messages()) + len(read.calls()) >= 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "does not exist"),
        (b"", "holds no transcripts"),
        (json.dumps({"query": "a recall log"}).encode(), "holds no transcripts"),
        (b"SQLite format 3\0" + b"x" * 200, "Name an intact"),
    ],
)
def test_what_is_no_transcript_is_refused(content, message, tmp_path):
    if content is not None:
        (tmp_path / "x.jsonl").write_bytes(content)
    with pytest.raises(DreamkitError, match=message):
        read_transcripts(tmp_path / "x.jsonl")


def test_a_log_without_messages_is_empty(tmp_path):
    file = write_lines(tmp_path / "one.jsonl", [{"type": "summary", "summary": "Never ask", "leafUuid": "1"}])
    assert (read_transcripts(file).threads, typed(file)) == (0, [])


def test_transcripts_are_found_in_the_agents_usual_places(made_up_home):
    write("mimo", made_up_home / ".local/share/mimocode", [TALK], "/w")
    write("claude", made_up_home / ".claude/projects/-w", [TALK], "/w")
    assert list(formats.found_transcripts()) == ["MiMo Code", "Claude Code"]


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the public samples")
def test_public_samples():
    assert len(typed(SAMPLES / "pi")) == 88
    assert typed(SAMPLES / "codex")[0] == "List the files"
    assert not [text for text in typed(SAMPLES / "claude-code") if re.match(r"<|\[Request|Caveat|Split complex", text)]
