"""Whether one sequence of terms holds another, each term in the same role, and adds only detail."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from rapidfuzz.distance import Prefix

from dreamkit.consolidate.pairs.phrasings import BE, MARKERS, Terms, is_participle
from dreamkit.language import lexicon
from dreamkit.language.models import is_common
from dreamkit.language.terms import HYPHEN, PREPOSITIONS, USER, Reading, Term, key_of, keys_of
from dreamkit.language.words import stem, word_set

_NEGATIONS = keys_of(lexicon.NEGATIONS, lexicon.REFUSALS)
_SWEEPING = (_NEGATIONS - {"fail"}) | keys_of(lexicon.UNIVERSALS - {"every"}, lexicon.QUANTIFIERS, lexicon.DUTIES)
_LIMITERS = _NEGATIONS | keys_of(
    lexicon.HEDGES, lexicon.CONDITIONS, lexicon.QUANTIFIERS - {"twice"}, word_set("or can")
)
_SAME_IN_THE_PAST = keys_of(word_set("read put set cut quit let hit cost shut split hurt"))
_ATTITUDES = keys_of(word_set("like love prefer play eat drink speak know"))
_INTENTS, _FALSIFIERS = keys_of(lexicon.INTENTS), keys_of(lexicon.FALSIFIERS)
_RETRACTIONS = (lexicon.PAST_STATES - {"used"}) | word_set(
    "but however anymore longer now according false wrong untrue incorrect outdated obsolete maybe unconfirmed ? "
    "joke joking sarcasm sarcastic dream novel fiction story roleplay hypothetically theory"
)
_RELATIVES, _TIMES, _VERBS = keys_of(lexicon.RELATIVES), keys_of(lexicon.TIMES), keys_of(lexicon.VERBS)
_SPARE = keys_of(word_set("format directory degree"))
_SPARE_AFTER_CODE = _SPARE | keys_of(word_set("file command script flag variable package module"))
_FILLERS = _SPARE_AFTER_CODE | keys_of(word_set("every name named called to by"))
_AFTERTHOUGHTS = _TIMES | MARKERS | keys_of(word_set("every since well twice during so using set"))
_HAVE, _PAST = word_set("has have had having own owns get gets got"), word_set("was were had did got")
_WAYS_OF_LIFE = keys_of(word_set("live work eat drink speak wear drive"))
_STATES = word_set("allergic afraid grateful thankful happy passionate proud")
_ADJECTIVE = re.compile(r"\w{2,}(?:al|ic|ive|ous|ful|ed|ent|ant|ary|able|ible|ish|est|old)|old")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ENDING = re.compile(r"|e|y|e?s|ie[sd]|.?(?:ed|ing)|d|ions?|al|ment")


def has_words_of(full: Reading, part: Reading) -> bool:
    """A quick test that most pairs fail."""
    offered = {key.rstrip("/") for key in full.keys} | full.spellings
    offered |= {term.key for term in part.terms if term.key.isupper()}
    return all(
        t.key.rstrip("/") in offered or t.key == USER or t.key in _FILLERS or t.text in offered for t in part.terms
    )


def covers(offered: Terms, wanted: Terms) -> bool:
    wanted = [word for term in wanted for word in _spelt_out(term, offered) or [term]]
    offered, wanted = _without_spare(offered, wanted), _without_spare(wanted, offered)
    places = list(_places(wanted, offered))
    if not wanted or len(places) < len(wanted):
        return False
    gaps = [offered[before + 1 : at] for before, at in zip([-1, *places], places, strict=False)]
    if any(term.key in _INTENTS for gap in gaps for term in gap):
        return False
    rest = offered[places[-1] + 1 :]
    within = [term for term in rest if term.clause == offered[places[-1]].clause]
    added = [*(term for gap in gaps for term in gap), *within]
    if _is_rule(wanted) and any(
        term.key not in ("all", key_of("always")) or wanted[0].key in _NEGATIONS for term in added
    ):
        return False
    return (
        all(_same_role(wanted, n, offered[at], gaps[n], offered) for n, at in enumerate(places))
        and not _narrows(wanted, gaps[0], within)
        and not _is_only_subject(wanted[0], offered[0], within)
        and _ends_phrase(offered[places[-1]], within)
        and not any(map(_limits, _up_to_reason(added)))
        and not any(term.text.lower() in _RETRACTIONS or term.text.endswith("?") for term in (*added, *rest))
        and not (rest and not within and (rest[0].key in _NEGATIONS or rest[0].text.lower() in lexicon.CONDITIONS))
    )


def short_forms(full: Reading, part: Reading) -> dict[str, str]:
    """For each word of `part` that one of the two texts shortens, how `full` has it."""
    found = {}
    for term in part.terms:
        if words := _spelt_out(term, list(full.terms)):
            first, last = (re.escape(word.text) for word in (words[0], words[-1]))
            if phrase := re.search(rf"\b{first}\b[\w -]{{1,60}}?\b{last}\b", full.text):
                found[term.text] = phrase[0]
        elif term.kind == "word" and (match := full.content.get(term.key)) and match.kind == "word":
            short, long = sorted((stem(term.text.lower()), stem(match.text.lower())), key=len)
            if short != long and long.startswith(short):
                found[term.text] = match.text
    return found


def _spelt_out(term: Term, offered: Terms) -> Terms:
    """The words of `offered` whose initials are this abbreviation. Two initials prove too little."""
    if not (term.kind == "name" and term.key.isupper() and len(term.key) > 2) or any(
        t.key == term.key for t in offered
    ):
        return []
    at = "".join(other.text[0] if other.kind in ("word", "name") else " " for other in offered).upper().find(term.key)
    words = offered[at : at + len(term.key)] if at >= 0 else []
    return [words[0]._replace(glue=term.glue), *words[1:]] if words and words[0].clause == words[-1].clause else []


def _without_spare(terms: Terms, other: Terms) -> Terms:
    """ "In PDF format" and "the src/ directory" say no more than "in PDF" and "src/"."""
    if any(term.key in _SPARE_AFTER_CODE for term in other):
        return terms
    spare = ((), *({"name": _SPARE, "code": _SPARE_AFTER_CODE}.get(term.kind, ()) for term in terms))
    return [term for term, keys in zip(terms, spare, strict=False) if term.key not in keys or term.glue]


def _places(wanted: Terms, offered: Terms) -> Iterator[int]:
    candidates = iter(enumerate(offered))
    for term in wanted:
        yield from next(([at] for at, match in candidates if is_same_word(term, match)), [])


def is_same_word(one: Term, other: Term) -> bool:
    if one.text == other.text:
        return True
    if "code" in (one.kind, other.kind):
        return " " not in one.text and "/" in one.text[1:-1] and one.text.rstrip("/") == other.text.rstrip("/")
    if one.key != other.key or one.key == USER:
        return False
    first, second = one.text.lower(), other.text.lower()
    if "name" in (one.kind, other.kind):
        is_plural = one.key.isupper() or one.key in _TIMES
        return is_plural or (first == second and (one.opens or other.opens))
    if stem(first) != stem(second):
        return True
    shared = Prefix.similarity(first, second)
    return all(_ENDING.fullmatch(word[shared:]) for word in (first, second))


def _is_rule(terms: Terms) -> bool:
    """An order, a denial or a stated value, which any added word may narrow: "Never deploy [on Fridays]"."""
    return _is_order(terms) or any(t.key in _SWEEPING or (t.kind == "number" and BE & {*t.glue}) for t in terms)


def _is_order(terms: Terms) -> bool:
    """It opens with a bare verb, or with a common word that no verb follows."""
    first, opening = terms[0], terms[0].text.lower()
    if first.glue or first.kind != "word" or opening.endswith(("s", "ing", "ed")) or opening in lexicon.IRREGULAR_PASTS:
        return False
    main = list(takewhile(lambda term: term.key not in MARKERS, terms[1:]))
    has_verb = any((BE | _HAVE) & {*t.glue} or (not t.glue and (_is_verb(t) or is_participle(t))) for t in main)
    return first.key in _VERBS or not (has_verb or opening in _STATES or (main and not is_common(opening)))


def _narrows(wanted: Terms, opening: Terms, following: Terms) -> bool:
    """ "Is vegetarian [on weekdays]", "works remotely [on Fridays]" and "is a doctor [of law]" claim less."""
    last = wanted[-1]
    is_state = any(BE.intersection(term.glue) and not term.text.endswith(("ing", "ed")) for term in wanted)
    is_manner = last.kind == "word" and len(wanted) > 1 and (wanted[-2].key in MARKERS or last.text.endswith("ly"))
    is_count = any(term.kind == "number" and _HAVE.intersection(term.glue) for term in wanted)
    if following and ((is_state and "of" in following[0].glue) or (is_count and following[0].glue)):
        return True
    is_standing = any(term.key in _WAYS_OF_LIFE and not is_participle(term) for term in wanted)
    if is_standing and any(term.key in _TIMES for term in (*opening, *following[:1])):
        return True
    return (is_state or is_manner) and any(term.key in _TIMES for term in (*opening, *following[:2]))


def _is_only_subject(wanted: Term, opening: Term, following: Terms) -> bool:
    """ "Moving to Oslo scares her" does not say "Is moving to Oslo"."""
    is_gerund = opening.text.endswith("ing") and not opening.glue and bool(BE.intersection(wanted.glue))
    return is_gerund and any(BE & {*t.glue} or (not t.glue and t.text.endswith(("s", "ed"))) for t in following)


def _limits(term: Term) -> bool:
    """A shop that "closes early on Mondays" does not close on Mondays. The month of May hedges nothing."""
    if term.text == "May" and {"in", "on"} & {*term.glue}:
        return False
    is_relative = term.text in ("early", "late") and not term.glue
    return is_relative or term.key in _LIMITERS or term.text.lower() in lexicon.PAST_STATES


def _up_to_reason(added: Terms) -> Terms:
    """What follows "because" or "so that" explains the claim and cannot limit it."""
    end = next((at for at, term in enumerate(added) if term.text in ("because", "so")), len(added))
    return added[:end]


def _same_role(wanted: Terms, n: int, match: Term, gap: Terms, offered: Terms) -> bool:
    term = wanted[n]
    if n and gap and gap[-1].clause != match.clause and (BE & {*match.glue} or _is_verb(match)):
        gap = [before for before in gap if before.clause == gap[0].clause == offered[0].clause]  # Past an aside.
    gap = _without_asides(gap, match, wanted[n - 1] if n else None)
    if len(gap) > 1 and gap[0].kind == "number" and "of" in match.glue and not term.glue and n:
        gap, match = [], match._replace(glue=())  # An amount: "takes 5 mg of warfarin".
    if term.key in _TIMES and [before.key for before in gap] == [key_of("every")] and wanted[-1].text.endswith("s"):
        gap = []
    glue = [word for before in (*gap, match) for word in before.glue]
    is_named = n > 0 and wanted[n - 1].text in ("named", "called")
    has_next = n + 1 < len(wanted)
    return (
        (term.text == match.text or not is_named)
        and (term.owns == match.owns or (has_next and not wanted[n + 1].glue))
        and _same_preposition(term, glue, gap)
        and _same_verb(term, match, glue, n == 0, offered)
        and _only_describes(wanted, n, match, gap)
    )


def _without_asides(gap: Terms, match: Term, before: Term | None) -> Terms:
    """Without the name in "a cousin named Leila in Toronto" and "son Mateo plays"."""
    is_name = bool(gap) and all(term.kind == "name" for term in gap) and gap[0].clause == match.clause
    if is_name and before and ("named" in gap[0].glue or (before.key in _RELATIVES and not gap[0].glue)):
        return [] if not any(term.owns or term.glue for term in gap[1:]) and not gap[0].owns else gap
    return gap


def _same_preposition(term: Term, glue: list[str], gap: Terms) -> bool:
    mine, theirs = ([word for word in words if word in PREPOSITIONS][-1:] for words in (term.glue, glue))
    if any(before.key in MARKERS for before in gap):
        return False
    if mine == theirs or (term.kind == "name" and {*mine, *theirs} == {"in", "as"} and term.key.isupper()):
        return True
    if term.kind == "number" and "in" in (*mine, *theirs) and not _YEAR.fullmatch(term.text):
        return False  # "Is 3 days" and "is in 3 days".
    is_value = term.kind in ("code", "number") or term.key in _TIMES or ":" in (*term.glue, *glue)
    return is_value and not (mine and theirs) and not gap


def _same_verb(term: Term, match: Term, glue: list[str], first: bool, offered: Terms) -> bool:
    """ "Has", "is" and the tense must agree. A note may leave out its "is"."""
    mine, theirs = _form(term, term.glue), _form(match, glue)
    if term.text.endswith("s") != match.text.endswith("s") and _loses_repetition(term, offered):
        return False
    if term.text == match.text and not (BE | _HAVE | _PAST | {"will"}).intersection([*term.glue, *glue]):
        return True
    if first and not term.glue and glue == ["is"] and term.text.lower() == match.text and match.text.endswith("ing"):
        return True
    if theirs == "perfect" and mine == "present":
        return any(other.text == "since" for other in offered)
    if {mine, theirs} == {"perfect", "past"}:
        return True
    if mine != theirs:
        return False
    has = bool(_HAVE.intersection(term.glue))
    if has and term.text.endswith("s") and not match.text.endswith("s"):
        return False
    # The "own" of "opened her own shop" is no verb: she opened a shop.
    if has != bool(_HAVE.intersection(glue) - ({"own"} if term.glue in (("a",), ("an",)) else set())):
        return False
    is_, was = (bool(BE.intersection(words)) for words in (term.glue, glue))
    is_placed = is_ and bool(PREPOSITIONS.intersection(term.glue))  # "Is in Paris", unlike "In Paris, it rains".
    return is_ == was or (first and not is_placed) or ":" in (*term.glue, *glue) or "passive" in (*term.glue, *glue)


def _loses_repetition(term: Term, offered: Terms) -> bool:
    """ "On Monday" is not "on Mondays", and "read" may be the past of "reads"."""
    is_one_time = term.key in _TIMES and not any(other.key == key_of("every") for other in offered)
    return is_one_time or term.key in _SAME_IN_THE_PAST


def _form(term: Term, glue: tuple[str, ...] | list[str]) -> str:
    words, is_ing = set(glue), term.text.endswith("ing") and term.kind == "word"
    if "will" in words:
        return "future"
    if words & _PAST:
        return "past"
    if words & {"has", "have"} and ("been" in words or is_participle(term)):
        return "perfect"
    if "being" in words or (is_ing and (words & BE or (term.opens and term.key in _VERBS))):
        return "progressive"
    is_past = term.text.endswith("ed") or term.text.lower() in lexicon.IRREGULAR_PASTS
    return "past" if is_past and not words & (BE | {"a", "an", "the", "get", "gets"}) else "present"


def _only_describes(wanted: Terms, n: int, match: Term, gap: Terms) -> bool:
    """Words put before a term may list others beside it, give its size or describe it, but not make it another."""
    term, first = wanted[n], n == 0
    if not gap or [before.text.lower() for before in gap] in (["all"], ["always"]):
        return True
    if [before.text.lower() for before in gap] == ["recently"] and _form(match, match.glue) == "past":
        return True
    if any(before.key in _RELATIVES or before.owns for before in gap):
        return False
    if first and "passive" in term.glue:
        return all(before.kind == "name" or before.opens for before in gap) and gap[-1].key not in _VERBS
    if gap[-1].clause != match.clause or "and" in match.glue:
        # An aside between commas, an opening phrase, or the earlier items of a list.
        return bool(PREPOSITIONS.intersection(gap[0].glue)) if first else not any(_is_verb(t) for t in gap)
    if term.kind != "word" or "the" in term.glue or HYPHEN in match.glue or (first and not term.glue):
        return False
    if match.glue or any(before.key in _FALSIFIERS for before in gap):
        return False
    # "A formal dinner" is a dinner, but an allergy to "soy milk" is none to milk.
    is_one_of = bool({"a", "an"} & {*term.glue}) and not any(set(before.glue) - {HYPHEN} for before in gap[1:])
    is_whole_kind = any(other.key in _ATTITUDES for other in wanted)
    is_object = n > 0 and not term.glue and not any(set(t.glue) - {HYPHEN} for t in gap) and (_is_verb(wanted[n - 1]))
    if is_one_of and gap[0].glue:
        return all(HYPHEN in after.glue or _leaves_the_kind(t) for t, after in pairwise([*gap, match]))
    return not is_whole_kind and (is_object or all(map(_is_describing, gap)))


def _leaves_the_kind(term: Term) -> bool:
    """A noun put before another may make it something else, as in "a doll house". Names and adjectives seldom do."""
    return _is_describing(term) or term.kind != "word" or HYPHEN in term.glue or bool(_ADJECTIVE.fullmatch(term.text))


def _is_describing(term: Term) -> bool:
    return term.kind == "number" or term.text in lexicon.PLAIN_ADJECTIVES or term.key in _TIMES


def _is_verb(term: Term) -> bool:
    return term.key in _VERBS and term.kind == "word"


def _ends_phrase(last: Term, following: Terms) -> bool:
    """ "Likes coffee ice cream" does not say "Likes coffee"."""
    if not following or (following[0].glue and HYPHEN not in following[0].glue):
        return True
    after = following[0]
    if HYPHEN in after.glue:
        return False
    is_apposition = after.kind == "name" and last.kind == "word"
    return is_apposition or after.key in _AFTERTHOUGHTS or _is_participle_or_adverb(after.text)


def _is_participle_or_adverb(word: str) -> bool:
    """ "Bed", "breed" and "supply" only end like one."""
    lost = len(word) - len(stem(word.lower()))
    return (word.endswith("ed") and lost > 0) or (word.endswith("ly") and lost > 1)
