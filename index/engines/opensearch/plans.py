"""Writes a plan as a search request, and reads the counts in its answer."""

from collections.abc import Collection

from index.catalog.database import chunks
from index.engines.opensearch.client import Json
from index.engines.opensearch.layout import field_path, keyword
from index.engines.opensearch.matching import (
    RECORDS,
    all_of,
    any_of,
    conditions,
    is_long,
    none_of,
    scores,
)
from index.engines.protocol import PRICE_BASIS, PRICE_DECIMALS, Bucket, Plan

# Each shard reports all of its values. Its commonest alone would give counts that are too low.
_EVERY_VALUE = 2**31 - 1
_MOST_TERMS = 65_536
_FAR = 1e300
# Filters that stand beside the selections. No field has these names.
_PRICE, _MATCH = "$price", "$match"
# Rates are not indexed, so that an editor's new rate needs no rebuild. Values come as
# parameters, so each of these scripts is compiled once.
_CONVERTING = f"""
double price = Double.NaN;
if (doc.containsKey(params.basis) && doc[params.basis].size() > 0 && doc['price'].size() > 0) {{
  def factor = params.factors[doc[params.basis].value];
  if (factor != null) {{
    price = Math.rint(doc['price'].value * factor * 1e{PRICE_DECIMALS}) / 1e{PRICE_DECIMALS};
  }}
}}
"""


def price_script(
    plan: Plan, result: str = "Double.isNaN(price) ? null : price", **more: float
) -> Json:
    params = {"basis": field_path(PRICE_BASIS), "factors": dict(plan.price_factors), **more}
    return {"script": {"source": f"{_CONVERTING} return {result};", "params": params}}


def hits_request(plan: Plan) -> Json:
    """Finds the matches in order. Selections come after the query, for the facets' sake."""
    filters = [RECORDS] if is_long(plan.match) else conditions(plan.match)
    for name, values, negated in plan.restrictions:
        filters.append(none_of([_one_of(name, values)]) if negated else _one_of(name, values))
    request = {
        "query": {"bool": {"filter": filters, "should": scores(plan.match.clauses)}},
        "sort": _order(plan),
    }
    if choices := _choices(plan):
        request["post_filter"] = all_of(list(choices.values()))
    return request


def aggregations(plan: Plan) -> Json:
    choices = _choices(plan)

    def ignoring(name: str, inner: Json) -> Json:
        others = [choice for field, choice in choices.items() if field != name]
        return {"filter": all_of(others), "aggs": inner}

    def counting(name: str, size: int, **more: object) -> Json:
        return {
            "terms": {"field": field_path(name), "size": size, "shard_size": _EVERY_VALUE} | more
        }

    found = {}
    for number, (name, limit) in enumerate(plan.facets.items()):
        inner = {"top": counting(name, max(limit, 1))}
        if selected := list(map(keyword, plan.selections.get(name, ()))):
            inner["selected"] = counting(name, len(selected), include=selected)
        found[str(number)] = ignoring(name, inner)
    if edges := plan.price_edges:
        price = price_script(plan)
        ranges = [
            {"from": low, "to": high}
            for low, high in zip([None, *edges], [*edges, None], strict=True)
        ]
        bars = {"range": price | {"ranges": ranges}, "aggs": {"prices": {"stats": price}}}
        found["histogram"] = ignoring(_PRICE, {"bars": bars})
    return found


def read_facets(plan: Plan, counted: Json) -> dict[str, list[tuple[str, int]]]:
    facets = {}
    for number, (name, limit) in enumerate(plan.facets.items()):
        its = counted[str(number)]
        top = [(bucket["key"], bucket["doc_count"]) for bucket in its["top"]["buckets"][:limit]]
        if selected := plan.selections.get(name):
            counts = {bucket["key"]: bucket["doc_count"] for bucket in its["selected"]["buckets"]}
            others = sorted(set(selected).difference(dict(top)))
            top += [(value, counts.get(keyword(value), 0)) for value in others]
        facets[name] = top
    return facets


def read_histogram(counted: Json) -> list[Bucket]:
    bars = counted["histogram"]["bars"]["buckets"] if "histogram" in counted else []
    return [
        Bucket(bar["prices"]["min"], bar["prices"]["max"], bar["doc_count"])
        for bar in bars
        if bar["doc_count"]
    ]


def _one_of(name: str, values: Collection[str]) -> Json:
    pieces = chunks(map(keyword, values), _MOST_TERMS)
    return any_of([{"terms": {field_path(name): piece}} for piece in pieces])


def _choices(plan: Plan) -> dict[str, Json]:
    choices = {name: _one_of(name, values) for name, values in plan.selections.items()}
    if is_long(plan.match):  # Slower here than in the query, but the two are not counted together.
        choices[_MATCH] = all_of(conditions(plan.match))
    low, high = plan.price.low, plan.price.high
    if low is not None or high is not None:
        within = price_script(
            plan,
            "params.low <= price && price <= params.high",
            low=-_FAR if low is None else float(low),
            high=_FAR if high is None else float(high),
        )
        choices[_PRICE] = {"script": within}
    return choices


def _order(plan: Plan) -> list[Json]:
    """Each order ends with the key, which is how a hit is known."""
    if plan.sort == "relevance":
        return [{"pinned": "desc"}, {"_score": "desc"}, {"key": "asc"}]
    if plan.sort == "newest":
        return [{"first_seen": "desc"}, {"key": "desc"}]
    sign = 1 if plan.sort == "price" else -1
    rising = price_script(plan, f"Double.isNaN(price) ? {_FAR} : params.sign * price", sign=sign)
    return [{"_script": rising | {"type": "number", "order": "asc"}}, {"key": "asc"}]
