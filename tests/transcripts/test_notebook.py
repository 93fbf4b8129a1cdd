import pytest

from dreamkit import demo
from dreamkit.distill.distilling import find_routines
from dreamkit.mine.mining import mine_transcripts
from dreamkit.runs.apply import apply
from dreamkit.widgets import TranscriptsView, choose_project_memory, choose_transcripts
from tests.transcripts.logs import Talk, write
from tests.widgets.helpers import shown


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    folder = demo.copy_files(tmp_path / "demo")
    monkeypatch.setattr(demo, "workspace", lambda: folder)
    return folder


def opened(transcripts=None, memory=None):
    view = TranscriptsView(choose_transcripts(transcripts), choose_project_memory(memory))
    view.reload()
    assert view.error is None
    return view


def test_the_demo_shows_each_kind_of_finding(workspace):
    view = opened()
    reasons = {"rule", "contradiction", "knowledge", "pattern", "gotcha", "unverified", "one-off"}
    assert {proposal.reason for proposal in view.dream.review.plan} == reasons
    assert {row["form"] for row in view.distill.review.plan.extras["shortlist"]} == {
        "skill",
        "command",
        "extend",
        "skip",
    }
    assert "says it already" in shown(view.dream) and len(view.messages()) > len(view.calls()) > 0


@pytest.mark.parametrize("tab", ["dream", "distill"])
def test_an_approved_proposal_is_applied_and_undone(tab, workspace):
    def files():
        return {path: path.read_bytes() for path in (workspace / "tidepool").rglob("*") if path.is_file()}

    before, review = files(), getattr(opened(), tab).review
    proposal = next(proposal for proposal in review.plan if proposal.kind != "conflict")
    review.list.act("approve", proposal.id)
    review.apply_button.click()
    assert files() != before and proposal.id not in [left.id for left in review.plan]
    review.undo_button.click()
    assert files() == before and review.error is None


@pytest.mark.parametrize(("planner", "into"), [(mine_transcripts, "MEMORY.md"), (find_routines, ".claude")])
def test_a_second_run_finds_nothing_left_to_do(planner, into, workspace):
    found = planner(workspace / "transcripts", workspace / "tidepool" / into)
    plan = found.plan()
    assert len(apply(plan.only(*(proposal.id for proposal in plan))).applied) == len(plan) > 2
    assert list(found.plan()) == []


def test_focus_and_days_narrow_the_tabs(workspace):
    view = opened()
    view.focus.value = "release"
    assert (len(view.dream.review.plan), len(view.distill.review.plan)) == (0, 1)
    assert "Nothing new to remember" in shown(view.dream)
    view.distill.days.value = 7
    assert "Nothing recurs" in shown(view.distill)


def test_reading_again_keeps_the_project_and_the_days(workspace):
    view = opened()
    view.project.label, view.dream.days.value = "All projects", 3
    view.again_button.click()
    assert "3 days in all projects" in shown(view.dream.summary)


def test_the_demo_is_never_offered_to_a_real_memory_file(workspace, tmp_path):
    view = opened(memory=tmp_path / "MEMORY.md")
    assert not len(view.dream.review.plan) and "Choose your own transcripts" in shown(view.status)


def test_a_memory_file_of_no_project_asks_for_one(workspace, tmp_path):
    source = write("pi", tmp_path / "logs", [Talk(name, [name], 1, f"/{name}") for name in "ab"], "")
    view = opened(source, tmp_path / "MEMORY.md")
    assert "Choose the project" in shown(view.status)
    view.project.value = "/b"
    assert view.messages()["text"].tolist() == ["b"]


def test_results_display_themselves(workspace):
    source, project = workspace / "transcripts", workspace / "tidepool"
    assert "Workflow candidates" in mine_transcripts(source, project / "MEMORY.md")._repr_html_()
    assert "&lt;version&gt;" in find_routines(source, project / ".claude")._repr_html_()
