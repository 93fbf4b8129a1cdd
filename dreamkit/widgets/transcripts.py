"""The Transcripts notebook: Dream and Distill over one reading of the logs."""

from pathlib import Path
from typing import Any

import ipywidgets as ipw
import pandas as pd

from dreamkit import demo
from dreamkit.distill.distilling import find_routines
from dreamkit.errors import DreamkitError
from dreamkit.language.llm import Llm
from dreamkit.mine.mining import mine_transcripts
from dreamkit.plan import Plan
from dreamkit.settings import Settings
from dreamkit.transcripts import logs
from dreamkit.transcripts.projects import project_of, projects_in
from dreamkit.transcripts.reading import Transcripts, read_for, survey
from dreamkit.views import distill, mine, pieces
from dreamkit.views.transcripts import reading
from dreamkit.widgets.base import Html, Panel, dropdown, label, row, set_visible, text_box
from dreamkit.widgets.budget import MEMORY_FILE
from dreamkit.widgets.paths import typed_path
from dreamkit.widgets.review import Event, Review
from dreamkit.widgets.sources import Source, SourceKind, SourceView
from dreamkit.widgets.table import Paged

_OWN, _ALL = "", "*"


def _holding_logs(path: Path) -> Path | None:
    try:
        return path if survey(path) else None
    except DreamkitError:
        return None


TRANSCRIPTS = SourceKind(
    "Transcripts",
    "Give the path of an agent's database or log, or of a folder of them",
    demo=lambda: demo.workspace() / "transcripts",
    within=_holding_logs,
    found=lambda: logs.found_transcripts().values(),
)
PROJECT_MEMORY = MEMORY_FILE._replace(label="Project memory", demo=lambda: demo.workspace() / "tidepool" / "MEMORY.md")


def choose_transcripts(source: Any = None) -> Source:
    """A chooser of the transcripts."""
    return Source(TRANSCRIPTS, source)


def choose_project_memory(source: Any = None) -> Source:
    """A chooser of the memory file that new entries go to."""
    return Source(PROJECT_MEMORY, source)


def _days_box() -> ipw.BoundedFloatText:
    return ipw.BoundedFloatText(1, min=0.01, max=36500, step=1, layout={"width": "80px"})


class TranscriptsView(SourceView):
    """Two tabs: `dream` proposes memory entries, and `distill` skills and commands."""

    def __init__(self, transcripts: Source, memory: Source) -> None:
        super().__init__(transcripts, memory)
        self.source, self.memory = transcripts, memory
        self.project = dropdown([("The memory file's project", _OWN)], "Whose transcripts are read")
        self.focus = text_box("Focus on a topic, such as deploy")
        self.dream, self.distill = _Dream(self), _Distill(self)
        self.tabs = ipw.Tab([self.dream, self.distill], titles=["Dream", "Distill"])
        choices = row(label("Project"), self.project, self.focus, toolbar=True)
        self.arrange(row(self.caption, self.again_button), choices, self.tabs)
        self.settings = Settings()
        self.ready = False
        self._loaded: tuple[object, ...] = ()
        self.watch(self.project, lambda: self._read() if self.ready else None)
        self.watch(self.focus, self._draw)

    def messages(self) -> pd.DataFrame:
        """The project's messages; those that no person typed are shortened."""
        return self.transcripts.messages()

    def calls(self) -> pd.DataFrame:
        return self.transcripts.calls()

    def load(self) -> None:
        self.ready = False
        self.settings = Settings.load()
        if not self._loaded:
            self.dream.days.value = self.settings.transcripts.mine_days
            self.distill.days.value = self.settings.transcripts.distill_days
        sources = self.source.value, self.memory.value
        chosen, self._loaded = self.project.value if sources == self._loaded else _OWN, sources
        self._found = survey(self.source.value)
        roots = [(str(root), str(root)) for root in projects_in(self._found)]
        self.project.options = [self.project.options[0], *roots, ("All projects", _ALL)]
        self.project.value = chosen if chosen in dict(self.project.options).values() else _OWN
        self.describe(self.source.named(self.source.value, "transcripts"))
        self._read()

    def _read(self) -> None:
        self.say()
        into, chosen = Path(self.memory.value).expanduser(), self.project.value
        obstacle = self._obstacle(into)
        set_visible(self.tabs, not obstacle)
        self.ready = True
        if obstacle:
            self.transcripts = Transcripts(Path(self.source.value), None, [], {})
            self.say(obstacle, "warn")
        else:
            self.transcripts = read_for(self.source.value, into, None if chosen == _ALL else chosen, chosen == _ALL)
        self._draw()

    def _obstacle(self, into: Path) -> str:
        if self.source.value == str(TRANSCRIPTS.demo()) and not into.is_relative_to(demo.workspace()):
            return "The demo's conversations do not belong in your memory file. Choose your own transcripts above."
        try:
            if self.project.value == _OWN:
                project_of(into, self._found)
        except DreamkitError:
            return "The memory file does not show which project it is for. Choose the project below."
        return ""

    def _draw(self) -> None:
        self.dream.draw()
        self.distill.draw()


class _Tab(Panel):
    def __init__(self, view: TranscriptsView) -> None:
        super().__init__()
        self.view, self.summary = view, Html()
        self.days = self.watch(_days_box(), lambda: self.draw() if view.ready else None)
        self.review = Review(on_change=self._reviewed)

    def draw(self) -> None:
        raise NotImplementedError

    def _reviewed(self, event: Event) -> None:
        if event != "decision":
            self.draw()

    def _given(self, **changed: float) -> dict[str, Any]:
        return {"focus": self.view.focus.value, "settings": self.view.settings.change(transcripts=changed)}

    def _offer(self, plan: Plan) -> None:
        self.review.swap(plan)
        set_visible(self.review, bool(len(plan) or self.review.runs))


class _Dream(_Tab):
    def __init__(self, view: TranscriptsView) -> None:
        super().__init__(view)
        self.report = Html()
        self.skipped, self.entries = Paged(self, mine.skipped_table, size=8), Paged(self, mine.entries_table, size=8)
        self._nothing = Html(pieces.empty("Nothing new to remember", "Look further back, or widen the focus."))
        days = row(label("Days"), self.days, self.summary)
        self.arrange(days, self.status, self._nothing, self.review, self.skipped, self.entries, self.report)

    def draw(self) -> None:
        given = self._given(mine_days=self.days.value)
        self.mining = mine_transcripts(self.view.transcripts, self.view.memory.value, **given)
        plan = self.mining.plan()
        self.summary.show(reading(plan))
        self._offer(plan)
        self.skipped.fill([candidate for candidate in plan.extras["candidates"] if candidate["skipped"]])
        self.entries.fill(plan.extras["entries"])
        self.report.show(mine.report(plan))
        set_visible(self._nothing, not (len(plan) or self.review.runs))


class _Distill(_Tab):
    def __init__(self, view: TranscriptsView) -> None:
        super().__init__(view)
        self.shortlist = Html()
        self.folder = text_box("Folder for new files; by default the agent's own in the project")
        self.polish = ipw.Checkbox(description="Let the LLM word the descriptions", indent=False)
        for control in (self.folder, self.polish):
            self.watch(control, self.draw)
        controls = row(label("Days"), self.days, label("Into"), self.folder, self.polish)
        self.arrange(controls, self.status, self.summary, self.shortlist, self.review)

    def draw(self) -> None:
        view, llm = self.view, Llm.from_settings(self.view.settings.llm)
        root = view.transcripts.root
        usual = root if root and root.is_dir() else Path(view.memory.value).expanduser().parent
        typed, given = self.folder.value.strip(), self._given(distill_days=self.days.value)
        self.distillation = find_routines(view.transcripts, typed_path(typed) if typed else usual, **given)
        plan = self.distillation.plan(llm=llm if self.polish.value else None)
        set_visible(self.polish, llm is not None)
        self.say((llm and llm.problem) or "", "warn")
        self.summary.show(reading(plan))
        self.shortlist.show(distill.inventory(plan), distill.shortlist(plan))
        self._offer(plan)
