"""Turning what differs between repetitions into named parameters."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from os.path import commonprefix

from dreamkit.language import secrets

_SHAPES = (
    ("date", r"\d{4}-\d\d-\d\d"),
    ("version", r"v?\d+\.\d+[\w.-]*"),
    ("number", r"#?\d+"),
    ("url", r"https?://\S+"),
    ("environment", r"dev|development|staging|stage|qa|prod|production|preview"),
    ("branch", r"(?:feat|feature|fix|bugfix|hotfix|chore|release)/\S+"),
    ("path", r"\S*/\S*|\S+\.[a-z]{1,4}"),
    ("text", r".* .*"),
)
_FLAG_NAMES = {"-m": "message", "-t": "tag", "-o": "output"}
_OPENING = re.compile(r"""(?:.*[=:/"'_@ ])?""", re.DOTALL)
_CLOSING = re.compile(r"""(?:[/:_@ ].*|\.[a-z].*|["'])?$""", re.DOTALL)


class Parameters:
    """The parameters of one draft. Values that always change together are one parameter."""

    def __init__(self) -> None:
        self.names: dict[tuple[str, ...], str] = {}
        self.secrets = False

    @property
    def examples(self) -> dict[str, list[str]]:
        return {name: [v for v in dict.fromkeys(reversed(values)) if v][:3] for values, name in self.names.items()}

    def template(self, versions: Sequence[Sequence[str]], joiner: str = " ") -> str:
        """The words that all versions share, with `<name>` wherever they differ."""
        pieces: list[str] = []
        for values in _columns(versions, joiner):
            same = len(set(values)) == 1
            piece = values[0] if same else self._varying(values, pieces[-1] if pieces else "")
            pieces += [piece] if piece else []
        text = joiner.join(pieces)
        self.secrets = self.secrets or secrets.REDACTED in text
        return text

    def _varying(self, values: tuple[str, ...], before: str) -> str:
        if all(not value or value.startswith("-") for value in values) and "" in values:
            # A flag that comes and goes is kept if most runs had it.
            return Counter(sorted(values)).most_common(1)[0][0]
        for known, name in self.names.items():
            filled = {value.replace(part, f"<{name}>") for value, part in zip(values, known, strict=True) if part}
            if len(filled) == 1 and all(known):
                return filled.pop()
        opening = found[0] if (found := _OPENING.match(_shared_start(values))) else ""
        rests = [value[len(opening) :] for value in values]
        closing = found[0] if (found := _CLOSING.search(_shared_start([rest[::-1] for rest in rests])[::-1])) else ""
        cores = tuple(rest[: len(rest) - len(closing)] for rest in rests)
        if all(re.match(r"v\d", core) for core in cores):
            opening, cores = opening + "v", tuple(core[1:] for core in cores)
        if cores not in self.names:
            self.names[cores] = self._unused(_name(cores, opening.strip("\"'") or before))
        return f"{opening}<{self.names[cores]}>{closing}"

    def _unused(self, name: str) -> str:
        taken = set(self.names.values())
        return next(n for n in (name, *(f"{name}-{at}" for at in range(2, len(taken) + 3))) if n not in taken)


def _shared_start(texts: Sequence[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071 - characters are meant


def _columns(versions: Sequence[Sequence[str]], joiner: str) -> list[tuple[str, ...]]:
    """The versions side by side: each column is a shared word, or what each version has in its place."""
    latest = versions[-1]
    if all(len(words) == len(latest) for words in versions) and joiner:
        return list(zip(*versions, strict=True))
    matches = []
    for words in versions:
        blocks = SequenceMatcher(None, latest, words, autojunk=False).get_matching_blocks()
        matches.append({a + offset: b + offset for a, b, size in blocks for offset in range(size)})
    columns, starts = [], [0] * len(versions)
    for anchor in (at for at in range(len(latest)) if all(at in match for match in matches)):
        ends = [match[anchor] for match in matches]
        columns.append(tuple(joiner.join(w[start:end]) for w, start, end in zip(versions, starts, ends, strict=True)))
        columns.append((latest[anchor],) * len(versions))
        starts = [end + 1 for end in ends]
    return [*columns, tuple(joiner.join(words[start:]) for words, start in zip(versions, starts, strict=True))]


def _name(values: Sequence[str], before: str) -> str:
    if flag := re.fullmatch(r"(?:--([a-z][a-z-]{1,20})=?|([A-Za-z_]{2,20})=)", before):
        return (flag[1] or flag[2]).lower().replace("_", "-")
    shapes = (name for name, shape in _SHAPES if all(re.fullmatch(shape, value) for value in values if value))
    return _FLAG_NAMES.get(before) or next(shapes, "name")
