"""Reads what an editor types into a record, with the readers that a crawl uses on a page."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from typing import Any, NoReturn, get_args

from index.catalog.corrections import OF_VARIANT
from index.choices import variant_keys
from index.record import Availability, Kind, Record, Tier, decimal_text
from tussah_core.errors import TussahError
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.rates import sale_unit
from tussah_core.topic.word_field import MAX_VALUE_LENGTH
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.numerals import with_figures
from tussah_core.trade.prices import Price, find_min_order, parse_number, parse_price, tidy
from tussah_core.urls import clean_url

_TEXTS = ("name", "text", "brand", "sku", "currency", "unit", "image")
_PRICES = ("price", "price_max")
_CHOICES = {
    "kind": get_args(Kind),
    "availability": get_args(Availability),
    "tax": ("included", "excluded"),
}
CORRECTABLE = (*_TEXTS, *_PRICES, *_CHOICES, "tiers", "min_order", "specs", "fields")
_LARGEST_AMOUNT = Decimal(10) ** 15
_TIER = re.compile(r"[≥>=]* ?(\d[\d,.]*)? ?(?:[-~–至] ?(\d[\d,.]*))?\D*?: ?(.+)")


def read_changes(
    record: Record, changes: Mapping[str, Any], filler: FieldFiller | None
) -> dict[str, Any]:
    """As a record's JSON holds them. A price such as ¥128/米 also gives a currency and a unit."""
    read: dict[str, Any] = {}
    for name, value in changes.items():
        if name == "variants":
            read[name] = _variants(record, value)
        elif name == "fields":
            read[name] = {f: _field(f, v, filler) for f, v in _mapping(name, value).items()}
        else:
            read[name] = _part(record, name, value)
    if read.get("price"):
        return _said_with(_price(record, "price", str(changes["price"])), record) | read
    return read


def tier_lines(tiers: list[Tier]) -> str:
    """Tiers as they may be typed."""
    return "\n".join(
        f"{decimal_text(tier.min_quantity) or 0}"
        + (f"-{decimal_text(tier.max_quantity)}" if tier.max_quantity else "+")
        + f": {decimal_text(tier.price)}"
        for tier in tiers
    )


def _said_with(price: Price, record: Record) -> dict[str, Any]:
    said = {
        "currency": price.currency,
        "unit": price.unit,
        "price_max": decimal_text(price.amount_max),
        "min_order": decimal_text(price.min_order),
        "tiers": [Tier(*tier).to_json() for tier in price.tiers],
    }
    held = record.to_json()
    return {name: value for name, value in said.items() if value and value != held[name]}


def _part(record: Record, name: str, value: Any) -> Any:
    if name not in CORRECTABLE:
        raise TussahError("edits.not_correctable", name=name, correctable=CORRECTABLE)
    if name == "specs":
        return {label: _text(label, item) for label, item in _mapping(name, value).items()}
    text = _text(name, value)
    if name == "tiers":
        return [tier.to_json() for tier in _tiers(record, text)]
    if not text:
        if name in ("name", "kind"):
            raise TussahError("edits.no_name" if name == "name" else "edits.no_kind")
        return "" if name == "text" else None
    if name in _PRICES:
        return decimal_text(_price(record, name, text).amount)
    if name == "min_order":
        return decimal_text(_quantity(name, text))
    if name in _CHOICES and text not in _CHOICES[name]:
        raise TussahError("edits.not_a_choice", name=name, choices=_CHOICES[name], text=text)
    if name == "currency":
        return currency_code(text, record.currency) or _refuse("edits.not_a_currency", text=text)
    if name == "image":
        return clean_url(text) or _refuse("edits.bad_picture", text=text)
    return sale_unit(text) if name == "unit" else text


def _price(record: Record, name: str, text: str) -> Price:
    plain = with_figures(tidy(text))
    number = parse_number(plain)
    price = parse_price(plain, record.currency) if number is None else Price(number)
    if price.amount is None or price.amount >= _LARGEST_AMOUNT:
        raise TussahError("edits.not_a_number", name=name, text=text)
    return price


def _quantity(name: str, text: str) -> Decimal:
    plain = with_figures(tidy(text))
    amount = parse_number(plain)
    if amount is None and (order := find_min_order(plain) or find_min_order(f"moq {plain}")):
        amount = order[0]
    if amount is None or amount >= _LARGEST_AMOUNT:
        raise TussahError("edits.not_a_number", name=name, text=text)
    return amount


def _tiers(record: Record, text: str) -> list[Tier]:
    """One to a line, as `tier_lines` writes them, or else as a page would state them."""
    lines = [_TIER.fullmatch(line) for line in map(tidy, text.splitlines()) if line]
    if not all(lines):
        stated = parse_price(text, record.currency).tiers
        return [Tier(*tier) for tier in stated] or _refuse("edits.not_tiers", text=text)
    tiers = [
        Tier(
            _price(record, "tiers", line[3]).amount or Decimal(0),
            *((each and _quantity("tiers", each)) or None for each in (line[1], line[2])),
        )
        for line in filter(None, lines)
    ]
    tiers.sort(key=lambda tier: tier.min_quantity or 0)
    if any(one.min_quantity == other.min_quantity for one, other in pairwise(tiers)) or any(
        tier.max_quantity and tier.max_quantity < (tier.min_quantity or 0) for tier in tiers
    ):
        _refuse("edits.not_tiers", text=text)
    return tiers


def _field(name: str, value: Any, filler: FieldFiller | None) -> list[str]:
    items = [
        text
        for item in (value if isinstance(value, list) else [value])
        if (text := _text(name, item))
    ]
    if not filler:
        return items
    values = []
    for item in items:
        read = filler.read(name, with_figures(item) if filler.is_measure(name) else item)
        if not read and filler.is_measure(name):
            _refuse("edits.not_a_measure", text=item)
        if not read and len(item) > MAX_VALUE_LENGTH:
            _refuse("edits.not_a_value", text=item)
        values += read
    return list(dict.fromkeys(values))


def _variants(record: Record, changes: Any) -> dict[str, dict[str, Any]]:
    parts = {key: _mapping("variants", its) for key, its in _mapping("variants", changes).items()}
    if parts.keys() - variant_keys(record):
        raise TussahError("edits.no_variant")
    for name in {name for its in parts.values() for name in its}.difference(OF_VARIANT):
        raise TussahError("edits.not_correctable", name=name, correctable=OF_VARIANT)
    return {key: {n: _part(record, n, v) for n, v in its.items()} for key, its in parts.items()}


def _mapping(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise TussahError("edits.not_a_mapping", name=name)
    return {_text(name, label): item for label, item in value.items()}


def _text(name: str, value: Any) -> str:
    if value is not None and not isinstance(value, str | int | float | Decimal):
        raise TussahError("edits.not_text", name=name)
    return "" if value is None else str(value).strip()


def _refuse(code: str, text: str) -> NoReturn:
    raise TussahError(code, text=text)
