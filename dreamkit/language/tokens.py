"""A text as a model reads it."""

from pathlib import Path

MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * MAX_TOKENS


class Tokens:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

    def of(self, *texts: str) -> list[int]:
        """The token ids of a text or a pair, cut at `MAX_TOKENS`."""
        readable = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        return list(self._tokenizer.encode(readable if len(texts) > 1 else readable[0], encode_special_tokens=True).ids)


def is_cut(tokens: list[int], *texts: str) -> bool:
    """Whether the model may have missed the end of a text."""
    return len(tokens) >= MAX_TOKENS - 1 or any(len(text) > _MAX_CHARACTERS for text in texts)
