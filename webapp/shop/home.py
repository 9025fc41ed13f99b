"""The home page, which lists the topics."""

from flask import current_app, render_template

from index.search.request import SearchRequest
from topics.errors import TussahError
from webapp.shop import filters
from webapp.shop.cards import card
from webapp.shop.front import Front
from webapp.shop.links import Links

_NEWEST = SearchRequest(sort="newest", size=40)
PICTURES = 6


def home() -> str:
    topics, broken = [], []
    for name in current_app.extensions["collections"].names():
        try:
            front = Front(name)
            result = front.collection.search(_NEWEST)
        except TussahError:
            broken.append(name)
            continue
        front.basis = result.prices or front.basis
        facets = filters.facets(front, _NEWEST, result, Links(front.url, SearchRequest()))
        cards = (card(front, hit.record) for hit in result.hits)
        topics.append(
            {
                "front": front,
                "total": result.total,
                "browse": [facet for facet in facets if facet.name in front.topic.fields][:1],
                "cards": [card for card in cards if card.image][:PICTURES],
            }
        )
    topics.sort(key=lambda entry: not entry["total"])
    return render_template("shop/home.html", topics=topics, broken=broken)
