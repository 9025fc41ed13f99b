"""Lays editors' corrections over a stored record."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

from index.choices import span, variant_keys
from index.record import Record, Variant, decimal_text

# What may be corrected of one variant. Corrections hold these under `variants`, by its key.
OF_VARIANT = ("price", "availability", "unit")
OF_PRICE = ("price", "price_max", "tiers")
# Three notes are stored with the corrections: what they imply for the record's other parts, the
# text of each field that was typed with percentages, and the parts that were typed in the price.
NOTES = ("implied", "shares", "in_price")
_SHORTEST_RESTATED = 3  # A shorter value, such as a size, also stands for other things.


def corrected(data: dict[str, Any], corrections: dict[str, Any]) -> Record:
    """Both arguments are JSON, as the catalog holds it."""
    implied = corrections.get("implied", {})
    fields = data.get("fields", {}) | implied.get("fields", {}) | corrections.get("fields", {})
    own = {name: part for name, part in corrections.items() if name not in NOTES}
    record = Record.from_json(data | own | {"fields": fields, "variants": []})
    restated = implied.get("specs", {})
    record.specs = {k: new for k, v in record.specs.items() if (new := restated.get(k, v)) or not v}
    if "name" not in own:
        record.name = _replaced(record.name, implied.get("quantities", {}))
    _fit_prices(record, data, own)
    if "text" not in own:
        record.restated_text = _restated(record, data, corrections)
    record.variants = list(map(Variant.from_json, data.get("variants", ())))
    if not record.variants or own.keys().isdisjoint((*OF_VARIANT, *OF_PRICE, "variants")):
        return record
    variants = []
    for key, stored in zip(variant_keys(record), data["variants"], strict=True):
        shared: dict[str, Any] = (
            {"unit": None} if stored.get("unit") in (None, data.get("unit")) else {}
        )
        # A swatch or a pack of another size is not what the record's price was for.
        if "price" in corrections and shared and not stored.get("sample"):
            shared["price"] = corrections["price"]
        elif own.get("tiers") and shared and stored.get("price") == data.get("price"):
            shared["price"] = decimal_text(record.price)
        if corrections.get("availability"):
            shared["availability"] = corrections["availability"]
        variants.append(Variant.from_json(stored | shared | own.get("variants", {}).get(key, {})))
    record.variants = variants
    span(record)
    return record


def without_price(corrections: dict[str, Any]) -> dict[str, Any]:
    """What was typed in it goes too, or the page's amount would get the editor's currency."""
    leaving = ("price", "in_price", *corrections.get("in_price", ()))
    return {name: part for name, part in corrections.items() if name not in leaving}


def _fit_prices(record: Record, data: dict[str, Any], corrections: dict[str, Any]) -> None:
    """A price is that of the cheapest tier. A range or tiers that cannot fit it are set aside."""
    if not corrections.keys() & {"price", "tiers"}:
        return
    top, prices = record.price_max, [tier.price for tier in record.tiers]
    if prices and "price" not in corrections:
        record.price = min(prices)
    elif prices and record.price != min(prices):
        cheapest, price = min(prices), record.price
        if price is None or any(cheapest < other < price for other in prices):
            record.tiers = []
        else:
            record.tiers = [
                replace(t, price=price) if t.price == cheapest else t for t in record.tiers
            ]
    if record.tiers or data.get("tiers"):
        top = max((tier.price for tier in record.tiers), default=None)
    if "price_max" not in corrections:
        record.price_max = top if top and record.price is not None and top > record.price else None


def _replaced(text: str, right: dict[str, str], before: str = "") -> str:
    """Whole words and numbers only. `before` is a pattern that each must follow."""
    if not right:
        return text
    wrong = "|".join(map(re.escape, sorted(right, key=len, reverse=True)))
    whole = rf"({before})(?<![A-Za-z0-9])(?<!\d\.)({wrong})(?![A-Za-z0-9])"
    return re.sub(whole, lambda match: match[1] + right[match[2]], text)


def _restated(record: Record, data: dict[str, Any], corrections: dict[str, Any]) -> str:
    """A page's text repeats what was corrected, and snippets and search are made from it."""
    text, pairs = record.text, [(data.get(n), getattr(record, n)) for n in ("name", "brand", "sku")]
    for label, wrong in data.get("specs", {}).items():
        if wrong and wrong != (right := record.specs.get(label, wrong)):
            pairs.append((wrong, right))
            if len(wrong) < _SHORTEST_RESTATED:
                text = _replaced(text, {wrong: right}, before=rf"{re.escape(label)}\W{{0,3}}")
    words = {w: r or "" for w, r in pairs if w and w != r and len(w) >= _SHORTEST_RESTATED}
    text = _replaced(text, corrections.get("implied", {}).get("quantities", {}) | words)
    tiers = {decimal_text(tier.min_quantity): tier.price for tier in record.tiers}
    prices = {tier["price"]: tiers.get(tier.get("min_quantity")) for tier in data.get("tiers", ())}
    prices[data.get("price")] = record.price
    if amounts := {
        Decimal(wrong): str(decimal_text(price))
        for wrong, price in prices.items()
        if wrong and price is not None and price != Decimal(wrong)
    }:
        from tussah_core.trade.prices import restate_price  # Its word lists are slow to load.

        text = restate_price(text, amounts)
    return text
