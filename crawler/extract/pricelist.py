"""Turns the rows of a price list into products.

The reader is the one that imports use. Here the header must name both the product and the price,
and a row whose price cannot be read is skipped.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from crawler.extract.layout import Layout
from crawler.extract.row_keys import row_key
from crawler.page.documents.content import Hidden
from index.exchange.columns import PRICE_WORD
from index.exchange.markup_sheets import html_sheet
from index.exchange.pricing import ROLES, PriceReader
from index.exchange.tables import TableFinder
from tussah_core.text.han import HAN
from tussah_core.trade.prices import Price

MAX_ROWS = 5000

Table = list[list[str]]


class ListedProduct(NamedTuple):
    key: str  # Stays the same when rows move or prices change.
    name: str
    price: Price
    specs: dict[str, str]


def html_tables(layout: Layout) -> Iterator[Table]:
    """The page's own tables that mention a price. Rows that link to a page each are left to it."""
    for box in layout.page.boxes:
        if box.tag != "table" or box.end - box.start < 6 or layout.blocks[box.start].aside:
            continue
        blocks = layout.blocks[box.start : box.end]
        if not any(len(b.text) < 30 and PRICE_WORD.search(b.text.lower()) for b in blocks[:30]):
            continue
        rows = box.node.css("tr")
        if len(box.node.css("table")) > 1 or 2 * sum(bool(b.links) for b in blocks) >= len(rows):
            continue
        note = layout.blocks[box.start - 1].text if box.start else ""
        yield [[note], *html_sheet(rows[:MAX_ROWS]).rows(lambda text, _: text or "", across=True)]


def listed_products(tables: Iterable[Table], local: str | None) -> list[ListedProduct]:
    prices = PriceReader(local, guess=True)
    seen: Counter[str] = Counter()
    products = []
    for one in islice((one for table in tables for one in _read(table, prices)), MAX_ROWS):
        seen[one.key] += 1
        copy = seen[one.key]
        products.append(one._replace(key=f"{one.key}-{copy}") if copy > 1 else one)
    return products


def _read(table: Table, prices: PriceReader) -> Iterator[ListedProduct]:
    hidden = {at for row in table for at, cell in enumerate(row) if isinstance(cell, Hidden)}
    sheet = ([_cell_text(cell) for cell in row] for row in table)
    for row in TableFinder(sheet, hidden, guess=True):
        meanings, cells, names = row.table.meanings, row.cells, row.table.names
        cells = {label: text or "" for label, text in cells.items()}
        name = cells[meanings.roles["name"]]
        if row.kind != "product" or not name or not meanings.prices:
            continue
        offer = prices.read(cells, meanings, row.notes)
        if not (offer.price.amount or offer.price.negotiable) or name == offer.cell:
            continue
        read = [c for role, c in meanings.roles.items() if role == "name" or role in ROLES]
        specs = {
            label: value
            for (label, value), head in zip(cells.items(), row.table.titles, strict=True)
            if head and value and label not in (*read, *offer.used, *meanings.ignored)
        }
        places = [names.index(column) for column in (meanings.roles["name"], *meanings.prices)]
        key = row_key(row.table.heads, [text or "" for text in row.written], places[0], places[1:])
        yield ListedProduct(key, name, offer.price, specs)


def _cell_text(cell: str) -> str:
    text = " ".join(cell.split())
    # Headers are often spread out to fill their column: 品 名.
    return (
        text.replace(" ", "")
        if re.fullmatch(rf"[{HAN}](?: [{HAN}]){{1,3}}(?:[(（].*)?", text)
        else text
    )
