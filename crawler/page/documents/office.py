"""Word, PowerPoint and Excel. Optional libraries are imported when needed."""

import io
import re
from datetime import datetime
from itertools import islice

from crawler.page.documents.content import MAX_PAGES, MAX_ROWS, Content
from index.exchange.workbooks import ERROR, ZIP_START, read_sheets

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
    for sheet in read_sheets(io.BytesIO(body)):
        rows = list(islice(sheet.rows(_cell_text, across=True), room))
        if body.startswith(ZIP_START):
            rows = [[_ESCAPE.sub(_unescaped, text) for text in row] for row in rows]
        content.add_table(rows, titled=False)
        room -= len(rows)
    return content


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
