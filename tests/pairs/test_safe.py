import json
from collections import defaultdict

import pytest

from benchmarks.quality import LABELLED
from dreamkit.consolidate.pairs import judge
from tests.pairs.stores import plan

pytestmark = pytest.mark.usefixtures("warm_cache")
TRAPS = defaultdict(list)
for trap in map(json.loads, (LABELLED / "traps.jsonl").read_text(encoding="utf-8").splitlines()):
    TRAPS[trap["differs"]].append(tuple(trap["texts"]))


@pytest.mark.parametrize("differs", TRAPS)
def test_neither_of_two_different_claims_is_proven_to_cover_the_other(differs):
    proven = judge.judge(TRAPS[differs])[:, judge.FIRST_PROVEN : judge.SIMILARITY].any(axis=1)
    assert [pair for pair, wrong in zip(TRAPS[differs], proven, strict=True) if wrong] == []


@pytest.mark.parametrize("settings", [{"merge_threshold": 0.1}, {"rules": "pi", "keyword_overlap": 0.3}])
def test_no_setting_makes_them_safe(settings):
    memories = [(text, {"user_id": f"u{at}"}) for at, pair in enumerate(TRAPS["roles"]) for text in pair]
    assert not plan(*memories, **settings).safe()


@pytest.mark.parametrize(
    ("keeper", "other"),
    [
        ("User takes two sugars in tea", "Takes 2 sugars in tea."),
        ("The lease ends on the 3rd of June", "The lease ends on June 3"),
        ("Odalys maintains the parser", "The parser is maintained by Odalys"),
        ("Before merging, run `make check`", "Run `make check` before merging"),
        ("Bram Okoye is the treasurer of Elm Club", "The treasurer of Elm Club is Bram Okoye"),
        ("Do not edit `lock.json`, because a script writes it", "Never edit `lock.json`"),
        ("Has a six-year-old nephew named Ivo", "Has a nephew"),
        ("We opted not to renew the lease, because the rent doubled", "We decided not to renew the lease"),
        ("User likes cider better than ale", "Prefers cider to ale"),
        ("Staff log in with a one-time password", "Staff log in with an OTP"),
        ("The manual is printed in Polish, Czech and Dutch", "The manual is printed in Czech"),
        ("On Windows the installer crashes at the last step", "The installer crashes on Windows"),
        ("用户喜欢吃榴莲。", "喜欢吃榴莲"),
    ],
)
def test_a_plain_restatement_is_proven(keeper, other):
    assert judge.judge([(keeper, other)])[0, judge.FIRST_PROVEN]
