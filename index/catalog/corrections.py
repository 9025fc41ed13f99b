"""Lays editors' corrections over a stored record."""

from typing import Any

from index.choices import span, variant_keys
from index.record import Record, Variant

# What may be corrected of one variant. Corrections hold these under `variants`, by its key.
OF_VARIANT = ("price", "availability", "unit")


def corrected(data: dict[str, Any], corrections: dict[str, Any]) -> Record:
    """Both arguments are JSON, as the catalog holds it."""
    fields = data.get("fields", {}) | corrections.get("fields", {})
    record = Record.from_json(data | corrections | {"fields": fields, "variants": []})
    record.variants = list(map(Variant.from_json, data.get("variants", ())))
    if not record.variants or corrections.keys().isdisjoint((*OF_VARIANT, "price_max", "variants")):
        return record
    variants = []
    for key, stored in zip(variant_keys(record), data["variants"], strict=True):
        shared = {"unit": None} if stored.get("unit") in (None, data.get("unit")) else {}
        # A swatch or a pack of another size is not what the record's price was for.
        if "price" in corrections and shared and not stored.get("sample"):
            shared["price"] = corrections["price"]
        if corrections.get("availability"):
            shared["availability"] = corrections["availability"]
        own = corrections.get("variants", {}).get(key, {})
        variants.append(Variant.from_json(stored | shared | own))
    record.variants = variants
    span(record)
    return record
