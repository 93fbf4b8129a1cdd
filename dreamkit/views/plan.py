"""Proposals as a reviewer reads them: what stays, what goes, and the words that differ."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from markupsafe import Markup

from dreamkit.plan import Addition, Cited, Plan, Proposal
from dreamkit.views import pieces
from dreamkit.views.diffs import differing, word_diff
from dreamkit.views.display import view
from dreamkit.views.rendering import render
from dreamkit.views.wording import count, day, listed, short_path, shorten, title_of

MAX_SIDES = 6
MAX_CHARACTERS = 1500
_NOUNS = {
    "remove": "memory",
    "move": "entry",
    "update": "memory",
    "add": "entry",
    "create": "file",
    "restore": "memory",
}
_GROUPS = {
    "duplicate": "Duplicates",
    "contradiction": "Conflicts",
    "secret": "Secrets",
    "vague": "Too vague",
}


class Side(NamedTuple):
    """One line of a proposal."""

    role: str
    tone: pieces.Tone
    text: str
    aside: str = ""
    id: str = ""
    """In a conflict, the memory that choosing this side keeps."""


def reason_title(reason: str) -> str:
    return _GROUPS.get(reason) or title_of(reason)


def group_title(proposal: Proposal) -> str:
    return str(proposal.details.get("group") or reason_title(proposal.reason))


def grouped(proposals: Iterable[Proposal]) -> dict[str, list[Proposal]]:
    """Proposals by title: secrets, conflicts and merges first, and otherwise in the plan's order."""
    groups: dict[str, list[Proposal]] = {}
    for proposal in sorted(proposals, key=lambda p: (p.reason != "secret", p.kind != "conflict", p.kind != "merge")):
        groups.setdefault(group_title(proposal), []).append(proposal)
    return groups


def sides(proposal: Proposal, *, whole: bool = False) -> tuple[list[Side], bool]:
    """The proposal's lines, and whether any text was left out to keep them short."""
    if proposal.kind in ("conflict", "restore"):
        return _conflict(proposal) if proposal.kind == "conflict" else _restoration(proposal), False
    texts = [memory.text for memory in proposal.memories]
    cut = not whole and (len(set(texts)) > MAX_SIDES or max(map(len, [*texts, proposal.text or ""])) > MAX_CHARACTERS)
    return _change(proposal, cut), cut


def _restoration(proposal: Proposal) -> list[Side]:
    lost, present = proposal.memories[-1], proposal.survivor
    if present is None:
        return [Side("+ Restore", "good", lost.text, _aside(lost))]
    now, restored = word_diff(present.text, lost.text)
    return [Side("− Now", "bad", now, _aside(present)), Side("+ Restore", "good", restored, _aside(lost))]


def _conflict(proposal: Proposal) -> list[Side]:
    timeline = sorted(proposal.memories, key=lambda memory: memory.date or "")
    lines = []
    for at, memory in enumerate(timeline):
        text = differing(memory.text, timeline[at - 1 if at else min(1, len(timeline) - 1)].text)
        letter = ascii_uppercase[at] if at < len(ascii_uppercase) else str(at + 1)
        aside = _aside(memory) if memory.revision else f"new, {_aside(memory)}"
        lines.append(Side(letter, "info", text, aside, memory.id))
    return lines


def _change(proposal: Proposal, cut: bool) -> list[Side]:
    def clip(text: str) -> str:
        return text[:MAX_CHARACTERS] + "…" if cut and len(text) > MAX_CHARACTERS else text

    survivor, written = proposal.survivor, proposal.text
    rewritten = survivor is not None and written not in (None, survivor.text) and not proposal.additions
    result = clip(written if rewritten and written else survivor.text if survivor else "")
    role = "→ Move" if moves(proposal) else "− Before" if rewritten else "− Remove"
    going = [memory for memory in proposal.memories if rewritten or memory is not survivor]
    lines = []
    for memory, copies in _distinct(going)[: MAX_SIDES if cut else None]:
        text = word_diff(clip(memory.text), result)[0] if survivor else clip(memory.text)
        aside = _aside(memory) if copies == 1 else f"{copies:,} copies"
        if memory.revision or memory.text != written:
            lines.append(Side(role, "bad", text, aside) if memory.revision else Side("Source", "plain", text, aside))
    if survivor:
        text = word_diff(clip((survivor if rewritten or not going else going[0]).text), result)[1]
        lines.append(Side("+ After", "good", text) if rewritten else Side("= Keep", "good", text, _aside(survivor)))
    if written and proposal.additions:
        is_file = proposal.additions[0].placement in ("file", "appended")
        lines.append(Side("+ Add", "good", pieces.listing(clip(written)) if is_file else clip(written)))
    return lines


def moves(proposal: Proposal) -> bool:
    """Whether its memories go to another file."""
    return any(added.placement == "moved" for added in proposal.additions)


def _distinct(memories: list[Cited]) -> list[tuple[Cited, int]]:
    copies = Counter(memory.text for memory in memories)
    first = {memory.text: memory for memory in reversed(memories)}
    return [(first[text], number) for text, number in copies.items()]


def _aside(memory: Cited) -> str:
    when = day(memory.date) if memory.date else "" if memory.place else "date unknown"
    headings, _, line = memory.place.rpartition(", ")
    place = ", ".join(filter(None, [shorten(headings.rsplit(" › ", 1)[-1], 24), shorten(line, 36)]))
    return " · ".join(filter(None, [when, place]))


def whereabouts(proposal: Proposal) -> str:
    """The scope that the proposal concerns, and the files that it adds to."""
    scopes = dict.fromkeys(Path(m.file).name if m.file else m.scope for m in proposal.memories[:50] if m.scope)
    return " ".join([", ".join(list(scopes)[:3]), *map(_target, proposal.additions)]).strip()


def _target(added: Addition) -> str:
    file = short_path(added.path) if added.placement == "file" else Path(added.path).name
    return f"→ {file} › {added.heading.lstrip('# ')}" if added.heading else f"→ {file}"


def card(proposal: Proposal, *, whole: bool = False, review: object = None) -> Markup:
    """One proposal. `review` is how it stands in a review, which adds the buttons."""
    lines, cut = sides(proposal, whole=whole)
    return render("proposal.html", proposal=proposal, sides=lines, cut=cut, where=whereabouts(proposal), review=review)


def cards(proposals: Iterable[Proposal], *, limit: int | None = None) -> Markup:
    """Proposals to read, without buttons."""
    every = list(proposals)
    shown = every[:limit]
    if not shown:
        return pieces.empty("No proposals")
    more = pieces.muted(f"and {len(every) - len(shown):,} more") if len(every) > len(shown) else ""
    return pieces.stack(Markup('<div class="dk-list">{}</div>').format(Markup().join(map(card, shown))), more)


def effect(proposals: Iterable[Proposal], *, past: bool = False) -> str:
    """What applying would do, or did, such as `remove 3 memories and add 1 entry`."""
    done: Counter[str] = Counter()
    for proposal in proposals:
        additions, moved = proposal.due_additions, moves(proposal)
        done["move" if moved else "remove"] += len(proposal.removed)
        if proposal.kind == "restore":
            done["restore"] += 1
        elif additions:
            done["create" if additions[0].placement == "file" else "add"] += not moved
        elif proposal.kind == "rewrite" or proposal.text is not None:
            done["update"] += 1
    verbs = {verb: verb.removesuffix("e") + "ed" if past else verb for verb in _NOUNS if done[verb]}
    return listed([f"{spelt} {count(done[verb], _NOUNS[verb])}" for verb, spelt in verbs.items()])


def group_table(plan: Plan) -> Markup:
    """Each group's size, and how much of it is safe."""
    safe = Counter(map(group_title, plan.safe()))
    rows = [(title, len(group), safe[title], len(group) - safe[title]) for title, group in grouped(plan).items()]
    numbers = ["Proposals", "Safe", "To decide"]
    return pieces.table(["Group", *numbers], rows, numeric=numbers)


@view.register
def plan_view(plan: Plan) -> Markup:
    title = f"{count(len(plan), 'proposal')} for {count(plan.loaded, 'memory')}"
    if not len(plan):
        return pieces.empty(title)
    note = "Nothing has been changed. dreamkit.review(plan) shows them all, with Apply and Undo."
    return pieces.stack(pieces.heading(title, note), group_table(plan), cards(plan, limit=5))
