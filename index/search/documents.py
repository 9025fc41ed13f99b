"""Turns a record into what an engine stores."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from index.engines.protocol import MAX_IMPACT, PROMINENT, WORD, Document
from index.facets.store import FoundFields
from index.record import Record
from index.search.codes import CODE, code_terms
from index.search.field_values import FieldValues
from index.search.terms import CHINESE, ENGLISH, all_units, inner_pairs, pairs, size_pairs, units
from tussah_core.text.han import has_han, is_han
from tussah_core.text.stop_words import STOP_WORDS
from tussah_core.text.words import normalize
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.schema import Topic

# Raise this when terms or impacts change, and every index is rebuilt.
_VERSION = 9
_SHORT = 30
_BREAK = "|"  # No phrase crosses it.


class _Part(NamedTuple):
    """BM25's term-frequency curve for one part of a record.

    The usual length is a constant, so that a document's impacts never depend on the others.
    """

    most: int
    k1: float
    b: float
    usual_length: int
    # What a repeat counts for. A name says little more by saying a word twice.
    repeat: float


_NAME = _Part(most=180, k1=0.6, b=0.3, usual_length=16, repeat=0.3)
_SPECS = _Part(most=40, k1=0.6, b=0.3, usual_length=40, repeat=0.3)
_TEXT = _Part(most=35, k1=1.2, b=0.6, usual_length=300, repeat=1)
_CODE_IMPACT = 20
# An article has more room to repeat a word, and buyers mostly want the product.
_LOWERED = [math.ceil(0.8 * impact) for impact in range(MAX_IMPACT + 1)]


@lru_cache(50_000)
def _impact(part: _Part, length: int, count: int) -> int:
    frequency = 1 + (count - 1) * part.repeat
    damping = part.k1 * (1 - part.b + part.b * length / part.usual_length)
    return max(1, round(part.most * frequency / (frequency + damping)))


def _impacts(part: _Part, terms: Sequence[str], length: int) -> dict[str, int]:
    counts = Counter(terms)
    by_count = {count: _impact(part, length, count) for count in set(counts.values())}
    return dict(zip(counts, map(by_count.__getitem__, counts.values()), strict=True))


def _add(impacts: dict[str, int], more: dict[str, int]) -> dict[str, int]:
    return impacts | more | {term: impacts[term] + more[term] for term in impacts.keys() & more}


def _text_pairs(words: Sequence[str]) -> list[str]:
    """The pairs that could be inside a word of a query.

    Indexing every pair of running text would cost several times as much.
    """
    found = list(chain.from_iterable(map(inner_pairs, words)))
    found += [
        f"{units(left)[-1]}_{units(right)[0]}"
        for left, right in pairwise(words)
        if (len(left) == 1 or len(right) == 1 or left[-1].isdecimal() or right[0].isdecimal())
        and (is_han(left) == is_han(right) or left[-1].isdecimal())
        and left not in STOP_WORDS
        and right not in STOP_WORDS
    ]
    return found


def _codes(record: Record) -> Iterable[str]:
    return dict.fromkeys(filter(None, [record.sku, *(variant.sku for variant in record.variants)]))


class DocumentMaker:
    def __init__(self, topic: Topic, analyzer: Analyzer, found: FoundFields) -> None:
        self._words = analyzer.written_words
        # Brands, colours and the like repeat from record to record.
        self._analyze_short = lru_cache(20_000)(self._analyze_detail)
        self.values = FieldValues(topic, found)
        self._units = {name: f" {f.unit}" for name, f in topic.fields.items() if f.unit}
        # An index with another fingerprint was made differently, and must be rebuilt.
        fields = {name: field.model_dump(exclude={"facet"}) for name, field in topic.fields.items()}
        fields |= {name: f.model_dump(exclude={"facet", "title"}) for name, f in found.items()}
        # Variants' options are read into fields as they are indexed.
        reading = [fields, topic.synonyms, topic.exclude] if fields else None
        made_with = [_VERSION, analyzer.known, reading, topic.search.find_facets]
        self.fingerprint = xxh3_64_hexdigest(orjson.dumps(made_with))

    def document(self, key: int, record: Record) -> Document:
        words = self._words(record.name)
        sequence = all_units(words)
        terms = [*sequence, *pairs(sequence), *(WORD + word for word in words if len(word) > 1)]
        impacts = _impacts(_NAME, terms + size_pairs(sequence), len(sequence))
        sequence.append(_BREAK)
        if details := self._details(record):
            terms, start = [], len(sequence)
            for detail in details:
                analyze = self._analyze_short if len(detail) < _SHORT else self._analyze_detail
                its_terms, its_units = analyze(detail)
                terms += its_terms
                sequence += [*its_units, _BREAK]
            impacts = _add(impacts, _impacts(_SPECS, terms, len(sequence) - start))
        if record.text:
            words = self._words(record.restated_text or record.text)
            its_units = all_units(words)
            impacts = _add(impacts, _impacts(_TEXT, its_units + _text_pairs(words), len(its_units)))
            sequence += its_units
        for code in _codes(record):
            runs = code_terms(code)
            impacts |= dict.fromkeys([CODE, *runs], _CODE_IMPACT)
            sequence += [_BREAK, *runs]
        for text in filter(None, [record.name, record.text]):
            impacts[CHINESE if has_han(text) else ENGLISH] = 1
        if any(map(has_han, details)):
            impacts[CHINESE] = 1
        if record.kind != "product":
            impacts = dict(zip(impacts, map(_LOWERED.__getitem__, impacts.values()), strict=True))
        rows = self.values.rows(record)
        return Document(
            key,
            impacts,
            f" {' '.join(sequence)} ",
            *rows[0],
            record.first_seen or 0,
            -1 if record.unconfirmed else int(record.pinned),
            record.id,
            record.name,
            rows if len(rows) > 1 else (),
        )

    def term_test(self, record: Record) -> Callable[[str], bool]:
        """Tells whether a record has a term or a phrase. Its document would take far longer."""
        text = normalize(_BREAK.join([record.name, *self._details(record), record.text]))
        chinese, spelled = text.replace(" ", ""), ""

        def has(term: str) -> bool:
            nonlocal spelled
            term = term.removeprefix(PROMINENT)
            if len(term) <= 3 and is_han(term) and is_han(term[-1]):
                return term[::2] in chinese
            if not spelled:
                sequence = all_units(self._words(text))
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
            details += [value + self._units.get(name, "") for value in values]
        return list(dict.fromkeys(filter(None, details)))

    def _analyze_detail(self, detail: str) -> tuple[list[str], list[str]]:
        words = self._words(detail)
        sequence = all_units(words)
        spelled = (WORD + word for word in words if len(word) > 1 and word.isalpha())
        return [*sequence, *pairs(sequence), *size_pairs(sequence), *spelled], sequence
