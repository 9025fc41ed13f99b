"""Our exports, opened and saved again by a real spreadsheet program."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from tests.exchange.test_export import FORMULAS, RECORDS, exported
from tests.exchange.test_privacy import XLSX

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed.")

# LibreOffice breaks a paragraph of over 16,000 characters, so this long text has short ones.
LONG = [replace(RECORDS[0], text="\n".join(["长" * 999] * 70)), *RECORDS[1:]]
# A spreadsheet takes a CSV file's 007 and 1E5 for numbers, and cuts a cell at 32,767 characters.
PLAIN = [replace(RECORDS[0], id="a7", sku="S-1", text="Line one\nline two"), *RECORDS[1:]]


def test_exports_open_as_text_and_numbers_and_import_back_once_saved(tea, read, tmp_path):
    files = {
        "book.xlsx": exported(LONG, tea.topic, "xlsx"),
        "table.csv": exported(PLAIN, tea.topic, "csv"),
        "private.xlsx": XLSX,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    def save_as(form, *names):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", "saved"]
        subprocess.run([*command, *names], cwd=tmp_path, check=True, timeout=120)

    save_as("xlsx", "book.xlsx", "private.xlsx")
    # Commas, quotes and UTF-8, which a user confirms in the dialog that opens a CSV file.
    save_as("xlsx", "--infilter=CSV:44,34,76", "table.csv")
    for name, records in (("book", LONG), ("table", PLAIN)):
        saved = tmp_path / "saved" / f"{name}.xlsx"
        header, *rows = load_workbook(saved).active
        assert not [cell for row in rows for cell in row if cell.data_type not in "sn"]
        first = {title.value: cell.value for title, cell in zip(header, rows[0], strict=True)}
        assert (first["name"], first["price"]) == (records[0].name, 1.125)
        assert [
            row[1].value.endswith(text) for row, text in zip(rows[2:], FORMULAS, strict=True)
        ] == [True] * 6
        again = read(saved.read_bytes()).records
        kept = ("id", "name", "price", "price_max", "unit", "sku", "tiers", "text", "image")
        count = len(records) if name == "book" else 2  # The others keep their guarding quote.
        for got, record in zip(again[:count], records, strict=False):
            assert [getattr(got, part) for part in kept] == [getattr(record, part) for part in kept]

    # It also writes the old format, in which hidden rows and columns are marked in another way.
    save_as("xls", "private.xlsx")
    for name in ("private.xlsx", "private.xls"):
        result = read((tmp_path / "saved" / name).read_bytes())
        assert len(result.records) == 2 and "777" not in result.published
