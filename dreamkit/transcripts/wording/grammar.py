"""The kinds of wording that mining listens for. Each language fills in one `Grammar`."""

import re
from dataclasses import dataclass

Cue = re.Pattern[str]


def cue(*alternatives: str, any_case: bool = False) -> Cue:
    """Any of the patterns, for lower-case text. Line breaks and their indentation are layout; other spaces count."""
    return re.compile(re.sub(r"\n *", "", "|".join(f"(?:{pattern})" for pattern in alternatives)), re.I * any_case)


@dataclass(frozen=True, kw_only=True)
class Grammar:
    filler: Cue
    """Opening words that an entry is better without."""
    hint: Cue
    """A word without which no sentence is explicit. It is cheap, and spares most sentences the other cues."""
    sweeping: Cue
    """A word that reaches beyond the task at hand. Without one, or a standing cue, no model's belief makes a rule."""
    unmeant: Cue
    """Questions, guesses, jokes, stories and other people's words."""
    passing: Cue
    """Limits a statement to the task at hand."""
    lasting: Cue
    """Says outright that a statement is meant to last."""
    order: Cue
    """Tells someone what to do, for however long."""
    rule: Cue
    """An order that is standing by its very form."""
    requirement: Cue
    """How something must be, which is a rule unless it specifies the task just asked for."""
    decision: Cue
    settles: Cue
    """A word without which nothing is a decision."""
    remember: Cue
    gotcha: Cue
    habit: Cue
    """A correction or preference, which counts once it is repeated."""
    general: Cue
    """Speaks of a whole class of things, not of the one at hand."""
    fact: Cue
    """A description of the project, which counts once it is repeated."""
    transient: Cue
    """A state that will be over tomorrow."""
    task: Cue
    """Opens a request for one piece of work."""
    points_back: Cue
    """Has no meaning without the sentence before."""
    confirms: Cue
    """A whole sentence that makes its neighbour a rule."""
    reason: Cue
    retraction: Cue
    everywhere: Cue
    """Extends a statement to all of the person's projects."""
    chooses: Cue
    """Its first group that matches names what a statement picks."""
    rejects: Cue
    """Its first group that matches names what a statement turns away from."""
