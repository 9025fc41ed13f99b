"""The facets beside the results, and the chips that show what is chosen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from index.engines.protocol import Bucket, Range
from index.search.field_values import SHARE, split_share
from index.search.matches import Matches
from index.search.request import SearchRequest
from index.search.result import PriceBasis, SearchResult, TypedPrice
from tussah_core.topic.rates import Terms
from webapp import formats
from webapp.charts import Bar
from webapp.language import gettext
from webapp.site.context import SiteContext
from webapp.site.links import Links

SHOWN = 6
MAX_OPTIONS = 40
STOCK, IN_STOCK = "availability", "InStock"
# A bound means little without the currency and unit that the buyer saw beside it.
PRICE_PARAMS = ("price_min", "price_max", "basis")


class Option(NamedTuple):
    label: str
    total: int
    href: str
    selected: bool


class Facet(NamedTuple):
    name: str
    title: str
    # The name and caption of each range that it takes: a measure's own, or materials' shares.
    ranges: list[tuple[str, str]]
    shown: list[Option]
    more: list[Option]


class OtherBasis(NamedTuple):
    label: str
    total: int | None  # Known under a price bound.
    href: str
    unrated: str | None  # Its currency, if that has no rate to the page's.


class Chip(NamedTuple):
    title: str
    label: str
    href: str


def in_order(value: str) -> float:
    """Sorts a measure's values. An import may have put words among them."""
    try:
        return float(value)
    except ValueError:
        return float("inf")


def as_spelled(request: SearchRequest, result: SearchResult) -> SearchRequest:
    """With chosen values as the facets spell them, so that links can take them away again."""
    spelled = {}
    for name, typed in request.filters.items():
        chosen = [each.value for each in result.facets.get(name, ()) if each.selected]
        if chosen and set(chosen) != set(typed):
            spelled[name] = chosen
    return replace(request, filters={**request.filters, **spelled})


def _share_ranges(
    site: SiteContext, request: SearchRequest, result: SearchResult, name: str
) -> list[tuple[str, str]]:
    """For the materials that are bounded or chosen, or else for the commonest."""
    field = name.removesuffix(SHARE)
    names = [bounded for bounded in request.ranges if bounded.startswith(f"{field}.")]
    materials = [split_share(each.value)[1] for each in result.facets[name]]
    chosen = [material for material in request.filters.get(field, ()) if material in materials]
    names = names or [f"{field}.{material}" for material in chosen or materials[:1]]
    return [(each, f"{site.field_title(each)} (%)") for each in names]


def facets(
    site: SiteContext, request: SearchRequest, result: SearchResult, links: Links
) -> list[Facet]:
    found: list[Facet] = []
    varied = any(hit.record.variants for hit in result.hits)
    for name, values in result.facets.items():
        unit = site.field_unit(name) if name in site.topic.fields else ""
        ranges = [(name, "")] if unit else []
        if name.endswith(SHARE):
            ranges = _share_ranges(site, request, result, name)
        chosen = name in request.filters or any(each in request.ranges for each, _ in ranges)
        is_stock = name == STOCK and name not in site.topic.fields
        if is_stock:
            values = [each for each in values if each.value == IN_STOCK or each.selected]
        # A choice that every result has would narrow nothing, unless it picks among variants.
        picks = varied and len(values) > 1
        narrows = picks or any(value.count != result.total for value in values)
        if not (chosen or (narrows and (is_stock or len(values) > 1))):
            continue
        first = [value for at, value in enumerate(values) if at < SHOWN or value.selected]
        rest = [value for value in values[SHOWN:MAX_OPTIONS] if not value.selected]
        if len(rest) <= 2:
            first, rest = first + rest, []
        key, labels = f"f.{name}", _labels(site, name, [each.value for each in first + rest])
        shown, more = (
            [
                Option(
                    labels[value],
                    count,
                    links.remove(key, value) if selected else links.add(key, value),
                    selected,
                )
                for value, count, selected in (
                    sorted(part, key=lambda v: in_order(v.value)) if unit else part
                )
            ]
            for part in (first, rest)
        )
        facet = Facet(name, site.field_title(name), ranges, shown, more)
        found.insert(0 if is_stock else len(found), facet)
    return found


def _labels(site: SiteContext, name: str, values: list[str]) -> dict[str, str]:
    """Values that would read the same, such as Red and 红色, are told apart by their own words."""
    labels = {value: site.value_title(name, value) for value in values}
    if len(set(labels.values())) == len(labels):
        return labels
    uses = Counter(labels.values())
    return {
        value: f"{label} ({value})" if uses[label] > 1 and label != value else label
        for value, label in labels.items()
    }


def basis_name(terms: Terms) -> str:
    return PriceBasis(terms.currency, terms.unit, False).name


def other_prices(
    site: SiteContext, found: SearchResult | Matches, links: Links
) -> list[OtherBasis]:
    """The same search and bounds, on the prices that cannot be converted to the page's terms."""
    prices, others, bounds = site.prices, [], {}
    # A price that was typed with its currency or unit would hold the search to them.
    if (typed := found.typed_price) and (typed.currency or typed.unit):
        ends = zip(("price_min", "price_max"), typed.bounds, strict=True)
        bounds = {"q": typed.rest or None} | {key: end for key, end in ends if end is not None}
    for other in found.other_prices:
        wanted = Terms(prices.chosen.currency or other.currency, prices.chosen.unit or other.unit)
        terms = prices.rates.fit(wanted, other.currency, other.unit)
        count = other.count if terms[:2] == (other.currency, other.unit) else None
        href = links.change(basis=basis_name(terms), **bounds)
        unrated = (
            None if prices.rates.rate(terms.currency, prices.terms.currency) else terms.currency
        )
        others.append(OtherBasis(prices.basis(terms), count, href, unrated))
    return others


def price_bars(site: SiteContext, buckets: list[Bucket], links: Links | None = None) -> list[Bar]:
    basis = basis_name(site.prices.terms)

    def href(*ends: float) -> str | None:
        low, high = (str(end).removesuffix(".0") for end in ends)
        return links.change(price_min=low, price_max=high, basis=basis) if links else None

    return [
        Bar(
            f"{site.prices.money(bucket.low)}–{formats.amount(bucket.high)}",
            bucket.count,
            f"{bucket.count:,}",
            href(bucket.low, bucket.high),
        )
        for bucket in buckets
    ]


def chips(
    site: SiteContext, request: SearchRequest, links: Links, typed: TypedPrice | None
) -> list[Chip]:
    found = [
        Chip(site.field_title(name), site.value_title(name, v), links.remove(f"f.{name}", v))
        for name, values in request.filters.items()
        for v in values
    ]
    for name, bounds in request.ranges.items():
        label = f"{_range(bounds, formats.number)} {site.field_unit(name)}"
        found.append(
            Chip(site.field_title(name), label, links.at("", f"min.{name}", f"max.{name}"))
        )
    if (bounds := Range(request.price_min, request.price_max)) != Range():
        found.append(_price_chip(site, bounds, links.at("", *PRICE_PARAMS)))
    if typed:
        without = links.change(q=typed.rest or None)
        found.append(_price_chip(site, Range(typed.low, typed.high), without))
    return found


def _price_chip(site: SiteContext, bounds: Range, href: str) -> Chip:
    return Chip(gettext("Price"), _range(bounds, site.prices.money) + site.prices.per_terms, href)


def words_of(request: SearchRequest, typed: TypedPrice | None) -> SearchRequest:
    """The request without the price in its query, which is a filter like the others."""
    return replace(request, query=typed.rest) if typed else request


def _range(bounds: Range, spell: Callable[[float], str]) -> str:
    ends = [spell(end) for end in (bounds.low, bounds.high) if end is not None]
    if len(ends) == 2:
        return " – ".join(ends)
    return f"{'≤' if bounds.low is None else '≥'} {ends[0]}"
