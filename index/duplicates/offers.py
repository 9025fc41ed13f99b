"""The same product at other sellers. Offers stay separate records, so prices can be compared."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from index.catalog.database import Database
from index.catalog.records import SEARCHABLE, Records
from index.catalog.tables import buckets, records
from index.duplicates.comparison import fields_conflict, skus_conflict
from index.duplicates.fingerprint import offer_keys, plain, seller, variant_skus
from index.duplicates.text import HashedText
from index.record import Record
from tussah_core.text.words import normalize

CANDIDATES = 100  # For each key.
# How much of their names two offers share (Dice, over pairs of tokens).
NAME_SIMILARITY = 0.7
NAME_SIMILARITY_WITH_ONE_SKU = 0.3
# The brand, specs or fields that two sellers with SKUs of their own must both give.
FACTS_WITHOUT_SKU = 2
_SERIES_LETTERS = 2

# Specs that describe the seller's terms, and not the product.
_TERMS = re.compile(
    "价|库存|起订|起批|运费|发货|供货|销量|数量|时间|日期|电话|手机|"
    "price|stock|order|moq|ship|deliver|sold|quantity|date|phone",
    re.IGNORECASE,
)


def offers(database: Database, record: Record) -> list[Record]:
    """Other sellers' searchable records of this product."""
    keys: set[int] = set()
    with database.read() as connection:
        for bucket in offer_keys(record):
            members = select(buckets.c.key).where(buckets.c.bucket == bucket)
            keys.update(
                connection.scalars(members.order_by(buckets.c.key.desc()).limit(CANDIDATES))
            )
    found = Records(database).where(records.c.key.in_(keys) & SEARCHABLE)
    return [o for o in found if seller(o) != seller(record) and same_product(record, o)]


def same_product(one: Record, other: Record) -> bool:
    if one.variants or other.variants:
        # One seller's product may be one of another's variants.
        own = [{plain(s): s for s in [r.sku, *variant_skus(r)] if s} for r in (one, other)]
        if shared := own[0].keys() & own[1].keys():
            one, other = (replace(record, sku=own[0][min(shared)]) for record in (one, other))
    brands = {plain(record.brand) for record in (one, other) if record.brand}
    if len(brands) > 1 or fields_conflict(one, other):
        return False
    name, other_name = HashedText.of(one.name), HashedText.of(other.name)
    ours, theirs = name.pairs, other_name.pairs
    similarity = 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
    specs = [
        (HashedText.of(value), HashedText.of(other.specs[label]))
        for label, value in one.specs.items()
        if label in other.specs and not _TERMS.search(label)
        if (value, other.specs[label]) != (one.sku, other.sku)
    ]
    if skus_conflict(one, other):
        if not _own_skus(one, other, agreeing=len(specs)):
            return False
    elif one.sku and other.sku:
        # Sellers' own numbers coincide, so the brand or the name must bear the SKU out.
        # One SKU may also cover every colour.
        return (
            (bool(one.brand and other.brand) or similarity >= NAME_SIMILARITY_WITH_ONE_SKU)
            and not any(_colours_conflict(a, b) for a, b in [(name, other_name), *specs])
            and (
                similarity < NAME_SIMILARITY_WITH_ONE_SKU or not _numbers_conflict(name, other_name)
            )
        )
    return (
        similarity >= NAME_SIMILARITY
        and set(name.marks) == set(other_name.marks)
        and not any(_replaced(a, b) for a, b in [(name, other_name), *specs])
    )


def _own_skus(one: Record, other: Record, agreeing: int) -> bool:
    """Whether two SKUs may be the sellers' own, and other facts are enough to go by.

    SKUs of one pattern are likelier a maker's, who gives each variant its own.
    """
    ours, theirs = (_pattern(record.sku or "") for record in (one, other))
    shared = sum(bool(values and other.fields.get(name)) for name, values in one.fields.items())
    facts = bool(one.brand and other.brand) + max(agreeing, shared)
    return ours != theirs and facts >= FACTS_WITHOUT_SKU


def _pattern(sku: str) -> str:
    """What a series has in common: the letters that it starts with, as in SK-1601 and SK1902R."""
    return re.split(r"[\W\d_]", normalize(sku).strip())[0][:_SERIES_LETTERS]


def _replaced(one: HashedText, other: HashedText) -> bool:
    """A seller may add "in stock" to a name, but a replaced word makes another product."""
    return _both_have_more(one.tokens, other.tokens)


def _numbers_conflict(one: HashedText, other: HashedText) -> bool:
    return _both_have_more(one.tokens[one.numbered], other.tokens[other.numbered])


def _colours_conflict(one: HashedText, other: HashedText) -> bool:
    """Each language apart, since 白 does not contradict "white". Sizes such as XL count too."""
    return any(
        _both_have_more(
            *(t.tokens[t.marked & ~t.numbered & (t.chinese == chinese)] for t in (one, other))
        )
        for chinese in (True, False)
    )


def _both_have_more(one: NDArray[np.uint64], other: NDArray[np.uint64]) -> bool:
    ours, theirs = set(one.tolist()), set(other.tolist())
    return bool(ours - theirs and theirs - ours)
