"""Reads a row's price, with the currency, unit and minimum order that its table gives."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from index.exchange import values
from index.exchange.basis import Basis, basis_of
from index.exchange.meanings import Meanings
from index.exchange.notation import Notation
from index.exchange.steps import combined
from index.exchange.values import BadRow
from tussah_core.topic.rates import sale_unit
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import Price, find_min_order, find_money, parse_price, tidy
from tussah_core.trade.units import unit_name

ROLES = frozenset({"price", "price_max", "currency", "unit", "min_order"})
_QUANTITY = re.compile(
    r"(?:[≥>]=?|min\.?|moq:?)? ?([\d.,]+(?: \d{3})*) ?([万k](?![a-z]))?\D*", re.I
)
_NO_MINIMUM = re.compile(r"不限|无(?:要求|限制)|面议|no(?: moq| minimum)?|any|negotiable", re.I)
_NO_PRICE = Price()
_NESTED = frozenset({list, dict})


class CellOffer(NamedTuple):
    price: Price
    column: str | None  # Where it was found.
    cell: Any
    used: list[str]  # The columns that it was made from. Other prices are specs.
    basis: Basis
    options: list[tuple[str, Price]]  # Each variant's label and price, if they have columns.


class PriceReader:
    """Raises `BadRow` for a doubtful cell, or with `guess` makes what it can of it."""

    def __init__(self, local: str | None, guess: bool = False) -> None:
        self._local, self._guess = local, guess
        self.notation = Notation()
        # The same few cells fill these columns.
        self._unit = lru_cache(maxsize=256)(self._read_unit)
        self._currency = lru_cache(maxsize=256)(self._read_currency)
        self._columns = lru_cache(maxsize=1024)(_columns_read)
        self._offer = lru_cache(maxsize=4096, typed=True)(self._offer_in)

    def read(
        self,
        cells: Mapping[str, Any],
        meanings: Meanings,
        notes: tuple[str, ...] = (),
        exact: bool = False,
    ) -> CellOffer:
        """The price's cell counts first, then the other columns, then its title and the notes.

        Numbers are `exact` in what a program wrote, where a point never groups thousands.
        """
        given = list(map(cells.__getitem__, self._columns(meanings)))
        if not _NESTED.isdisjoint(map(type, given)):
            return self._read(cells, meanings, notes, exact)
        return self._offer(meanings, notes, exact, self.notation.known_marks, *given)

    def _offer_in(
        self, meanings: Meanings, notes: tuple[str, ...], exact: bool, _marks: int, *given: Any
    ) -> CellOffer:
        """The same cells give the same offer, until the file shows more of its notation."""
        cells = dict(zip(self._columns(meanings), given, strict=True))
        return self._read(cells, meanings, notes, exact)

    def _read(
        self, cells: Mapping[str, Any], meanings: Meanings, notes: tuple[str, ...], exact: bool
    ) -> CellOffer:
        texts = {r: values.stated(cells[c]) for r, c in meanings.roles.items() if r in ROLES}
        sold = Basis()
        if text := texts.get("unit"):
            sold = self._unit(text)
        if text := texts.get("currency"):
            with _naming(meanings.roles["currency"]):
                sold = sold._replace(currency=self._currency(text) or sold.currency)

        def price_in(column: str) -> Price:
            said = basis_of(column, notes, sold.currency or self._local)
            return self._price(cells[column], column, sold, said, exact)

        column = next((one for one in meanings.prices if values.stated(cells[one])), None)
        if column and column != meanings.usual_price and meanings.usual_price:
            column = column if price_in(column).amount else meanings.usual_price
        price = price_in(column) if column else Price(currency=sold.currency, unit=sold.unit)
        options = [
            (values.line(cells[step.label_column]) if step.label_column else step.label, one)
            for step in meanings.steps
            if (one := price_in(step.column)).amount
        ]
        price = combined(options) if options else price
        if texts.get("price_max"):
            high = price_in(meanings.roles["price_max"]).amount
            if not (price.amount and high and high < price.amount):
                price = replace(price, amount_max=high)
            elif not self._guess:
                raise BadRow("row.range_reversed", text=texts["price_max"])
        if texts.get("min_order"):
            least = self._min_order(cells, meanings.roles["min_order"], exact)
            price = replace(price, min_order=price.min_order if least is None else least)
        basis = basis_of(column, notes, self._local) if column else Basis()
        used = [c for step in meanings.steps for c in (step.column, step.label_column) if c]
        used += [column] if column else []
        return CellOffer(
            price, column, column and cells[column], used, basis, [] if price.tiers else options
        )

    def _price(self, value: Any, column: str, sold: Basis, said: Basis, exact: bool) -> Price:
        if not (text := values.stated(value)):
            return _NO_PRICE
        text = text.removesuffix("/-")  # Indian lists close a whole amount with it.
        currency = sold.currency or said.currency
        if self._guess:
            price = parse_price(text, currency or self._local)
        else:
            if isinstance(value, str) and not exact:
                own = None if text[-1].isdigit() and text[0].isdigit() else _currency_in(text)
                text = self.notation.plain(tidy(text), column, own or currency or self._local)
            with _naming(column):
                price = _one_price(text, currency or self._local)
                if price.currency and sold.currency not in (None, price.currency):
                    raise BadRow("row.other_currency", text=text, currency=sold.currency)
        if (scale := sold.scale or said.scale) and not re.search("[万萬元]", text):
            low, high = (end and end * scale for end in (price.amount, price.amount_max))
            price = replace(price, amount=low, amount_max=high)
        terms = price.currency or currency, price.unit or sold.unit or said.unit
        if terms == (price.currency, price.unit):
            return price
        return replace(price, currency=terms[0], unit=terms[1])

    def _read_currency(self, text: str) -> str | None:
        code = currency_code(text, self._local) or basis_of(text, (), self._local).currency
        if code or self._guess:
            return code
        if not re.fullmatch("[A-Z]{3}", text):
            raise BadRow("row.unknown_currency", text=text[:40])
        return text

    def _read_unit(self, text: str) -> Basis:
        """What a cell such as 米, per yard or 万元/吨 says."""
        said = basis_of(text, (), self._local)
        if re.match(r"\d.*/", text) or not (said.currency or re.match("(?i)/|per |每", text)):
            return Basis(unit=unit_name(text) if self._guess else sale_unit(text))
        return said if said.currency or said.unit else Basis(unit=sale_unit(text))

    def _min_order(self, cells: Mapping[str, Any], column: str, exact: bool) -> Decimal | None:
        text = tidy(values.line(cells[column]))
        if self._guess:
            return order[0] if (order := find_min_order(f"moq {text}")) else None
        if _NO_MINIMUM.fullmatch(text):
            return None
        if isinstance(cells[column], str) and not exact:
            text = self.notation.plain(text, column, None, is_count=True)
        if not (counted := _QUANTITY.fullmatch(text)) and (order := find_min_order(f"moq {text}")):
            return order[0]  # As in "100 m (3 rolls)".
        with _naming(column):
            least = values.amount(counted[1] if counted else text, "row.bad_min_order")
        times = {"万": 10_000, "k": 1000}.get((counted[2] or "").lower(), 1) if counted else 1
        return least and least * times


def _columns_read(meanings: Meanings) -> list[str]:
    columns = [column for role, column in meanings.roles.items() if role in ROLES]
    labels = [step.label_column for step in meanings.steps if step.label_column]
    return list(dict.fromkeys([*columns, *meanings.prices, *labels]))


@contextmanager
def _naming(column: str) -> Iterator[None]:
    try:
        yield
    except BadRow as problem:
        raise BadRow("row.in_column", reason=problem.message, column=column) from None


def _currency_in(text: str) -> str | None:
    return next((money.currency for money in find_money(tidy(text[:100]))), None)


def _one_price(text: str, local: str | None) -> Price:
    if (bare := values.bare_amount(text)) is not None:
        return Price(bare)
    if values.NO_PRICE.fullmatch(text):
        return Price(negotiable=True)
    price = parse_price(text, local)
    if price.amount is None and not price.negotiable:
        raise BadRow("row.bad_price", text=text[:40])
    return price
