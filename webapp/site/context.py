"""A topic as one reader sees it: its addresses, and its names and prices in their language."""

import time
from collections import Counter
from decimal import Decimal
from functools import cached_property, lru_cache
from urllib.parse import quote, quote_plus

from flask import current_app, request
from flask_babel import gettext

from index.catalog.database import Database
from index.choices import Choice, VariantRecord, as_variant, best_choice, choices
from index.collection import Collection
from index.record import Record, Variant
from index.sample import holds_sample
from index.search.field_values import SHARE, split_share
from index.search.prices import ranked_terms
from index.search.result import PriceBasis
from tussah_core.topic.categories import CATEGORY
from tussah_core.topic.rates import Rates, Terms, split_unit
from tussah_core.topic.titles import field_title, topic_title, value_title
from tussah_core.trade.units import PIECE, unit_label
from webapp import formats
from webapp.language import language


@lru_cache(maxsize=64)
def _holds_sample(database: Database, _second: int) -> bool:
    return holds_sample(database)


def _prices(record: Record) -> list[tuple[Decimal | None, str | None]]:
    return [(one.price, one.unit) for _, one, _ in choices(record)] or [(record.price, record.unit)]


class SiteContext:
    def __init__(self, name: str) -> None:
        self.collection: Collection = current_app.extensions["collections"].get(name)
        self.name = name
        self.topic = self.collection.topic
        self.language = language()
        self.title = topic_title(self.topic, self.language)
        # A result page has over a hundred links, too many for `url_for`.
        self.url = f"{request.script_root}/{quote(name)}/"
        self.suggest_url = f"{request.script_root}/api/{quote(name)}/suggest"
        self.basis = PriceBasis(self.topic.prices.currency, self.topic.prices.unit, False)
        self._labels: dict[tuple[str, str], str] = {}

    @property
    def is_sample(self) -> bool:
        second = int(time.monotonic())
        return self.topic.uses_sample and _holds_sample(self.collection.database, second)

    def item_url(self, record: Record, variant: str | None = None) -> str:
        # An imported id may be any text, such as "..", so it cannot be part of the path.
        return f"{self.url}item?id={quote_plus(record.id)}" + (f"&v={variant}" if variant else "")

    def field_title(self, name: str) -> str:
        if name in self.topic.fields:
            return field_title(self.topic, name, self.language)
        field, dot, part = name.partition(".")
        if name.endswith(SHARE):
            return str(gettext("%(field)s, by share", field=self.field_title(field)))
        if dot:
            return str(gettext("Share of %(material)s", material=self.value_title(field, part)))
        return self._built_in.get(("", name), name)

    def value_title(self, name: str, value: str) -> str:
        if (label := self._labels.get((name, value))) is None:
            if name.endswith(SHARE):
                number, material = split_share(value)
                label = f"{number}% {self.value_title(name.removesuffix(SHARE), material)}"
            elif name == "site":
                label = self.collection.site_name(value) or value
            elif name not in self.topic.fields:
                label = self._built_in.get((name, value), value)
            elif unit := self.field_unit(name):
                label = f"{value} {unit}"
            else:
                label = value_title(self.topic, name, value, self.language)
            self._labels[name, value] = label
        return label

    def seller(self, record: Record) -> str:
        return self.value_title("site", record.site) if record.site else ""

    def field_unit(self, name: str) -> str:
        field = self.topic.fields.get(name)
        if not field or not field.unit:
            return "%" if "." in name else ""
        chinese = [word for word in field.unit_names if not word.isascii()]
        return str(chinese[0] if chinese and self.language == "zh" else field.unit)

    @cached_property
    def _built_in(self) -> dict[tuple[str, str], str]:
        return {
            ("", "site"): gettext("Seller"),
            ("", CATEGORY): gettext("Category"),
            ("", "brand"): gettext("Brand"),
            ("", "availability"): gettext("Availability"),
            ("availability", "InStock"): gettext("In stock"),
            ("availability", "OutOfStock"): gettext("Out of stock"),
            ("tax", "included"): gettext("incl. tax"),
            ("tax", "excluded"): gettext("excl. tax"),
            ("", "kind"): gettext("Kind"),
            ("", "source"): gettext("Source"),
            ("kind", "product"): gettext("Products"),
            ("kind", "article"): gettext("Articles"),
            ("kind", "listing"): gettext("Listings"),
            ("kind", "other"): gettext("Other"),
            ("source", "crawled"): gettext("From the web"),
            ("source", "imported"): gettext("Imported"),
        }

    def sign(self, currency: str | None = None) -> str:
        return formats.currency_sign(currency, self.basis.currency, self.language)

    def money(self, value: Decimal | float, currency: str | None = None) -> str:
        return self.sign(currency) + formats.amount(value)

    def price(self, record: Record) -> str:
        if record.price is None:
            return ""
        low = self.money(record.price, record.currency)
        if record.price_max is None or record.price_max <= record.price:
            return low
        return f"{low}–{formats.amount(record.price_max)}"

    def tax(self, record: Record) -> str:
        return self._built_in.get(("tax", record.tax), "") if record.tax else ""

    def unit(self, unit: str | None) -> str:
        if not unit:
            return ""
        count, name = split_unit(unit)
        if name == PIECE and count != 1:
            return str(gettext("%(count)s pcs", count=formats.number(count)))
        return unit_label(unit, self.language).replace(" ", "\N{NO-BREAK SPACE}")

    def per(self, unit: str | None) -> str:
        # Without a space, 12/0.5 m would read as a fraction.
        gap = "\N{NO-BREAK SPACE}" if unit and unit[0].isdecimal() else ""
        return f"{gap}/{gap}{self.unit(unit)}" if unit else ""

    def times(self, unit: str | None) -> str:
        """What follows a quantity: 2 m, but 2 × 500 g."""
        return f"× {self.unit(unit)}" if unit and unit[0].isdecimal() else self.unit(unit)

    @property
    def per_basis(self) -> str:
        return "" if self.basis.unit == PIECE else self.per(self.basis.unit)

    def compare_among(self, records: list[Record]) -> None:
        """Takes the currency and unit that suit these records, where no search has chosen."""
        priced = Counter(
            (record.currency, unit)
            for record in records
            for price, unit in _prices(record)
            if price is not None
        )
        for terms in ranked_terms(self._rates, Terms(), priced)[:1]:
            self.basis = PriceBasis(terms.currency, terms.unit, False)

    def comparable(self, record: Record, variant: Variant | None = None) -> float | None:
        """The price in the currency and unit that filters and sorts use."""
        one = variant or record
        if one.price is None:
            return None
        return self._rates.convert(one.price, record.currency, one.unit, self.basis.terms)

    def converted(self, record: Record, variant: Variant | None = None) -> str:
        """The comparable price, if it is not simply the one stated."""
        value = self.comparable(record, variant)
        if value is None or value == float((variant or record).price or 0):
            return ""
        return f"≈ {self.money(float(value))}{self.per_basis}"

    def as_variant(self, record: Record, choice: Choice) -> Record:
        return as_variant(record, choice, self.collection.field_values.of_options(choice.variant))

    def offered(self, record: Record, like: Variant | None = None) -> Record:
        """A product as its cheapest variant, or as the one that is most like another's."""
        if (
            not record.variants
            or isinstance(record, VariantRecord)
            or not (every := choices(record))
        ):
            return record
        words = [*like.options.values(), like.sku or ""] if like else []
        best = best_choice(every, lambda choice: self.comparable(record, choice.variant), words)
        return self.as_variant(record, best)

    @cached_property
    def _rates(self) -> Rates:
        return self.collection.rates()

    def day(self, seconds: float) -> str:
        return formats.day(seconds, self.language)

    def short_day(self, seconds: float) -> str:
        return formats.short_day(seconds, self.language)
