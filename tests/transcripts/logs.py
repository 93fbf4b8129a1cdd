"""Writes conversations as each agent would have logged them."""

import json
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple

NOW = datetime(2027, 3, 10, 12, tzinfo=UTC)
AGENTS = ("claude", "codex", "pi", "mimo", "opencode")
_ids = count(1)


class Run(NamedTuple):
    command: str
    error: str = ""
    output: str = "ok"


class Edit(NamedTuple):
    path: str


class Reply(NamedTuple):
    text: str


class Injected(NamedTuple):
    text: str


class Talk(NamedTuple):
    """A plain string among the turns is what the person typed."""

    id: str
    turns: list
    days_ago: float = 1
    directory: str = ""

    def timed(self):
        start = NOW - timedelta(days=self.days_ago)
        return [(start + timedelta(seconds=10 * n), turn) for n, turn in enumerate(self.turns)]


def talks(*turn_lists):
    """One conversation for each list, the last being the latest."""
    total = len(turn_lists)
    return [Talk(f"ses_{n:03}", list(turns), 1 + 5 * (total - n) / total) for n, turns in enumerate(turn_lists, 1)]


def write(agent, folder, conversations, project):
    """Returns the folder."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    conversations = [talk._replace(directory=talk.directory or str(project)) for talk in conversations]
    if agent in ("mimo", "opencode"):
        with closing(database(folder, agent)) as connection, connection:
            for talk in conversations:
                insert(connection, talk, project=talk.directory)
    else:
        for talk in conversations:
            write_lines(folder / f"{talk.id}.jsonl", LINES[agent](talk))
    return folder


def write_subagent(agent, folder, talk, parent):
    """Pi has no subagents, so nothing is written for it."""
    if agent == "claude":
        lines = ({**line, "isSidechain": True, "sessionId": parent} for line in claude_lines(talk))
        write_lines(folder / parent / "subagents" / f"agent-{talk.id}.jsonl", lines)
    elif agent == "codex":
        source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}
        write_lines(folder / f"{talk.id}.jsonl", codex_lines(talk, source=source))
    elif agent != "pi":
        with closing(database(folder, agent)) as connection, connection:
            insert(connection, talk, parent=parent, project=talk.directory)


def write_forked(agent, folder, talk):
    """The conversation, and a fork that replays it."""
    fork = talk._replace(id=f"{talk.id}f")
    if agent in LINES:
        lines = list(LINES[agent](talk))
        write_lines(folder / f"{talk.id}.jsonl", lines)
        write_lines(folder / f"{fork.id}.jsonl", json.loads(json.dumps(lines).replace(talk.id, fork.id)))
    else:
        with closing(database(folder, agent)) as connection, connection:
            insert(connection, talk, project=talk.directory)
            insert(connection, fork, project=talk.directory, title="Work (fork #1)")


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")
    return path


def _iso(time):
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def claude_lines(talk):
    def line(time, role, content, **more):
        place = {"sessionId": talk.id, "cwd": talk.directory, "uuid": str(uuid.UUID(int=next(_ids)))}
        return {"type": role, "timestamp": _iso(time), "message": {"role": role, "content": content}, **place, **more}

    for time, turn in talk.timed():
        if isinstance(turn, Run | Edit):
            id, is_run = f"toolu_{next(_ids)}", isinstance(turn, Run)
            name, given = ("Bash", {"command": turn.command}) if is_run else ("Edit", {"file_path": turn.path})
            yield line(time, "assistant", [{"type": "tool_use", "id": id, "name": name, "input": given}])
            result = {"content": turn.error or turn.output, "is_error": bool(turn.error)} if is_run else {}
            yield line(time, "user", [{"type": "tool_result", "tool_use_id": id, **result}])
        elif isinstance(turn, Reply):
            yield line(time, "assistant", [{"type": "text", "text": turn.text}])
        else:
            yield line(time, "user", turn.text, isMeta=True) if isinstance(turn, Injected) else line(time, "user", turn)


def codex_lines(talk, **meta):
    def line(time, kind="response_item", **payload):
        return {"timestamp": _iso(time), "type": kind, "payload": payload}

    def message(time, role, text):
        return line(time, type="message", role=role, content=[{"type": "input_text", "text": text}])

    yield line(talk.timed()[0][0], "session_meta", **{"id": talk.id, "cwd": talk.directory, "source": "cli", **meta})
    for time, turn in talk.timed():
        id = f"call_{next(_ids)}"
        if isinstance(turn, Run):
            arguments = json.dumps({"command": ["bash", "-lc", turn.command]})
            output = f"Exit code: {int(bool(turn.error))}\nWall time: 1 seconds\nOutput:\n{turn.error or turn.output}"
            yield line(time, type="function_call", name="shell", call_id=id, arguments=arguments)
            yield line(time, type="function_call_output", call_id=id, output=output)
        elif isinstance(turn, Edit):
            patch = f"*** Begin Patch\n*** Update File: {turn.path}\n*** End Patch"
            yield line(time, type="custom_tool_call", name="apply_patch", call_id=id, input=patch)
            yield line(time, type="custom_tool_call_output", call_id=id, output="Success.")
        elif isinstance(turn, str):
            yield message(time, "user", turn)
            yield line(time, "event_msg", type="user_message", message=turn)
        else:
            yield message(time, "assistant" if isinstance(turn, Reply) else "developer", turn.text)


def pi_lines(talk, **header):
    def line(time, role, content, **more):
        return {"type": "message", "timestamp": _iso(time), "message": {"role": role, "content": content, **more}}

    yield {"type": "session", "id": talk.id, "cwd": talk.directory, "timestamp": _iso(talk.timed()[0][0]), **header}
    for time, turn in talk.timed():
        if isinstance(turn, Run | Edit):
            id, is_run = f"call_{next(_ids)}", isinstance(turn, Run)
            name, given = ("bash", {"command": turn.command}) if is_run else ("edit", {"path": turn.path})
            output = [{"type": "text", "text": turn.error or turn.output if is_run else ""}]
            yield line(time, "assistant", [{"type": "toolCall", "id": id, "name": name, "arguments": given}])
            yield line(time, "toolResult", output, toolCallId=id, isError=is_run and bool(turn.error))
        elif isinstance(turn, Injected):
            yield {"type": "custom_message", "timestamp": _iso(time), "content": turn.text}
        else:
            role, text = ("assistant", turn.text) if isinstance(turn, Reply) else ("user", turn)
            yield line(time, role, [{"type": "text", "text": text}])


LINES = {"claude": claude_lines, "codex": codex_lines, "pi": pi_lines}


def database(folder, agent="mimo"):
    connection = sqlite3.connect(Path(folder) / ("mimocode.db" if agent == "mimo" else "opencode.db"))
    actor = ", agent_id TEXT DEFAULT 'main'" if agent == "mimo" else ""
    connection.executescript(f"""
        PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS session (id, project_id, parent_id, directory, title, time_created);
        CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, data{actor});
        CREATE TABLE IF NOT EXISTS part (id, message_id, session_id, data);
        CREATE INDEX IF NOT EXISTS part_message ON part (message_id);
        CREATE TABLE IF NOT EXISTS external_import (source, source_key, session_id, source_path);""")
    return connection


def insert(connection, talk, *, title="Work", parent=None, project="p1", actor=None, **message):
    """`message` holds further fields for the data of every message."""
    started = int(talk.timed()[0][0].timestamp() * 1000)
    session = (talk.id, project, parent, talk.directory, title, started)
    connection.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?, ?)", session)
    for time, turn in talk.timed():
        id, (role, part) = f"msg_{next(_ids):08}", _part(turn)
        row = (id, talk.id, int(time.timestamp() * 1000), json.dumps({"role": role, "agent": "build", **message}))
        connection.execute("INSERT INTO message (id, session_id, time_created, data) VALUES (?, ?, ?, ?)", row)
        connection.execute("INSERT INTO part VALUES (?, ?, ?, ?)", (f"prt_{id}", id, talk.id, json.dumps(part)))
        if actor:
            connection.execute("UPDATE message SET agent_id = ? WHERE id = ?", (actor, id))


def _part(turn):
    if isinstance(turn, Run):
        result = {"output": turn.error or turn.output, "metadata": {"exit": int(bool(turn.error))}}
        state = {"status": "completed", "input": {"command": turn.command}, **result}
        return "assistant", {"type": "tool", "tool": "bash", "state": state}
    if isinstance(turn, Edit):
        state = {"status": "completed", "input": {"filePath": turn.path}, "output": ""}
        return "assistant", {"type": "tool", "tool": "edit", "state": state}
    if isinstance(turn, str):
        return "user", {"type": "text", "text": turn}
    role = "assistant" if isinstance(turn, Reply) else "user"
    return role, {"type": "text", "text": turn.text, "synthetic": isinstance(turn, Injected)}
