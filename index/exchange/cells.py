"""Text in a spreadsheet's cells, which must never be taken for a formula."""

import re
from decimal import Decimal

Cell = str | Decimal | int | None

XLSX_CELL_LENGTH = 32_767
# xlsx has a space in place of each of these.
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# Text that already starts with the guard gets another, so that unguarding is exact.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
