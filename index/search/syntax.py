"""Query syntax. Whatever is not well formed is taken as plain words, so no query is an error."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tussah_core.text.words import normalize

_QUOTES = str.maketrans(dict.fromkeys("“”„「」『』", '"'))
# A quote mark after a digit means inches, and opens no phrase.
_QUOTED = r'(?<!\d)"([^"]*)"'
_TOKEN = re.compile(rf'(?:(?<!\S)(-))?(?:([^\s:"]+):(?=\S))?(?:{_QUOTED}|((?:(?!{_QUOTED})\S)+))')


class QueryText(NamedTuple):
    text: str
    quoted: bool


class Condition(NamedTuple):
    field: str
    value: str
    negated: bool


@dataclass(slots=True)
class Query:
    # Every group must match, and any of its texts will do.
    groups: list[list[QueryText]] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)

    @property
    def text(self) -> str:
        """What is searched for, without operators."""
        return " ".join(part.text for group in self.groups for part in group)


def _field(label: str, field_names: Mapping[str, str]) -> str | None:
    """In `material.silk`, a field's label is followed by one of its values."""
    first, dot, value = label.partition(".")
    if label not in field_names and value and first + dot in field_names:
        return field_names[first + dot] + value
    return field_names.get(label)


def parse_query(typed: str, field_names: Mapping[str, str]) -> Query:
    """`field_names` has the field for each normalised name that may stand before a colon.

    A name that ends with a dot may be followed by anything.
    """
    query = Query()
    after_text = joining = False
    for token in _TOKEN.finditer(unicodedata.normalize("NFKC", typed).translate(_QUOTES)):
        minus, label, phrase, bare, _ = token.groups()
        if token[0] in ("OR", "|"):
            joining = after_text
            continue
        if token[0] in ("AND", "*"):
            continue
        text, after_text = bare or phrase, False
        if name := label and _field(normalize(label), field_names):
            query.conditions.append(Condition(name, text, bool(minus)))
        else:
            part = QueryText(f"{label} {text}" if label else text, quoted=not bare)
            if minus:
                query.excluded.append(part.text)
            elif joining:
                query.groups[-1].append(part)
            else:
                query.groups.append([part])
            after_text = not minus
        joining = False
    return query
