"""Joins the pages of a product's variants into one record, in whatever order they are read.

`variant_pages` keeps each such page's own record, so that the product can be put together again
whenever one page changes or goes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import NamedTuple

import orjson
from sqlalchemy import Column, Connection, delete, select

from crawler.extract.variants.pages import joined
from index.catalog.database import chunks, upsert
from index.catalog.tables import records, variant_pages
from index.record import Record, id_for


class VariantReading(NamedTuple):
    """What a page says now. One that is gone says nothing."""

    record: Record | None = None
    variant_of: str | None = None
    variant_urls: Iterable[str] = ()


@dataclass(slots=True)
class _Part:
    url: str
    product: str
    listed: bool = False
    data: str | None = None

    @property
    def record(self) -> Record | None:
        return Record.from_json(orjson.loads(self.data)) if self.data else None


def join_variants(
    connection: Connection, read: Mapping[str, VariantReading]
) -> dict[str, Record | None]:
    """The record that each affected page should now have. A variant's page has none."""
    named = {url for one in read.values() for url in (one.variant_of, *one.variant_urls) if url}
    parts = _load(connection, variant_pages.c.url, {*read, *named})
    if not (parts or named):
        return {}
    products = {*read, *named, *(part.product for part in parts.values())}
    parts |= _load(connection, variant_pages.c.product, products)
    known = set(parts)
    for url, reading in read.items():
        _link(parts, url, reading)
    _fill(connection, [part for url, part in parts.items() if url not in known])
    for url in parts.keys() & read.keys():
        record = read[url].record
        parts[url].data = orjson.dumps(record.to_json()).decode() if record else None

    families = defaultdict(list)
    for url in sorted(parts):
        families[parts[url].product].append(parts[url])
    alone = [url for url, family in families.items() if [part.url for part in family] == [url]]
    upsert(connection, variant_pages, [asdict(part) for part in parts.values()])
    for piece in chunks(alone):
        connection.execute(delete(variant_pages).where(variant_pages.c.url.in_(piece)))
    return {url: one for family in families.values() for url, one in _records(family).items()}


def _load(connection: Connection, column: Column[str], urls: set[str]) -> dict[str, _Part]:
    queries = (select(variant_pages).where(column.in_(piece)) for piece in chunks(list(urls)))
    return {row.url: _Part(*row) for query in queries for row in connection.execute(query)}


def _link(parts: dict[str, _Part], url: str, reading: VariantReading) -> None:
    """Replaces what a page said of its product and variants with what it says now."""
    for part in parts.values():
        if (part.product == url) if part.listed else (part.url == url):
            part.product, part.listed = part.url, False
    if reading.variant_of:
        parts.setdefault(reading.variant_of, _Part(reading.variant_of, reading.variant_of))
        parts.setdefault(url, _Part(url, url)).product = reading.variant_of
        return
    for variant in reading.variant_urls:
        parts.setdefault(url, _Part(url, url))
        part = parts.setdefault(variant, _Part(variant, url))
        part.product, part.listed = url, True


def _fill(connection: Connection, new: list[_Part]) -> None:
    """Pages that were read before anything tied them to a product have records of their own."""
    by_id = {id_for(part.url): part for part in new}
    for ids in chunks(list(by_id)):
        held = records.c.id.in_(ids) & ~records.c.gone & (records.c.source == "crawled")
        for id_, data in connection.execute(select(records.c.id, records.c.data).where(held)):
            by_id[id_].data = data


def _records(family: list[_Part]) -> dict[str, Record | None]:
    own = {part.url: part.record for part in family}
    url = family[0].product
    product = own.get(url)
    if not product or product.kind != "product":
        return own  # Until the product's page is read, each variant stands for itself.
    members = [own[part.url] for part in family if part.url != url or part.listed]
    return dict.fromkeys(own) | {url: joined(product, [one for one in members if one])}
