"""Makes records of a platform's export, with the readers that the crawler uses for its shops."""

from collections.abc import Iterator
from typing import Any

from index.exchange import values
from index.exchange.columns import IGNORE, MEANINGS, SPEC, is_cost
from index.exchange.findings import Findings
from index.exchange.meanings import LeftOut, Meanings
from index.exchange.platforms.values import Data
from index.exchange.rows import RowReader, check
from index.exchange.shops import MERCHANT, ShopFile, grouped, is_published, product_id
from index.exchange.values import BadRow
from index.record import Record, decimal_text
from tussah_core.messages import Message

# These are always read, since without them drafts would be published and variants come apart.
_STRUCTURE = ("published", "status", "visibility", "handle", "parent", "item_group_id")


class ShopProducts:
    def __init__(self, file: ShopFile, reader: RowReader, findings: Findings) -> None:
        self._file, self._platform, self._reader, self._findings = (
            file,
            file.platform,
            reader,
            findings,
        )
        self._keys: dict[str, str] = {}  # By header, for the platform's reader.
        self._own: dict[str, str] = {}  # The meanings of the columns that we read besides.
        examples: dict[str, Any] = {}
        for _, cells in file.rows:
            for header, value in cells.items() if isinstance(cells, dict) else ():
                examples[header] = examples.get(header) or value
        for header, example in examples.items():
            findings.add_column(header, *self._place(header), example)
        if price := next((h for h, meaning in self._own.items() if meaning == "price"), None):
            self._keys = {h: k for h, k in self._keys.items() if k not in ("price", "sale_price")}
            self._keys[price] = self._own.pop(price)
        findings.others[Message("table.platform", platform=self._platform.name)] = None

    def _place(self, header: str) -> tuple[str, LeftOut | None]:
        """Decides who reads a column. Returns its meaning, and why it is left out."""
        key, meaning = self._platform.column(header) or (None, IGNORE)
        why: LeftOut | None = "cost" if is_cost(header) else None
        why = "hidden" if header in self._file.hidden else why
        if why and key not in _STRUCTURE:
            meaning = IGNORE
        elif not key and self._reader.is_field(header):
            meaning = SPEC
        asked = self._findings.mapping.get(header, meaning)
        if key and (key in _STRUCTURE or asked == meaning != IGNORE):
            self._keys[header] = key
        if asked != IGNORE and (asked != meaning or not key) and asked in MEANINGS:
            self._own[header] = asked
        return asked, why if asked == IGNORE else None

    def __iter__(self) -> Iterator[tuple[Message, Record | BadRow]]:
        rows = []
        for place, cells in self._file.rows:
            if isinstance(cells, BadRow):
                yield place, cells
            else:
                rows.append((place, cells))
        items = [{k: cells[h] for h, k in self._keys.items() if h in cells} for _, cells in rows]
        priced = [(h, key) for h, key in self._keys.items() if key in ("price", "sale_price")]
        self._reader.prices.notation.learn(str(item.get(k)) for item in items for _, k in priced)
        for group in grouped(self._platform, items):
            if not (self._findings.wants_hidden or is_published(items[group[0]])):
                self._findings.unpublished += 1
                continue
            group = [at for at in group if self._findings.wants_hidden or is_published(items[at])]
            try:
                for at in group:
                    for header, key in priced:
                        items[at][key] = self._plain_price(header, items[at].get(key))
                at = group[0]
                yield rows[at][0], self._record([items[one] for one in group], rows[at][1])
            except BadRow as problem:
                yield rows[at][0], problem

    def _plain_price(self, header: str, value: Any) -> str:
        """A spreadsheet or a shop's settings may have written it with a comma or a sign."""
        exact = self._platform is not MERCHANT and "," not in str(value)
        meanings = Meanings({"price": header})
        price = self._reader.prices.read({header: value}, meanings, exact=exact).price
        if price.amount is None:
            return ""
        if self._platform is MERCHANT:
            return f"{price.amount:.6f} {price.currency or ''}"
        return str(decimal_text(price.amount))

    def _record(self, items: list[Data], cells: dict[str, Any]) -> Record:
        own = {header: cells.get(header) for header in self._own}
        roles = {meaning: header for header, meaning in self._own.items() if meaning != SPEC}
        for item in items if "name" in roles else ():
            item["name"] = item["title"] = values.line(own[roles["name"]])
        named = [item for item in items if item.get("title") or self._platform is not MERCHANT]
        if not (named and (record := self._platform.read(named))):
            raise BadRow("row.no_name")
        record.id = product_id(self._platform, items[0])
        for label in [label for label in record.specs if is_cost(label)]:
            meaning = self._findings.mapping.get(label, IGNORE)
            why: LeftOut | None = "cost" if meaning == IGNORE else None
            self._findings.add_column(label, meaning, why, record.specs[label])
            if why:
                del record.specs[label]
        if own:
            extra = self._reader.read(own | {"": record.name}, Meanings(roles | {"name": ""}))
            record.specs |= extra.specs
            for role in roles:
                setattr(record, role, getattr(extra, role))
        check(record)
        self._reader.fill_fields(record)
        return record
