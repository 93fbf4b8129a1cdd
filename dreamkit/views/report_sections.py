"""A report's sections. With `text=False`, nothing that a person or an agent wrote or named is shown."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import fields, replace
from importlib.metadata import version
from pathlib import Path

from markupsafe import Markup

from dreamkit import __version__
from dreamkit.language import secrets
from dreamkit.plan import Plan, Proposal
from dreamkit.runs.findings import Findings
from dreamkit.runs.preview import preview
from dreamkit.views import budget, consolidate, pieces, promote
from dreamkit.views.diffs import file_diff
from dreamkit.views.plan import MAX_CHARACTERS, MAX_SIDES, cards, group_title, grouped
from dreamkit.views.report_tables import shown_memories
from dreamkit.views.wording import count, shorten

MAX_CARDS = 120
MAX_GROUPS = 30
MAX_LEAKS = 50
MAX_FILES = 5
MAX_DIFF_LINES = 200
_IN_FULL = "The CSV tables hold them all."
_LIBRARIES = ("ctranslate2", "onnxruntime", "tokenizers", "matplotlib")
_USED_SETTINGS = ("consolidate", "budget", "promote")


def sections(findings: Findings, *, text: bool) -> dict[str, Markup]:
    plan = _presentable(findings, findings.plan, text=text)
    found = {"Health": _health(findings, plan, text), "Secrets": _secrets(findings, text)}
    if findings.budget:
        found["Budget"] = budget.overview(findings.budget, text=text)
    if findings.promotion:
        more = _left_out(len(findings.promotion.field().candidates) - promote.LISTED, "candidate", _IN_FULL)
        found["Promotion"] = pieces.stack(promote.overview(findings.promotion, text=text), more)
    if text:
        found["Proposals"] = _proposals(plan)
        found["File changes"] = _file_diffs(findings, findings.plan, "Consolidation") + (
            _file_diffs(findings, findings.promotion.plan(), "Promotion") if findings.promotion else ""
        )
    found["Provenance"] = _provenance(findings, text)
    return {title: body for title, body in found.items() if body}


def _health(findings: Findings, plan: Plan, text: bool) -> Markup:
    audit = copy(findings.audit)
    audit.memories = shown_memories(findings, text=text)
    return consolidate.health(audit, plan)


def _secrets(findings: Findings, text: bool) -> Markup:
    leaks = findings.leaks
    if not leaks:
        return Markup()
    if not text:
        kinds = Counter(kind for leak in leaks for kind in leak.kinds)
        return pieces.table(["Kind", "Places"], kinds.most_common(), numeric=["Places"])
    rows = [
        [shorten(leak.place, 120), ", ".join(leak.kinds), pieces.verbatim(shorten(leak.text, 100))]
        for leak in leaks[:MAX_LEAKS]
    ]
    return pieces.stack(
        pieces.table(["Where", "Kind", "Masked text"], rows), _left_out(len(leaks) - MAX_LEAKS, "place")
    )


def _proposals(plan: Plan) -> Markup:
    """Every group gets its share of the cards, so that a thousand duplicates cannot crowd out one conflict."""
    groups = grouped(plan)
    shares, spare = {}, MAX_CARDS
    for left, title in zip(range(len(groups), 0, -1), sorted(groups, key=lambda t: len(groups[t])), strict=True):
        shares[title] = min(len(groups[title]), max(spare // left, 1))
        spare -= shares[title]
    parts = []
    for title, members in groups.items():
        note = count(len(members), "proposal") + f", of which the first {shares[title]:,}" * (
            len(members) > shares[title]
        )
        parts += [pieces.heading(title, note), cards(map(_clipped, members[: shares[title]]))]
    return (
        pieces.stack(_left_out(len(plan) - sum(shares.values()), "proposal", _IN_FULL), *parts) if parts else Markup()
    )


def _file_diffs(findings: Findings, plan: Plan, title: str) -> Markup:
    versions = [(path, texts) for path, texts in sorted(preview(plan).items()) if texts[0] != texts[1]]
    diffs = [
        file_diff(_short_lines(before), _short_lines(after), findings.relative(path), max_lines=MAX_DIFF_LINES)
        for path, (before, after) in versions[:MAX_FILES]
    ]
    note = pieces.heading(title, "If every proposal other than the conflicts were applied.")
    return pieces.stack(note, *diffs, _left_out(len(versions) - MAX_FILES, "file")) if diffs else Markup()


def _provenance(findings: Findings, text: bool) -> Markup:
    inputs = [
        [found.role, found.name if text else "left out", _code(found.sha256), found.of] for found in findings.inputs()
    ]
    versions = {"dreamkit": __version__, **findings.models, **{name: version(name) for name in _LIBRARIES}}
    clock = Markup("Clock: {}. The same input and settings with this <code>--now</code> give the same bytes.")
    return pieces.stack(
        Markup("<p>{}</p>").format(clock.format(_code(findings.now.isoformat()))),
        pieces.table(["Input", "Name", "SHA-256", "Of"], inputs),
        pieces.table(["Program or model", "Version"], [[name, _code(found)] for name, found in versions.items()]),
        pieces.heading("Settings", "Those in bold differ from the defaults."),
        pieces.table(["Section", "Values"], _settings(findings, text)),
    )


def _settings(findings: Findings, text: bool) -> Iterator[list[str]]:
    used = zip(_USED_SETTINGS, (True, findings.budget, findings.promotion), strict=True)
    for name in (name for name, is_used in used if is_used):
        section, values = findings.settings.sections()[name], []
        for spec in fields(section):
            value = getattr(section, spec.name)
            is_words = isinstance(value, str | tuple) and value and not spec.metadata.get("choices")
            shown = "(left out)" if is_words and not text else _setting(spec.name, value)
            shape = "{} = {}" if value == spec.default else "<b>{} = {}</b>"
            values.append(Markup(f"<code>{shape}</code>").format(spec.name, shown))
        yield [name, pieces.bar(*values)]


def _setting(name: str, value: object) -> str:
    if isinstance(value, tuple):
        value = "; ".join(Path(item).name if name.endswith("_files") else item for item in value)
    return str(value).lower() if isinstance(value, bool) else shorten(secrets.mask(str(value)), 400) or "none"


def _presentable(findings: Findings, plan: Plan, *, text: bool) -> Plan:
    """With short paths and a bounded number of groups. A group's own title may quote a memory."""
    common = {title for title, _ in Counter(map(group_title, plan)).most_common(MAX_GROUPS)} if text else set()

    def presented(proposal: Proposal) -> Proposal:
        details = {**proposal.details, "group": title if (title := group_title(proposal)) in common else None}
        memories = tuple(m._replace(scope=findings.relative(m.file)) if m.file else m for m in proposal.memories)
        return replace(proposal, memories=memories, details=details)

    return replace(plan, proposals=tuple(map(presented, plan)))


def _clipped(proposal: Proposal) -> Proposal:
    """A card shows a conflict whole, however long."""
    if proposal.kind != "conflict":
        return proposal
    memories = sorted(proposal.memories, key=lambda memory: (memory.id == proposal.keep, memory.date or ""))
    shown = tuple(
        memory._replace(text=_short_lines(memory.text)[: 2 * MAX_CHARACTERS]) for memory in memories[-MAX_SIDES:]
    )
    more = f" Of its {len(memories):,} memories, the latest {MAX_SIDES} are shown." * (len(memories) > MAX_SIDES)
    return replace(proposal, memories=shown, why=proposal.why + more)


def _short_lines(text: str) -> str:
    return "\n".join(line[:MAX_CHARACTERS] + "…" * (len(line) > MAX_CHARACTERS) for line in text.split("\n"))


def _left_out(number: int, noun: str, hint: str = "") -> Markup:
    return pieces.notice(f"Left out to keep this short: {count(number, noun)}. {hint}") if number > 0 else Markup()


def _code(text: str) -> Markup:
    return Markup('<code class="dk-text">{}</code>').format(text)
