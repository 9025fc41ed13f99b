"""Word, PowerPoint and Excel. Optional libraries are imported when needed."""

import io
import re
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import islice, pairwise

from crawler.page.documents.content import MAX_PAGES, MAX_ROWS, Content, Hidden, Private
from index.exchange.columns import MAX_TITLE, is_cost
from index.exchange.headers import FIGURE, NAMING, role_name
from index.exchange.tables import HEADER_ROWS
from index.exchange.workbooks import ERROR, ZIP_START, is_private, read_sheets

_ESCAPE = re.compile(r"_x(00[0-9A-F]{2})_")  # How xlsx writes a control character.


def read_word(body: bytes) -> Content:
    import docx
    from docx.table import Table

    document = docx.Document(io.BytesIO(body))
    content = Content(document.core_properties.title)
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            content.add_table([[cell.text for cell in row.cells] for row in part.rows])
        else:
            content.lines += part.text.splitlines()
    return content


def read_slides(body: bytes) -> Content:
    import pptx
    from pptx.shapes.autoshape import Shape
    from pptx.shapes.graphfrm import GraphicFrame
    from pptx.shapes.group import GroupShape

    presentation = pptx.Presentation(io.BytesIO(body))
    content = Content(presentation.core_properties.title)
    for slide in islice(presentation.slides, MAX_PAGES):
        shapes = list(slide.shapes)
        while shapes:
            shape = shapes.pop(0)
            if isinstance(shape, GroupShape):
                shapes[:0] = shape.shapes
            elif isinstance(shape, Shape):
                content.lines += shape.text.splitlines()
            elif isinstance(shape, GraphicFrame) and shape.has_table:
                content.add_table([[cell.text for cell in row.cells] for row in shape.table.rows])
    return content


def read_workbook(body: bytes) -> Content:
    content = Content()
    room = MAX_ROWS
    sheets = read_sheets(io.BytesIO(body))
    for sheet in (one for one in sheets if not is_private(one, sheets)):
        numbered = enumerate(islice(sheet.rows(_cell_text, across=True), room))
        rows = [row for number, row in numbered if number not in sheet.hidden_rows]
        if body.startswith(ZIP_START):
            rows = [[_ESCAPE.sub(_unescaped, text) for text in row] for row in rows]
        content.add_table(list(_concealed(rows, sheet.hidden_columns)), titled=False)
        room -= len(rows)
    return content


def _concealed(rows: list[list[str]], hidden: Collection[int]) -> Iterator[list[str]]:
    """Marks the hidden columns, and what stands under a header of cost in any kind of table."""
    costs: set[int] = set()
    for number, (above, row) in enumerate(pairwise([[""], *rows])):
        may_head = len({*row, ""}) > 2 and not any(map(FIGURE.fullmatch, row))
        # Only the first rows are searched for a header that has figures, since that is slow.
        if may_head or (number < HEADER_ROWS and NAMING & set(map(role_name, row))):
            roles = set(map(role_name, row))
            if "price" in roles and roles & NAMING and not (costs and row[:1] == above[:1]):
                costs = set()  # Another list starts.
            costs |= {at for at, text in enumerate(row) if len(text) < MAX_TITLE and is_cost(text)}
        yield [
            Hidden(text) if at in hidden else Private(text) if at in costs else text
            for at, text in enumerate(row)
        ]


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))


def _cell_text(value: object, number_format: str) -> str:
    """Without its format, so that restyling a list does not change its rows' ids."""
    if value is None or number_format == ERROR:
        return ""
    if isinstance(value, datetime):
        # xlrd puts a time of day on the first day of the calendar.
        return re.sub("^(?:1899-12-31|1904-01-01) | 00:00:00$", "", str(value))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    # Excel shows 15 digits, which hides the error in sums such as 0.1 + 0.2.
    text = f"{value:.15g}"
    # As text, 1.234 would be over a thousand in a column of euros.
    return f"{text}0" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else text
