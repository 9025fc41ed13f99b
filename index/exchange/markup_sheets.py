"""Sheets that are written as HTML or as Excel 2003's XML. Many programs save these as .xls."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode

from index.exchange.workbooks import FormattedValue, Merge, Sheet
from tussah_core.errors import TussahError

MAX_SPAN = 50
MAX_COLUMNS = 1000

_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.IGNORECASE)
_CLASS_RULE = re.compile(r"\.([\w-]+)\s*\{([^{}]*)\}")


class _Cell(NamedTuple):
    value: FormattedValue
    down: int
    across: int
    column: int = 0  # Where it stands, if that is further right than the next free place.
    is_hidden: bool = False


def markup_sheets(content: str) -> list[Sheet]:
    if _EXCEL[1:-1] in content[:4000] and "<table" not in content:
        return _excel_sheets(content)
    tree = LexborHTMLParser(content)
    rules = (rule for style in tree.css("style") for rule in _CLASS_RULE.findall(style.text()))
    classes = {name for name, rule in rules if _HIDING.search(rule)}
    tree.strip_tags(["script", "style"])
    for line_break in tree.css("br"):
        line_break.replace_with("\n")
    tables = [table for table in tree.css("table") if len(table.css("table")) == 1]
    if not tables:
        raise TussahError("table.no_table")
    return [_html_table(table, str(n), classes) for n, table in enumerate(tables, 1)]


def html_sheet(rows: list[LexborNode]) -> Sheet:
    """A table's cells as they are in the markup, shown or not."""
    return _laid_out("", [[_html_cell(cell) for cell in _cells_of(row)] for row in rows])


def _cells_of(row: LexborNode) -> list[LexborNode]:
    return [node for node in row.iter() if node.tag in ("td", "th")]


def _html_cell(cell: LexborNode) -> _Cell:
    down, across = (_count(cell.attrs.get(name), MAX_SPAN) for name in ("rowspan", "colspan"))
    return _Cell((cell.text(), ""), down, across)


def _count(text: str | None, most: int) -> int:
    return min(int(text), most) if text and re.fullmatch(r"[1-9]\d{0,6}", text) else 1


def _html_table(table: LexborNode, title: str, classes: set[str]) -> Sheet:
    def hides(node: LexborNode | None) -> bool:
        attrs = node.attributes if node else {}
        styled = _HIDING.search(attrs.get("style") or "")
        return bool(styled or "hidden" in attrs or classes & {*(attrs.get("class") or "").split()})

    rows = table.css("tr")
    hidden = {at for at, row in enumerate(rows) if hides(row) or hides(row.parent)}
    for node in table.css("td *, th *")[::-1]:
        if hides(node):
            node.decompose()
    cells = [
        [
            _html_cell(one)._replace(is_hidden=at not in hidden and hides(one))
            for one in _cells_of(row)
        ]
        for at, row in enumerate(rows)
    ]
    sheet = _laid_out(title, cells)
    flags = [
        hides(c) for c in table.css("col") for _ in range(_count(c.attrs.get("span"), MAX_SPAN))
    ]
    columns = {*sheet.hidden_columns, *(at for at, flag in enumerate(flags) if flag)}
    return sheet._replace(hidden_rows=hidden, hidden_columns=columns, is_hidden=hides(table))


def _laid_out(title: str, rows: Iterable[list[_Cell]]) -> Sheet:
    grid, merges = [], []
    covering: list[Merge] = []
    hidden, shown = set(), set()
    for number, cells in enumerate(rows):
        covering = [merge for merge in covering if number in merge.rows]
        taken = {column for merge in covering for column in merge.columns}
        row: list[FormattedValue] = []
        for cell in cells[:MAX_COLUMNS]:
            while len(row) in taken or len(row) < cell.column:
                row.append((None, ""))
            at = len(row)
            if cell.is_hidden and at not in shown:
                hidden.add(at)
            elif cell.across == 1:
                shown.add(at)
            row += [(None, "") if cell.is_hidden and at not in hidden else cell.value]
            row += [(None, "")] * (cell.across - 1)
            if cell.down > 1 or cell.across > 1:
                merges.append(Merge(range(number, number + cell.down), range(at, len(row))))
                covering.append(merges[-1])
        grid.append(row)
    return Sheet(title, grid, merges, (), hidden)


def _excel_sheets(content: str) -> list[Sheet]:
    try:
        root = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise TussahError("table.damaged_workbook") from error
    return [_excel_sheet(sheet) for sheet in root.iter(f"{_EXCEL}Worksheet")]


def _excel_sheet(node: etree._Element) -> Sheet:
    def placed(tag: str, most: int) -> Iterable[tuple[range, etree._Element]]:
        end = 0
        for one in node.iter(_EXCEL + tag):
            start = max(end, _count(one.get(f"{_EXCEL}Index"), most) - 1)
            end = start + _more(one, "Span")
            yield range(start, end), one

    def hidden(tag: str, most: int) -> set[int]:
        spans = (span for span, one in placed(tag, most) if one.get(f"{_EXCEL}Hidden") == "1")
        return {at for span in spans for at in span}

    rows: list[list[_Cell]] = []
    for span, row in placed("Row", 2**16):
        rows += [[]] * (span.start - len(rows))
        rows.append([_excel_cell(cell) for cell in row.iter(f"{_EXCEL}Cell")])
    return _laid_out(node.get(f"{_EXCEL}Name", ""), rows)._replace(
        hidden_rows=hidden("Row", 2**16),
        hidden_columns=hidden("Column", MAX_COLUMNS),
        is_hidden="Hidden" in node.findtext("{*}WorksheetOptions/{*}Visible", ""),
    )


def _more(node: etree._Element, name: str) -> int:
    """One, and as many more as an attribute says."""
    text = node.get(_EXCEL + name, "0")
    return 1 if text == "0" else 1 + _count(text, MAX_COLUMNS)


def _excel_cell(cell: etree._Element) -> _Cell:
    data = cell.find(f"{_EXCEL}Data")
    text = "" if data is None else "".join(map(str, data.itertext()))
    is_number = data is not None and data.get(f"{_EXCEL}Type") == "Number"
    value = float(text) if is_number and re.fullmatch(r"-?\d+(\.\d+)?", text) else text
    column = _count(cell.get(f"{_EXCEL}Index"), MAX_COLUMNS) - 1
    return _Cell((value, ""), _more(cell, "MergeDown"), _more(cell, "MergeAcross"), column)
