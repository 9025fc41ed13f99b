"""Puts each written record in the family of its copies, through an index of candidates."""

import struct
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import Connection, bindparam, delete, select, update

from index.catalog.database import chunks, execute_many
from index.catalog.tables import buckets, fingerprints, records
from index.duplicates.comparison import ComparedRecord, are_copies, are_distinct
from index.duplicates.fingerprint import Fingerprint
from index.record import Record

# A bucket that a site's template fills says nothing, so it stops growing. With the limit on
# comparisons, this keeps the cost of a page the same however many are stored.
BUCKET_SIZE = 8
COMPARISONS = 6

_MEMBERS = select(buckets).where(buckets.c.bucket.in_(bindparam("wanted", expanding=True)))
_STORED = (
    select(records.c.key, records.c.data, records.c.site, fingerprints.c.family)
    .join(fingerprints, fingerprints.c.key == records.c.key)
    .where(records.c.key.in_(bindparam("wanted", expanding=True)))
)


@dataclass(frozen=True, slots=True)
class NewRecord:
    key: int
    change: int  # Never used twice, so it can name a new family.
    record: Record
    fingerprint: Fingerprint


def forget(connection: Connection, keys: Sequence[int]) -> set[int]:
    """Take records out of the index. Returns the families they left."""
    taken = fingerprints.c.key.in_(keys)
    if not keys or not (rows := connection.execute(select(fingerprints).where(taken)).all()):
        return set()
    connection.execute(delete(fingerprints).where(taken))
    entries = [
        {"old_bucket": bucket, "old_key": row.key}
        for row in rows
        for (bucket,) in struct.iter_unpack("<q", row.buckets)
    ]
    if entries:
        entry = (buckets.c.bucket == bindparam("old_bucket"), buckets.c.key == bindparam("old_key"))
        connection.execute(delete(buckets).where(*entry), entries)
    return {row.family for row in rows}


def admit(connection: Connection, batch: Sequence[NewRecord]) -> set[int]:
    """Add records to the index. Returns the families that grew."""
    if not batch:
        return set()
    candidates, entered = _candidates(connection, batch)
    compared = {new.key: ComparedRecord(new.record) for new in batch}
    families = {new.key: new.change for new in batch}
    stored = {key for keys in candidates.values() for key in keys} - families.keys()
    for piece in chunks(sorted(stored)):
        for row in connection.execute(_STORED, {"wanted": piece}):
            compared[row.key] = ComparedRecord(
                Record.from_json(orjson.loads(row.data) | {"site": row.site})
            )
            families[row.key] = row.family

    grown = set()
    for key, others in candidates.items():
        rivals = defaultdict(list)
        for other in others:
            rivals[families[other]].append(compared[other])
        if joined := _families_to_join(compared[key], rivals):
            families[key] = joined[0]
            grown.add(joined[0])
        if merged := joined[1:]:
            # A full text unites the differently cut copies that came before it.
            families |= {k: joined[0] for k, family in families.items() if family in merged}
            moved = update(fingerprints).where(fingerprints.c.family.in_(merged))
            connection.execute(moved.values(family=joined[0]))

    rows = [
        {"key": key, "family": families[key], "buckets": struct.pack(f"<{len(own)}q", *own)}
        for key, own in entered.items()
    ]
    execute_many(connection, fingerprints.insert(), rows)
    if entries := [{"bucket": b, "key": key} for key, own in entered.items() for b in own]:
        execute_many(connection, buckets.insert(), entries)
    return grown


def _candidates(
    connection: Connection, batch: Sequence[NewRecord]
) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """For each record, its likeliest copies among earlier records, and the buckets it enters."""
    wanted = {b for a in batch for b in (*a.fingerprint.codes, *a.fingerprint.bands)}
    members = defaultdict(list)
    for piece in chunks(sorted(wanted)):
        for bucket, key in connection.execute(_MEMBERS, {"wanted": piece}):
            members[bucket].append(key)

    candidates, entered = {}, {}
    for new in batch:
        found = new.fingerprint
        votes: Counter[int] = Counter()
        own = set(found.offer_keys)
        for bucket, weight in (
            dict.fromkeys(found.bands, 1) | dict.fromkeys(found.codes, 2)
        ).items():
            keys = members[bucket]
            for key in keys:
                votes[key] += weight
            if len(keys) < BUCKET_SIZE:
                keys.append(new.key)
                own.add(bucket)
        entered[new.key] = list(own)
        if best := [key for key, count in votes.most_common(COMPARISONS) if count >= 2]:
            candidates[new.key] = best
    return candidates, entered


def _families_to_join(new: ComparedRecord, rivals: dict[int, list[ComparedRecord]]) -> list[int]:
    """A plain page must not become the bridge between the red variant and the blue."""
    joined, company = [], [new]
    for family, members in rivals.items():
        if any(are_copies(new, member) for member in members) and not any(
            are_distinct(one, member) for one in company for member in members
        ):
            joined.append(family)
            company += members
    return joined
