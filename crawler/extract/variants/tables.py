"""Variants in a table, where each row has a price and a way to order it."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.variants.lists import MAX_CHOICES, MAX_VALUE, is_own
from index.record import Record, Variant
from index.variants import option_in
from tussah_core.trade.labels import SKU_LABEL, label_key
from tussah_core.trade.prices import find_money, tidy

_ORDERING = "input:not([type=hidden], [type=checkbox]), button, select"


def table_variants(layout: Layout, tree: LexborHTMLParser, record: Record) -> list[Variant]:
    for table in tree.css("table")[:30]:
        if (
            len(table.css(_ORDERING)) < 2
            or len(table.css("table")) > 1
            or not is_own(table, layout)
        ):
            continue
        rows = table.css("tr")[:MAX_CHOICES]
        labels = [] if not rows or rows[0].css_first(_ORDERING) else _cells(rows[0])
        # A row that links elsewhere is another product.
        read = (_row(row, labels, record) for row in rows if not row.css_first('a[href*="/"]'))
        variants = [one for one in read if one]
        if len(variants) > 1 and record.price in (None, *(one.price for one in variants)):
            return variants
    return []


def _cells(row: LexborNode) -> list[str]:
    cells = (cell for cell in row.iter() if cell.tag in ("td", "th"))
    return ["" if c.css_first("button, select") else tidy(c.text(separator=" ")) for c in cells]


def _row(row: LexborNode, labels: list[str], record: Record) -> Variant | None:
    variant, cells = Variant(), _cells(row)
    for label, cell in zip(
        labels if len(labels) == len(cells) else [""] * len(cells), cells, strict=True
    ):
        if not cell or len(cell) > MAX_VALUE:
            continue
        if amounts := [one for one in find_money(cell, record.currency) if one.currency]:
            if variant.price is None:
                variant.price, variant.unit = min(one.low for one in amounts), amounts[0].unit
        elif words("variants.sold_out").search(cell.lower()):
            variant.availability = "OutOfStock"
        elif SKU_LABEL.fullmatch(label_key(label)):
            variant.sku = cell
        elif not words("variants.other_column").search(f"{label} {cell}".lower()):
            value = option_in(cell, record.name).get("Option", cell)
            variant.options[label or f"Option {len(variant.options) + 1}"] = value
    can_order = variant.availability or row.css_first(_ORDERING)
    return variant if variant.price and variant.options and can_order else None
