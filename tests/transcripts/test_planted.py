import pytest

from tests.transcripts.logs import AGENTS
from tests.transcripts.scoring import SETS, score


@pytest.mark.parametrize("part", ["mine", "distill"])
@pytest.mark.parametrize("turn", range(len(AGENTS)))
def test_precision_and_recall_on_planted_transcripts(part, turn, tmp_path):
    result = score(SETS[turn % len(SETS)], part, AGENTS[turn], tmp_path, seed=turn)
    assert result.precision >= 0.9, result.wrong
    assert result.recall >= 0.8, result.missed
