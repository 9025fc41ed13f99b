"""A topic as one reader sees it: its addresses, and its names and prices in their language."""

import time
from functools import cached_property, lru_cache
from urllib.parse import quote, quote_plus

from flask import current_app, request

from index.catalog.database import Database
from index.choices import Choice, VariantRecord, as_variant, best_choice, choices, variant_of
from index.collection import Collection
from index.record import Record, Variant
from index.sample import holds_sample
from tussah_core.topic.titles import topic_title
from webapp import formats
from webapp.language import language
from webapp.site.prices import PriceWriter
from webapp.site.terms import chosen_terms
from webapp.site.wording import wording


@lru_cache(maxsize=64)
def _holds_sample(database: Database, _second: int) -> bool:
    return holds_sample(database)


class SiteContext:
    def __init__(self, name: str) -> None:
        self.collection: Collection = current_app.extensions["collections"].get(name)
        self.name = name
        self._values = self.collection.field_values
        self.topic = self._values.topic  # Its fields include the facets that Tussah found.
        self.language = language()
        self.title = topic_title(self.topic, self.language)
        # A result page has over a hundred links, too many for `url_for`.
        self.url = f"{request.script_root}/{quote(name)}/"
        self.suggest_url = f"{request.script_root}/api/{quote(name)}/suggest"
        self._wording = words = wording(self._values, self.language)
        self.field_title, self.field_unit, self.spec = words.title, words.unit, words.spec
        self._sellers: dict[str, str] = {}

    @cached_property
    def prices(self) -> PriceWriter:
        return PriceWriter(self.collection.rates(), chosen_terms(self.url), self.language)

    @property
    def is_sample(self) -> bool:
        second = int(time.monotonic())
        return self.topic.uses_sample and _holds_sample(self.collection.database, second)

    def item_url(self, record: Record, variant: str | None = None) -> str:
        # An imported id may be any text, such as "..", so it cannot be part of the path.
        return f"{self.url}item?id={quote_plus(record.id)}" + (f"&v={variant}" if variant else "")

    def value_title(self, name: str, value: str) -> str:
        if name != "site":
            return self._wording.title(name, value)
        if value not in self._sellers:
            self._sellers[value] = self.collection.site_name(value) or value
        return self._sellers[value]

    def seller(self, record: Record) -> str:
        return self.value_title("site", record.site) if record.site else ""

    def tax(self, record: Record) -> str:
        return self._wording.built_in("tax", record.tax)

    def stock(self, availability: str | None) -> str:
        return self._wording.built_in("availability", availability)

    def fields(self, record: Record) -> dict[str, list[str]]:
        """Its values for the topic's fields, and for the found facets that are shown."""
        found = self._values.found_in(record)
        if variant := variant_of(record):
            found |= self._values.found_in_options(variant.options.items())
        shown = (name for name, field in self._values.found.items() if field.facet)
        return record.fields | {name: found[name] for name in shown if name in found}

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
