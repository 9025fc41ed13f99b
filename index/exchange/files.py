"""Reads a file as numbered rows, each with its cells by column, or as a shop's export."""

import csv
import re
import shutil
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import orjson
from charset_normalizer import from_bytes

from index.exchange.cells import unguard
from index.exchange.columns import role_of
from index.exchange.findings import Findings
from index.exchange.markup_sheets import markup_sheets
from index.exchange.objects import object_rows
from index.exchange.platforms import merchant
from index.exchange.sheets import Entry, sheet_rows, workbook_rows
from index.exchange.shops import MERCHANT, Placed, ShopFile
from index.exchange.tables import HEADER_ROWS
from index.exchange.values import BadRow
from index.exchange.workbooks import OLE_START, ZIP_START, read_sheets
from tussah_core.errors import TussahError
from tussah_core.messages import Message

MAX_LINE = 4_000_000
MAX_ARRAY = 100_000_000  # Characters. An array or markup is parsed whole, in memory.
# A code fence or a comment comes along when a file is copied from a web page.
_PREAMBLE = r"\ufeff?(\s*(```|# |//).*\n)*+"
_ARRAY = re.compile(_PREAMBLE + r"\s*\[\s*[{\]]")
_WRAPPED = re.compile(_PREAMBLE + r'\s*\{\s*"(products"\s*:\s*\[|product"\s*:\s*\{)')
_MARKUP = re.compile(
    _PREAMBLE + r"\s*<(\?xml|!|(html|head|meta|style|body|div|table|rss|feed|workbook)\b)", re.I
)
_SAMPLE_BYTES = 4_000_000
_ENCODINGS = ["utf_16", "gb18030", "cp1252"]
_DELIMITERS = ",\t;|，"


def read_rows(path: Path, findings: Findings, encoding: str | None = None) -> Iterator[Entry]:
    """The format is told by content, since files are often saved under the wrong extension."""
    if not path.is_file():  # A pipe can be read only once.
        with tempfile.TemporaryDirectory() as folder, path.open("rb") as pipe:
            with (copy := Path(folder, path.name)).open("wb") as saved:
                shutil.copyfileobj(pipe, saved)
            yield from read_rows(copy, findings, encoding)
        return
    with path.open("rb") as file:
        head = file.read(_SAMPLE_BYTES)
        if head.startswith((ZIP_START, OLE_START)):
            file.seek(0)
            yield from workbook_rows(read_sheets(file), findings)
            return
    if head.startswith((b"\x1f\x8b", b"%PDF")):
        raise TussahError("import.archive", file=path.name)
    encoding = encoding or _encoding_of(head)
    try:
        with path.open(encoding=encoding, newline="") as text:
            opening = text.read(4000)
            text.seek(0)
            if _MARKUP.match(opening):
                yield from _read_markup(_whole(text), findings)
            elif _ARRAY.match(opening) or _is_wrapped(text):
                yield from object_rows(_read_array(_whole(text)), findings)
            else:
                yield from _read_text(_lines(text), findings)
    except LookupError as error:
        raise TussahError("import.unknown_encoding", encoding=encoding) from error
    except UnicodeError as error:
        raise TussahError("import.wrong_encoding", file=path.name, encoding=encoding) from error


def _whole(text: TextIO) -> str:
    """Without its preamble, but with every line in its place."""
    if len(content := text.read(MAX_ARRAY + 1)) > MAX_ARRAY:
        raise TussahError("import.long_array", limit=MAX_ARRAY)
    content = re.sub(f"^{_PREAMBLE}", lambda skipped: "\n" * skipped[0].count("\n"), content)
    return content.rstrip().removesuffix("```")


def _is_wrapped(text: TextIO) -> bool:
    """Whether a file is one object around its products, and not an object on each line."""
    opening = text.read(MAX_LINE)
    text.seek(0)
    return bool(_WRAPPED.match(opening)) and not re.search(r"\}\s*\n\s*\{", opening)


def _read_markup(content: str, findings: Findings) -> Iterator[Entry]:
    # It has been decoded, so what it declares no longer holds.
    content = re.sub(r"<\?xml .*?\?>", "", content, count=1)
    if not merchant.is_feed(content[:4000].encode()):
        yield from workbook_rows(markup_sheets(content), findings)
        return
    items = enumerate(merchant.xml_items(content.encode()), 1)
    yield ShopFile(MERCHANT, [(Message("import.item", number=n), item) for n, item in items])


def _encoding_of(head: bytes) -> str:
    whole_lines = head if len(head) < _SAMPLE_BYTES else head.rpartition(b"\n")[0]
    # Only UTF-8 is ever valid UTF-8, and a guess could only spoil it.
    if whole_lines.decode(errors="replace").encode() == whole_lines:
        return "utf-8"
    best = from_bytes(whole_lines, cp_isolation=_ENCODINGS).best()
    return best.encoding if best else "utf-8"


def _lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise TussahError("import.long_line", line=number, limit=MAX_LINE)
        yield line.removeprefix("\ufeff")


def _read_text(lines: Iterator[str], findings: Findings) -> Iterator[Entry]:
    lines = ("\n" if re.fullmatch(r"```\w*\s*", line) else line for line in lines)
    start = list(islice(lines, HEADER_ROWS))
    opening = "".join(line for line in start if not line.startswith(("# ", "//"))).lstrip()
    if opening.startswith("{") or not "".join(start).strip():
        return object_rows(_read_json_lines(chain(start, lines)), findings)
    delimiter = max(_DELIMITERS, key=lambda mark: _known_columns(start, mark))
    return sheet_rows(_read_csv(chain(start, lines), delimiter), findings)


def _read_array(content: str) -> Iterator[Placed]:
    try:
        items = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise TussahError("import.bad_json", line=error.lineno, column=error.colno) from error
    if isinstance(items, dict):
        inner = next(iter(items.values()))
        items = inner if isinstance(inner, list) else [inner]
    for number, item in enumerate(items, 1):
        cells = item if isinstance(item, dict) else BadRow("row.not_an_object")
        yield Message("import.item", number=number), cells


def _read_json_lines(lines: Iterator[str]) -> Iterator[Placed]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        value: Any
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            value = BadRow("row.bad_json", column=error.colno)
        if not isinstance(value, dict | BadRow):
            value = BadRow("row.not_an_object")
        yield Message("import.line", number=number), value


def _known_columns(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How well a delimiter cuts the header: the columns that we know, and then all of them."""
    rows = ([cell.strip('"') for cell in line[:5000].strip().split(delimiter)] for line in lines)
    return max(
        ((sum(bool(role_of(c)) for c in row) * (len(row) > 1), len(row)) for row in rows),
        default=(0, 0),
    )


def _read_csv(lines: Iterator[str], delimiter: str) -> Iterator[list[Any]]:
    csv.field_size_limit(MAX_LINE)
    # Unless it is strict, a quotation mark that is never closed swallows the rows below.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 0
    try:
        for cells in reader:
            line = reader.line_num
            yield [unguard(cell) for cell in cells]
    except csv.Error as error:
        raise TussahError("import.open_quote", line=line + 1) from error
