import io
import sys
import zipfile
from decimal import Decimal

import docx
import openpyxl
import pptx
import pytest

from crawler.extract.extractor import Extractor
from crawler.page import Unreadable
from crawler.page.reading import read_page

TITLE = "Spring price list"
ROWS = [
    ["Product name", "Width", "Price (USD/m)", "MOQ"],
    ["Silk charmeuse", "114 cm", "12.50", "50"],
    ["Cotton voile", "140 cm", "1,280", "100"],
]
LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>" % (b"o" * 32, b"u" * 32)


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def fill(table):
    for number, row in enumerate(ROWS):
        for column, text in enumerate(row):
            table.cell(number, column).text = text


def word():
    document = docx.Document()
    document.add_heading(TITLE)
    fill(document.add_table(3, 4))
    return saved(document)


def slides():
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[5])
    slide.shapes.title.text = TITLE
    fill(slide.shapes.add_table(3, 4, 0, 0, 900, 300).table)
    return saved(presentation)


def workbook(rows=([TITLE], [], *ROWS)):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    secret = book.create_sheet("Costs")
    secret.append(["margin"])
    secret.sheet_state = "hidden"
    return saved(book)


def pdf(pages=([[TITLE], *ROWS[:2]], [ROWS[2], ["Page 2"]])):
    """A PDF whose table goes on over a second page."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for rows in pages:
        text = "".join(
            f"BT /F 10 Tf {40 + 120 * x} {700 - 20 * y} Td ({cell}) Tj ET\n"
            for y, row in enumerate(rows)
            for x, cell in enumerate(row)
        )
        objects.append(f"<</Length {len(text)}>>stream\n{text}endstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def read(body):
    return read_page("https://mill.example/download?id=1", body, "application/octet-stream")


@pytest.mark.parametrize(
    ("make", "filetype"), [(pdf, "pdf"), (word, "docx"), (slides, "pptx"), (workbook, "xlsx")]
)
def test_a_document_is_text_and_its_price_list_is_products(extract_page, make, filetype):
    own, *rows = extract_page(read(make())).records
    assert (own.kind, own.name, own.filetype) == ("article", TITLE, filetype)
    assert "Silk charmeuse 114 cm" in own.text
    assert "margin" not in own.text
    assert [
        (r.name, r.price, r.currency, r.unit, r.min_order, r.fields["width"]) for r in rows
    ] == [
        ("Silk charmeuse", Decimal("12.5"), "USD", "m", 50, ["114"]),
        ("Cotton voile", 1280, "USD", "m", 100, ["140"]),
    ]
    assert len({record.id for record in (own, *rows)}) == 3


def test_a_chinese_sheet_with_notes_units_and_sums(silk):
    rows = [
        ["报价单"],
        ["序号", "货号", "品  名", "单位", "市场价", "批发价（万元）"],
        [1, "A1", "生丝", "吨", 60, 0.1 + 0.2],
        ["备注：以上价格含税"],
    ]
    [row] = Extractor(silk).extract(read(workbook(rows))).records[1:]
    assert (row.name, row.sku, row.price, row.currency, row.unit) == (
        "生丝",
        "A1",
        3000,
        "CNY",
        "t",
    )


def test_a_number_cell_is_never_read_as_thousands(silk):
    [row] = (
        Extractor(silk)
        .extract(read(workbook([["Name", "Price EUR/100g"], ["Yarn", 1.234]])))
        .records[1:]
    )
    assert (row.price, row.currency, row.unit) == (Decimal("1.234"), "EUR", "100 g")


def packed(name, size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf()[:60], "pdf file cannot be read"),
        (lambda: pdf([[]]), "no text"),
        (lambda: pdf().replace(b"/Root 1 0 R", b"/Root 1 0 R" + LOCK), "needs a password"),
        (lambda: packed("xl/workbook.xml", 10), "xlsx file cannot be read"),
        (lambda: word()[:2000], "cut short"),
        (lambda: packed("word/document.xml", 10), "docx file cannot be read"),
        (lambda: packed("word/document.xml", 2**21), "unpacks to more than"),
        (lambda: packed("photo.jpg", 10), "zip format"),
        (lambda: b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), r"old \.doc"),
    ],
)
def test_what_cannot_be_read_says_why(monkeypatch, make, cause):
    monkeypatch.setattr("crawler.page.documents.formats.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Unreadable, match=cause):
        read(make())


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(Unreadable, match=r"tussah\[documents\]"):
        read(pdf())
