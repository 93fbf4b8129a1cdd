"""Single values as exports and spreadsheets hold them."""

import ast
import json
import unicodedata
from typing import Any


def label(value: Any) -> str:
    """An id as text; a column with gaps turns 7 into 7.0."""
    if isinstance(value, dict) and "name" in value:
        value = value["name"]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def unpacked(value: Any) -> Any:
    """A spreadsheet cell that holds JSON, or the Python notation that pandas writes, as data."""
    if not (isinstance(value, str) and value[:1] in ("{", "[")):
        return None if is_blank(value) else value
    for read in (json.loads, ast.literal_eval):
        try:
            return read(value)
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            continue
    return value


def is_blank(value: Any) -> bool:
    return value is None or value == ""


def is_true(value: Any) -> bool:
    return value is not None and str(value).strip().lower() in ("true", "1", "1.0", "yes", "y", "x", "t", "on")


def categories(value: Any) -> list[str]:
    value = unpacked(value)
    names = (label(item) for item in (value if isinstance(value, list) else [value]) if item)
    return [plain for name in names if (plain := unicodedata.normalize("NFKC", name).lower().strip(" ."))]
