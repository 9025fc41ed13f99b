"""PDF. The format has no tables, so they are rebuilt from where the characters stand.

The further lines of a wrapped cell are not joined to their row.
"""

import re
import unicodedata
from contextlib import closing
from dataclasses import dataclass
from statistics import mode
from typing import Any

from crawler.page import Unreadable
from crawler.page.documents.content import MAX_PAGES, Content

# Some fonts give 米 and 金 as the radicals that look the same.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_PRICE_WORD = re.compile(r"[价價]|price|preis|prix|precio|prezzo", re.IGNORECASE)


@dataclass(slots=True)
class _Cell:
    text: str
    left: float
    right: float
    middle: float
    height: float


def read_pdf(body: bytes) -> Content:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise Unreadable("page.password") from error
        raise
    with closing(document):
        content = Content(document.get_metadata_value("Title"))
        in_table = False
        for number in range(min(len(document), MAX_PAGES)):
            page = document[number]
            characters = page.get_textpage()
            # PDFium marks a hyphen at the end of a line with a non-character.
            text = characters.get_text_range().replace("\ufffe", "").translate(_RADICALS)
            content.lines += text.splitlines()
            # Only price lists are needed as tables, and finding one is slow.
            rows = (
                _table(_lines(_cells(characters))) if in_table or _PRICE_WORD.search(text) else []
            )
            if rows and in_table and len(rows[0]) == len(content.tables[-1][0]):
                content.tables[-1] += rows
            elif rows:
                content.tables.append(rows)
            in_table = bool(rows)
            page.close()
    return content


def _cells(characters: Any) -> list[_Cell]:
    """Runs of characters with no gap in them as wide as a letter is high."""
    from pypdfium2.raw import FPDFText_GetUnicode

    cells: list[_Cell] = []
    space = ""
    for index in range(characters.count_chars()):
        character = chr(FPDFText_GetUnicode(characters, index)).translate(_RADICALS)
        if character.isspace() or not character.isprintable():
            space = " "
            continue
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        height, middle = top - bottom, (top + bottom) / 2
        last = cells[-1] if cells else None
        if (
            last
            and abs(middle - last.middle) < height / 2
            and abs(left - last.right) < height * 0.7
        ):
            last.text += space + character
            last.right = right
        else:
            cells.append(_Cell(character, left, right, middle, height))
        space = ""
    return cells


def _lines(cells: list[_Cell]) -> list[list[_Cell]]:
    lines: list[list[_Cell]] = []
    for cell in sorted(cells, key=lambda cell: -cell.middle):
        if lines and lines[-1][0].middle - cell.middle < cell.height * 0.7:
            lines[-1].append(cell)
        else:
            lines.append([cell])
    return [sorted(line, key=lambda cell: cell.left) for line in lines]


def _table(lines: list[list[_Cell]]) -> list[list[str]]:
    """Puts each cell in the column that it overlaps most. The fullest rows give the columns."""
    counts = [len(line) for line in lines if len(line) > 1]
    if not counts:
        return []
    width = max(mode(counts), *(count for count in counts[:5] if count <= mode(counts) + 2), 2)
    full = [line for line in lines if len(line) == width]
    columns = [
        (min(cell.left for cell in column), max(cell.right for cell in column))
        for column in zip(*full, strict=True)
    ]
    rows = []
    for line in lines:
        row = [""] * width
        for cell in line:
            overlaps = [min(right, cell.right) - max(left, cell.left) for left, right in columns]
            at = overlaps.index(max(overlaps))
            row[at] = f"{row[at]} {cell.text}".strip()
        rows.append(row)
    return rows
