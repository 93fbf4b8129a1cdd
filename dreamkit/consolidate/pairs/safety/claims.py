"""What kind of claim a text makes: of which time, how certain, and whether a duty, a permission or a wish."""

from itertools import pairwise, takewhile

from dreamkit.consolidate.pairs.safety.grammar import PAST, VERBS
from dreamkit.language import lexicon
from dreamkit.language.terms import Reading, Term, keys_of
from dreamkit.language.words import word_set

_DUTIES = [
    keys_of(word_set(words)) for words in ("must need mandatory", "should ought recommend", "allow may", "able unable")
]
_AIMS = [keys_of(word_set(words)) for words in ("want wish hope", "plan intend")]
_FORBIDDING = {("must", "not"), ("may", "not"), ("not", "allow")}
_ABILITY = _DUTIES[-1]
_EXCUSING = {("need", "not"), ("not", "need"), ("no", "need"), ("no", "must"), ("not", "must")}
_BOTH_OR_NEITHER = (
    lexicon.HEDGES - word_set("may would could around little believe tend hardly think") | {"frequently"},
    lexicon.PAST_STATES - word_set("used once until till"),
)
_PRESENT = word_set("is are has have owns does do get gets must can should")
_OF_ANY_TIME = lexicon.SAME_IN_THE_PAST | word_set("asked learned learnt found decided born")
"""Forms that do not show their tense, and past ones that state something lasting."""
_BEFORE_PARTICIPLE = word_set("a an the be been being is are has have get gets its their her his my our")
_SUBORDINATE = word_set("that which who whose when because since if after before until")
_NEGATIONS = keys_of(lexicon.NEGATIONS)


def agree(first: Reading, second: Reading) -> bool:
    return (
        _agree_in_time(first, second)
        and _agree_in_force(first, second)
        and all(first.spellings.isdisjoint(words) == second.spellings.isdisjoint(words) for words in _BOTH_OR_NEITHER)
        and {_joining(first), _joining(second)} != {"and", "or"}
    )


def _agree_in_force(first: Reading, second: Reading) -> bool:
    """ "Must not" forbids, as "not allowed" does, but "need not" and "does not have to" only excuse."""
    pairs = [set(pairwise(term.key for term in text.terms)) for text in (first, second)]
    if bool(pairs[0] & _EXCUSING) != bool(pairs[1] & _EXCUSING):
        return False
    both_deny = all(text.keys & _NEGATIONS and not text.keys & _ABILITY for text in (first, second))
    forbids = both_deny and any(found & _FORBIDDING for found in pairs)
    return _same_grade(first, second, _AIMS) and (forbids or _same_grade(first, second, _DUTIES))


def _same_grade(first: Reading, second: Reading, scale: list[frozenset[str]]) -> bool:
    one, other = ([bool(text.keys & grade) for grade in scale] for text in (first, second))
    return one == other or not (any(one) and any(other))


def _agree_in_time(first: Reading, second: Reading) -> bool:
    if any(_differ_in_form(term, second.content[key]) for key, term in first.content.items() if key in second.content):
        return False
    return len({_tense(first), _tense(second)} - {""}) < 2


def _differ_in_form(one: Term, other: Term) -> bool:
    """ "Reads" and "read", or "is paid" and "is being paid"."""
    forms = {one.text.lower(), other.text.lower()}
    is_either = len(forms) > 1 and "read" in forms and not (one.glue or other.glue)
    return is_either or (len(forms) == 1 and bool({"being", "been"} & (set(one.glue) ^ set(other.glue))))


def _tense(text: Reading) -> str:
    """That of the first verb of its main clause; nothing where that does not show."""
    main = takewhile(lambda term: term.opens or _SUBORDINATE.isdisjoint((*term.glue, term.text)), text.terms)
    for at, term in enumerate(main):
        word = term.text.lower()
        if "will" in term.glue:
            return "" if term.key == "not" else "future"
        if word in _OF_ANY_TIME or ":" in term.glue:
            return ""
        if PAST.intersection(term.glue) and "has" not in term.glue:
            return "past"
        if _PRESENT.intersection((*term.glue, word)) or (word.endswith(("s", "ing")) and _is_verb(term, at)):
            return "present"
        if _is_past(term) and not (at == 0 and _is_followed_by_verb(text)):
            return "past"
    return "present"


def _is_verb(term: Term, at: int) -> bool:
    return not term.glue and (term.key in VERBS or (at == 0 and term.text.endswith("ing")))


def _is_past(term: Term) -> bool:
    word = term.text.lower()
    is_regular = word.endswith("ed") and term.key != word and not word.endswith("eed")
    is_past = term.kind == "word" and (is_regular or word in lexicon.IRREGULAR_PASTS)
    return is_past and not _BEFORE_PARTICIPLE.intersection(term.glue) and word not in ("called", "named")


def _is_followed_by_verb(text: Reading) -> bool:
    """ "Missed appointments are charged" opens with no verb."""
    _, *rest = text.terms[:4]
    verbs = (at for at, term in enumerate(rest) if _PRESENT.intersection((*term.glue, term.text)))
    return bool(at := next(verbs, 0)) and not any(term.glue for term in rest[:at])


def _joining(text: Reading) -> str:
    """After a denial, "or" means each."""
    is_choice = "or" in text.spellings and not text.keys & _NEGATIONS
    return "or" if is_choice else "and" * ("and" in text.spellings)
