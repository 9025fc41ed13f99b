"""Reads a row's price, with the currency, unit and minimum order that its table gives."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from index.exchange import values
from index.exchange.columns import role_of
from index.exchange.values import BadRow
from tussah_core.topic.rates import sale_unit
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import Price, find_basis, find_min_order, parse_price, tidy
from tussah_core.trade.units import SPELLINGS, unit_name

ROLES = frozenset({"price", "price_max", "currency", "unit", "min_order"})
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?!\d)")
_EITHER_WAY = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_QUANTITY = re.compile(r"([\d.,]+) ?\D*")
_NO_PRICE = Price()


class PriceReader:
    """Raises `BadRow` for a doubtful cell, or with `guess` makes what it can of it."""

    def __init__(self, local: str | None, guess: bool = False) -> None:
        self._local, self._guess = local, guess
        # 1,280 is a thousand and more, unless the file writes 12,5 elsewhere.
        self._decimal_comma: str | None = None
        self._either_way: str | None = None

    def read(self, parts: Mapping[str, Any], title: str, notes: str = "") -> Price:
        """The price's cell counts first, then the other columns, then its title and the notes."""
        texts = {role: values.line(value) for role, value in parts.items() if role in ROLES}
        texts = {role: text for role, text in texts.items() if not values.is_blank(text)}
        currency = self._currency(texts["currency"]) if "currency" in texts else None
        sold_in, unit = self._unit(texts["unit"]) if "unit" in texts else (None, None)
        currency = currency or sold_in
        price = basis = _NO_PRICE
        if text := texts.get("price"):
            basis = _basis(title, notes, currency or self._local, self._guess)
            if self._guess:
                price = parse_price(text, currency or basis.currency or self._local)
            else:
                price = self._checked(text, currency, typed=isinstance(parts["price"], str))
            unscaled = "万" not in text if self._guess else values.bare_amount(text) is not None
            if unscaled and (scale := basis.amount):
                low, high = (end and end * scale for end in (price.amount, price.amount_max))
                price = replace(price, amount=low, amount_max=high)
        if text := texts.get("price_max"):
            price = replace(price, amount_max=_one_price(text, self._local).amount)
            if price.amount and price.amount_max and price.amount_max < price.amount:
                raise BadRow("row.range_reversed", text=text)
        least = self._min_order(texts["min_order"]) if "min_order" in texts else None
        return replace(
            price,
            currency=price.currency or currency or basis.currency,
            unit=price.unit or unit or basis.unit,
            min_order=price.min_order if least is None else least,
        )

    def _currency(self, text: str) -> str | None:
        if code := currency_code(text, self._local):
            return code
        if self._guess:
            return find_basis(text, self._local)[0]
        if not re.fullmatch("[A-Z]{3}", text):
            raise BadRow("row.unknown_currency", text=text[:40])
        return text

    def _unit(self, text: str) -> tuple[str | None, str | None]:
        """The currency and unit in a cell such as 米 or 元/米."""
        if self._guess:
            currency, unit = find_basis(text, self._local)
            return currency, unit or (None if currency else unit_name(text))
        per = parse_price(f"1 {text}", self._local) if "/" in text else _NO_PRICE
        return per.currency, per.unit or sale_unit(text)

    def _min_order(self, text: str) -> Decimal | None:
        if self._guess:
            order = find_min_order(tidy(f"moq {text}"))
            return order[0] if order else None
        counted = _QUANTITY.fullmatch(tidy(text))
        return values.amount(counted[1] if counted else text, "row.bad_min_order")

    def _checked(self, text: str, currency: str | None, typed: bool) -> Price:
        if typed:
            self._check_marks(tidy(text))
        price = _one_price(text, currency or self._local)
        if price.currency and currency not in (None, price.currency):
            raise BadRow("row.other_currency", text=text, currency=currency)
        return price

    def _check_marks(self, text: str) -> None:
        comma = text if _DECIMAL_COMMA.search(text) else None
        unclear = text if _EITHER_WAY.search(text) else None
        self._decimal_comma = self._decimal_comma or comma
        self._either_way = self._either_way or unclear
        if (comma or unclear) and self._decimal_comma and self._either_way:
            doubtful, self._either_way = unclear or self._either_way, None
            raise BadRow("row.ambiguous_price", text=doubtful, example=self._decimal_comma)


@lru_cache(maxsize=256)
def _basis(title: str, notes: str, local: str | None, guess: bool) -> Price:
    """What a 1 means under a title such as 单价(万元/吨)."""
    if guess:
        currency, unit = find_basis(f"{title} {notes}", local)
        scaled = "万" in title or re.search("单位[:： ]*万元", notes)
        return Price(Decimal(10_000 if scaled else 1), None, currency, unit)
    note = role.note if (role := role_of(title)) else ""
    return parse_price(f"1 {'/' * (note in SPELLINGS)}{note}", local) if note else _NO_PRICE


def _one_price(text: str, local: str | None) -> Price:
    if (bare := values.bare_amount(text)) is not None:
        return Price(bare)
    price = parse_price(text, local)
    if price.amount is None and not price.negotiable:
        raise BadRow("row.bad_price", text=text[:40])
    return price
