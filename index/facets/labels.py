"""What a spec's label means, whichever shop wrote it and in whichever language."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tussah_core.text.glossary import GlossaryRow, glossary
from tussah_core.text.han import has_han
from tussah_core.text.words import normalize, stem
from tussah_core.topic.categories import CATEGORY, category_field
from tussah_core.topic.fields import LABEL_OPENING
from tussah_core.topic.schema import Topic
from tussah_core.trade.labels import HAN_GAP, MODEL_LABEL, SKU_LABEL, TRIM
from tussah_core.trade.prices import tidy
from tussah_core.trade.units import SPELLINGS, any_word

_MOST_WORDS, _MOST_LETTERS, _MOST_CHARACTERS = 4, 30, 8
_WORDS = re.compile(r"[^\W_]+")
_NOTE = re.compile(rf"[(\[]|[/,](?= ?{any_word(SPELLINGS)}$)")


class Label(NamedTuple):
    text: str  # As written, without any note in brackets.
    meaning: str  # The same for 产地, 原产地 and Origin.
    unit: str | None  # The one that it names, as 门幅(cm) does.


@cache
def lexicon() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))


def _key(text: str) -> str:
    return "".join(_WORDS.findall(normalize(text))).replace("color", "colour")


@cache
def _rows() -> dict[str, GlossaryRow]:
    rows = reversed(glossary().labels)
    return {_key(word): row for row in rows for word in (*row.chinese, *row.english)}


def glossary_row(meaning: str) -> GlossaryRow | None:
    return _rows().get(meaning)


@lru_cache(10_000)
def read_label(label: str) -> Label:
    text, *notes = _NOTE.split(HAN_GAP.sub("", tidy(label)).replace("(s)", ""))
    key, unit = _key(text), notes and normalize(notes[0]).strip(" )]:")
    keys = [key, LABEL_OPENING.sub("", key), key.removesuffix("s")]
    row = next(filter(None, map(glossary_row, keys)), None)
    meaning = _key(row.english[0]) if row else key
    return Label(text.strip(TRIM), meaning, unit if unit and unit in SPELLINGS else None)


def meaning_of(label: str) -> str:
    return read_label(label).meaning


@cache
def listed_meanings(name: str) -> frozenset[str]:
    return frozenset(map(meaning_of, lexicon()[name]))


@cache
def alike_meanings() -> list[set[str]]:
    return [set(map(meaning_of, row)) for row in lexicon()["alike"]]


def is_placeholder(label: Label) -> bool:
    return label.meaning.rstrip("0123456789") in listed_meanings("placeholders")


def is_vague(label: Label) -> bool:
    return is_placeholder(label) or label.meaning in listed_meanings("vague")


def parts_of(label: str) -> frozenset[str]:
    """Its words, or in Chinese its characters."""
    text = normalize(label)
    return frozenset(text if has_han(text) else map(stem, _WORDS.findall(text)))


def may_name_a_facet(label: Label) -> bool:
    text = normalize(label.text).strip(".")
    words = _WORDS.findall(text)
    if not text[:1].isalpha() or is_placeholder(label):
        return False
    if label.meaning in listed_meanings("unwanted_rows"):
        return False
    if glossary_row(label.meaning):
        return True
    if SKU_LABEL.fullmatch(text) or MODEL_LABEL.fullmatch(text) or text.endswith("#"):
        return False
    if text.startswith(tuple(lexicon()["unwanted_openings"])):
        return False
    unwanted = lexicon()["unwanted"]
    if has_han(text):
        return len(text) <= _MOST_CHARACTERS and not text.endswith(tuple(unwanted))
    return len(words) <= _MOST_WORDS and len(text) <= _MOST_LETTERS and words[-1] not in unwanted


def own_meanings(topic: Topic) -> set[str]:
    """What the topic's own fields already cover."""
    labels = [CATEGORY] if category_field(topic) else []
    for name, field in topic.fields.items():
        labels += [name, *re.split("[|｜]", field.title), *field.labels]
    return set(map(meaning_of, labels))
