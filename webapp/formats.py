"""Amounts and dates as a reader of each language expects them."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache

from babel.dates import format_date, format_skeleton
from babel.numbers import get_currency_symbol

_COUNTRY = re.compile("^[A-Z]+")


def number(value: Decimal | float) -> str:
    """With thousands marks, and without zeros after the point."""
    return f"{value:,.6f}".rstrip("0").rstrip(".")


def amount(value: Decimal | float) -> str:
    """88, 88.50 or 0.125."""
    text = number(value)
    return f"{text}0" if text[-2:-1] == "." else text


@lru_cache(maxsize=256)
def currency_sign(code: str | None, usual: str | None, language: str) -> str:
    """Only the topic's usual currency goes without its country: ¥, where another is JP¥."""
    if not (code := code or usual):
        return ""
    sign = get_currency_symbol(code, language)
    own = _COUNTRY.sub("", get_currency_symbol(usual, language)) if usual else None
    if code != usual and sign in ("¥", own):
        sign = get_currency_symbol(code, "en_001")
        sign = code if sign == own else sign
    if sign[-1].isalpha():
        return f"{sign}\N{NO-BREAK SPACE}"
    return _COUNTRY.sub("", sign) if code == usual else sign


def day(seconds: float, language: str) -> str:
    return _day(date.fromtimestamp(seconds), language)


@lru_cache(maxsize=2048)
def _day(when: date, language: str) -> str:
    return format_date(when, locale=language)


def short_day(seconds: float, language: str) -> str:
    return format_skeleton("MMMd", date.fromtimestamp(seconds), locale=language)
