"""Gives the objects of a JSON file as rows, or as a shop's export if that is what they are."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from index.exchange import values
from index.exchange.columns import IGNORE, is_cost
from index.exchange.findings import Findings
from index.exchange.meanings import Meanings, find_meanings
from index.exchange.sheets import Entry, NamedCells
from index.exchange.shops import Placed, ShopFile, object_platform

MAX_SHAPES = 1000


def object_rows(objects: Iterator[Placed], findings: Findings) -> Iterator[Entry]:
    if not (first := next(objects, None)):
        return
    if isinstance(first[1], dict) and (platform := object_platform(first[1])):
        yield ShopFile(platform, [first, *objects])
        return
    known: dict[tuple[str, ...], Meanings] = {}
    for place, cells in chain([first], objects):
        if not isinstance(cells, dict):
            yield NamedCells(place, cells)
            continue
        if not (meanings := known.get(keys := tuple(cells))):
            samples = {key: list(filter(None, [values.stated(cells[key])])) for key in keys}
            meanings = find_meanings(samples, mapping=findings.mapping)
            findings.add_table(meanings, cells, [{key: "".join(samples[key]) for key in keys}])
            known = (known if len(known) < MAX_SHAPES else {}) | {keys: meanings}
        # What our own export holds is published already.
        for key, value in () if "filetype" in cells else cells.items():
            if isinstance(value, dict | list) and key not in (*meanings.ignored, "fields"):
                cells[key] = _without_costs(value, key, findings)
        yield NamedCells(place, cells, meanings)


def _without_costs(value: Any, path: str, findings: Findings) -> Any:
    def stays(label: Any, inner: Any) -> bool:
        if not (isinstance(label, str) and is_cost(label)):
            return True
        meaning = findings.mapping.get(header := f"{path}.{label}", IGNORE)
        findings.add_column(header, meaning, "cost" if meaning == IGNORE else None, inner)
        return meaning != IGNORE

    if isinstance(value, dict):
        return {k: _without_costs(v, path, findings) for k, v in value.items() if stays(k, v)}
    if not isinstance(value, list):
        return value
    # Labelled values may also be written {"name": "Cost", "value": 5}.
    return [
        _without_costs(one, path, findings)
        for one in value
        if not (isinstance(one, dict) and "value" in one)
        or stays(one.get("key") or one.get("name") or one.get("label"), one["value"])
    ]
