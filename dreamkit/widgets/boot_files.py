"""Naming the files that an agent loads anyway."""

from collections.abc import Callable
from pathlib import Path

from dreamkit.files import read_text
from dreamkit.settings import Settings
from dreamkit.views import pieces
from dreamkit.widgets.base import Html, Panel, lines_box, row, set_visible
from dreamkit.widgets.paths import typed_path


class BootFiles(Panel):
    """Edits the saved `boot_files`, then calls `on_save`. It is hidden until `toggle_button` is pressed."""

    def __init__(self, on_save: Callable[[], object]) -> None:
        super().__init__()
        self.add_class("dk-dialog")
        self._on_save = on_save
        self.paths = lines_box("One path a line, such as AGENTS.md", rows=2)
        self.toggle_button = self.button("Boot files", lambda: set_visible(self, self.layout.display == "none"))
        self.save_button = self.button("Save and audit again", self._save, primary=True)
        note = "Your agent loads them anyway, so memories that repeat them are junk. They count for every store."
        self.arrange(Html(pieces.heading("Boot files", note)), row(self.paths, self.save_button), self.status)
        set_visible(self, False)

    def fill(self, saved: tuple[str, ...]) -> None:
        """Opens by itself when a file has gone, since no audit works until it is struck off."""
        self.paths.value = "\n".join(saved)
        self.toggle_button.description = f"Boot files ({len(saved)})" if saved else "Boot files"
        set_visible(self, not all(Path(name).expanduser().is_file() for name in saved))

    def _save(self) -> None:
        files = list(dict.fromkeys(typed_path(line) for line in self.paths.value.splitlines() if line.strip()))
        # A file that cannot be read would stop every command.
        for file in files:
            read_text(Path(file))
        Settings.load().change(consolidate={"boot_files": files}).save()
        self._on_save()
