"""Turns a record into what an engine stores."""

from collections.abc import Callable
from itertools import chain

import orjson
from xxhash import xxh3_64_hexdigest

from index.engines.protocol import PROMINENT, Document
from index.facets.store import FoundFields
from index.record import Record
from index.search.codes import code_terms
from index.search.field_values import FieldValues
from index.search.impacts import BREAK, TermMaker, Terms, Texts
from index.search.terms import all_units, size_pairs
from tussah_core.text.han import is_han
from tussah_core.text.words import normalize
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.schema import Topic

# Raise this when terms or impacts change, and every index is rebuilt.
_VERSION = 9


def _codes(record: Record) -> list[str]:
    if not record.variants:
        return [record.sku] if record.sku else []
    skus = [record.sku, *[variant.sku for variant in record.variants]]
    return list(dict.fromkeys(filter(None, skus)))


class DocumentMaker:
    def __init__(self, topic: Topic, analyzer: Analyzer, found: FoundFields) -> None:
        self.analyzer, self.term_maker = analyzer, TermMaker(analyzer)
        self.values = FieldValues(topic, found)
        self._units = {name: f" {f.unit}" for name, f in topic.fields.items() if f.unit}
        # An index with another fingerprint was made differently, and must be rebuilt.
        fields = {name: field.model_dump(exclude={"facet"}) for name, field in topic.fields.items()}
        fields |= {name: f.model_dump(exclude={"facet", "title"}) for name, f in found.items()}
        # Variants' options are read into fields as they are indexed.
        reading = [fields, topic.synonyms, topic.exclude] if fields else None
        made_with = [_VERSION, analyzer.known, reading, topic.search.find_facets]
        self.fingerprint = xxh3_64_hexdigest(orjson.dumps(made_with))

    def texts(self, record: Record) -> Texts:
        text = record.text and (record.restated_text or record.text)
        return record.name, self._details(record), text, _codes(record), record.kind == "product"

    def document(self, key: int, record: Record, terms: Terms | None = None) -> Document:
        """`terms` are those of its `texts`, if they have been made already."""
        rows = self.values.rows(record)
        return Document(
            key,
            *(terms or self.term_maker.terms(*self.texts(record))),
            *rows[0],
            record.first_seen or 0,
            -1 if record.unconfirmed else int(record.pinned),
            record.id,
            record.name,
            rows if len(rows) > 1 else (),
        )

    def term_test(self, record: Record) -> Callable[[str], bool]:
        """Tells whether a record has a term or a phrase. Its document would take far longer."""
        text = normalize(BREAK.join([record.name, *self._details(record), record.text]))
        chinese, spelled = text.replace(" ", ""), ""

        def has(term: str) -> bool:
            nonlocal spelled
            term = term.removeprefix(PROMINENT)
            if len(term) <= 3 and is_han(term) and is_han(term[-1]):
                return term[::2] in chinese
            if not spelled:
                sequence = all_units(self.analyzer.written_words(text))
                sequence += size_pairs(sequence)
                sequence += chain.from_iterable(map(code_terms, _codes(record)))
                spelled = f" {' '.join(sequence)} ".replace("_", " ")
            return f" {term.replace('_', ' ')} " in spelled

        return has

    def _details(self, record: Record) -> list[str]:
        details = [record.brand, record.sku, *record.specs.values()]
        fields = list(record.fields.items())
        for variant in record.variants:
            details += [variant.sku, *variant.options.values()]
            fields += self.values.of_options(variant).items()
        for name, values in fields:
            unit = self._units.get(name)
            details += [value + unit for value in values] if unit else values
        return list(dict.fromkeys(filter(None, details)))
