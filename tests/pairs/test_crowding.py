import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dreamkit.consolidate import candidates
from dreamkit.consolidate.pairs import columns, crowding
from dreamkit.consolidate.pairs.neighbours import Links

PAIRS = st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda pair: pair[0] < pair[1])


def links_of(pairs):
    return Links(*np.array(list(pairs), np.int64).reshape(-1, 2).T)


@given(st.dictionaries(PAIRS, st.sampled_from([0.0, 0.1, 0.3, 0.6, 0.9])))
def test_support_is_the_best_score_of_a_third_text_with_both(scores):
    firm = {frozenset(pair): score for pair, score in scores.items() if score > 0.1}
    expected = [max(min(firm.get(frozenset((end, third)), 0) for end in pair) for third in range(8)) for pair in scores]
    assert crowding.support(links_of(scores), np.array(list(scores.values()))).tolist() == expected


def test_texts_paired_only_with_one_centre_give_each_other_no_support():
    star = candidates.star(7, range(200_000))
    assert not crowding.support(star, np.ones(len(star.first))).any()


def test_a_third_text_cannot_make_duplicates_of_two_that_their_words_rule_out():
    pairs = [(a, b) for a in range(6) for b in range(a + 1, 6)]
    verdicts = np.zeros((len(pairs), columns.WIDTH))
    verdicts[:, [columns.SAME, columns.SIMILARITY, columns.ENTAILMENT]] = 1, 0.9, 0.99
    verdicts[0, [columns.SAME, columns.DISTINCT]] = 0.05, 0.95
    merge, _ = crowding.scores(links_of(pairs), verdicts)
    assert merge[0] < 0.3 and merge[1:].min() > 0.9
