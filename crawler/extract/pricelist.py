"""Turns the rows of a price list into products."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode
from xxhash import xxh3_64_hexdigest

from crawler.extract.layout import Layout
from index.exchange.columns import PRICE_WORD
from index.exchange.pricing import PriceReader
from index.exchange.tables import table_rows
from tussah_core.text.han import HAN
from tussah_core.trade.prices import Price

MAX_ROWS = 5000

Table = list[list[str]]

_CHANGING = re.compile(
    r"[价價]|金额|涨跌|库存|数量|日期|时间|备注|price|total|stock|qty|quantity|date|note"
)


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
        yield [[note], *_grid(rows[:MAX_ROWS])]


def _grid(rows: list[LexborNode]) -> Table:
    """Cells' texts, with one that spans rows or columns repeated in each."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in (node for node in row.iter() if node.tag in ("td", "th")):
            while column in grid[number]:
                column += 1
            down, across = (_span(cell.attrs.get(name)) for name in ("rowspan", "colspan"))
            for covered in grid[number : number + down]:
                covered.update(dict.fromkeys(range(column, column + across), cell.text()))
    return [[cells.get(at, "") for at in range(max(cells, default=-1) + 1)] for cells in grid]


def _span(text: str | None) -> int:
    return min(int(text), 50) if text and re.fullmatch(r"[1-9]\d{0,3}", text) else 1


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
    sheet = ([_cell_text(cell) for cell in row] for row in table)
    for _, header, _, texts in table_rows(sheet, guess=True):
        parts = {role: header.cell(role, texts) for role in header.columns}
        name = parts["name"]
        if name in ("", parts["price"]):  # A heading may span the whole row.
            continue
        price = prices.read(parts, header.titles[header.columns["price"]], header.notes)
        if price.amount or price.negotiable:
            specs = {
                label: value
                for at, (label, value) in enumerate(zip(header.titles, texts, strict=False))
                if label and value and at not in header.columns.values()
            }
            stable = [v for label, v in specs.items() if not _CHANGING.search(label.lower())]
            key = xxh3_64_hexdigest("\n".join([name, *stable]).encode())
            yield ListedProduct(key, name, price, specs)


def _cell_text(cell: str) -> str:
    text = " ".join(cell.split())
    # Headers are often spread out to fill their column: 品 名.
    return (
        text.replace(" ", "")
        if re.fullmatch(rf"[{HAN}](?: [{HAN}]){{1,3}}(?:[(（].*)?", text)
        else text
    )
