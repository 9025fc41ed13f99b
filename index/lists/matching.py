"""Pairs a file's rows with the stored records that they update, all rows at once."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import select

from index.catalog.database import Database
from index.catalog.tables import list_rows, records
from index.lists.traits import UNIQUE_ID, Traits, lasting_specs

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


class Rule(NamedTuple):
    """When a row and a record are one product. Each text names traits."""

    stated: str  # Both have these, and alike.
    equal: str = ""  # These are alike too, or both lack them.
    agree: str = "id"  # These are alike if both have them.
    # Whether it holds only where no other row or record fits. If not, they pair up in order.
    sole: bool = True


_SAME_ROW = Rule("name", "sku link brand specs basis price rest", sole=False)
# Within a named list. The first rule that holds for a row decides.
_IN_LIST = (
    Rule("id", sole=False),
    Rule("name", f"{_SAME_ROW.equal} section", sole=False),
    Rule("name", "sku link brand specs basis section", sole=False),
    _SAME_ROW,
    Rule("name", "sku link brand specs basis", sole=False),
    Rule("sku name", "specs"),
    Rule("sku name", "shared"),
    Rule("sku", "specs"),
    Rule("sku"),
    Rule("link name", "shared", "id sku"),
    Rule("link", agree="id sku"),
    Rule("name", "specs", "id sku link brand"),
    Rule("name", "shared", "id sku link brand"),
)
# Anywhere else, another seller may use the same id, SKU or name for something of their own.
_SELLER = "id sku host brand"
_PLAINLY = (
    Rule("uid", agree="", sole=False),
    _SAME_ROW._replace(equal=f"{_SAME_ROW.equal} id series"),
    _SAME_ROW._replace(equal=f"{_SAME_ROW.equal} id"),
    _SAME_ROW,
    Rule("id name series", agree=_SELLER),
    Rule("id sku series", agree=_SELLER),
    Rule("id link", agree=_SELLER),
    Rule("id name", "shared", _SELLER),
    Rule("sku name series", "specs basis", _SELLER, sole=False),
    Rule("link name series", "specs basis", _SELLER, sole=False),
    Rule("name specs series", "sku link basis section", _SELLER, sole=False),
    Rule("sku name series", "specs", _SELLER),
    Rule("sku name", "shared", _SELLER),
    Rule("sku link", "shared", _SELLER),
    Rule("link name", "shared", _SELLER),
    Rule("name specs series", agree=f"{_SELLER} link"),
)
# The very row that release 0.1.0 stored, when it kept columns of cost or found no price.
_REREAD = Rule("name price", "shared", f"{_SELLER} link")
_NOW_PRICED = Rule("name", "specs", f"{_SELLER} link")

_STORED = (
    select(records.c.key, records.c.gone, records.c.data, *list_rows.c["list", "row_id", "series"])
    .outerjoin(list_rows, list_rows.c.key == records.c.key)
    .where(records.c.source == "imported", records.c.on_topic)
)


@dataclass(frozen=True, slots=True)
class RowMatches:
    keys: Numbers  # For each row, its record's key, or 0.
    missing: Numbers  # The keys of the list's records in search that no row has.
    namesakes: int = 0  # New rows that have the name or id of a record that is in no list.


def match(
    database: Database,
    rows: Callable[[], Iterable[dict[str, Any]]],
    count: int,
    labels: set[str],
    list_name: str | None,
    series: str,
    taken: Sequence[int],
    scratch: IO[bytes],
) -> RowMatches:
    """`rows` gives `count` records' data, whose lasting specs have the `labels`.

    `taken` has the keys of the records that the file's other rows are known to be.
    """
    found = np.full(count, -1)
    if not count and not list_name:
        return RowMatches(found, found)
    stored = _Stored(database, list_name, Traits(labels, scratch))
    if not len(stored.keys):
        return RowMatches(found + 1, stored.keys)
    given, held = Traits(stored.labels, scratch), stored.traits
    for data in rows():
        given.add(data, lasting_specs(data), data.get("id"), series)
    free = ~np.isin(stored.keys, taken)
    for rules, among in (
        (_IN_LIST, stored.own),
        (_PLAINLY, ~stored.own & stored.living),
        (_PLAINLY, ~stored.own & ~stored.living),
        ([_REREAD], stored.old),
        ([_NOW_PRICED], stored.old & (held["price"] == 0)),
    ):
        for rule in rules:
            if (found < 0).any() and (among & free).any():
                at, to = _pair(rule, given, held, found < 0, among, free)
                found[at], free[to] = to, False
    alike, unlisted = np.zeros(count, dtype=bool), stored.living & ~stored.own & free
    for name in ("name", "id"):
        alike |= (given[name] != 0) & np.isin(given[name], held[name][unlisted])
    return RowMatches(
        np.where(found < 0, 0, stored.keys[found]),
        stored.keys[stored.own & stored.living & free],
        int((alike & (found < 0)).sum()),
    )


class _Stored:
    """The records that an import may update: any but those of another list."""

    def __init__(self, database: Database, list_name: str | None, traits: Traits) -> None:
        query = _STORED.order_by(records.c.key).execution_options(yield_per=2000)
        if list_name:
            query = query.where((list_rows.c.list == list_name) | list_rows.c.list.is_(None))
        facts = array("q")
        seen: dict[bool, set[str]] = {True: set(), False: set()}
        with database.read() as connection:
            for key, gone, text, listed, row_id, series in connection.execute(query):
                data, own = orjson.loads(text), bool(list_name and listed)
                if series is None and not UNIQUE_ID.fullmatch(data["id"]):
                    row_id = data["id"]
                traits.add(data, specs := lasting_specs(data), row_id, series)
                seen[own].update(specs)
                facts.extend((key, own, not gone, series is None))
        self.keys, *flags = np.frombuffer(facts, dtype=np.int64).reshape(-1, 4).T
        self.own, self.living, self.old = (flag.astype(bool) for flag in flags)
        self.traits, self.labels = traits, seen[bool(self.own.any())]


def _pair(
    rule: Rule, given: Traits, held: Traits, waiting: Mask, among: Mask, free: Mask
) -> tuple[Numbers, Numbers]:
    """The places of the rows and of the records that the rule pairs."""
    rows, row_keys = _keys(rule, given, np.ones_like(waiting), waiting)
    stored, stored_keys = _keys(rule, held, among, free)
    _, at, to = np.intersect1d(row_keys, stored_keys, assume_unique=True, return_indices=True)
    at, to = rows[at], stored[to]
    for name in rule.agree.split() if len(at) else ():
        ours, theirs = given[name][at], held[name][to]
        fits = (ours == theirs) | (ours == 0) | (theirs == 0)
        at, to = at[fits], to[fits]
    return at, to


def _keys(rule: Rule, traits: Traits, among: Mask, free: Mask) -> tuple[Numbers, Numbers]:
    """The places of one side that the rule may pair, and a different key for each."""
    for name in rule.stated.split():
        among = among & (traits[name] != 0)
    places = np.flatnonzero(among if rule.sole else among & free)
    keys = np.zeros(len(places), dtype=np.int64)
    for name in f"{rule.stated} {rule.equal}".split():
        keys = (keys + traits[name][places]) * 0x5851F42D4C957F2D
    order = np.argsort(keys, kind="stable")
    places, keys = places[order], keys[order]
    first = np.searchsorted(keys, keys)
    if rule.sole:
        kept = (np.searchsorted(keys, keys, side="right") - first == 1) & free[places]
        return places[kept], keys[kept]
    return places, keys + np.arange(len(keys)) - first
