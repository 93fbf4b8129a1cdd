"""Every threshold and switch, with the upstream presets and the settings file."""

import tomllib
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.files import read_text, write_text
from dreamkit.home import home, state_folder
from dreamkit.presence import exists
from dreamkit.settings.budget import BudgetSettings
from dreamkit.settings.consolidate import ConsolidateSettings
from dreamkit.settings.llm import LlmSettings
from dreamkit.settings.promote import PromoteSettings
from dreamkit.settings.section import Section, known
from dreamkit.settings.transcripts import TranscriptSettings
from dreamkit.settings.unattended import UnattendedSettings

FORMAT = 1
FILE_NAME = "settings.toml"
PRESETS = ("default", "pi", "dsh", "openclaw", "mimo")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`Settings()` is the defaults; `Settings.load()` is what the user saved."""

    consolidate: ConsolidateSettings = field(default_factory=ConsolidateSettings)
    promote: PromoteSettings = field(default_factory=PromoteSettings)
    budget: BudgetSettings = field(default_factory=BudgetSettings)
    transcripts: TranscriptSettings = field(default_factory=TranscriptSettings)
    unattended: UnattendedSettings = field(default_factory=UnattendedSettings)
    llm: LlmSettings = field(default_factory=LlmSettings)

    def sections(self) -> dict[str, Section]:
        return {section.name: getattr(self, section.name) for section in fields(self)}

    def change(self, /, **sections: dict[str, Any]) -> Settings:
        """A copy with some values changed: `settings.change(consolidate={"stale_days": 90})`."""
        current = self.sections()
        changed: dict[str, Any] = {}
        for name, values in sections.items():
            owners = [f"{name} under [{owner}]" for owner, section in current.items() if name in section.values()]
            if name not in current and owners:
                raise DreamkitError(f"The setting {name!r} needs a section. Put {owners[0]}.")
            section = known(name, current, "settings section")
            if not isinstance(values, dict):
                raise DreamkitError(f"{name!r} is a section of settings, not a value. Write it as [{name}].")
            changed[section] = current[section].change(values)
        return replace(self, **changed)

    def with_preset(self, name: str) -> Settings:
        """A copy in which each section that the named system has rules for takes that system's numbers."""
        name = known(name, PRESETS, "preset")
        changed: dict[str, Any] = {title: section.with_preset(name) for title, section in self.sections().items()}
        return replace(self, **changed)

    @classmethod
    def preset(cls, name: str) -> Settings:
        return cls().with_preset(name)

    @classmethod
    def load(cls, path: str | Path | None = None) -> Settings:
        """The settings in `path`, by default those saved in `$DREAMKIT_HOME`, if any."""
        file = Path(path).expanduser() if path else home() / FILE_NAME
        if path is None and not exists(file):
            return cls()
        text = read_text(file).removeprefix("\ufeff")
        try:
            data = tomllib.loads(text)
            if (version := data.pop("format", FORMAT)) not in (FORMAT, str(FORMAT)):
                raise DreamkitError(f"its format is {version}, not {FORMAT}. Upgrade dreamkit.")
            return cls.preset(str(data.pop("preset", "") or "default")).change(**data)
        except (ValueError, RecursionError) as error:
            raise DreamkitError(f"{file} is not valid TOML: {error}. Correct that line.") from None
        except DreamkitError as error:
            raise DreamkitError(f"{file}: {error}") from None

    def save(self, path: str | Path | None = None) -> Path:
        """Write the values that differ from the defaults, by default where every command reads them."""
        import tomli_w

        file = Path(path).expanduser() if path else state_folder() / FILE_NAME
        tables = {name: values for name, section in self.sections().items() if (values := section.overrides())}
        write_text(file, tomli_w.dumps({"format": FORMAT, **tables}))
        return file
