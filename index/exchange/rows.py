"""Turns a row into a record."""

import re
from functools import lru_cache
from typing import Any, get_args

import orjson

from index.exchange import pricing, values
from index.exchange.checksums import FIELD_PREFIX
from index.exchange.columns import find_columns, role_of
from index.exchange.exporting import MORE_VARIANTS
from index.exchange.values import BadRow
from index.exchange.variant_cells import read_variants, widen
from index.record import BOOKKEEPING, Kind, Record, Tier, id_for
from index.variants import set_variants
from tussah_core.messages import Message
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.schema import Topic

MAX_ID_LENGTH = 500
MAX_NAME_LENGTH = 2000
# What the catalog adds to an export, and sets afresh on import.
_OF_EVERY_EXPORT = BOOKKEEPING - {"unconfirmed"}
_ROUNDED = re.compile(r"\d\.\d+E\+\d\d")
_ROW_NUMBER = re.compile(r"序[号號]|行号|#|no\.?|row", re.IGNORECASE)
# Columns that change from one list to the next while the product stays the same.
_PASSING = re.compile(
    r"(库存|庫存|销量|(更新|报价)(日期|时间)|日期$|"
    r"(stock|inventory|date|(last )?updated)\b)",
    re.IGNORECASE,
)
_PRICE_ROLES = pricing.ROLES | {"tiers"}
_KINDS = get_args(Kind)
_label = lru_cache(maxsize=1024)(values.line)


class RowReader:
    def __init__(self, topic: Topic) -> None:
        self._filler = FieldFiller(topic)
        self._prices = pricing.PriceReader(topic.prices.currency)

    def read(self, cells: dict[str, Any], columns: dict[str, str] | None = None) -> Record:
        """The record, with an empty id if the row gives none. Raises `BadRow`."""
        titles = tuple(cells)
        columns = columns or {role: titles[at] for role, at in find_columns(titles).items()}
        others = dict(cells)
        parts = {role: others.pop(title) for role, title in columns.items()}
        if others.keys() >= _OF_EVERY_EXPORT:
            others = {label: v for label, v in others.items() if label not in BOOKKEEPING}
        record = Record(values.line(parts.pop("id", None)), name=values.line(parts.pop("name", "")))
        fields: dict[str, Any] = {}
        shown = parts.pop("variant", None)
        for role, value in parts.items():
            if value in (None, "") or role in _PRICE_ROLES:
                continue
            if role == "fields" and (given := values.nested(value, dict)) is not None:
                fields = dict(given)
            elif not _set(record, role, value):
                others[columns[role]] = value  # Its header means something else here.
        if not _PRICE_ROLES.isdisjoint(parts):
            self._set_price(record, parts, columns.get("price", ""))
        for title in MORE_VARIANTS if record.variants else ():
            record.variants += read_variants(others.pop(title, None)) or ()
        of_variant = {}
        if shown and record.variants:
            of_variant = self._filler.fill_options(widen(record, shown).options)
        elif shown:
            others[columns["variant"]] = shown
        elif record.price is None and any(one.price for one in record.variants):
            set_variants(record, record.variants)
        for label, value in others.items():
            if label.startswith(FIELD_PREFIX):
                fields[label.removeprefix(FIELD_PREFIX)] = values.paragraphs(value).splitlines()
            elif text := values.line(value):
                record.specs[_label(label)] = text
        _check(record)
        # A topic may have a field for the brand, say.
        named = {columns[role]: getattr(record, role) for role in ("brand", "sku") if role in parts}
        specs = record.specs | {label: text for label, text in named.items() if text}
        fields = {name: value for name, value in fields.items() if name not in of_variant}
        record.fields = self._filler.fill(record.name, specs, record.categories) | self._given(
            fields
        )
        if fields or named:
            derived = self._filler.fill(record.name, record.specs, record.categories)
            record.stated_fields = [k for k, v in record.fields.items() if v != derived.get(k)]
        return record

    def _set_price(self, record: Record, parts: dict[str, Any], title: str) -> None:
        price = self._prices.read(parts, title)
        record.price, record.price_max = price.amount, price.amount_max
        record.currency, record.unit, record.min_order = price.currency, price.unit, price.min_order
        given = parts.get("tiers")
        record.tiers = values.tiers(given) if given else [Tier(*tier) for tier in price.tiers]
        if price.negotiable:
            record.specs[title] = values.line(parts["price"])

    def _given(self, fields: dict[str, Any]) -> dict[str, list[str]]:
        given = {}
        for name, value in fields.items():
            texts = filter(None, map(values.line, value if isinstance(value, list) else [value]))
            if canonical := [self._filler.canonical(name, text) for text in texts]:
                given[name] = canonical
        return given


def _set(record: Record, role: str, value: Any) -> bool:
    """Whether the value is one that this part of a record can hold."""
    if role == "specs":
        if (specs := values.nested(value, dict)) is None:
            return False
        record.specs |= {label: values.paragraphs(text) for label, text in specs.items()}
    elif role == "text":
        record.text = values.paragraphs(value)
    elif role == "url":
        record.url = values.link(value, Message("row.link"))
    elif role == "image":
        first = value[0] if value and isinstance(value, list) else value
        record.image = values.link(first, Message("row.image"))
    elif role == "availability":
        record.availability = values.availability(values.line(value))
        return record.availability is not None
    elif role == "kind":
        if (kind := values.line(value).lower()) not in _KINDS:
            return False
        record.kind = kind  # type: ignore[assignment]
    elif role == "variants":
        record.variants = (variants := read_variants(value)) or []
        return variants is not None
    elif role == "categories":
        names = values.nested(value, list)
        if names is None or not all(isinstance(name, str) for name in names):
            return False
        record.categories = list(filter(None, map(values.line, names)))
    elif role == "tax":
        if (tax := values.line(value).lower()) not in ("included", "excluded"):
            return False
        record.tax = tax  # type: ignore[assignment]
    elif role in ("brand", "sku", "filetype"):
        setattr(record, role, values.line(value) or None)
    else:
        return False
    return True


def _check(record: Record) -> None:
    if not (record.name or record.text or record.url):
        raise BadRow("row.no_name")
    if len(record.name) > MAX_NAME_LENGTH:
        raise BadRow("row.long_name", limit=MAX_NAME_LENGTH)
    if len(record.id) > MAX_ID_LENGTH:
        raise BadRow("row.long_id", limit=MAX_ID_LENGTH)
    if _ROUNDED.fullmatch(record.id):
        raise BadRow("row.rounded_id", id=record.id)


def derived_id(record: Record, cells: dict[str, Any]) -> str:
    """An id for a row without one, the same whenever the row is imported.

    A link or an SKU says which product it is, so its price and stock may change from one import
    to the next. With neither, another price may well be another seller's product. Any other
    difference makes another record, since replacing the first would lose it.
    """
    identity = record.to_json()
    # A record's other fields change with the topic file.
    identity["fields"] = {
        label: values.line(value)
        for label, value in cells.items()
        if value and (label == "fields" or label.startswith(FIELD_PREFIX))
    }
    identity["specs"] = {k: v for k, v in record.specs.items() if not _ROW_NUMBER.fullmatch(k)}
    # As specs, so that a row's id does not depend on whether these columns were understood.
    for label, value in cells.items():
        if (role := role_of(label)) and role.name in ("tax", "categories") and identity[role.name]:
            identity["specs"][_label(label)], identity[role.name] = values.line(value), None
    if record.url or record.sku:
        identity["specs"] = {k: v for k, v in identity["specs"].items() if not _is_passing(k)}
        identity |= dict.fromkeys(("price", "price_max", "tiers", "availability", "variants"))
    stated = {name: value for name, value in identity.items() if value}
    return id_for(orjson.dumps(stated, option=orjson.OPT_SORT_KEYS).decode())


def _is_passing(label: str) -> bool:
    role = role_of(label)
    return role.name in ("price", "availability") if role else bool(_PASSING.match(label))
