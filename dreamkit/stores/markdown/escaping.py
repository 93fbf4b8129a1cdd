"""Keeping untrusted words as text inside a memory file."""

import re

_CODE_SPAN = re.compile(r"((?<![\\`])`[^`\n]+`(?!`))")
_BLOCK_START = re.compile(r"^(\s*)(#{1,6}(?=\s|$)|[>|]|[-+*](?=\s|$)|```|~~~|[-=_*][-=_* ]*$|§\s*$|\[[^\]]*\]:)")
_NUMBERED = re.compile(r"^(\s*\d{1,9})([.)](?=\s|$))")
_MARKUP = re.compile(r"(?<!\\)((?:\\\\)*)(<(?=[A-Za-z/?!])(?!https?://[^\s<>]*>)|(?<=!)\[)")


def plain_line(line: str) -> str:
    """A line that cannot open a heading, list or fence, forge a marker, load an image or run a command."""
    parts = _CODE_SPAN.split(line.replace("<!--", "&lt;!--").replace("!`", "! `"))
    parts[::2] = [_MARKUP.sub(r"\1\\\2", part) for part in parts[::2]]
    return _NUMBERED.sub(r"\1\\\2", _BLOCK_START.sub(r"\1\\\2", "".join(parts)))


def one_line(text: str) -> str:
    """`text` as the words of one new entry, which cannot pin itself either."""
    line = plain_line(" ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()))
    return re.sub(r"(?i)^\[PINNED\]", r"\\\g<0>", line)
