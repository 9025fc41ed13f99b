"""The same product at other sellers. Offers stay separate records, so prices can be compared."""

from sqlalchemy import select

from index.catalog.database import Database
from index.catalog.records import SEARCHABLE, Records
from index.catalog.tables import records
from index.duplicates.fingerprint import offer_keys, plain, seller
from index.duplicates.tables import buckets
from index.duplicates.text import Text
from index.duplicates.verdict import facts_conflict
from index.record import Record

CANDIDATES = 100  # For each key.
# How much of their names two offers share (Dice, over pairs of tokens).
NAME_LIKENESS = 0.7
NAME_LIKENESS_WITH_ONE_SKU = 0.3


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
    if facts_conflict(one, other):
        return False
    if one.brand and other.brand and plain(one.brand) != plain(other.brand):
        return False
    name, other_name = Text.of(one.name), Text.of(other.name)
    ours, theirs = _pairs(name), _pairs(other_name)
    likeness = 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
    marks, other_marks = set(name.marks), set(other_name.marks)
    if one.sku and other.sku:
        # Sellers' own short numbers coincide, so the names must bear the SKU out.
        agree = marks <= other_marks or other_marks <= marks
        return agree and likeness >= NAME_LIKENESS_WITH_ONE_SKU
    return marks == other_marks and likeness >= NAME_LIKENESS and _only_added(name, other_name)


def _pairs(name: Text) -> set[int]:
    return set((name.runs(2) if len(name) > 1 else name.tokens).tolist())


def _only_added(name: Text, other: Text) -> bool:
    """A seller may add "in stock" to a name, but a replaced word makes another product."""
    ours, theirs = set(name.tokens.tolist()), set(other.tokens.tolist())
    return ours <= theirs or theirs <= ours
