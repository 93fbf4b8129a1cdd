import pytest

from dreamkit.distill.distilling import find_routines
from dreamkit.mine.mining import mine_transcripts
from tests.transcripts.logs import NOW, talks, write


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "app"
    (root / ".git").mkdir(parents=True)
    (root / "src").mkdir()
    (root / "src" / "money.py").write_text("def to_cents(price): ...\n")
    return root


@pytest.fixture
def mined(tmp_path, project):
    """The plan for some conversations, each a list of turns, and the memory file's text."""

    def plan(*conversations, memory=None, agent="claude", **options):
        if memory is not None:
            (project / "MEMORY.md").write_bytes(memory.encode())
        logs = write(agent, tmp_path / "logs", talks(*conversations), project)
        return mine_transcripts(logs, project / "MEMORY.md", now=NOW, **options).plan()

    return plan


@pytest.fixture
def distilled(tmp_path, project):
    def plan(*conversations, into=".claude", llm=None, **options):
        logs = write("claude", tmp_path / "logs", talks(*conversations), project)
        return find_routines(logs, project / into, now=NOW, **options).plan(llm=llm)

    return plan
