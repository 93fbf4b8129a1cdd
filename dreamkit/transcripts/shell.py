"""Cutting a recorded shell command into steps. Nothing here runs anything."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from dreamkit.language.words import word_set

Role = Literal["look", "inspect", "chore", "work"]
"""`look` only reads or lists files, and `inspect` a service; `chore` moves files, processes or variables about."""

_TOKEN = re.compile(
    r"""&&|\|\||[;|\n]|\d?>&\d|(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\$\([^()]*+\)|\\.|&(?!&)|[^\s;|&])++""", re.S
)
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_BARE_WORD = re.compile(r"[a-z][a-z:_-]*\d?[a-z]*")
_ONE_CALL = re.compile(r"""["'](?!print|console|cat\b|puts)([\w:.]++)\([^;\n]*\)["']""")
_PAGERS = word_set("head tail grep less more cat wc")
_LOOKS = _PAGERS | word_set(
    """ls ll dir tree find fd rg ag egrep sed awk cut sort uniq tr nl bat stat file du df pwd which whereis type echo
    printf diff date whoami printenv ps lsof sleep true false clear test [ [[ jq xargs tee cd pushd popd code open vim
    nano apply_patch basename dirname realpath if then else fi for while do done exit set uname hostname id uptime
    free top netstat ss journalctl dmesg man history column xxd hexdump strings readlink md5sum sha256sum yq pgrep"""
)
_CHORES = word_set("rm cp mv mkdir touch chmod chown ln kill pkill killall export unset source . ulimit")
_GIT_LOOKS = word_set("status diff log show blame grep ls-files rev-parse branch remote reflog shortlog describe")
_LOOKING_VERBS = word_set("get describe logs log ps ls list inspect status show view top info images cat search")
_MONITORS = word_set("htop iostat vmstat nvidia-smi squeue sinfo sacct qstat jps ping dig nslookup lsblk lsusb lscpu")
_WRAPPERS = word_set(
    """sudo time env nohup exec npx bunx uvx pnpx python python3 py node bash sh zsh ruby tsx ts-node pwsh powershell
    perl php lua julia Rscript xcrun"""
)
_RUNNERS = frozenset((tool, "run") for tool in ("uv", "poetry", "pipenv", "pdm")) | {
    ("bundle", "exec"),
    ("pnpm", "exec"),
}
_WITH_SUBCOMMAND = word_set(
    """git npm pnpm yarn bun make just cargo go docker docker-compose podman kubectl helm terraform gh glab aws gcloud
    az pip pip3 uv poetry mvn gradle gradlew dotnet alembic prisma fly flyctl brew apt apt-get systemctl manage.py rails
    rake mix ruff twine dbt flutter wrangler R artisan bundle composer conda deno heroku pulumi vercel netlify"""
)
_WITH_TWO = word_set("gh glab aws gcloud az R")
_GROUPS = word_set("compose rollout mod migrate db workspace")
_FLAGS_WITH_VALUE = word_set("-C -c -f -n --filter --prefix --namespace --context -w --workspace -u")


class Step(NamedTuple):
    name: str
    """The program and its subcommands: what stays the same when the arguments change."""
    words: tuple[str, ...]
    role: Role
    verb: str = ""
    """The first argument of an unfamiliar program, which may be a subcommand or a value."""

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def next_word(self) -> str:
        """The word after the name, if it could be a further subcommand."""
        last = self.name.rpartition(" ")[2]
        after = next((word for own, word in pairwise(self.words) if own.rpartition("/")[2] == last), "")
        return after if _BARE_WORD.fullmatch(after) else ""


@lru_cache(maxsize=1 << 14)
def steps(command: str, directory: str = "") -> tuple[Step, ...]:
    """The commands that `&&`, `;` and line breaks chain together, with paths relative to `directory`."""
    if len(directory) > 1:
        command = re.sub(
            rf"{re.escape(directory)}(?:/(?=\w)|(?![\w.-]))", lambda m: "" if m[0][-1] == "/" else ".", command
        )
    found, folder = [], ""
    pipelines = _pipelines(_without_heredocs(command))
    for pipeline in pipelines:
        if pipeline[0][0] in ("for", "while", "until"):
            found.append(_loop([pipeline, *takewhile(lambda inner: inner[0][0] != "done", pipelines)]))
        elif pipeline[0][0] == "cd":
            folder = pipeline[0][-1] if pipeline[0][-1] not in (".", "..", "-", "cd") else ""
        else:
            found.append(_step(pipeline, folder))
    return tuple(found)


def words(command: str) -> list[str]:
    """The command's words and operators, with their quotes."""
    return _TOKEN.findall(command.replace("\\\n", " "))


def _without_heredocs(command: str) -> str:
    while opening := _HEREDOC.search(command):
        closing = re.compile(rf"^\s*{opening[1]}$", re.MULTILINE).search(command, opening.end())
        command = command[: opening.start()] + "…" + (command[closing.end() :] if closing else "")
    return command


def _pipelines(command: str) -> Iterator[list[list[str]]]:
    stages: list[list[str]] = [[]]
    commented = False
    for token in (*words(command), "\n"):
        commented = token != "\n" and (commented or token.startswith("#"))
        if commented or token in ("2>&1", "2>/dev/null"):
            continue
        if token in ("&&", "||", ";", "\n"):
            if stages := [stage for stage in stages if stage]:
                yield stages
            stages = [[]]
        elif token == "|":
            stages.append([])
        else:
            stages[-1].append(token)


def _step(stages: list[list[str]], folder: str) -> Step:
    while len(stages) > 1 and stages[-1][0] in _PAGERS:
        stages.pop()
    named = [_named(stage) for stage in stages]
    name, role, verb = next((found for found in named if found[1] != "look"), named[0])
    words = [word for stage in stages for word in ("|", *stage)][1:]
    return Step(name, (*(("cd", folder, "&&") if folder else ()), *words), role, verb)


def _loop(pipelines: list[list[list[str]]]) -> Step:
    """One step, named after the first command in it that does something."""
    inner = [_step(pipeline, "") for pipeline in pipelines]
    chief = next((step for step in inner if step.role != "look"), inner[0])
    text = "; ".join(step.text for step in inner).replace("; do; ", "; do ").replace("; then; ", "; then ")
    return chief._replace(words=tuple(filter(None, f"{text}; done".split(" "))))


def _remote(arguments: list[str]) -> tuple[str, Role, str]:
    """An ssh call is named after what it runs."""
    quoted = arguments[-1][1:-1] if arguments and arguments[-1][0] in "'\"" else " ".join(arguments[1:])
    inner = steps(quoted) if "ssh" not in quoted else ()
    chief = next((step for step in inner if step.role != "look"), None)
    return (f"ssh {chief.name}", chief.role, "") if chief else ("ssh", "inspect" if inner else "work", "")


def _named(words: list[str]) -> tuple[str, Role, str]:
    program, *rest = _unwrapped(words)
    if program == "ssh":
        return _remote(rest)
    if program in _WRAPPERS and len(rest) == 2 and (call := _ONE_CALL.fullmatch(rest[1])):
        return f"{program} {call[1]}", "work", ""
    if program in _LOOKS or program in _WRAPPERS or rest[-1:] in (["--help"], ["--version"]):
        return program, "look", ""
    if program in _CHORES or _ASSIGNMENT.match(program):
        return " ".join(words), "chore", ""
    pairs = zip(["", *rest], rest, strict=False)
    given = [word for before, word in pairs if not word.startswith("-") and before not in _FLAGS_WITH_VALUE]
    if program not in _WITH_SUBCOMMAND or not given:
        verb = rest[0] if rest and _BARE_WORD.fullmatch(rest[0]) else ""
        looks = program in _MONITORS or (verb and not _LOOKING_VERBS.isdisjoint(rest[:2]))
        return program, "inspect" if looks else "work", verb
    if program == "git":
        return f"git {given[0]}", "look" if given[0] in _GIT_LOOKS else "work", ""
    if given[0] == "run" and program in ("npm", "pnpm", "yarn", "bun"):
        given = given[1:]
    if (program, given[:1]) == ("go", ["run"]):
        return " ".join(["go", *given[:2]]), "work", ""
    if program in ("gradle", "gradlew"):
        given = [task.rpartition(":")[2] for task in given]
    deep = program in _WITH_TWO or (not _GROUPS.isdisjoint(given[:1]) and program != "make")
    name = [program, *given[:1], *filter(_BARE_WORD.fullmatch, given[1 : 1 + deep])]
    looks = name[-1] in _LOOKING_VERBS and program not in ("make", "just", "go") and name[-2] != "rollout"
    # After `exec` come the container and then what runs in it.
    if (
        name[-1] == "exec"
        and program in ("docker", "docker-compose", "podman", "kubectl")
        and (inside := given[len(name) :])
    ):
        name.append(inside[0].rpartition("/")[2])
    return " ".join(name), "inspect" if looks else "work", ""


def _unwrapped(words: list[str]) -> list[str]:
    """From the program that does the work onwards, without the variables and interpreters before it."""
    at = 0
    while at < len(words) - 1:
        word, following = words[at].rpartition("/")[2], words[at + 1]
        if _ASSIGNMENT.match(words[at]) or word in ("do", "then"):
            at += 1
        elif (word, following) in _RUNNERS or word == "timeout" or (word in _WRAPPERS and following in ("-m", "-y")):
            at += 2
        elif word in _WRAPPERS and not following.startswith(("-", "…", "<")):
            at += 1
        else:
            break
    rest = words[at:] or words
    keeps_slash = _ASSIGNMENT.match(rest[0]) or rest[0].startswith("@")
    return [rest[0] if keeps_slash else rest[0].rpartition("/")[2].lstrip("({") or rest[0], *rest[1:]]
