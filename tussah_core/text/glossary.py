"""The rows of glossary.toml: the everyday words of shops, in Chinese and English."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class GlossaryRow(NamedTuple):
    """Words that say the same. The first in each language is the one to show."""

    chinese: list[str]
    english: list[str]


class Glossary(NamedTuple):
    labels: list[GlossaryRow]
    measures: list[GlossaryRow]  # Some of those labels.
    words: list[GlossaryRow]
    colours: list[GlossaryRow]  # Some of those words.
    # Words that are translated for readers, but never searched for.
    shown: list[GlossaryRow]
    # Rows, each with the rows that name kinds of it.
    narrower: list[tuple[GlossaryRow, list[GlossaryRow]]]


def _rows(*texts: str) -> list[GlossaryRow]:
    halves = (line.split(" = ") for text in texts for line in text.splitlines())
    return [GlossaryRow(chinese.split(), english.split(", ")) for chinese, english in halves]


@cache
def glossary() -> Glossary:
    file = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    words = _rows(*file["words"].values())
    named = {row.english[0]: row for row in reversed(words)}
    narrower = [(named[k], [named[kind] for kind in v]) for k, v in file["narrower"].items()]
    colours, shown = _rows(file["words"]["colours"]), _rows(*file["shown"].values())
    measures = _rows(file["measures"])
    return Glossary(_rows(file["labels"]) + measures, measures, words, colours, shown, narrower)
