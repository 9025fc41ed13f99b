"""Writes a plan as a search request, and reads the counts in its answer."""

from collections.abc import Collection

from index.catalog.database import chunks
from index.engines.opensearch.client import Json
from index.engines.opensearch.layout import ROWS, field_path, keyword
from index.engines.opensearch.matching import (
    RECORDS,
    all_of,
    any_of,
    conditions,
    is_long,
    none_of,
    scores,
)
from index.engines.protocol import PRICE_BASIS, Bucket, Plan
from tussah_core.topic.rates import HALF, ROUNDING

# Each shard reports all of its values. Its commonest alone would give counts that are too low.
_EVERY_VALUE = 2**31 - 1
_MOST_TERMS = 65_536
_FAR = 1e300
_PRICE = "$price"  # It stands beside the selections. No field has this name.
# Rates are not indexed, so that an editor's new rate needs no rebuild. Values come as
# parameters, so each of these scripts is compiled once.
_CONVERTING = f"""
double price = Double.NaN;
def own = doc[params.price];
if (doc.containsKey(params.basis) && doc[params.basis].size() > 0 && own.size() > 0) {{
  def factor = params.factors[doc[params.basis].value];
  if (factor != null) {{
    price = own.value * factor;
    double scale = {"".join(f"price >= {least} ? {scale} : " for least, scale in ROUNDING)}0.0;
    if (factor != 1 && scale > 0) {{ price = Math.floor(price * scale + {HALF}) / scale; }}
  }}
}}
"""
_DOCUMENTS: Json = {"documents": {"reverse_nested": {}}}


class RequestWriter:
    """If `nested`, filters and prices apply to a document's rows, and otherwise to the document."""

    def __init__(self, plan: Plan, *, nested: bool) -> None:
        self._plan, self._nested = plan, nested
        self._prefix = f"{ROWS}." if nested else ""
        self._restrictions = [
            none_of([self._one_of(name, values)]) if negated else self._one_of(name, values)
            for name, values, negated in plan.restrictions
        ]
        self._choices = {name: self._one_of(name, v) for name, v in plan.selections.items()}
        low, high = plan.price.low, plan.price.high
        if low is not None or high is not None:
            within = self._price_script(
                "params.low <= price && price <= params.high",
                low=-_FAR if low is None else float(low),
                high=_FAR if high is None else float(high),
            )
            self._choices[_PRICE] = {"script": within}
        # Slower after the query than in it, but the two are not counted together.
        self._late = conditions(plan.match) if is_long(plan.match) else []

    def hits(self) -> Json:
        """Finds the matches in order. Selections come after the query, for the facets' sake."""
        match = self._plan.match
        filters = [RECORDS] if self._late else conditions(match)
        filters += self._in_one_row(self._restrictions)
        request = {
            "query": {"bool": {"filter": filters, "should": scores(match.clauses)}},
            "sort": self._order(),
        }
        if after := self._late + self._in_one_row(self._filters() if self._choices else []):
            request["post_filter"] = all_of(after)
        return request

    def aggregations(self) -> Json:
        plan, found = self._plan, {}
        for number, (name, limit) in enumerate(plan.facets.items()):
            inner = {"top": self._counting(name, max(limit, 1))}
            if selected := list(map(keyword, plan.selections.get(name, ()))):
                inner["selected"] = self._counting(name, len(selected), include=selected)
            found[str(number)] = self._ignoring(name, inner)
        if edges := plan.price_edges:
            price = self._price_script("Double.isNaN(price) ? null : price")
            ranges = [
                {"from": low, "to": high}
                for low, high in zip([None, *edges], [*edges, None], strict=True)
            ]
            inner = {"prices": {"stats": price}} | (_DOCUMENTS if self._nested else {})
            bars = {"range": price | {"ranges": ranges}, "aggs": inner}
            found["histogram"] = self._ignoring(_PRICE, {"bars": bars})
        return found

    def _filters(self, but: str | None = None) -> list[Json]:
        """The query has the restrictions too, but one row must pass them and the choices."""
        choices = [choice for name, choice in self._choices.items() if name != but]
        return self._restrictions + choices if self._nested else choices

    def _in_one_row(self, filters: list[Json]) -> list[Json]:
        if not self._nested or not filters:
            return filters
        return [{"nested": {"path": ROWS, "query": all_of(filters), "score_mode": "none"}}]

    def _ignoring(self, name: str, inner: Json) -> Json:
        if not self._nested:
            return {"filter": all_of(self._late + self._filters(but=name)), "aggs": inner}
        passing = {"filter": all_of(self._filters(but=name)), "aggs": inner}
        rows = {"nested": {"path": ROWS}, "aggs": {"passing": passing}}
        return {"filter": all_of(self._late), "aggs": {ROWS: rows}}

    def _counting(self, name: str, size: int, **more: object) -> Json:
        terms = {"field": self._path(name), "size": size, "shard_size": _EVERY_VALUE} | more
        if not self._nested:
            return {"terms": terms}
        order = [{"documents": "desc"}, {"_key": "asc"}]
        return {"terms": terms | {"order": order}, "aggs": _DOCUMENTS}

    def _path(self, name: str) -> str:
        return self._prefix + field_path(name)

    def _one_of(self, name: str, values: Collection[str]) -> Json:
        pieces = chunks(map(keyword, values), _MOST_TERMS)
        return any_of([{"terms": {self._path(name): piece}} for piece in pieces])

    def _price_script(self, result: str, **more: float) -> Json:
        paths = {"basis": self._path(PRICE_BASIS), "price": f"{self._prefix}price"}
        params = {**paths, "factors": dict(self._plan.price_factors), **more}
        return {"script": {"source": f"{_CONVERTING} return {result};", "params": params}}

    def _order(self) -> list[Json]:
        """Each order ends with the key, which is how a hit is known."""
        if self._plan.sort == "relevance":
            return [{"standing": "desc"}, {"_score": "desc"}, {"key": "asc"}]
        if self._plan.sort == "newest":
            return [{"first_seen": "desc"}, {"key": "desc"}]
        sign = 1 if self._plan.sort == "price" else -1
        rising = self._price_script(
            f"Double.isNaN(price) ? {_FAR} : params.sign * price", sign=sign
        )
        if self._nested:
            # Either mode takes the lowest price. A document with no such row comes last.
            priced = [*self._filters(), self._one_of(PRICE_BASIS, self._plan.price_factors)]
            rising["nested"] = {"path": ROWS, "filter": all_of(priced)}
            rising["mode"] = "min" if sign > 0 else "max"
        return [{"_script": rising | {"type": "number", "order": "asc"}}, {"key": "asc"}]


def read_facets(plan: Plan, counted: Json) -> dict[str, list[tuple[str, int]]]:
    facets = {}
    for number, (name, limit) in enumerate(plan.facets.items()):
        its = _inner(counted[str(number)])
        top = [(bucket["key"], _documents(bucket)) for bucket in its["top"]["buckets"][:limit]]
        if selected := plan.selections.get(name):
            counts = {bucket["key"]: _documents(bucket) for bucket in its["selected"]["buckets"]}
            others = sorted(set(selected).difference(dict(top)))
            top += [(value, counts.get(keyword(value), 0)) for value in others]
        facets[name] = top
    return facets


def read_histogram(counted: Json) -> list[Bucket]:
    bars = _inner(counted["histogram"])["bars"]["buckets"] if "histogram" in counted else []
    return [
        Bucket(bar["prices"]["min"], bar["prices"]["max"], _documents(bar))
        for bar in bars
        if bar["doc_count"]
    ]


def _inner(counted: Json) -> Json:
    inner: Json = counted[ROWS]["passing"] if ROWS in counted else counted
    return inner


def _documents(bucket: Json) -> int:
    count: int = bucket.get("documents", bucket)["doc_count"]
    return count
