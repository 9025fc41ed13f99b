"""How Chinese characters sound, without tones."""

from functools import lru_cache
from itertools import islice, product

_MAX_READINGS = 3
_MAX_SOUNDS = 8


@lru_cache(30_000)
def readings(character: str) -> tuple[str, ...]:
    """The commonest first, as typed on a keyboard, where ü is v."""
    from pypinyin import Style, pinyin  # Slow to import, and most searches never need it.

    found = pinyin([character], Style.NORMAL, heteronym=True, errors="ignore")
    return tuple(filter(str.isascii, found[0]))[:_MAX_READINGS] if found else ()


def sounds(word: str) -> list[str]:
    """The ways to type a word: 长裙 gives zhangqun and changqun."""
    return list(map("".join, islice(product(*map(readings, word)), _MAX_SOUNDS)))
