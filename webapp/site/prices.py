"""Puts prices into words, on one buyer's terms. Every page, feed and file goes through it."""

import math
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from index.choices import choices
from index.record import Record
from index.search.prices import compared_price, ranked_terms
from index.search.result import PriceBasis
from index.tiers import Band, bands_of, price_for
from tussah_core.topic.rates import Rates, Terms, split_unit
from tussah_core.trade.units import PIECE, unit_label
from webapp import formats
from webapp.language import gettext

_SPACE = "\N{NO-BREAK SPACE}"


class Quote(NamedTuple):
    price: str = ""
    per: str = ""
    # The same price in other terms: converted, or the seller's own if `price` is converted.
    beside: str = ""
    # What order the price needs, or why it is not compared.
    note: str = ""


def _bands(record: Record) -> list[Band]:
    return bands_of(record, record.price, record.unit)


def _priced_units(record: Record) -> list[str | None]:
    units = [one.unit for _, one, _ in choices(record) if one.price is not None]
    return units or ([] if record.price is None else [record.unit])


@lru_cache(1024)
def _unit_words(unit: str | None, language: str) -> str:
    count, name = split_unit(unit)
    if name == PIECE and count != 1:
        return gettext("%(count)s pcs", count=formats.number(count))
    return unit_label(unit or PIECE, language).replace(" ", _SPACE)


class PriceWriter:
    def __init__(self, rates: Rates, chosen: Terms, language: str) -> None:
        self.rates, self.chosen, self._language = rates, chosen, language
        # What this page compares prices on.
        self.terms = Terms(chosen.currency or rates.currency, chosen.unit or rates.unit)
        self.partial = False

    def compare_on(self, basis: PriceBasis | None) -> None:
        """Takes the terms that a search used."""
        if basis:
            self.terms, self.partial = basis.terms, basis.partial

    def compare_among(self, records: Sequence[Record]) -> None:
        """Takes the terms that suit these records, where no search has chosen."""
        priced = Counter(
            (record.currency, unit) for record in records for unit in _priced_units(record)
        )
        if ranked := ranked_terms(self.rates, self.chosen, priced):
            self.terms, self.partial = ranked[0], len(ranked) > 1

    def assume_smallest_order(self, records: Sequence[Record]) -> None:
        """Without a quantity, a price that needs a large order would beat one that needs none."""
        its = [
            (record, band)
            for record in records
            if self.rates.factor(record.currency, record.unit, self.terms)
            for band in _bands(record)
        ]
        if not self.terms.quantity and any(b.start or b.price != r.price for r, b in its):
            least = min(self._counted(band.start, record, self.terms) for record, band in its)
            self.terms = self.terms._replace(quantity=max(least, 1))

    def compared(self, record: Record) -> float | None:
        """The figure that filters, orders and "lowest price" go by."""
        return compared_price(self.rates, record, self.terms)

    def terms_for(self, currency: str | None, unit: str | None) -> Terms:
        """The page's terms, or the buyer's as far as they go for a price of another kind."""
        if self.rates.factor(currency, unit, self.terms):
            return self.terms
        return self.rates.fit(self.chosen, currency, unit)

    def quote(self, record: Record) -> Quote:
        if record.price is None:
            return Quote()
        low, high, note = record.price, record.price_max, ""
        if record.tiers or record.min_order or high:
            terms = self.terms_for(record.currency, record.unit)
            ordered = self.rates.ordered(record.unit, terms)
            price = price_for(record, ordered)
            if price is not None and terms.quantity and record.tiers:
                low, high = price, None
                note = gettext("For %(amount)s", amount=self.amount(terms.quantity, terms.unit))
            elif price is None or not terms.quantity:
                note = self._condition(record, too_few=price is None)
            elif price != low:
                top = self.shown(price, record.currency, record.unit, per=False)
                note = gettext("No tiers given, so counted as %(price)s", price=top)
        code, wanted = record.currency, self.chosen.currency or self.terms.currency
        if code and not self.rates.rate(code, wanted):
            unrated = gettext("No exchange rate from %(a)s to %(b)s", a=code, b=wanted)
            note = f"{note} · {unrated}" if note else unrated
        return Quote(*self._both(low, high, record.currency, record.unit), note)

    def _condition(self, record: Record, *, too_few: bool) -> str:
        first, *others = _bands(record)
        if not too_few and (own := next((b for b in others if b.price == record.price), None)):
            price = self.shown(own.price, record.currency, record.unit, per=False)
            return gettext("%(price)s from %(amount)s", price=price, amount=self._of(own, record))
        least = self._of(first, record) if first.start else ""
        return least and gettext("Min. order %(amount)s", amount=least)

    def tiers(self, record: Record) -> list[tuple[str, str, bool]]:
        """Each tier's price, the order that it needs, and whether that is the buyer's."""
        its = _bands(record) if record.tiers else []
        ordered = self.rates.ordered(record.unit, self.terms_for(record.currency, record.unit))
        return [
            (
                self.shown(band.price, record.currency, record.unit),
                f"≥{_SPACE}{self._of(band, record)}"
                if band.start
                else f"<{_SPACE}{self._of(its[1], record)}",
                ordered is not None and band.start <= ordered < band.end,
            )
            for band in (its if len(its) > 1 else ())
        ]

    def min_order(self, record: Record) -> str:
        return self.order(record.min_order, record) if record.min_order else ""

    def _of(self, band: Band, record: Record) -> str:
        return self.order(band.start, record)

    def order(self, quantity: Decimal, record: Record) -> str:
        """A quantity of the seller's unit, in the buyer's if they have chosen one."""
        if not self.chosen.unit:
            return self.amount(quantity, record.unit)
        terms = self.terms_for(record.currency, record.unit)
        return self.amount(self._counted(quantity, record, terms), terms.unit)

    def _counted(self, quantity: Decimal, record: Record, terms: Terms) -> float:
        """A seller's quantity in the terms' unit, rounded up so that it is enough to order."""
        size = self.rates.size(record.unit, terms.unit) or 1
        return math.ceil(round(quantity * size * 100, 6)) / 100

    def leading(self, currency: str | None, unit: str | None) -> Terms:
        """What such a price is shown in first: the seller's terms, until the buyer has chosen."""
        if self.chosen.currency or self.chosen.unit:
            return self.terms_for(currency, unit)
        return Terms(currency, unit)

    def shown(
        self, price: Decimal, currency: str | None, unit: str | None, *, per: bool = True
    ) -> str:
        """One price, where there is no room for it in both terms."""
        text, its_unit, _ = self._both(price, None, currency, unit)
        return text.removeprefix(f"≈{_SPACE}") + (its_unit if per else "")

    def _both(
        self, low: Decimal, high: Decimal | None, currency: str | None, unit: str | None
    ) -> tuple[str, str, str]:
        ends = [low, high] if high and high > low else [low]
        stated, per = self._span(ends, currency), self.per(unit)
        terms = self.terms_for(currency, unit)
        if self.rates.factor(currency, unit, terms) in (1, None):
            return stated, per, ""
        figures = [self.rates.convert(end, currency, unit, terms) or 0 for end in ends]
        converted = f"≈{_SPACE}{self._span(figures, terms.currency)}"
        if self.leading(currency, unit) == terms:
            return converted, self.per(terms.unit), stated + per
        return stated, per, converted + self.per(terms.unit)

    def _span(self, ends: Sequence[Decimal | float], currency: str | None) -> str:
        return self.sign(currency) + "–".join(map(formats.amount, ends))

    def stated(self, record: Record) -> str:
        """As the seller gives it, whatever the buyer's terms."""
        ends = sorted({end for end in (record.price, record.price_max) if end is not None})
        return self._span(ends, record.currency) + self.per(record.unit) if ends else ""

    def sign(self, currency: str | None) -> str:
        return formats.currency_sign(currency, self.rates.currency, self._language)

    def money(self, figure: Decimal | float) -> str:
        """A figure that is on the page's terms already, such as a bound or a median."""
        return self._span([figure], self.terms.currency)

    @property
    def per_terms(self) -> str:
        """A piece goes without saying, unless other prices are by another unit."""
        return self.per(self.terms.unit, always=self.partial)

    def basis(self, terms: Terms) -> str:
        """Such as ¥/m."""
        return self.sign(terms.currency).strip() + self.per(terms.unit, always=True)

    def unit(self, unit: str | None) -> str:
        return _unit_words(unit, self._language)

    def per(self, unit: str | None, *, always: bool = False) -> str:
        if unit in (None, PIECE) and not always:
            return ""
        # Without a space, 12/0.5 m would read as a fraction.
        gap = _SPACE if unit and unit[0].isdecimal() else ""
        return f"{gap}/{gap}{self.unit(unit)}"

    def amount(self, quantity: Decimal | float, unit: str | None) -> str:
        """2 m, but 2 × 500 g."""
        number = formats.number(quantity)
        if unit in (None, PIECE):
            return gettext("1 pc") if quantity == 1 else gettext("%(count)s pcs", count=number)
        return f"{number}{_SPACE}{'× ' if unit and unit[0].isdecimal() else ''}{self.unit(unit)}"
