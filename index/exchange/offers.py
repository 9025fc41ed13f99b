"""Reads a row's price, with the currency and unit that its cell, columns or header give."""

import re
from typing import Any

from index.exchange import values
from index.exchange.columns import BadRow
from index.record import Record, Tier
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import Price, parse_price, tidy
from tussah_core.trade.units import SPELLINGS, unit_name

ROLES = frozenset({"price", "price_max", "currency", "unit", "min_order", "tiers"})
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?!\d)")
_EITHER_WAY = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_QUANTITY = re.compile(r"([\d.,]+) ?\D*")
_NO_PRICE = Price()


class OfferReader:
    def __init__(self, local: str | None) -> None:
        self.local = local
        # 1,280 is a thousand and more, unless the file writes 12,5 elsewhere.
        self._decimal_comma: str | None = None
        self._either_way: str | None = None

    def read(self, record: Record, parts: dict[str, Any], header: str, note: str) -> None:
        """Sets the record's price from `parts`. `note` is what the price's header adds."""
        texts = {role: values.line(value) for role, value in parts.items() if role in ROLES}
        texts = {role: text for role, text in texts.items() if not values.is_blank(text)}
        if currency := texts.get("currency"):
            iso = currency if re.fullmatch("[A-Z]{3}", currency) else None
            record.currency = currency_code(currency, self.local) or iso
            if record.currency is None:
                raise BadRow(f"the currency {currency[:40]!r} is unknown. Use a code such as USD")
        if unit := texts.get("unit"):
            per = parse_price(f"1 {unit}", self.local) if "/" in unit else _NO_PRICE
            record.currency = record.currency or per.currency
            record.unit = per.unit or unit_name(unit)
        if text := texts.get("price"):
            self._read_price(record, text, note, typed=isinstance(parts["price"], str))
            if record.price is None:
                record.specs[header] = text  # On request.
        if text := texts.get("price_max"):
            record.price_max = self._parse(text, self.local).amount
            if record.price and record.price_max and record.price_max < record.price:
                raise BadRow(f"the highest price, {text}, is below the price")
        if text := texts.get("min_order"):
            counted = _QUANTITY.fullmatch(tidy(text))
            record.min_order = values.amount(counted[1] if counted else text, "minimum order")
        if parts.get("tiers"):
            record.tiers = values.tiers(parts["tiers"])

    def _read_price(self, record: Record, text: str, note: str, typed: bool) -> None:
        if typed:
            self._check_marks(tidy(text))
        local = record.currency or self.local
        price = self._parse(text, local)
        if price.currency and record.currency not in (None, price.currency):
            raise BadRow(f"the price {text!r} is not in the row's currency, {record.currency}")
        header = _NO_PRICE
        if note:
            header = parse_price(f"1 {'/' * (note in SPELLINGS)}{note}", local)
            if price.amount is not None and values.bare_amount(text) is not None and header.amount:
                price = Price(price.amount * header.amount)  # The header may say 万元.
        record.price, record.price_max = price.amount, price.amount_max
        record.currency = price.currency or record.currency or header.currency
        record.unit = price.unit or record.unit or header.unit
        record.tiers = [Tier(*tier) for tier in price.tiers]
        record.min_order = price.min_order

    @staticmethod
    def _parse(text: str, local: str | None) -> Price:
        if (bare := values.bare_amount(text)) is not None:
            return Price(bare)
        price = parse_price(text, local)
        if price.amount is None and not price.negotiable:
            raise BadRow(f"{text[:40]!r} is not one price. Write it like 1280.50 or 128元/米")
        return price

    def _check_marks(self, text: str) -> None:
        comma = text if _DECIMAL_COMMA.search(text) else None
        unclear = text if _EITHER_WAY.search(text) else None
        self._decimal_comma = self._decimal_comma or comma
        self._either_way = self._either_way or unclear
        if (comma or unclear) and self._decimal_comma and self._either_way:
            doubtful, self._either_way = unclear or self._either_way, None
            raise BadRow(
                f"with a decimal comma in {self._decimal_comma!r}, the price {doubtful!r} can be "
                "read two ways. Write it without a thousands mark, or with two decimals"
            )
