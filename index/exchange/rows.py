"""Turns a row into a record."""

import re
from functools import lru_cache
from typing import Any, get_args

from index.exchange import pricing, values
from index.exchange.checksums import FIELD_PREFIX
from index.exchange.exporting import MORE_VARIANTS
from index.exchange.meanings import Meanings, find_meanings
from index.exchange.values import BadRow
from index.exchange.variant_cells import read_variants, widen
from index.record import BOOKKEEPING, Availability, Kind, Record, Tier, Variant
from index.variants import set_variants
from tussah_core.messages import Message
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.schema import Topic

MAX_ID_LENGTH = 500
MAX_NAME_LENGTH = 2000
# What the catalog adds to an export, and sets afresh on import.
_OF_EVERY_EXPORT = BOOKKEEPING - {"unconfirmed"}
_ROUNDED = re.compile(r"\d\.\d+E\+\d\d")
_STOCK = re.compile(r"(?:库存|庫存|现货)(?:数?量)?|stock(?: qty)?|inventory", re.IGNORECASE)
_PRICE_ROLES = pricing.ROLES | {"tiers"}
_KINDS = get_args(Kind)
_label = lru_cache(maxsize=1024)(values.line)


class RowReader:
    def __init__(self, topic: Topic) -> None:
        self.filler = FieldFiller(topic)
        self.prices = pricing.PriceReader(topic.prices.currency)

    def read(
        self,
        cells: dict[str, Any],
        meanings: Meanings | None = None,
        section: str = "",
        notes: tuple[str, ...] = (),
        exact: bool = True,
    ) -> Record:
        """The record, with an empty id if the row gives none. Raises `BadRow`.

        `section` is the heading that it stands under. See `PriceReader` for the rest.
        """
        meanings = meanings or find_meanings(dict.fromkeys(cells, ()))
        columns = meanings.roles
        parts, others = {role: cells[title] for role, title in columns.items()}, cells.copy()
        for title in (*columns.values(), *meanings.ignored):
            others.pop(title, None)
        if others.keys() >= _OF_EVERY_EXPORT:
            others = {label: v for label, v in others.items() if label not in BOOKKEEPING}
        record = Record(values.line(parts.pop("id", None)), name=values.line(parts.pop("name", "")))
        fields: dict[str, Any] = {}
        shown = parts.pop("variant", None)
        for role, value in parts.items():
            if role in _PRICE_ROLES or value in (None, ""):
                continue
            if role == "fields" and (given := values.nested(value, dict)) is not None:
                fields = dict(given)
            elif not _set(record, role, value):
                others[columns[role]] = value  # Its header means something else here.
        if not _PRICE_ROLES.isdisjoint(parts):
            offer = self.prices.read(cells, meanings, notes, exact)
            for title in offer.used:
                others.pop(title, None)
            self._set_offer(record, offer, others)
            record.tiers = values.tiers(parts["tiers"]) if parts.get("tiers") else record.tiers
        if section and not record.categories:
            record.categories = [section]
        for title in MORE_VARIANTS if record.variants else ():
            record.variants += read_variants(others.pop(title, None)) or ()
        of_variant = {}
        if shown and record.variants:
            of_variant = self.filler.fill_options(widen(record, shown).options)
        elif shown:
            others[columns["variant"]] = shown
        elif record.price is None and any(one.price for one in record.variants):
            set_variants(record, record.variants)
        for label, value in others.items():
            if label.startswith(FIELD_PREFIX):
                fields[label.removeprefix(FIELD_PREFIX)] = values.paragraphs(value).splitlines()
            elif text := values.line(value):
                record.specs[_label(label)] = text
                if not record.availability and _STOCK.fullmatch(label):
                    record.availability = _stocked(text)
        check(record)
        self.fill_fields(record)
        if fields or record.brand or record.sku:
            fields = {name: value for name, value in fields.items() if name not in of_variant}
            self._add_stated(record, columns, fields)
        return record

    def _add_stated(self, record: Record, columns: dict[str, str], fields: dict[str, Any]) -> None:
        """Adds the fields that its specs and name alone would not give."""
        # A topic may have a field for the brand, say.
        named = {
            columns[role]: text
            for role in ("brand", "sku")
            if (text := getattr(record, role)) and self.is_field(columns[role])
        }
        derived = record.fields
        if named:
            record.fields = self.filler.fill(record.name, record.specs | named, record.categories)
        record.fields = record.fields | self._given(fields)
        record.stated_fields = [k for k, v in record.fields.items() if v != derived.get(k)]

    def _set_offer(self, record: Record, offer: pricing.CellOffer, others: dict[str, Any]) -> None:
        price = offer.price
        record.price, record.price_max = price.amount, price.amount_max
        record.currency, record.unit, record.min_order = price.currency, price.unit, price.min_order
        record.tiers = [Tier(*tier) for tier in price.tiers]
        record.tax = record.tax or offer.basis.tax
        if offer.options:
            labelled = ((label, one.amount) for label, one in offer.options)
            set_variants(record, [Variant({"Option": label}, one) for label, one in labelled])
        if price.negotiable and offer.column:
            if values.SOLD_OUT.fullmatch(text := values.line(offer.cell)):
                record.availability = "OutOfStock"
            else:
                others[offer.column] = text

    def fill_fields(self, record: Record) -> None:
        record.fields = self.filler.fill(record.name, record.specs, record.categories)

    def is_field(self, label: str) -> bool:
        return self.filler.knows(label)

    def _given(self, fields: dict[str, Any]) -> dict[str, list[str]]:
        given = {}
        for name, value in fields.items():
            texts = filter(None, map(values.line, value if isinstance(value, list) else [value]))
            if canonical := [self.filler.canonical(name, text) for text in texts]:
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
        record.image = values.image(value)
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


def _stocked(text: str) -> Availability | None:
    """What a count or a word in a column of stock says."""
    if count := re.fullmatch(r"(\d[\d,.]*) ?\D{0,6}", text):
        return "InStock" if count[1].strip("0,.") else "OutOfStock"
    return "OutOfStock" if values.SOLD_OUT.fullmatch(text) else values.availability(text)


def check(record: Record) -> None:
    if not (record.name or record.text or record.url):
        raise BadRow("row.no_name")
    if len(record.name) > MAX_NAME_LENGTH:
        raise BadRow("row.long_name", limit=MAX_NAME_LENGTH)
    if len(record.id) > MAX_ID_LENGTH:
        raise BadRow("row.long_id", limit=MAX_ID_LENGTH)
    if _ROUNDED.fullmatch(record.id):
        raise BadRow("row.rounded_id", id=record.id)
