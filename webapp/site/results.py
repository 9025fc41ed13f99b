"""The result page."""

import math
from dataclasses import replace
from typing import Any

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from index.search.request import DEFAULT_SIZE, MAX_DEPTH, SearchRequest
from webapp.site import filters
from webapp.site.cards import hit_cards
from webapp.site.context import SiteContext
from webapp.site.downloads import MAX_EXPORT
from webapp.site.links import Links
from webapp.site.searching import links_for, read_search
from webapp.visitors import counted_visitor

VIEWS = ("cards", "list")
# With fewer results than this, an editor is offered a crawl for the query.
LITTLE = 5
MAX_WORDS_TRIED = 4


def results(topic: str) -> ResponseReturnValue:
    site = SiteContext(topic)
    search = read_search(site)
    search = replace(search, size=search.size or DEFAULT_SIZE)
    result = site.collection.search(replace(search, histogram=True), counted_visitor())
    site.prices.compare_on(result.prices)
    search = filters.as_spelled(search, result)
    view = request.args.get("view")
    view = view if view in VIEWS else None
    links = links_for(site, search, result.prices, view=view)
    last_page = min(math.ceil(result.total / search.size), MAX_DEPTH // search.size)
    if search.page > last_page > 0:
        return redirect(links.change(page=last_page))

    cards = hit_cards(site, result.hits, search.query, (search.page - 1) * search.size + 1)
    pictured = sum(card.image is not None for card in cards)
    chips = filters.chips(site, search, links, result.typed_price)
    words = filters.words_of(search, result.typed_price)
    return render_template(
        "site/results.html",
        site=site,
        search=search,
        result=result,
        links=links,
        cards=cards,
        view=view or ("cards" if 3 * pictured >= len(cards) else "list"),
        chosen_view=view,
        pictured=pictured,
        facets=filters.facets(site, search, result, links),
        bars=filters.price_bars(site, result.histogram, links),
        others=filters.other_prices(site, result, links),
        chips=chips,
        clear=links_for(site, words, result.prices, view=view).only("q", "sort", "view"),
        bounded=search.bounds_price or result.typed_price,
        pages=_pages(search.page, last_page),
        little=bool(search.query) and (result.total < LITTLE or result.relaxed),
        max_export=MAX_EXPORT,
        **({} if result.total else _ways_on(site, words, bool(chips))),
    )


def _pages(page: int, last: int) -> list[int | None]:
    """The page numbers to offer, with None for each gap."""
    near = sorted({1, last, *range(max(1, page - 1), min(last, max(3, page + 1)) + 1)} - {0})
    pages: list[int | None] = []
    for before, number in zip([0, *near], near, strict=False):
        pages += [None, number] if number > before + 1 else [number]
    return pages if last > 1 else []


def _ways_on(site: SiteContext, search: SearchRequest, filtered: bool) -> dict[str, Any]:
    """Searches that do find something, for the page that found nothing."""

    def total(query: str) -> int:
        return site.collection.search(SearchRequest(query, size=0)).total

    words = list(dict.fromkeys(word.strip('"') for word in search.query.split()))
    words = [w for w in words if w and w != search.query and w != "OR" and w[0] != "-"]
    everything = SearchRequest(size=0)
    whole = site.collection.search(everything)
    facets = filters.facets(site, everything, whole, Links(site.url, everything))
    return {
        "unfiltered": total(search.query) if filtered else 0,
        "words": {word: count for word in words[:MAX_WORDS_TRIED] if (count := total(word))},
        "everything": whole.total,
        "browse": [facet for facet in facets if facet.name != filters.STOCK][:3],
    }
