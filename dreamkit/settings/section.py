"""What all sections of the settings share: checked names, types and ranges."""

from collections.abc import Collection, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any, ClassVar, Self

from dreamkit.errors import DreamkitError

_LARGEST = 2**53
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", tuple: "a list of texts"}


def setting[T: bool | int | float | str | tuple[str, ...]](
    default: T, help: str, *, low: float | None = None, high: float | None = None, choices: tuple[str, ...] = ()
) -> T:
    """A field whose default fixes its type. Sliders and the manual read `help` and the range."""
    return field(default=default, metadata={"help": help, "low": low, "high": high, "choices": choices})


def known(name: str, names: Collection[str], what: str) -> str:
    """`name` as it is spelt in `names`, or an error that suggests the nearest."""
    spelt = {candidate.lower().replace("-", "_"): candidate for candidate in names}
    if match := spelt.get(name.strip().lower().replace("-", "_").replace(" ", "_")):
        return match
    close = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(names)}."
    raise DreamkitError(f"Unknown {what} {name!r}. {hint}")


@dataclass(frozen=True, kw_only=True)
class Section:
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __post_init__(self) -> None:
        for spec in fields(self):
            object.__setattr__(self, spec.name, _checked(spec, getattr(self, spec.name)))

    def values(self) -> dict[str, Any]:
        return {spec.name: getattr(self, spec.name) for spec in fields(self)}

    def overrides(self) -> dict[str, Any]:
        return {spec.name: value for spec in fields(self) if (value := getattr(self, spec.name)) != spec.default}

    def change(self, values: Mapping[str, Any]) -> Self:
        return replace(self, **{known(name, self.values(), "setting"): value for name, value in values.items()})

    def with_preset(self, name: str) -> Self:
        """A preset resets numbers and choices, but keeps the user's own words: names, paths and queries."""
        if name not in self.PRESETS and (name != "default" or not self.PRESETS):
            return self
        worded = (spec for spec in fields(self) if isinstance(spec.default, str | tuple))
        kept = {spec.name: getattr(self, spec.name) for spec in worded if not spec.metadata["choices"]}
        return type(self)(**{**kept, **self.PRESETS.get(name, {})})


def _checked(spec: Field[Any], value: Any) -> Any:
    wanted: Any = type(spec.default)
    if type(value) is int and abs(value) > _LARGEST:
        raise DreamkitError(f"The setting {spec.name} is too large. Give a smaller number.")
    if wanted is float and isinstance(value, int | float) and not isinstance(value, bool):
        value = float(value)
    elif wanted is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    elif wanted is tuple and isinstance(value, str | list):
        value = (value,) if isinstance(value, str) else tuple(value)
    if type(value) is not wanted or (wanted is tuple and not all(isinstance(item, str) for item in value)):
        raise DreamkitError(f"The setting {spec.name} must be {_TYPE_NAMES[wanted]}, not {value!r}.")
    if wanted in (str, tuple) and "\0" in "".join(value):
        raise DreamkitError(f"The setting {spec.name} holds a NUL character. Remove it.")
    low, high, choices = (spec.metadata.get(key) for key in ("low", "high", "choices"))
    if (low is not None and not value >= low) or (high is not None and not value <= high):
        allowed = f"at least {low}" if high is None else f"at most {high}" if low is None else f"from {low} to {high}"
        raise DreamkitError(f"The setting {spec.name} must be {allowed}, not {value!r}.")
    return known(value, choices, spec.name) if choices else value
