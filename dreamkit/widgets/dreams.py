"""The diary and the ledger, under the Promote notebook's candidates."""

from dataclasses import replace

import ipywidgets as ipw

from dreamkit.promote.diary import NO_ENDPOINT, Diary
from dreamkit.runs import ledger
from dreamkit.runs.promoting import write_diary
from dreamkit.settings import Settings
from dreamkit.views import dreams as views
from dreamkit.views import pieces
from dreamkit.widgets.base import Html, Panel, row, text_box
from dreamkit.widgets.paths import typed_path
from dreamkit.widgets.promote import PromoteView
from dreamkit.widgets.table import Paged


class DiaryView(Panel):
    """Tonight's fragments with "Dream now", and the record of earlier nights, dreamkit's or dsh's."""

    def __init__(self, promote: PromoteView) -> None:
        super().__init__()
        self.promote = promote
        self.diary = Html()
        self.dream_button = self.button("Dream now", self._dream)
        self.database = text_box("Or list a dsh database, such as ~/.dsh/dreaming.db")
        self.watch(self.database, self._list)
        self._tables = {
            "Dreams": Paged(self, views.dreams, size=3, empty="No dreams yet"),
            "Promotions": Paged(self, views.promotions, size=10, empty="Nothing has been promoted yet"),
            "Recall statistics": Paged(
                self, views.statistics, size=10, empty="None yet: they are kept from the first Apply"
            ),
        }
        title = Html(
            pieces.heading("Diary", "Written from the fragments alone. No promotion depends on it."), grow=True
        )
        tables = ipw.Tab(list(self._tables.values()), titles=list(self._tables))
        self.arrange(row(title, self.dream_button), self.status, self.diary, tables, row(self.database))
        promote.followers.append(self.guard(self._follow))
        promote.dependants.append(self)
        with self.guarded():
            self._follow()

    def _follow(self) -> None:
        promotion = self.promote.promotion
        problem = "" if promotion.settings.llm.base_url else NO_ENDPOINT
        self.diary.show(views.diary(Diary(promotion.fragments(), problem=problem)))
        self._list()

    def _dream(self) -> None:
        self.busy("Writing the diary")
        promotion = self.promote.promotion
        # The endpoint may have been set since the notebook was opened.
        promotion.settings = replace(promotion.settings, llm=Settings.load().llm)
        self.diary.show(views.diary(write_diary(promotion)))
        self.promote.redraw()
        self._list()

    def _list(self) -> None:
        typed = self.database.value.strip()
        self.records = ledger.records(typed_path(typed) if typed else self.promote.promotion.file.path)
        """The three tables as DataFrames."""
        for table, frame in zip(self._tables.values(), self.records, strict=True):
            table.fill(frame)
