import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import quality
from dreamkit.consolidate.pairs import agreement
from dreamkit.consolidate.pairs.safety import proof
from dreamkit.language.conversion import ModelMissing
from dreamkit.settings import Settings
from tests.pairs.stores import only, plan

pytestmark = pytest.mark.usefixtures("warm_cache")
TRAPS = quality.traps(quality.DATA / "labelled")
KNOWN_MISSES = {
    "The script moves files to `/archive`",
    "The parser ignores unknown fields",
    "Parents are staying with user at Easter",
    "The webinar had 400 registrations",
}
"""The limits that docs/scoring.md names."""
PARAPHRASE = ("The lift is inspected every six months", "An inspection of the lift takes place every 6 months")


@pytest.mark.parametrize("part", range(4))
def test_two_different_claims_are_not_merged_unattended(part):
    assert {first for first, _ in quality.wrongly_safe(TRAPS[part::4], Settings())} <= KNOWN_MISSES


@pytest.mark.parametrize("changed", [{"merge_threshold": 0.1}, {"rules": "pi", "keyword_overlap": 0.3}])
def test_no_setting_makes_them_safe(changed):
    assert not quality.wrongly_safe(TRAPS[:80], Settings().change(consolidate=changed))


@pytest.mark.parametrize(
    "pair",
    [
        ("User takes two sugars in tea", "Takes 2 sugars in tea."),
        ("The lease ends on the 3rd of June", "The lease ends on June 3"),
        ("Odalys maintains the parser", "The parser is maintained by Odalys"),
        ("Before merging, run `make check`", "Run `make check` before merging"),
        ("Bram Okoye is the treasurer of Elm Club", "The treasurer of Elm Club is Bram Okoye"),
        ("User likes cider better than ale", "Prefers cider to ale"),
        ("Returns are accepted for 14 days", "Returns are accepted for two weeks"),
        ("用户喜欢吃榴莲。", "喜欢吃榴莲"),
        PARAPHRASE,
    ],
)
def test_a_restatement_is_safe(pair):
    assert only(plan(*pair), "merge").safe


@pytest.mark.parametrize(
    ("fuller", "shorter"),
    [
        ("Never force-push to main, because CI tags break", "Never force-push to main"),
        ("Has a six-year-old nephew named Ivo", "Has a nephew"),
        ("We opted not to renew the lease, because the rent doubled", "We decided not to renew the lease"),
        ("Wears a titanium wedding ring that was made in Oslo", "Has a wedding ring"),
    ],
)
def test_a_text_that_only_adds_detail_safely_replaces_the_shorter(fuller, shorter):
    merge = only(plan(fuller, shorter), "merge")
    assert merge.safe and merge.keep == "m0"


@pytest.mark.parametrize(
    "pair",
    [
        ("Jon leads the team", "The team is led by John"),
        ("Resided in Denver", "Lives in Denver"),
        ("Tests should pass before a merge", "A merge must wait for passing tests"),
        ("Flies from Oslo to Rome", "Takes a flight from Rome to Oslo"),
        ("Walks five miles each morning", "Goes for a five-kilometre walk every morning"),
        ("`auth` depends on `profile`", "`auth` is a dependency of `profile`"),
        ("Eats fish only on Fridays", "On Fridays eats nothing but fish"),
        ("Her niece plays chess", "Her nephew is a chess player"),
        ("There is no need to commit the file", "Do not commit the file"),
    ],
)
def test_what_the_models_overlook_is_never_left_to_them(pair):
    assert not proof.may_restate(*pair) and not proof.may_restate(*pair[::-1])


WORDS = "User has a the will not only to from and is was Ann Bo's `x` 3 days named dog likes owned by , : - ? in"
PHRASES = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(max_examples=400)
@given(PHRASES, PHRASES, PHRASES)
def test_no_rule_of_wording_lets_a_number_go(before, shared, after):
    keeper, other = f"{before} {shared}", f"{shared} 4096 {after}"
    assert not (proof.holds(keeper, other) or proof.may_restate(keeper, other) or proof.may_imply(keeper, other))
    for rule in (proof.holds, proof.may_restate, proof.may_imply):
        assert rule(f"{keeper} {after}", shared) in (True, False)


def test_pi_rules_use_the_same_safe_test():
    assert only(
        plan(*((text, {"category": "work"}) for text in PARAPHRASE), rules="pi", keyword_overlap=0.5), "merge"
    ).safe


def test_without_the_strict_model_a_paraphrase_waits_for_review(monkeypatch):
    def offline(name):
        raise ModelMissing(f"Cannot download {name}.")

    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="Cannot download.*wait for review"):
        patch.setattr(agreement, "model_folder", offline)
        assert not only(plan(*PARAPHRASE), "merge").safe
    assert only(plan(*PARAPHRASE), "merge").safe


@pytest.mark.parametrize("name", ["Hope", "Mark", "Rose", "Will", "Bill"])
def test_a_name_that_is_also_a_word_is_not_lost_to_another_name(name):
    pairs = [
        (f"{name}'s favourite dish is ramen", "The dish that Sosidi likes best is ramen"),
        (f"{name} likes ramen", "Ramen is a dish that Sosidi enjoys"),
        (f"{name} likes ramen", "Grace enjoys ramen"),
    ]
    assert not quality.wrongly_safe(pairs, Settings())
