"""Answers requests for one version of a topic file, on whichever snapshot it is given."""

import math
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from index.catalog.records import Records
from index.engines.protocol import (
    PRICE_BASIS,
    Bucket,
    Plan,
    PlanResult,
    Range,
    Restriction,
    Snapshot,
    State,
)
from index.facets.store import FoundFields
from index.record import Record
from index.search.documents import DocumentMaker
from index.search.filters import Filters
from index.search.highlight import Highlighter
from index.search.interpretation import Interpretation
from index.search.interpreter import Interpreter
from index.search.matches import Matches
from index.search.picking import VariantPicker
from index.search.prices import EDGES, PriceComparer, bars, compared_price, converted_bounds
from index.search.ranking import WINDOW, Ranked, explain, rank
from index.search.relaxing import Relaxer
from index.search.request import MAX_QUERY_LENGTH, SearchRequest
from index.search.result import FacetValue, Hit, OtherPrices, PriceBasis, SearchResult, TypedPrice
from index.search.signals import Signals
from index.search.spellings import Spellings
from index.search.suggestions import suggest
from index.search.synonyms import Thesaurus
from index.search.syntax import Query, QueryText, parse_query
from index.search.translated_clauses import UNSURE_SHARE
from index.search.typed_price import TypedPriceReader
from index.search.vocabulary import Vocabulary
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.rates import Rates
from tussah_core.topic.schema import Topic

FACET_VALUES = 30
_PRICE_BASES = 2000
_OTHER_PRICES = 6
_PAST_QUERIES = 1000
# A big vocabulary is slow to load and changes little, so it may lag by this much.
_VOCABULARY_LAG = 0.02
_VOCABULARY_SECONDS = 60
# A search makes dozens, and a NamedTuple's own constructor takes twice as long.
_facet_value = partial(tuple.__new__, FacetValue)


class Searcher:
    def __init__(
        self, topic: Topic, records: Records, signals: Signals, found: FoundFields
    ) -> None:
        self.topic, self.found = topic, found
        self._records = records
        self._signals = signals
        self._analyzer = Analyzer(topic)
        self._thesaurus = Thesaurus(topic, self._analyzer)
        self._maker = DocumentMaker(topic, self._analyzer, found)
        self.values = self._maker.values
        self._filters = Filters(self.values)
        self._price_reader = TypedPriceReader(self.values.topic)
        self._spellings = Spellings(self.values)
        self._comparer: tuple[State, PriceComparer] | None = None
        self._known_words: tuple[State, float, Vocabulary] | None = None

    def words(self, query: str) -> list[str]:
        price = self._price_reader.read(query, None)
        parsed = parse_query(price.rest if price else query, self._filters.names)
        return self._analyzer.words(parsed.text)

    def search(self, snapshot: Snapshot, request: SearchRequest) -> SearchResult:
        request, typed_price = self._with_typed_price(snapshot, request)
        plan, reading, words = self._plan(snapshot, request, typed_price)
        basis, others = self._compare_prices(snapshot, request, plan, typed_price)
        end = request.page * request.size
        plan.limit = max(end, WINDOW) if end and request.sort == "relevance" else end
        plan.facets = dict.fromkeys(self._filters.facets(snapshot), FACET_VALUES)
        plan.price_edges = EDGES if request.histogram else ()
        answer = snapshot.execute(plan)
        page = rank(answer, self._boosts(plan, answer, words), end - request.size, end)
        hits = self._hits(page, plan, reading, request.explain)
        if basis:
            rates, terms = self.rates(snapshot), basis.terms
            for hit in hits:
                hit.compared_price = compared_price(rates, hit.record, terms)
        facets = {}
        for name, counts in answer.facets.items():
            chosen, spell = plan.selections.get(name, ()), self._spellings.of(snapshot, name)
            facets[name] = [_facet_value((spell(v), count, v in chosen)) for v, count in counts]
        best = hits[0].record if hits and request.page == 1 and plan.sort == "relevance" else None
        return SearchResult(
            answer.total,
            hits,
            facets,
            self._bars(snapshot, plan, answer.histogram),
            basis,
            reading.relaxed,
            reading.corrected,
            reading.did_you_mean,
            other_prices=others,
            missing=self._missing(snapshot, reading, answer.total, best),
            typed_price=typed_price,
        )

    def matches(
        self, snapshot: Snapshot, request: SearchRequest, fields: Sequence[str], whole: bool
    ) -> Matches:
        for name in fields:
            self._filters.check(name)
        request, typed_price = self._with_typed_price(snapshot, request)
        plan, reading, words = self._plan(snapshot, request, typed_price)
        plan.match = reading.whole if whole else plan.match
        basis, others = self._compare_prices(snapshot, request, plan, typed_price)
        spellings = {name: self._spellings.of(snapshot, name) for name in fields}
        picker = VariantPicker(self.values, plan, reading.named)
        found = Matches(snapshot.scan(plan, fields), spellings, basis, picker, others)
        found.corrected, found.typed_price = reading.corrected, typed_price
        found.missing = self._missing(snapshot, reading, len(found.keys))
        answer, first = snapshot.execute(replace(plan, limit=WINDOW)), found.keys[:WINDOW].tolist()
        # A server's index may have moved on between the two calls.
        if answer.keys == first and (boosts := self._boosts(plan, answer, words)):
            found.rearrange([first.index(ranked.key) for ranked in rank(answer, boosts)])
        return found

    def similar(self, snapshot: Snapshot, record: Record, limit: int) -> list[Record]:
        """The records of the same kind that have most of this one's name and field values."""
        values = (value for values in record.fields.values() for value in values)
        text = " ".join([record.name, *values])[:MAX_QUERY_LENGTH]
        query = Query([[QueryText(text, quoted=False)]])
        interpreter = self._interpreter(snapshot, query, {})
        interpreter.translator.least = math.inf  # A whole name has too many words to translate.
        match = interpreter.interpret().match
        match = match._replace(min_share=max(match.min_share // 5, 1))
        same_kind = [] if "kind" in self.topic.fields else [Restriction("kind", [record.kind])]
        keys = snapshot.execute(Plan(match, same_kind, limit=limit + 1)).keys
        found = self._records.by_keys(keys)
        return [found[key] for key in keys if key in found and found[key].id != record.id][:limit]

    def suggest(self, snapshot: Snapshot, typed: str, limit: int) -> list[str]:
        def finds(text: str) -> bool:
            plan = self._plan(snapshot, SearchRequest(text[:MAX_QUERY_LENGTH], exact=True))[0]
            return snapshot.execute(plan).total > 0

        past = self._signals.past_queries(_PAST_QUERIES)
        return suggest(typed, self._vocabulary(snapshot), past, finds, limit)

    def commonest(self, snapshot: Snapshot, name: str, limit: int) -> list[tuple[str, int]]:
        counts = Counter(snapshot.values(name)).most_common(limit)
        spell = self._spellings.of(snapshot, name)
        return [(spell(value), count) for value, count in counts]

    def rates(self, snapshot: Snapshot) -> Rates:
        return self._price_comparer(snapshot).rates

    def warm(self, snapshot: Snapshot) -> None:
        """Do now what the first searches would otherwise wait for."""
        self._vocabulary(snapshot).warm()
        self.search(snapshot, SearchRequest(price_min=0, histogram=True))
        self.search(snapshot, SearchRequest("热身 warmupp under $1"))
        self.search(snapshot, SearchRequest("warm"))

    def _with_typed_price(
        self, snapshot: Snapshot, request: SearchRequest
    ) -> tuple[SearchRequest, TypedPrice | None]:
        """Where nothing has a price, a query's numbers are words like any other."""
        if not snapshot.values(PRICE_BASIS):
            return request, None
        rates, terms = self.rates(snapshot), request.terms
        typed = self._price_reader.read(request.query, terms.currency or rates.currency)
        typed = typed and converted_bounds(rates, typed, terms)
        return request.within(typed) if typed else request, typed

    def _plan(
        self, snapshot: Snapshot, request: SearchRequest, price: TypedPrice | None = None
    ) -> tuple[Plan, Interpretation, list[str]]:
        query = parse_query(price.rest if price else request.query, self._filters.names)
        words = self._analyzer.words(query.text)
        interpreter = self._interpreter(snapshot, query, self._signals.word_weights(words))
        if request.exact:
            reading = interpreter.interpret()
        else:
            reading = Relaxer(interpreter, request.query).interpret()
        plan = Plan(
            reading.match,
            self._filters.restrictions(snapshot, query.conditions, request.ranges),
            self._filters.selections(snapshot, request.filters),
            price=Range(request.price_min, request.price_max),
            sort=request.sort,
        )
        return plan, reading, words

    def _interpreter(
        self, snapshot: Snapshot, query: Query, emphasis: Mapping[str, float]
    ) -> Interpreter:
        vocabulary = partial(self._vocabulary, snapshot)
        return Interpreter(query, snapshot, self._thesaurus, emphasis, vocabulary)

    def _missing(
        self, snapshot: Snapshot, reading: Interpretation, found: int, best: Record | None = None
    ) -> list[str]:
        """The words that no record has, or else those that the best match lacks.

        `best` is that match, if it is at hand.
        """
        if found and not reading.incomplete:
            return []
        # A word that results are marked for is not the one that no record has.
        unknown = reading.missing(reading.frequency, UNSURE_SHARE if reading.relaxed else 1)
        if unknown or not reading.incomplete:
            return unknown
        if best is None and reading.relaxed:
            keys = snapshot.execute(Plan(reading.match, limit=1)).keys
            best = next(iter(self._records.by_keys(keys).values()), None)
        return reading.missing(self._maker.term_test(best)) if best else []

    def _boosts(
        self, plan: Plan, answer: PlanResult, words: Sequence[str]
    ) -> dict[str, np.ndarray]:
        if plan.sort != "relevance" or not answer.keys:
            return {}
        return dict(self._signals.boosts(words, np.array(answer.keys[:WINDOW], np.int64)))

    def _bars(self, snapshot: Snapshot, plan: Plan, buckets: list[Bucket]) -> list[Bucket]:
        joined = bars(buckets)
        if len(joined) == len(buckets) or not snapshot.has_variants:
            return joined
        # A product may be in several of the buckets that a bar joins, so they are counted again.
        edges = [bar.low for bar in joined[1:]]
        return snapshot.execute(replace(plan, limit=0, facets={}, price_edges=edges)).histogram

    def _hits(
        self, page: list[Ranked], plan: Plan, reading: Interpretation, explained: bool
    ) -> list[Hit]:
        records = self._records.by_keys([ranked.key for ranked in page])
        highlighter = Highlighter(reading.words)
        picker, hits = VariantPicker(self.values, plan, reading.named), []
        for ranked in page:
            if record := records.get(ranked.key):
                name, snippet = highlighter.mark(record.name), highlighter.snippet(record)
                hit = Hit(ranked.key, picker.pick(record), name, snippet, ranked.score)
                if explained:
                    hit.explanation = explain(reading, self._maker.document(0, record), ranked)
                hits.append(hit)
        return hits

    def _price_comparer(self, snapshot: Snapshot) -> PriceComparer:
        known = self._comparer
        if known is None or known[0] != snapshot.state:
            comparer = PriceComparer(self.topic.prices, snapshot.values(PRICE_BASIS))
            known = self._comparer = snapshot.state, comparer
        return known[1]

    def _compare_prices(
        self, snapshot: Snapshot, request: SearchRequest, plan: Plan, typed: TypedPrice | None
    ) -> tuple[PriceBasis | None, list[OtherPrices]]:
        """Give the plan its price factors. Returns what they convert to, and what they miss."""
        comparer, counts = self._price_comparer(snapshot), []
        if comparer.mixed:
            # A facet's count must be the total after clicking it, so a click must not change what
            # a price bound means.
            unclicked = Plan(plan.match, plan.restrictions)
            counting = unclicked if request.bounds_price else replace(plan)
            counting.facets = {PRICE_BASIS: _PRICE_BASES}
            counts = snapshot.execute(counting).facets[PRICE_BASIS]
        if not (chosen := comparer.choose(request, dict(counts), typed)):
            return None, []
        terms, *rest = chosen
        plan.price_factors = comparer.factors(terms)
        others = []
        for other in rest[:_OTHER_PRICES] if counts or not comparer.mixed else ():
            bounded = replace(plan, price_factors=comparer.factors(other))
            count = snapshot.execute(bounded).total if request.bounds_price else None
            others.append(OtherPrices(other.currency, other.unit, count))
        return PriceBasis(terms.currency, terms.unit, bool(rest), terms.quantity), others

    def _vocabulary(self, snapshot: Snapshot) -> Vocabulary:
        if known := self._known_words:
            state, loaded, vocabulary = known
            near = abs(snapshot.state.position - state.position) < _VOCABULARY_LAG * snapshot.size
            if state == snapshot.state or (
                near and time.monotonic() < loaded + _VOCABULARY_SECONDS
            ):
                return vocabulary
        vocabulary = Vocabulary(snapshot.vocabulary(), self._thesaurus.listed)
        self._known_words = snapshot.state, time.monotonic(), vocabulary
        return vocabulary
