"""Executes plans on the cluster."""

from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice, zip_longest

import numpy as np
import orjson

from index.engines.filtering import converted_price, passes
from index.engines.opensearch import layout, plans
from index.engines.opensearch.client import ClusterClient, Json
from index.engines.opensearch.matching import by_share, having
from index.engines.protocol import (
    PRICE_BASIS,
    Match,
    Plan,
    PlanResult,
    Scan,
    ScannedField,
    State,
    Unavailable,
)

_SCROLL_PATIENCE = "2m"


class OpenSearchSnapshot:
    """Reads through the alias, so it sees a newer commit as soon as there is one.

    What it remembers is dropped with it, when the engine sees that commit.
    """

    def __init__(
        self, client: ClusterClient, alias: str, state: State, size: int, has_variants: bool
    ) -> None:
        self.state, self.size, self.has_variants = state, size, has_variants
        self._client, self._alias = client, alias
        self._values: dict[str, dict[str, int]] = {}

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        counts = self._count(list(map(having, terms))) if terms else ()
        return dict(zip(terms, counts, strict=True))

    def best_shares(self, match: Match, count: int) -> list[int]:
        top = {"size": count, "track_total_hits": False, "stored_fields": "_none_"}
        return [round(hit["_score"]) for hit in self._search(by_share(match) | top)["hits"]["hits"]]

    def values(self, field: str) -> Mapping[str, int]:
        if field not in self._values:
            self._values[field] = dict(self._tally(layout.field_path(field)))
        return self._values[field]

    def vocabulary(self) -> dict[str, int]:
        return dict(self._tally("words"))

    def execute(self, plan: Plan) -> PlanResult:
        writer = plans.RequestWriter(plan, nested=self.has_variants or plan.prices_tiers)
        request = writer.hits()
        request |= {
            "track_scores": True,
            "docvalue_fields": ["standing"],
            "stored_fields": "_none_",
        }
        deep = plan.limit > layout.WINDOW
        counting = {"aggs": writer.aggregations(), "track_total_hits": True}
        answer = self._search(request | counting | {"size": 0 if deep else plan.limit})
        hits, counted = answer["hits"]["hits"], answer.get("aggregations", {})
        if deep:
            with closing(self._scroll(request)) as every:
                hits = list(islice(every, plan.limit))
        return PlanResult(
            answer["hits"]["total"]["value"],
            [hit["sort"][-1] for hit in hits],
            [round(hit["_score"]) for hit in hits],
            [hit["fields"]["standing"][0] for hit in hits],
            plans.read_facets(plan, counted),
            plans.read_histogram(counted),
        )

    def scan(self, plan: Plan, fields: Sequence[str]) -> Scan:
        request = plans.RequestWriter(plan, nested=self.has_variants or plan.prices_tiers).hits()
        read = {PRICE_BASIS, *fields, *plan.selections, *(each.field for each in plan.restrictions)}
        keys, prices = [], []
        values: dict[str, list[tuple[str, ...]]] = {name: [] for name in fields}
        for hit in self._scroll(request):
            rows = [layout.read_row(row, read) for row in hit["_source"][layout.ROWS]]
            priced = [
                (converted_price(plan, r), r) for r in rows if len(rows) == 1 or passes(plan, r)
            ]
            for price, row in sorted(priced, key=lambda pair: (pair[0] is None, pair[0])):
                keys.append(hit["sort"][-1])
                prices.append(price)
                for name in fields:
                    values[name].append(row.fields[name])
        scanned = {name: _scanned(rows) for name, rows in values.items()}
        return Scan(np.array(keys, np.int64), np.array(prices, float), scanned)

    def _search(self, request: Json, **params: str) -> Json:
        return self._client.read("POST", f"/{self._alias}/_search", request, **params)

    def _count(self, queries: Sequence[Json]) -> Iterator[int]:
        requests = [{"query": query, "size": 0, "track_total_hits": True} for query in queries]
        lines = b"".join(b"{}\n%b\n" % orjson.dumps(request) for request in requests)
        for answer in self._client.read("POST", f"/{self._alias}/_msearch", lines)["responses"]:
            if "error" in answer:
                raise self._client.refusal(answer["status"], answer["error"])
            yield self._client.whole(answer)["hits"]["total"]["value"]

    def _scroll(self, request: Json) -> Generator[Json, None, None]:
        """Every hit as of one moment, however far past the result window."""
        answer = self._search(request | {"size": layout.WINDOW}, scroll=_SCROLL_PATIENCE)
        try:
            yield from answer["hits"]["hits"]
            while len(answer["hits"]["hits"]) == layout.WINDOW:
                onward = {"scroll_id": answer["_scroll_id"], "scroll": _SCROLL_PATIENCE}
                answer = self._client.read("POST", "/_search/scroll", onward)
                yield from answer["hits"]["hits"]
        finally:
            with suppress(Unavailable):  # It runs out by itself.
                self._client.read("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})

    def _tally(self, path: str) -> Iterator[tuple[str, int]]:
        """Each of a field's values with its exact count, a page at a time."""
        page: Json = {"sources": [{"value": {"terms": {"field": path}}}], "size": layout.WINDOW}
        while True:
            request = {"size": 0, "aggs": {"all": {"composite": page}}}
            counted = self._search(request)["aggregations"]["all"]
            for bucket in counted["buckets"]:
                yield bucket["key"]["value"], bucket["doc_count"]
            if len(counted["buckets"]) < layout.WINDOW:
                return
            page["after"] = counted["after_key"]


def _scanned(rows: Sequence[tuple[str, ...]]) -> ScannedField:
    values = sorted({value for row in rows for value in row})
    places = {value: place for place, value in enumerate(values)}
    layers = [[places.get(value, len(values)) for value in layer] for layer in zip_longest(*rows)]
    return ScannedField(values, np.array(layers, np.intp).reshape(len(layers), len(rows)))
