"""Turns the rows of a price list into products."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode
from xxhash import xxh3_64_hexdigest

from crawler.extract.layout import Layout
from crawler.extract.lexicon import patterns
from crawler.extract.specs import label_key
from tussah_core.text.han import HAN
from tussah_core.trade.prices import (
    NOT_THE_PRICE,
    Price,
    find_basis,
    find_min_order,
    parse_price,
    tidy,
)
from tussah_core.trade.units import unit_name

MAX_ROWS = 5000
NOTE_ROWS = 4  # Above a header, where a note may name the currency and unit.

Table = list[list[str]]

_NAME = re.compile(
    r"(?:[商产產货貨]品|面料|物料)?(?:名[称稱]|品名|品种)|[商产產货貨]品|面料|"
    r"(?:product|item|article|goods)s?(?: name| description)?|name|description|bezeichnung|"
    r"désignation"
)
_PRICE = re.compile(r"[价價]|\b(?:price|preis|prix|precio|prezzo|fob|exw)\b")
_NOT_PRICE = re.compile(r"[总總评評]价|金额|涨跌|total|amount|change")
_UNIT = re.compile(r"(?:计[量价])?[单單]位|units?|uom|per")
_CURRENCY = re.compile(r"[币幣]种|货币|currency")
_MIN_ORDER = re.compile(r"(?:最[小低])?起[订訂批]量?|moq|min(?:imum|\.)? order(?: \w+)?")
_NUMBERING = re.compile(r"序[号號]|no|#")
_CHANGING = re.compile(
    r"[价價]|金额|涨跌|库存|数量|日期|时间|备注|price|total|stock|qty|quantity|date|note"
)
_TOTAL = re.compile(r"[合总總小共][计計]|备注|(?:sub|grand )?total\b|notes?\b")


class Row(NamedTuple):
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
        if not any(len(b.text) < 30 and _PRICE.search(b.text.lower()) for b in blocks[:30]):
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


def price_rows(tables: Iterable[Table], local: str | None) -> list[Row]:
    rows: list[Row] = []
    for table in tables:
        cells = [[_cell_text(cell) for cell in row] for row in table]
        # One sheet may hold several lists, each with a header.
        starts = [at for at, row in enumerate(cells) if _columns(row)]
        for start, end in pairwise([*starts, len(cells)]):
            above = cells[max(0, start - NOTE_ROWS) : start]
            notes = " ".join(cell for row in above if len({*row, ""}) <= 3 for cell in row)
            rows += _read(cells[start], cells[start + 1 : end], notes, local)
    seen: Counter[str] = Counter()
    unique = []
    for row in rows[:MAX_ROWS]:
        seen[row.key] += 1
        unique.append(row._replace(key=f"{row.key}-{seen[row.key]}") if seen[row.key] > 1 else row)
    return unique


def _cell_text(cell: str) -> str:
    text = " ".join(cell.split())
    # Headers are often spread out to fill their column: 品 名.
    return (
        text.replace(" ", "")
        if re.fullmatch(rf"[{HAN}](?: [{HAN}]){{1,3}}(?:[(（].*)?", text)
        else text
    )


def _bare(label: str) -> str:
    return label_key(re.split(r"[(（/]", label)[0])


def _column(header: list[str], pattern: re.Pattern[str]) -> int | None:
    return next((at for at, label in enumerate(header) if pattern.fullmatch(_bare(label))), None)


def _columns(header: list[str]) -> tuple[int, int] | None:
    """The columns of the name and of the price, if this row is a price list's header."""
    named = (_column(header, one) for one in (_NAME, patterns.MODEL_LABEL, patterns.SKU_LABEL))
    name = next((at for at in named if at is not None), None)
    if name is None:
        return None
    prices = [
        at
        for at, label in enumerate(header)
        if len(label) < 40 and _PRICE.search(label.lower()) and not _NOT_PRICE.search(label.lower())
    ]
    prices.sort(key=lambda at: bool(NOT_THE_PRICE.search(_bare(header[at]))))
    return (name, prices[0]) if prices and name != prices[0] else None


def _read(header: list[str], body: Table, notes: str, local: str | None) -> Iterator[Row]:
    name_at, price_at = _columns(header) or (0, 0)
    currency, unit = find_basis(f"{header[price_at]} {notes}", local)
    scale = 10_000 if "万" in header[price_at] or re.search("单位[:： ]*万元", notes) else 1
    extras = [_column(header, pattern) for pattern in (_UNIT, _CURRENCY, _MIN_ORDER)]
    skipped = {name_at, price_at, _column(header, _NUMBERING), *extras}
    for row in body:
        cells = row + [""] * (len(header) - len(row))
        name = cells[name_at]
        price = parse_price(cells[price_at], currency or local)
        if not name or name == cells[price_at] or _TOTAL.match(name.lower()):
            continue
        if not (price.amount or price.negotiable):
            continue
        sold_by, paid_in, least = (cells[at] if at is not None else "" for at in extras)
        order = find_min_order(tidy(f"moq {least}"))
        own_currency, own_unit = find_basis(f"{paid_in} {sold_by}", local)
        times = 1 if "万" in cells[price_at] else scale
        price = replace(
            price,
            amount=price.amount and price.amount * times,
            amount_max=price.amount_max and price.amount_max * times,
            currency=price.currency or own_currency or currency,
            unit=price.unit
            or own_unit
            or (None if own_currency and not paid_in else unit_name(sold_by))
            or unit,
            min_order=order[0] if order else price.min_order,
        )
        specs = {
            label: value
            for at, (label, value) in enumerate(zip(header, cells, strict=False))
            if label and value and at not in skipped
        }
        stable = [value for label, value in specs.items() if not _CHANGING.search(label.lower())]
        yield Row(xxh3_64_hexdigest("\n".join([name, *stable]).encode()), name, price, specs)
