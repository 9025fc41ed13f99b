"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from index.record import Record
from tussah_core.messages import Message

EXAMPLES = 10


def counted(count: int) -> Message:
    return Message("lists.one_record") if count == 1 else Message("lists.records", count=count)


class Example(NamedTuple):
    record: Record
    before: Record | None
    parts: list[str]  # Those that differ, as a record's JSON names them.

    @property
    def repriced(self) -> bool:
        return not {"price", "price_max", "currency", "unit"}.isdisjoint(self.parts)


@dataclass(slots=True)
class Tally:
    count: int = 0
    examples: list[Example] = field(default_factory=list)

    def add(
        self, record: Record, before: Record | None = None, parts: list[str] | None = None
    ) -> None:
        self.count += 1
        if len(self.examples) < EXAMPLES:
            self.examples.append(
                Example(record, before, [p for p in parts or () if p != "stated_fields"])
            )


@dataclass(slots=True)
class ImportReport:
    topic: str
    list_name: str | None
    dry_run: bool
    withdraw: bool
    rows: int = 0
    added: Tally = field(default_factory=Tally)
    changed: Tally = field(default_factory=Tally)
    corrected: Tally = field(default_factory=Tally)
    missing: Tally = field(default_factory=Tally)  # The list's records that the file lacks.
    unchanged: int = 0
    tiers_dropped: int = 0  # Corrected prices that took the place of tiers or a range.
    removed: int = 0  # Exported rows whose records have since left search.
    unchecked: int = 0  # Exported rows without checksums.
    namesakes: int = 0  # Added rows that resemble a stored record, but not plainly enough.
    # How the file was read.
    columns: list[Any] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)

    def summary(self) -> Message:
        added, changed = self.added.count, self.changed.count + self.corrected.count
        rest = {"changed": changed, "unchanged": self.unchanged}
        counts = Message("lists.counts", new=added, **rest)
        if added == 1:
            counts = Message("lists.counts_one_new", **rest)
        code = "lists.would_import" if self.dry_run else "lists.imported"
        records = counted(self.rows - self.removed)
        return Message(code, records=records, topic=self.topic, counts=counts)

    def remarks(self) -> list[Message]:
        said = list(self.notices)
        if count := self.missing.count:
            gone = "lists.would_withdraw" if self.dry_run else "lists.withdrawn"
            said.append(
                Message(
                    gone if self.withdraw else "lists.missing", count=count, list=self.list_name
                )
            )
        counts = {
            "lists.corrected": self.corrected.count,
            "lists.tiers_dropped": self.tiers_dropped,
            "lists.removed_since": self.removed,
            "lists.unchecked": self.unchecked,
            "lists.strays" if self.list_name else "lists.namesakes": self.namesakes,
        }
        return said + [Message(code, count=count) for code, count in counts.items() if count]

    def __str__(self) -> str:
        return "\n".join(map(str, [self.summary(), *self.remarks()]))
