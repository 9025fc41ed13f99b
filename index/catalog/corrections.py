"""Lays editors' corrections over a stored record."""

import re
from decimal import Decimal
from typing import Any

from index.choices import span, variant_keys
from index.record import Record, Variant

# What may be corrected of one variant. Corrections hold these under `variants`, by its key.
OF_VARIANT = ("price", "availability", "unit")
_SHORTEST_RESTATED = 3  # A shorter value, such as a size, also stands for other things.


def corrected(data: dict[str, Any], corrections: dict[str, Any]) -> Record:
    """Both arguments are JSON, as the catalog holds it."""
    fields = data.get("fields", {}) | corrections.get("fields", {})
    record = Record.from_json(data | corrections | {"fields": fields, "variants": []})
    if "text" not in corrections:
        record.restated_text = _restated(record.text, data, corrections)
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


def _restated(text: str, data: dict[str, Any], corrections: dict[str, Any]) -> str:
    """A page's text repeats what was corrected, and snippets and search are made from it."""
    pairs = [(data.get(n), corrections[n]) for n in ("name", "brand", "sku") if n in corrections]
    pairs += [(data.get("specs", {}).get(k), v) for k, v in corrections.get("specs", {}).items()]
    for wrong, right in pairs:
        if wrong and wrong != right and len(wrong) >= _SHORTEST_RESTATED:
            whole = rf"(?<![A-Za-z0-9]){re.escape(wrong)}(?![A-Za-z0-9])"
            text = (right or "").join(re.split(whole, text))
    if data.get("price") and corrections.get("price"):
        from tussah_core.trade.prices import restate_price  # Its word lists are slow to load.

        text = restate_price(text, Decimal(data["price"]), corrections["price"])
    return text
