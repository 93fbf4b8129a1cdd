"""What the words of two texts show: which differ, where, and how near in meaning those are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import log1p

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from dreamkit.language import lexicon, models
from dreamkit.language.entailment import NEUTRAL, STATE, is_common
from dreamkit.language.terms import USER, Reading, Term, keys_of, read

_TIMES, _RELATIVES = keys_of(lexicon.TIMES), keys_of(lexicon.RELATIVES)
_MANY, _SINGLE = keys_of(lexicon.MANY_VALUED), keys_of(lexicon.SINGLE_VALUED)
_NEGATIONS, _REFUSALS = keys_of(lexicon.NEGATIONS), keys_of(lexicon.REFUSALS)
_INTENTS = keys_of(lexicon.INTENTS, lexicon.HEDGES)
_OCCASIONS = keys_of(lexicon.OCCASIONS)
_ATTRIBUTES = [keys_of(words) for words in lexicon.ATTRIBUTES]
_FRAMING = keys_of(lexicon.CHANGES, lexicon.RECENCY, *lexicon.ATTRIBUTES)
_VERBS = keys_of(lexicon.VERBS)
_FRONTED = keys_of(frozenset(("to", "because", "after", "before", "since", "for")))
_NEAR = 0.55
_DERIVED = ("s", "an", "ese", "ish")
SIDE = (
    *("length", "own", "own_share", "unmatched", "unmatched_share", "worst_match", "mean_match", "own_numbers"),
    *("own_names", "own_code", "own_times", "own_relatives", "own_opening", "named_opening", "own_ending"),
    *("negated", "refuses", "changed", "past", "intends", "own_year", "own_after_glue", "subjectless", "spelling"),
)
BOTH = (
    *("similarity", "shared", "shared_share", "shared_names", "shared_numbers", "edits", "swaps", "prefix", "suffix"),
    *("reordered", "many_valued", "single_valued", "rest_similarity", "polarity", "spelling_both", "template"),
    *("numbers_clash", "names_clash", "times_clash", "number_and_word", "swap_similarity", "value_slot"),
    *("years_clash", "traded", "same_opening", "several_clashes", "abbreviated", "names_apart", "subjects_apart"),
    *("occasions_apart", "same_attribute", "both_have"),
)
WIDTH = 2 * len(SIDE) + len(BOTH)
Vectors = Mapping[str, np.ndarray]


def describe(pairs: Sequence[tuple[str, str]], similarities: Iterable[float], model: str) -> np.ndarray:
    """A row a pair: `SIDE` for the first text, `SIDE` for the second, then `BOTH`."""
    by_text = {
        text: _with_names(_subject_first(read(text)), model) for text in {text for pair in pairs for text in pair}
    }
    readings = [(by_text[first], by_text[second]) for first, second in pairs]
    spellings = sorted({term.text.lower() for pair in readings for text in pair for term in text.content.values()})
    vectors = dict(zip(spellings, models.word_vectors(spellings, model), strict=True))
    rows = [_describe(*pair, cosine, vectors) for pair, cosine in zip(readings, similarities, strict=True)]
    return np.array(rows, dtype=np.float64).reshape(-1, WIDTH)


def mirrored(rows: np.ndarray) -> np.ndarray:
    """The rows as they would be with each pair the other way round."""
    size = len(SIDE)
    one, other = np.hsplit(rows[:, WIDTH:], 2)
    return np.hstack([rows[:, size : 2 * size], rows[:, :size], rows[:, 2 * size : WIDTH], other, one])


def closeness(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's cosine, and the share of words without a counterpart on the side that has fewer such."""
    unmatched = SIDE.index("unmatched_share")
    return rows[:, 2 * len(SIDE)].clip(max=1), np.minimum(rows[:, unmatched], rows[:, len(SIDE) + unmatched])


def with_entailment(rows: np.ndarray, entailed: np.ndarray, probe: np.ndarray) -> np.ndarray:
    """`rows` with, for each direction, whether it was tried, its chances and odds, and what `probe` reads in it."""
    tried = ~np.isnan(entailed[:, :, :1])
    chances = np.nan_to_num(entailed[:, :, :STATE], nan=1.0).clip(1e-4).astype(float)
    odds = np.log(chances[:, :, :NEUTRAL] / chances[:, :, NEUTRAL:])
    relations = np.nan_to_num(entailed[:, :, STATE:]) @ probe[:-1] + probe[-1]
    sides = np.concatenate([tried, chances[:, :, :NEUTRAL], odds, relations], axis=2) * tried
    return np.hstack([rows, sides[:, 0], sides[:, 1]])


def _subject_first(text: Reading) -> Reading:
    """ "To study law, Ann moved" with its opening phrase last, since the first term is taken for the subject."""
    terms = text.terms
    if not terms or terms[0].key not in _FRONTED:
        return text
    at = sum(term.clause == terms[0].clause for term in terms)
    if at == len(terms) or terms[at].kind != "name" or terms[at].glue:
        return text
    return replace(text, terms=(terms[at]._replace(opens=True), *terms[at + 1 :], *terms[:at]))


def _with_names(text: Reading, model: str) -> Reading:
    """A capital at the start of a sentence marks a name if the word is no common one."""

    def is_name(term: Term) -> bool:
        if not (term.opens and term.kind == "word" and term.text.istitle()) or term.key == USER:
            return False
        if term.owns:
            return term.key not in _RELATIVES  # "Rose's" and "Mark's" are names, common as the words are.
        is_inflected = term.text.endswith(("ing", "ed", "ly", "es", "ts", "gs", "ps", "ks", "ns"))
        return not is_inflected and term.key not in _VERBS and not is_common(term.text.lower())

    if model != models.ENGLISH or not any(map(is_name, text.terms)):
        return text
    return replace(text, terms=tuple(term._replace(kind="name") if is_name(term) else term for term in text.terms))


def _describe(first: Reading, second: Reading, similarity: float, vectors: Vectors) -> list[float]:
    own = _own(first, second), _own(second, first)
    stacks = [_stack(list(text.content.values()), vectors) for text in (first, second)]
    cosines = stacks[0] @ stacks[1].T / models.SCALE**2
    rows = [
        [at for at, key in enumerate(a.content) if key not in b.keys] for a, b in ((first, second), (second, first))
    ]
    best = cosines.max(axis=1, initial=0)[rows[0]].tolist(), cosines.max(axis=0, initial=0)[rows[1]].tolist()
    rests = stacks[0][rows[0]].sum(axis=0, dtype=float), stacks[1][rows[1]].sum(axis=0, dtype=float)
    rest = rests[0] @ rests[1] / (np.sqrt((rests[0] @ rests[0]) * (rests[1] @ rests[1])) + 1)
    return [
        *_side(first, second, own[0], best[0]),
        *_side(second, first, own[1], best[1]),
        *_both(first, second, own, similarity, rest, cosines),
    ]


def _own(text: Reading, other: Reading) -> list[Term]:
    return [term for key, term in text.content.items() if key not in other.keys]


def _stack(terms: list[Term], vectors: Vectors) -> np.ndarray:
    return np.array([vectors[term.text.lower()] for term in terms], np.float32).reshape(-1, models.DIMENSIONS)


def _side(text: Reading, other: Reading, own: list[Term], matches: list[float]) -> list[float]:
    terms, size = list(text.content.values()), max(1, len(text.content))
    unmatched = sum(min(1.0, max(0.0, (0.75 - match) / 0.4)) for match in matches)
    keys, kinds = {term.key for term in own}, [term.kind for term in own]
    own_opening = bool(terms) and terms[0].key in keys
    return [
        *(log1p(size), log1p(len(own)), len(own) / size, log1p(unmatched), unmatched / size),
        *(min(matches, default=1.0), sum(matches) / len(matches) if matches else 1.0),
        *("number" in kinds, "name" in kinds, "code" in kinds, bool(keys & _TIMES), bool(keys & _RELATIVES)),
        *(own_opening, own_opening and not text.is_subjectless, bool(terms) and terms[-1].key in keys),
        *(_is_negated(text), bool(keys & _REFUSALS), min(2, sum(map(_is_change, own)))),
        *(bool(text.spellings & lexicon.IRREGULAR_PASTS) or _opens_in_past(terms), bool(keys & _INTENTS)),
        any(term.is_year for term in own),
        *(bool(own) and bool(own[0].glue), text.is_subjectless, _spelt_within(text, other)),
    ]


def _is_negated(text: Reading) -> bool:
    return not _NEGATIONS.isdisjoint(text.keys) or (not text.english and any(key[0] in "不没" for key in text.keys))


def _opens_in_past(terms: list[Term]) -> bool:
    return any(term.text.endswith("ed") and not term.glue for term in terms[:3])


def _spelt_within(text: Reading, other: Reading) -> float:
    """The share of its runs of letters that the other has too, which sees past a word cut in two ways."""
    mine, theirs = _pieces(text.text, text.english), _pieces(other.text, text.english)
    return len(mine & theirs) / max(1, len(mine))


@lru_cache(maxsize=2048)
def _pieces(text: str, english: bool) -> frozenset[str]:
    lower = text.lower()
    return frozenset(lower[at : at + 3] for at in range(len(lower) - 2)) if english else frozenset(lower)


def _both(
    first: Reading, second: Reading, own: tuple[list[Term], list[Term]], cosine: float, rest: float, near: np.ndarray
) -> list[float]:
    a, b = list(first.content), list(second.content)
    shared = [key for key in a if key in second.content]
    kinds = [{first.content[key].kind, second.content[key].kind} for key in shared]
    spans = _edit_spans(a, b)
    swaps = [span for span in spans if span[0] < span[1] and span[2] < span[3]]
    prefix, suffix = (spans[0][0], len(a) - spans[-1][1]) if spans else (len(a), len(a))
    size = max(1, min(len(a), len(b)))
    # The Chinese for "a" is "one".
    counted = own if first.english else tuple([term for term in side if term.key != "1"] for side in own)
    numbers, names, times = (all(any(map(is_a, side)) for side in counted) for is_a in (_is_number, _is_name, _is_time))
    words = all(any(term.kind != "number" for term in side) for side in own)
    swapped = [float(near[i:j, k:m].max()) for i, j, k, m in swaps]
    slots = [(first.content[a[i]], second.content[b[k]]) for i, _, k, _ in swaps]
    return [
        *(cosine, log1p(len(shared)), len(shared) / max(1, len(a) + len(b) - len(shared))),
        *(any(kind & {"name", "code"} for kind in kinds), {"number"} in kinds, min(4, len(spans)), min(3, len(swaps))),
        *(prefix / size, suffix / size, shared != [key for key in b if key in first.content]),
        *(not _MANY.isdisjoint(shared), not _SINGLE.isdisjoint(shared), rest),
        *(_is_negative(first) != _is_negative(second), fuzz.ratio(first.text.lower(), second.text.lower()) / 100),
        *(_template(first, second), numbers, names, times, numbers and words, min(swapped, default=_NEAR)),
        any({"is", "are", "是"} & {*one.glue} & {*two.glue} for one, two in slots),
        *(all(any(term.is_year for term in side) for side in own), _have_traded(first, second), a[:1] == b[:1]),
        min(3, *(sum(_is_number(term) or _is_time(term) for term in side) for side in own)),
        _abbreviates(own[0], second) or _abbreviates(own[1], first),
        min(2, _strangers(own[0], second), _strangers(own[1], first)),
        all(_leads_with_stranger(*texts) for texts in ((first, second), (second, first))),
        all(len(side) > 1 and any(term.key in _OCCASIONS for term in side) for side in own),
        _share_attribute(first, second, own),
        all(len(side) == 1 and _is_had(side[0]) for side in own),
    ]


def _share_attribute(first: Reading, second: Reading, own: tuple[list[Term], list[Term]]) -> bool:
    """Whether both give the home, employer or the like of one subject, and differ in nothing but its value."""
    values = [[term for term in side if term.key not in _FRAMING or term.kind == "name"] for side in own]
    if not any(first.keys & words and second.keys & words for words in _ATTRIBUTES):
        return False
    is_value = all(len(side) == 1 or (side and all(map(_is_name, side))) for side in values)
    return is_value and not any(term.opens or term.key in _RELATIVES | _OCCASIONS for side in values for term in side)


def _is_change(term: Term) -> bool:
    return term.kind == "word" and term.text.lower() in lexicon.CHANGES


def _is_had(term: Term) -> bool:
    return term.kind == "word" and not {"has", "have", "owns", "有"}.isdisjoint(term.glue)


def _is_number(term: Term) -> bool:
    return term.kind == "number"


def _have_traded(first: Reading, second: Reading) -> bool:
    """Whether two shared terms have changed places in sentences that are otherwise of one shape."""
    a, b = ([term.key for term in text.terms] for text in (first, second))
    shared = set(a) & set(b)
    a, b = ([key for key in keys if key in shared] for keys in (a, b))
    moved = [(one, other) for one, other in zip(a, b, strict=False) if one != other]
    return len(moved) >= 2 and moved[0] == moved[-1][::-1] and (len(moved) < len(a) or len(a) > 2)


def _strangers(own: list[Term], other: Reading) -> int:
    """How many names and identifiers occur nowhere in the other text."""
    names = (term for term in own if _is_name(term) and not _is_time(term) and not term.key.isupper())
    return sum(not _occurs(term, other) for term in names)


def _occurs(name: Term, other: Reading) -> bool:
    """ "Postgres" occurs in "PostgreSQL" and "Japan" in "Japanese", but "Ann" does not in "Anna"."""
    part = name.text.lower().strip("/.")
    if part not in other.text.lower():
        return False
    holders = [term.text for term in other.terms if part in term.text.lower()]
    is_other_name = all(word.istitle() and word.isalpha() and not word.lower().endswith(_DERIVED) for word in holders)
    return not (name.kind == "name" and holders and is_other_name) or part in map(str.lower, holders)


def _leads_with_stranger(text: Reading, other: Reading) -> bool:
    """Whether what it speaks of, the first thing that it names, is unknown to the other text."""
    return any(_strangers([term], other) for term in text.terms[:1] if term.key not in other.keys)


def _abbreviates(own: list[Term], other: Reading) -> bool:
    short = [term.key for term in own if term.key.isupper() and len(term.key) > 1]
    return bool(short) and any(key in "".join(term.text[0] for term in other.terms).upper() for key in short)


def _is_name(term: Term) -> bool:
    return term.kind in ("name", "code")


def _is_time(term: Term) -> bool:
    return term.key in _TIMES


def _is_negative(text: Reading) -> bool:
    return _is_negated(text) != (not _REFUSALS.isdisjoint(text.keys))


def _template(first: Reading, second: Reading) -> float:
    """How alike the two sentences are in shape, whatever their words."""
    shapes = [[part for term in text.terms for part in (*term.glue, term.kind)] for text in (first, second)]
    return Levenshtein.normalized_similarity(*shapes)


def _edit_spans(a: list[str], b: list[str]) -> list[tuple[int, int, int, int]]:
    """Where the two differ: the start and end in `a`, then in `b`."""
    spans, i, k = [], 0, 0
    for block in Levenshtein.opcodes(a, b).as_matching_blocks():
        if block.a > i or block.b > k:
            spans.append((i, block.a, k, block.b))
        i, k = block.a + block.size, block.b + block.size
    return spans
