"""Keeps a corrected record from contradicting itself. Its specs and name fill its fields.

So corrected specs fill the fields again, and a corrected field restates the specs and the
quantities that gave its old value. Reading a record needs no topic, so the result is stored.
"""

from typing import Any

from index.fields import fill_fields
from index.record import Record
from tussah_core.topic.fields import FieldFiller


def implied_by(
    data: dict[str, Any], corrections: dict[str, Any], filler: FieldFiller
) -> dict[str, dict[str, Any]]:
    """`fields` and `specs` hold new values. `quantities` maps old wordings to new ones."""
    page = Record.from_json(data)
    said = {name: corrections[name] for name in ("name", "brand", "specs") if name in corrections}
    edited, own = Record.from_json(data | said), corrections.get("fields", {})
    before, after = _filled(page, filler), _filled(edited, filler)
    refilled = {f: after.get(f, []) for f in before | after if before.get(f) != after.get(f)}
    specs, quantities, shares = {}, {}, corrections.get("shares", {})
    for field, values in (refilled | own).items():
        for label, text in edited.specs.items() if field in own else ():
            if filler.fill("", {label: text}).get(field, values) != values:
                specs[label] = filler.write(field, values, like=text)
            if field in shares and field in filler.fill("", {label: text}):
                specs[label] = shares[field]
        wrong = set(page.fields.get(field, ())) - set(values)
        for written, read in filler.quantities(field, f"{page.name}\n{page.text}"):
            if values and wrong.issuperset(read):
                quantities[written] = filler.write(field, values, like=written)
    implied: dict[str, dict[str, Any]] = {
        "fields": refilled,
        "specs": specs,
        "quantities": quantities,
    }
    return {name: part for name, part in implied.items() if part}


def _filled(record: Record, filler: FieldFiller) -> dict[str, list[str]]:
    bare = Record(record.id, name=record.name, brand=record.brand, specs=record.specs)
    bare.categories = record.categories
    fill_fields(filler, bare)
    return bare.fields
