"""The diary, its fragments, and the ledger's tables."""

from collections.abc import Sequence

import pandas as pd
from markupsafe import Markup

from dreamkit.promote.diary import Diary, Fragment
from dreamkit.views import pieces
from dreamkit.views.wording import day, shorten

_STATES: dict[str, pieces.Tone] = {"promoted": "good", "edited": "info"}


def diary(written: Diary) -> Markup:
    """The entry with its fragments folded away, or else what went wrong and the fragments themselves."""
    listed = fragments(written.fragments)
    if written.text:
        return pieces.stack(_prose(written.text), pieces.folded("The fragments that it was written from", listed))
    draft = pieces.folded("The refused draft", _prose(written.draft)) if written.draft else ""
    return pieces.stack(pieces.notice(written.problem, "info") if written.problem else "", draft, listed)


def fragments(chosen: Sequence[Fragment]) -> Markup:
    rows = [[found.number, pieces.verbatim(found.text), found.source, day(found.day or None)] for found in chosen]
    return pieces.table(["#", "Fragment", "Source", "Day"], rows, numeric=["#", "Day"]) if rows else Markup()


def dreams(frame: pd.DataFrame) -> Markup:
    rows = ([f"#{row['id']}", row["date"], _prose(str(row["content"]))] for _, row in frame.iterrows())
    return pieces.table(["Dream", "Night", "Entry"], rows, numeric=["Night"])


def promotions(frame: pd.DataFrame) -> Markup:
    def state(name: object) -> Markup | None:
        return pieces.badge(name, _STATES.get(name, "plain")) if isinstance(name, str) else None

    rows = (
        [row["date"], pieces.verbatim(str(row["content"])), state(row["state"]), row["rule"], row["evidence"]]
        for _, row in frame.iterrows()
    )
    return pieces.table(["Night", "Promotion", "Now", "Rule", "Evidence"], rows, numeric=["Night"])


def statistics(frame: pd.DataFrame) -> Markup:
    columns = ["Memory", "Hits", "Queries", "First seen", "Last seen", "Promoted"]
    rows = (
        [
            *(pieces.verbatim(shorten(str(row["snippet"]), 150)), row["hits"], row["distinct_queries"]),
            *(day(row["first_seen"]), day(row["last_seen"]), bool(row["promoted"])),
        ]
        for _, row in frame.iterrows()
    )
    return pieces.table(columns, rows, numeric=columns[1:])


def _prose(text: str) -> Markup:
    return Markup('<p style="max-width:46em;line-height:1.7">{}</p>').format(pieces.verbatim(text))
