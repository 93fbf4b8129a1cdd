from benchmarks import corpus
from dreamkit.consolidate.audit import audit
from tests.pairs.stores import NOW, Listed

WORDINGS = [text for text in corpus.near_copies(6480) if text.startswith("The user") and "dark theme" in text][:140]
OTHERS = ("The user prefers a light theme in the editor", "Keeps bees on the roof")


def test_a_throng_of_near_copies_is_merged_by_way_of_its_centre():
    result = audit(Listed(*WORDINGS, *OTHERS), now=NOW)
    merges = [proposal for proposal in result.plan() if proposal.kind == "merge"]
    assert result.evidence.centres and len(result.pairs) < 2.5 * len(WORDINGS)
    assert sum(len(merge.removed) for merge in merges) >= 0.8 * len(WORDINGS)
    assert not {memory.text for merge in merges for memory in merge.memories}.intersection(OTHERS)


def test_like_texts_that_each_name_their_own_thing_are_no_throng():
    texts = [f"The nightly backup of the customer database wrote its archive to volume {n}" for n in range(100, 180)]
    result = audit(Listed(*texts), now=NOW)
    assert not result.evidence.centres and not any(proposal.kind == "merge" for proposal in result.plan())
