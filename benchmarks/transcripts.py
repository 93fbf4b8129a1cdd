"""Mining and distilling, through the library, the widget and the command line."""

import random
import tempfile
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import orjson

from benchmarks.timing import Row, command_with_peak, seconds
from dreamkit.distill.distilling import find_routines
from dreamkit.mine.mining import mine_transcripts
from dreamkit.widgets.transcripts import TranscriptsView, choose_project_memory, choose_transcripts

_THINGS = "invoice cart session token report upload search queue profile coupon webhook export ledger tariff".split()  # noqa: SIM905
_PARTS = "parser handler cache form table client schema worker page index validator template".split()  # noqa: SIM905
_SAID = (
    "The {a} {b} fails when the {c} has more than {n} rows. Can you look at src/{a}/{b}.py?",
    "Add a {b} for the {a}, with tests for an empty {c}.",
    "Why does the {a} {b} call the {c} {d} twice? I never noticed that before.",
    "That works. Now rename the {a} {b} and move it next to the {c} {d}.",
    "No, keep the {a} {b} as it was, and only change line {n} of the {d}.",
    "{a} 的 {b} 又报错了，帮我看一下第 {n} 行。",
    "ok, go on",
)
_STATED = (
    "From now on, never call the {a} {b} from the {c} {d}.",
    "We decided to keep the {a} {b} in the {c} service because the {d} is too slow.",
    "以后 {a} 的 {b} 都要写测试。",
)
_COMMANDS = ("pytest tests/test_{a}.py -q", "git diff src/{a}", "rg {b} src", "ruff check src/{a}", "ls src/{c}")
_ROUTINE = ("bumpver 1.{n}.0", "make dist", "twine upload dist/*", "git tag v1.{n}.0")


def measure(large: bool) -> list[Row]:
    megabytes = 500 if large else 5
    with tempfile.TemporaryDirectory() as folder:
        logs, project = Path(folder, "logs"), Path(folder, "project")
        write_logs(logs, project, megabytes)
        memory, size = project / "MEMORY.md", f"{megabytes} MB of transcripts"
        mining, mining_peak = command_with_peak("mine", str(logs), "--into", str(memory))
        distilling, distilling_peak = command_with_peak("distill", str(logs), "--into", str(project / ".claude"))
        view = TranscriptsView(choose_transcripts(logs), choose_project_memory(memory))
        rows = [
            (f"Mine {size}, first time (peak memory {mining_peak} MB)", "command", mining),
            (f"Distill {size} (peak memory {distilling_peak} MB)", "command", distilling),
            (f"Mine {size}, scores cached", "library", seconds(lambda: mine_transcripts(logs, memory).plan())),
            (f"Distill {size}", "library", seconds(lambda: find_routines(logs, project / ".claude").plan())),
            (f"Open Transcripts with {size}", "widget", seconds(view.reload)),
        ]
        if view.error:
            raise view.error
        return rows


def write_logs(logs: Path, project: Path, megabytes: int, *, output_lines: int = 120) -> None:
    """Claude Code logs of one project, all within the last week, so that nothing can be skipped."""
    logs.mkdir()
    (project / ".git").mkdir(parents=True)
    (project / "MEMORY.md").write_text("## Rules\n\n- Never call the cart cache from the invoice form.\n")
    chance, written = random.Random(5), 0
    code = [_filled("    {a}_{b} = load_{c}({d}, limit={n})", chance) for _ in range(5000)]
    while written < megabytes * 1_000_000:
        start = datetime.now(UTC) - timedelta(days=chance.uniform(0.2, 6.5))
        place = {"sessionId": str(uuid.UUID(int=chance.getrandbits(128))), "cwd": str(project), "isSidechain": False}
        lines = (
            {"type": role, "uuid": f"{chance.getrandbits(128):x}", "timestamp": start + timedelta(seconds=at), **place}
            | {"message": {"role": role, "content": content}}
            for at, (role, content) in enumerate(_conversation(chance, code, output_lines))
        )
        written += (logs / f"{place['sessionId']}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, lines)) + b"\n")


def _conversation(chance: random.Random, code: list[str], output_lines: int) -> Iterator[tuple[str, Any]]:
    for _ in range(chance.randint(3, 30)):
        yield "user", _filled(chance.choice(_STATED if chance.random() < 0.03 else _SAID), chance)
        version = chance.randrange(90)
        everyday = [_filled(line, chance) for line in chance.choices(_COMMANDS, k=chance.randint(1, 8))]
        for line in [step.format(n=version) for step in _ROUTINE] if chance.random() < 0.02 else everyday:
            id, at = f"toolu_{chance.getrandbits(64):x}", chance.randrange(len(code))
            output = "\n".join(code[at : at + chance.randint(1, output_lines)])
            failed = chance.random() < 0.08
            output += _filled("\nKeyError: '{a}_{b}'", chance) if failed else ""
            yield "assistant", [{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": line}}]
            yield "user", [{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}]
        yield (
            "assistant",
            [{"type": "text", "text": _filled("I changed the {a} {b} to read the {c} once. ", chance) * 5}],
        )


def _filled(form: str, chance: random.Random) -> str:
    (a, c), (b, d) = chance.sample(_THINGS, 2), chance.sample(_PARTS, 2)
    return form.format(a=a, b=b, c=c, d=d, n=chance.randrange(2, 900))
