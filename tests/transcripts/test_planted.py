import pytest

from tests.transcripts.logs import AGENTS
from tests.transcripts.scoring import SETS, score


@pytest.mark.parametrize("part", ["mine", "distill"])
@pytest.mark.parametrize("turn", range(len(SETS)), ids=[path.stem for path in SETS])
def test_precision_and_recall_on_planted_transcripts(part, turn, tmp_path):
    result = score(SETS[turn], part, AGENTS[turn % len(AGENTS)], tmp_path, seed=turn)
    assert result.precision >= 0.9, result.wrong
    assert result.recall >= 0.8, result.missed
