"""Executes plans on one commit."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.column import ValueColumn
from index.engines.embedded.contents import HEADER
from index.engines.embedded.facet_table import Counts, FacetTable
from index.engines.embedded.matching import Documents, Shares, find, score
from index.engines.embedded.postings import PostingsCache, PostingsReader
from index.engines.embedded.rows import Numbers, RowMap, count_owners
from index.engines.embedded.segment import Segment, live_documents
from index.engines.protocol import (
    PRICE_BASIS,
    TIER,
    Bucket,
    Match,
    Plan,
    PlanResult,
    Scan,
    State,
)
from tussah_core.topic.rates import HALF, ROUNDING

Mask = NDArray[np.bool_]
_PRICE = "$price"  # No field has this name.
_STANDING = 1 << 52  # More than any score.
_BROWSED = 64
_LEAST, _SCALES = np.array(ROUNDING[::-1]).T


class WhooshSnapshot:
    def __init__(
        self, state: State, parts: Sequence[tuple[Any, Segment]], cache: PostingsCache
    ) -> None:
        self.state = state
        self._segments = [segment for _, segment in parts]
        live = [live_documents(entry) for entry, _ in parts]
        self._postings = PostingsReader(self._segments, live, cache)
        self.size = int(np.count_nonzero(self._postings.live))
        headers = [np.zeros(0, HEADER), *(segment.headers for segment in self._segments)]
        self._keys, self._first_seen, self._standings, row_counts = (
            np.concatenate([part[name] for part in headers])
            for name in ("key", "first_seen", "standing", "rows")
        )
        self._raw_prices = np.concatenate([np.zeros(0), *(s.prices for s in self._segments)])
        self._map = RowMap(row_counts)
        self._kept: Numbers | slice = slice(None)
        self._columns: dict[str, ValueColumn] = {}
        self._tables: dict[tuple[str, ...], FacetTable] = {}
        # A search asks for its best shares and then executes, mostly with the same clauses.
        self._last_found: tuple[Match, Documents, Shares] | None = None
        self._browsed: dict[str, PlanResult] = {}
        self._with_tiers = self._set_tiers_aside()
        self.has_variants = self._map.several

    def _set_tiers_aside(self) -> Self | None:
        """Few plans price tiers, and more rows slow every search. Returns a copy that has them."""
        bases = self._column(PRICE_BASIS)
        is_tier = np.array(["".join(basis).startswith(TIER) for basis in bases.sets], bool)
        if not is_tier.any():
            return None
        whole = copy(self)
        whole._with_tiers, whole.has_variants = None, True
        self._kept = np.flatnonzero(~is_tier[bases.codes])
        self._map = RowMap(np.bincount(self._map.owners(self._kept), minlength=len(self._keys)))
        self._raw_prices, self._columns = self._raw_prices[self._kept], {}
        return whole

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        return {term: len(self._postings(term)[0]) for term in terms}

    def best_shares(self, match: Match, count: int) -> list[int]:
        shares = self._find(match)[1]
        return np.sort(shares, kind="stable")[: -count - 1 : -1].tolist()  # type: ignore[no-any-return]

    def values(self, field: str) -> Mapping[str, int]:
        if field == PRICE_BASIS and self._with_tiers:
            return self._with_tiers.values(field)
        return self._column(field).totals

    def vocabulary(self) -> dict[str, int]:
        words: Counter[str] = Counter()
        for segment in self._segments:
            words.update(segment.vocabulary())
        return words

    def execute(self, plan: Plan) -> PlanResult:
        if plan.match.clauses:
            return self._execute(plan)
        # Browsing counts every record, and every visitor to the front page asks for the same.
        if (result := self._browsed.get(key := repr(plan))) is None:
            if len(self._browsed) >= _BROWSED:
                self._browsed.clear()
            result = self._browsed[key] = self._execute(plan)
        return result

    def _execute(self, plan: Plan) -> PlanResult:
        if self._with_tiers and plan.prices_tiers:
            return self._with_tiers._execute(plan)
        candidates, masks = self._filter(plan)
        matches = _passing(candidates, masks)
        counted = self._count_together(matches, plan.facets)
        for name, limit in plan.facets.items():
            if name in masks or name not in counted:
                rows = _passing(candidates, masks, but=name) if name in masks else matches
                chosen = plan.selections.get(name, ())
                counted[name] = self._column(name).commonest(rows, limit, chosen)
        facets = {name: counted[name] for name in plan.facets}
        histogram = []
        if plan.price_edges:
            histogram = self._buckets(plan, _passing(candidates, masks, but=_PRICE))
        documents = self._map.documents(matches)
        top, scores = self._first(plan, documents, matches, plan.limit)
        keys, standings = self._keys[top].tolist(), self._standings[top].tolist()
        return PlanResult(len(documents), keys, scores.tolist(), standings, facets, histogram)

    def scan(self, plan: Plan, fields: Sequence[str]) -> Scan:
        if self._with_tiers and plan.prices_tiers:
            return self._with_tiers.scan(plan, fields)
        matches = _passing(*self._filter(plan))
        documents = self._map.documents(matches)
        ordered, _ = self._first(plan, documents, matches, len(documents))
        if self.has_variants:
            places = np.empty(len(self._keys), np.intp)
            places[ordered] = np.arange(len(ordered))
            # Complex numbers sort by their real parts first, and quickly if nearly in order.
            order = places.take(self._map.owners(matches)).astype(complex)
            order.imag = np.fmin(self._prices(plan, matches), np.inf)
            ordered = matches.take(order.argsort(kind="stable"))
        values = {name: self._column(name).scan(ordered) for name in fields}
        return Scan(self._keys.take(self._map.owners(ordered)), self._prices(plan, ordered), values)

    def _find(self, match: Match) -> tuple[Documents, Shares]:
        if last := self._last_found:
            known, documents, shares = last
            same = known.clauses == match.clauses and known.excluded == match.excluded
            if same and known.min_share <= match.min_share:
                if known.min_share == match.min_share:
                    return documents, shares
                kept = (shares >= match.min_share).nonzero()[0]
                return documents[kept], shares[kept]
        documents, shares = find(self._postings, match)
        self._last_found = match, documents, shares
        return documents, shares

    def _filter(self, plan: Plan) -> tuple[Numbers, dict[str, Mask]]:
        """The matches' rows within the restrictions, and which of them pass each filter."""
        rows = self._map.rows_of(self._find(plan.match)[0])
        for name, values, negated in plan.restrictions:
            rows = rows[self._column(name).has_any(rows, values) != negated]
        masks = {
            name: self._column(name).has_any(rows, values)
            for name, values in plan.selections.items()
        }
        low, high = plan.price.low, plan.price.high
        if low is not None or high is not None:
            prices = self._prices(plan, rows)
            masks[_PRICE] = prices >= (-np.inf if low is None else low)
            masks[_PRICE] &= prices <= (np.inf if high is None else high)
        return rows, masks

    def _first(
        self, plan: Plan, documents: Documents, rows: Numbers, limit: int
    ) -> tuple[Documents, NDArray[np.int64]]:
        """The first documents in the plan's order, and their scores. `rows` are those that pass."""
        if not limit:
            return documents[:0], np.zeros(0, np.int64)
        keys = self._keys[documents]
        if plan.sort == "relevance":
            scores = score(self._postings, plan.match.clauses, documents)
            order = _lowest(
                self._standings[documents].astype(np.int64) * -_STANDING - scores, keys, limit
            )
            return documents[order], scores[order]
        if plan.sort == "newest":
            order = _lowest(-self._first_seen[documents], -keys, limit)
        else:
            prices = self._map.lowest(rows, self._prices(plan, rows))
            prices *= 1 if plan.sort == "price" else -1
            order = _lowest(np.where(np.isnan(prices), np.inf, prices), keys, limit)
        return documents[order], score(self._postings, plan.match.clauses, documents[order])

    def _count_together(self, rows: Numbers, limits: Mapping[str, int]) -> Counts:
        if self.has_variants or len(names := tuple(limits)) < 2:
            return {}
        if names not in self._tables:
            columns = {name: self._column(name) for name in names}
            self._tables[names] = FacetTable(columns, len(self._keys))
        return self._tables[names].commonest(rows, limits)

    def _column(self, name: str) -> ValueColumn:
        if name not in self._columns:
            live = self._postings.live
            self._columns[name] = ValueColumn(self._segments, name, live, self._map, self._kept)
        return self._columns[name]

    def _prices(self, plan: Plan, rows: Numbers) -> NDArray[np.float64]:
        """Converted, and NaN where there is none."""
        bases = self._column(PRICE_BASIS)
        factors = np.array([plan.price_factors.get("".join(b), np.nan) for b in bases.sets])
        factors = factors.take(bases.codes.take(rows))
        prices: NDArray[np.float64] = self._raw_prices.take(rows) * factors
        converted = ((factors != 1) & (prices > 0)).nonzero()[0]
        if len(converted):
            its = prices.take(converted)
            scale = _SCALES.take(_LEAST.searchsorted(its, "right") - 1)
            prices[converted] = np.floor(its * scale + HALF) / scale
        return prices

    def _buckets(self, plan: Plan, rows: Numbers) -> list[Bucket]:
        prices = self._prices(plan, rows)
        priced = ~np.isnan(prices)
        rising = np.sort(prices[priced])
        bounds = sorted({0, len(rising), *rising.searchsorted(plan.price_edges).tolist()})
        counts = [end - start for start, end in pairwise(bounds)]
        if self.has_variants and counts:
            bars = rising[bounds[1:-1]].searchsorted(prices[priced], "right")
            counts = count_owners(self._map.owners(rows[priced]), bars, len(counts)).tolist()
        return [
            Bucket(float(rising[start]), float(rising[end - 1]), count)
            for (start, end), count in zip(pairwise(bounds), counts, strict=True)
        ]


def _passing(rows: Numbers, masks: dict[str, Mask], but: str | None = None) -> Numbers:
    passing = None
    for name, mask in masks.items():
        if name != but:
            passing = mask if passing is None else passing & mask
    return rows if passing is None else rows.compress(passing)


def _lowest(first: NDArray[Any], second: NDArray[np.int64], limit: int) -> NDArray[np.intp]:
    """The places of the `limit` lowest pairs, in order."""
    if len(first) <= 2 * limit:
        return np.lexsort((second, first))[:limit]
    cutoff = np.partition(first, limit - 1)[limit - 1]
    below, tied = (first < cutoff).nonzero()[0], (first == cutoff).nonzero()[0]
    room = limit - len(below)
    places = np.concatenate([below, tied[second[tied].argpartition(room - 1)[:room]]])
    return places[np.lexsort((second[places], first[places]))]
