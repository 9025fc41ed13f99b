"""The search in a page's address, as it is run for a buyer and as the page's links repeat it."""

from dataclasses import replace

from flask import request

from index.search.request import SearchRequest
from index.search.result import PriceBasis
from tussah_core.topic.rates import Terms
from webapp.params import parse_request
from webapp.site.context import SiteContext
from webapp.site.links import Links
from webapp.site.terms import on_terms, term_params


def _basis() -> str | None:
    # The form of filters sends it even with its price boxes empty.
    unused = request.args.get("price_min") == "" == request.args.get("price_max")
    return None if unused else request.args.get("basis") or None


def read_search(site: SiteContext) -> SearchRequest:
    search = replace(parse_request(request.args), basis=_basis())
    return on_terms(search, site.prices.chosen, site.prices.rates)


def links_for(
    site: SiteContext,
    search: SearchRequest,
    basis: PriceBasis | None,
    page: str = "",
    view: str | None = None,
) -> Links:
    """`basis` is what the search turned out to compare prices in, which a bound must keep."""
    pinned = basis.name if basis and (_basis() or search.bounds_price) else None
    chosen = site.prices.chosen
    terms = Terms(chosen.currency and search.currency, chosen.unit and search.unit, search.quantity)
    bare = replace(search, basis=pinned, **Terms()._asdict())
    return Links(site.url + page, bare, view, [*term_params(terms), ("lang", site.language)])
