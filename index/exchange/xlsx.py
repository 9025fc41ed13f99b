"""Writes one sheet of text and numbers as xlsx.

openpyxl makes the workbook around it. The rows are written here, since openpyxl and XlsxWriter
each take several times as long over a cell as all the rest of an export does.
"""

import io
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from index.catalog.database import chunks
from index.exchange.cells import NOT_IN_XML, XLSX_CELL_LENGTH, Cell
from index.exchange.workbooks import MAX_UNPACKED_BYTES
from tussah_core.errors import TussahError

XLSX_ROWS = 1_048_576
_SHEET = "xl/worksheets/sheet1.xml"
_NO_ROWS = re.compile(b"<sheetData ?/>|<sheetData></sheetData>")
# A spreadsheet takes the _x1024_ in a picture's address for the code of a character.
_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{1,4}_)")


def write_xlsx(rows: Iterable[list[Cell]], file: IO[bytes]) -> None:
    """A row's last cell may be long, and runs on into further cells."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet("records")
    sheet.freeze_panes = "C2"
    sheet.column_dimensions["B"].width = 50
    book.save(saved := io.BytesIO())
    # An export that is refused halfway has then written nothing to `file`.
    with ZipFile(saved) as empty, tempfile.TemporaryFile() as whole:
        with ZipFile(whole, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name in empty.namelist():
                if name != _SHEET:
                    archive.writestr(name, empty.read(name))
            head, tail = _NO_ROWS.split(empty.read(_SHEET))
            with archive.open(_SHEET, "w") as part:
                part.write(head + b"<sheetData>")
                _write_aside(map(b"".join, chunks(_rows(rows))), part)
                part.write(b"</sheetData>" + tail)
        whole.seek(0)
        shutil.copyfileobj(whole, file)


def _write_aside(pieces: Iterable[bytes], part: IO[bytes]) -> None:
    """One piece is compressed, on another core, while the next is made."""
    with ThreadPoolExecutor(1) as thread:
        written = thread.submit(int)
        for piece in pieces:
            written.result()
            written = thread.submit(part.write, piece)
        written.result()


def _rows(rows: Iterable[list[Cell]]) -> Iterator[bytes]:
    from openpyxl.utils import get_column_letter

    letters: list[str] = []
    size = 0
    for number, (*cells, last) in enumerate(rows, 1):
        text, row = str(last), str(number)
        cells += [text[at : at + XLSX_CELL_LENGTH] for at in range(0, len(text), XLSX_CELL_LENGTH)]
        letters += map(get_column_letter, range(len(letters) + 1, len(cells) + 1))
        written = []
        for letter, cell in zip(letters, cells, strict=False):
            if cell is None or cell == "":
                continue
            if not isinstance(cell, str):
                written.append(f'<c r="{letter}{row}"><v>{Decimal(cell):f}</v></c>')
                continue
            if len(cell) > XLSX_CELL_LENGTH:
                raise TussahError("table.too_big_for_xlsx", id=cells[0])
            # An inline string is never a formula, whatever it starts with.
            written.append(
                f'<c r="{letter}{row}" t="inlineStr"><is><t xml:space="preserve">'
                f"{cell if cell.isalnum() else _escaped(cell)}</t></is></c>"
            )
        line = f'<row r="{row}">{"".join(written)}</row>'.encode()
        if number > XLSX_ROWS or (size := size + len(line)) > MAX_UNPACKED_BYTES:
            raise TussahError("table.too_big_for_xlsx", id=cells[0])
        yield line


def _escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if not text.isprintable():
        text = NOT_IN_XML.sub(" ", text).replace("\r", "&#13;")
    return _CODE.sub("_x005F_", text) if "_x" in text else text
