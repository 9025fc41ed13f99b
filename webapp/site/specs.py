"""A record's specs in the reader's language, and several records' side by side."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from index.choices import choices, variant_of
from index.record import Record
from webapp.language import gettext
from webapp.site.context import SiteContext

_SHARE = re.compile(r"[\d.]+(?=\s*[%％])")


class Cell(NamedTuple):
    text: str = ""
    detail: str = ""  # What the seller wrote, where that says more or is in another language.


class ComparedRow(NamedTuple):
    title: str
    cells: list[Cell]

    @property
    def differs(self) -> bool:
        said = {(_bare(text), *_SHARE.findall(detail or text)) for text, detail in self.cells}
        return len(said) > 1


def _bare(text: str) -> str:
    return "".join(text.casefold().split())


def fields_of(site: SiteContext, record: Record) -> dict[str, list[str]]:
    """The topic's fields, with the values of every variant unless the record is one."""
    found: dict[str, list[str]] = {}
    for choice in () if variant_of(record) else choices(record):
        for name, values in site.fields(site.as_variant(record, choice)).items():
            found[name] = list(dict.fromkeys([*found.get(name, ()), *values]))
    return found or site.fields(record)


def specs_of(site: SiteContext, record: Record) -> dict[str, Cell]:
    """By their translated labels. Specs whose labels mean the same are joined."""
    found: dict[str, dict[str, str]] = {}
    for label, value in record.specs.items():
        title, text = site.spec(label, value)
        found.setdefault(title, {}).setdefault(text, value)
    return {
        title: Cell("; ".join(its), "; ".join(own for text, own in its.items() if own != text))
        for title, its in found.items()
    }


def compared_rows(site: SiteContext, records: Sequence[Record]) -> list[ComparedRow]:
    """One row for each field or label, however each seller calls it."""
    columns = []
    for record in records:
        fields, cells = fields_of(site, record), specs_of(site, record)
        own = {
            site.field_title(name): ", ".join(site.value_title(name, v) for v in values)
            for name, values in fields.items()
            if name in site.topic.fields
        }
        if record.brand:
            own.setdefault(gettext("Brand"), record.brand)
        for title, text in own.items():
            said = cells.get(title, Cell()).text
            cells[title] = Cell(text, "" if _bare(said) == _bare(text) else said)
        columns.append(cells)
    titles = [*map(site.field_title, site.topic.fields), *(t for its in columns for t in its)]
    rows = (ComparedRow(t, [its.get(t, Cell()) for its in columns]) for t in dict.fromkeys(titles))
    return [row for row in rows if any(cell.text for cell in row.cells)]
