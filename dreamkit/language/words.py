"""Words in any script: splitting, stems, and which of them carry meaning."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_HAN = "\u3400-\u9fff\uf900-\ufaff"
_UNSPACED = f"{_HAN}\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])"
HAN = re.compile(f"[{_HAN}]")
_WORD = re.compile(rf"([{_HAN}]+)|{_LETTER}+(?:'{_LETTER}+)?|[{_UNSPACED}]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\u0000-\u024f\u1e00-\u1eff]")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ENGLISH_GLUE = word_set(
    """a an the this that these those is are was were be been being am has have had having do does did of in on at to
    for from by with as into about and or but so than then also too very just it its it's he him his she her hers they
    them their theirs i me my i'm i've we us our you your user users user's who whom whose which what when where while
    there here will would own up"""
)
STOP_WORDS = _ENGLISH_GLUE | word_set(
    """的 了 着 过 是 在 有 和 与 及 或 也 都 就 还 又 很 把 被 给 对 从 向 于 为 以 而 之 其 这 那 个 一个 我 你 他
    她 它
    我们 他们 用户 用戶 地 得 吗 呢 吧 啊 会 要 来 去 到 上 里 中 由 并 等 所"""
)
_ENGLISH_SIGNS = _ENGLISH_GLUE - word_set("a an in on do as so me was i am has her to for at by will is of we also")
# Frequent in Spanish, Portuguese, French, Italian, German, Dutch, Scandinavian, Polish, Turkish or Indonesian.
_FOREIGN_SIGNS = word_set(
    """el la los las una un es está en de del que por para con su y al se gusta tiene vive usuario não uma um é em da
    dos das na ao seu sua tem gosta mora usuário le les une est et du des dans pour avec pas ne sur aux il elle à
    utilisateur di che è gli della nel ha utente der die und ist nicht ein eine einen mit von für auf im zu den dem
    kein keine wohnt mag benutzer nutzer het een niet voor heeft och är inte att på og ikke jest nie się w z ve bir
    bu için değil yang dan tidak dengan untuk của và là không"""
)
_FOREIGN_ALONE = word_set("não está é è für ist nicht est une het niet gusta tiene gosta mora wohnt habite usuario")


def normal(text: str) -> str:
    """`text` with full-width forms and typographic apostrophes made plain."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("’", "'")


def words(text: str) -> list[str]:
    """The words of `text` in order and in lower case. Chinese is segmented, never split on spaces alone."""
    found: list[str] = []
    for match in _WORD.finditer(normal(text).casefold()):
        found += cut_chinese(match[0]) if match[1] else [match[0]]
    return found


def cut_chinese(run: str) -> list[str]:
    import rjieba

    return list(rjieba.cut(run))


def content_words(text: str) -> list[str]:
    """The words that carry meaning, in order and in lower case. Negations are among them."""
    return [word.removesuffix("'s") for word in words(text) if word not in STOP_WORDS]


def han_apart(words: Iterable[str]) -> frozenset[str]:
    """Chinese goes by characters, since a phrase can be cut into words in two ways."""
    return frozenset(piece for word in words for piece in (word if HAN.match(word) else [word]))


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """What the inflections of a lower-case English word share."""
    from Stemmer import Stemmer

    # A stemmer may not be shared between threads, and is cheap to make.
    return str(Stemmer("english", 0).stemWord(word)) if word.isascii() else word


def is_english(text: str) -> bool:
    """Whether the English models can read `text`. A foreign name in an English sentence does not count."""
    if not text.isascii() and 16 * len(_OTHER_SCRIPT.findall(text)) > len(text):
        return False
    spaced = text.lower().split()
    if _FOREIGN_SIGNS.isdisjoint(spaced):
        return True
    # Capitals inside a sentence mark names, as in "Los Angeles".
    foreign = _FOREIGN_SIGNS.intersection([spaced[0], *text.split()])
    english = len(_ENGLISH_SIGNS.intersection(spaced))
    return len(foreign) + len(foreign & _FOREIGN_ALONE) + (not text.isascii() and bool(foreign)) < 2 + english
