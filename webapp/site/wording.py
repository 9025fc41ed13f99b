"""A topic's fields and values, and sellers' specs, in one language."""

from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

from index.search.field_values import SHARE, FieldValues, split_share
from tussah_core.text.han import has_han
from tussah_core.topic.categories import CATEGORY
from tussah_core.topic.schema import Topic
from tussah_core.topic.spec_translator import SpecTranslator
from tussah_core.topic.titles import field_title, value_title
from webapp.language import gettext

# A visitor may type a value, so long ones must not stay in memory.
_LONGEST_KEPT = 200
_KEPT = 20_000


class Wording:
    """It serves many requests, all of them in its language."""

    def __init__(self, topic: Topic, language: str) -> None:
        self._topic, self._language = topic, language
        self._known: dict[tuple[str, str | None], str] = {}
        self.spec = lru_cache(_KEPT)(self._spec)
        self._built_in = {
            ("site", None): gettext("Seller"),
            (CATEGORY, None): gettext("Category"),
            ("brand", None): gettext("Brand"),
            ("availability", None): gettext("Availability"),
            ("availability", "InStock"): gettext("In stock"),
            ("availability", "OutOfStock"): gettext("Out of stock"),
            ("tax", "included"): gettext("incl. tax"),
            ("tax", "excluded"): gettext("excl. tax"),
            ("kind", None): gettext("Kind"),
            ("source", None): gettext("Source"),
            ("kind", "product"): gettext("Products"),
            ("kind", "article"): gettext("Articles"),
            ("kind", "listing"): gettext("Listings"),
            ("kind", "other"): gettext("Other"),
            ("source", "crawled"): gettext("From the web"),
            ("source", "imported"): gettext("Imported"),
        }

    def built_in(self, name: str, value: str | None) -> str:
        """Such as the words for a stock or a tax, whatever fields the topic has."""
        return self._built_in.get((name, value), "") if value else ""

    def title(self, name: str, value: str | None = None) -> str:
        """A field's, or that of one of its values."""
        if (title := self._known.get((name, value))) is None:
            title = self._field(name) if value is None else self._value(name, value)
            if len(self._known) >= _KEPT:
                self._known.clear()
            if len(name) + len(value or "") <= _LONGEST_KEPT:
                self._known[name, value] = title
        return title

    def unit(self, name: str) -> str:
        field = self._topic.fields.get(name)
        if not field or not field.unit:
            return "%" if "." in name else ""
        chinese = [word for word in field.unit_names if not word.isascii()]
        return str(chinese[0] if chinese and self._language == "zh" else field.unit)

    def _field(self, name: str) -> str:
        if name in self._topic.fields:
            title = field_title(self._topic, name, self._language)
            return self._translator.label(title) if self._is_foreign(title) else title
        field, dot, part = name.partition(".")
        if name.endswith(SHARE):
            return gettext("%(field)s, by share", field=self.title(field))
        if dot:
            return gettext("Share of %(material)s", material=self.title(field, part))
        return self._built_in.get((name, None), name)

    def _value(self, name: str, value: str) -> str:
        if name.endswith(SHARE):
            number, material = split_share(value)
            return f"{number}% {self.title(name.removesuffix(SHARE), material)}"
        if name not in self._topic.fields and name != CATEGORY:
            return self._built_in.get((name, value), value)
        if unit := self.unit(name):
            return f"{value} {unit}"
        title = value_title(self._topic, name, value, self._language)
        return self._spec(name, title)[1] if self._is_foreign(title) else title

    def _spec(self, label: str, value: str) -> tuple[str, str]:
        """A seller's label and value, translated as far as their words are known."""
        title = self._translator.label(label)
        return title, value if title in self._names else self._translator.value(value)

    def _is_foreign(self, text: str) -> bool:
        return has_han(text) != (self._language == "zh")

    @cached_property
    def _translator(self) -> SpecTranslator:
        return SpecTranslator(self._topic, self._language)

    @cached_property
    def _names(self) -> set[str]:
        """The labels of names and codes, which stay as they are even where they spell a word."""
        return set(map(self._translator.label, ("brand", "manufacturer", "model", "SKU")))


# A collection has new `field_values` for each version of its topic file and found facets.
_wordings: WeakKeyDictionary[FieldValues, dict[str, Wording]] = WeakKeyDictionary()


def wording(values: FieldValues, language: str) -> Wording:
    known = _wordings.setdefault(values, {})
    if language not in known:
        known[language] = Wording(values.topic, language)
    return known[language]
