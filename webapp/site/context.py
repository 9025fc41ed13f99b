"""A topic as one reader sees it: its addresses, and its names and prices in their language."""

import time
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import quote, quote_plus
from weakref import WeakKeyDictionary

from flask import current_app, request

from index.catalog.database import Database
from index.choices import Choice, VariantRecord, as_variant, best_choice, choices
from index.collection import Collection
from index.record import Record, Variant
from index.sample import holds_sample
from index.search.field_values import SHARE, FieldValues, split_share
from tussah_core.topic.categories import CATEGORY
from tussah_core.topic.spec_translator import SpecTranslator
from tussah_core.topic.titles import field_title, topic_title, value_title
from webapp import formats
from webapp.language import gettext, language
from webapp.site.prices import PriceWriter
from webapp.site.terms import chosen_terms


class _Translator(NamedTuple):
    label: Callable[[str], str]
    value: Callable[[str], str]


# By language, for each version of a topic's file.
_translators: WeakKeyDictionary[FieldValues, dict[str, _Translator]] = WeakKeyDictionary()


@lru_cache(maxsize=64)
def _holds_sample(database: Database, _second: int) -> bool:
    return holds_sample(database)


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
        self._labels: dict[tuple[str, str], str] = {}

    @cached_property
    def prices(self) -> PriceWriter:
        return PriceWriter(self.collection.rates(), chosen_terms(self.url), self.language)

    @cached_property
    def _translator(self) -> _Translator:
        known = _translators.setdefault(self.collection.field_values, {})
        if self.language not in known:
            made, cached = SpecTranslator(self.topic, self.language), lru_cache(10_000)
            known[self.language] = _Translator(cached(made.label), cached(made.value))
        return known[self.language]

    def spec(self, label: str, value: str) -> tuple[str, str]:
        """A seller's label and value in the reader's language, as far as their words are known."""
        translate_label, translate = self._translator
        title = translate_label(label)
        # A name or a code stays as it is, even where it spells a word.
        is_name = title in map(translate_label, ("brand", "manufacturer", "model", "SKU"))
        return title, value if is_name else translate(value)

    @property
    def is_sample(self) -> bool:
        second = int(time.monotonic())
        return self.topic.uses_sample and _holds_sample(self.collection.database, second)

    def item_url(self, record: Record, variant: str | None = None) -> str:
        # An imported id may be any text, such as "..", so it cannot be part of the path.
        return f"{self.url}item?id={quote_plus(record.id)}" + (f"&v={variant}" if variant else "")

    def field_title(self, name: str) -> str:
        if name in self.topic.fields:
            return self._translator.label(field_title(self.topic, name, self.language))
        field, dot, part = name.partition(".")
        if name.endswith(SHARE):
            return gettext("%(field)s, by share", field=self.field_title(field))
        if dot:
            return gettext("Share of %(material)s", material=self.value_title(field, part))
        return self._built_in.get(("", name), name)

    def value_title(self, name: str, value: str) -> str:
        if (label := self._labels.get((name, value))) is None:
            if name.endswith(SHARE):
                number, material = split_share(value)
                label = f"{number}% {self.value_title(name.removesuffix(SHARE), material)}"
            elif name == "site":
                label = self.collection.site_name(value) or value
            elif name == CATEGORY and name not in self.topic.fields:
                label = self.spec(name, value)[1]
            elif name not in self.topic.fields:
                label = self._built_in.get((name, value), value)
            elif unit := self.field_unit(name):
                label = f"{value} {unit}"
            else:
                label = self.spec(name, value_title(self.topic, name, value, self.language))[1]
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

    def tax(self, record: Record) -> str:
        return self._built_in.get(("tax", record.tax), "") if record.tax else ""

    def stock(self, availability: str | None) -> str:
        return self._built_in.get(("availability", availability or ""), "")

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
        best = best_choice(every, lambda c: self.prices.compared(as_variant(record, c, {})), words)
        return self.as_variant(record, best)

    def day(self, seconds: float) -> str:
        return formats.day(seconds, self.language)

    def short_day(self, seconds: float) -> str:
        return formats.short_day(seconds, self.language)
