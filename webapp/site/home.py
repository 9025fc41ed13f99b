"""The home page, which lists the topics."""

from flask import render_template

from index.search.request import SearchRequest
from tussah_core.errors import TussahError
from tussah_core.topic.categories import CATEGORY
from webapp.site import filters
from webapp.site.cards import card
from webapp.site.context import SiteContext
from webapp.site.links import Links
from webapp.visibility import visible_names

_NEWEST = SearchRequest(sort="newest", size=40)
PICTURES = 6


def home() -> str:
    topics, broken = [], []
    for name in visible_names():
        try:
            site = SiteContext(name)
            result = site.collection.search(_NEWEST)
        except TussahError:
            broken.append(name)
            continue
        site.prices.compare_on(result.prices)
        facets = filters.facets(site, _NEWEST, result, Links(site.url, SearchRequest()))
        cards = (card(site, hit.record) for hit in result.hits)
        topics.append(
            {
                "site": site,
                "total": result.total,
                "browse": [
                    facet for facet in facets if facet.name in (*site.topic.fields, CATEGORY)
                ][:1],
                "cards": [card for card in cards if card.image][:PICTURES],
            }
        )
    topics.sort(key=lambda entry: not entry["total"])
    return render_template("site/home.html", topics=topics, broken=broken)
