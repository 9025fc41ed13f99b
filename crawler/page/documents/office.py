"""Word, PowerPoint and Excel. Their libraries are optional, so each is imported when needed."""

import io
import re
from itertools import islice

from crawler.page.documents.content import MAX_PAGES, MAX_ROWS, Content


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
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    content = Content()
    room = MAX_ROWS
    with CalamineWorkbook.from_filelike(io.BytesIO(body)) as workbook:
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible or not room:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
            cells = sheet.to_python(skip_empty_area=False, nrows=room)
            rows = [[_cell_text(value) for value in row] for row in cells]
            for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
                for row in rows[top : bottom + 1]:
                    row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
            content.add_table(rows, titled=False)
            room = max(0, room - len(rows))
    return content


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    # Excel shows 15 digits, which hides the error in sums such as 0.1 + 0.2.
    text = f"{value:.15g}"
    # As text, 1.234 would be over a thousand in a column of euros.
    return f"{text}0" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else text
