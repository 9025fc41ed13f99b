"""How Chinese characters sound, without tones."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import islice, product
from pathlib import Path

import orjson

_MAX_READINGS = 3
_MAX_SOUNDS = 8


@cache
def _table() -> dict[str, str]:
    # Importing pypinyin also loads its phrases, which takes ten times as long as this.
    package = find_spec("pypinyin")
    assert package and package.origin
    return orjson.loads(Path(package.origin).with_name("pinyin_dict.json").read_bytes())  # type: ignore[no-any-return]


@cache
def _toneless(syllable: str) -> str:
    """As typed on a keyboard, where ü is v."""
    letters = unicodedata.normalize("NFD", syllable).replace("u\u0308", "v")
    return letters.encode("ascii", "ignore").decode()


@lru_cache(30_000)
def readings(character: str) -> tuple[str, ...]:
    """The commonest first."""
    listed = _table().get(str(ord(character)), "").split(",")
    return tuple(dict.fromkeys(map(_toneless, filter(None, listed))))[:_MAX_READINGS]


def sounds(word: str) -> list[str]:
    """The ways to type a word: 长裙 gives zhangqun and changqun."""
    return list(map("".join, islice(product(*map(readings, word)), _MAX_SOUNDS)))
