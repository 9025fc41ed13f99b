"""Decides whether a page that is no product is a listing, an article or something else."""

import re

from crawler.extract.layout import Layout
from crawler.extract.lexicon import patterns, words
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses
from crawler.page import Page, obstacles
from crawler.page.model import HEADINGS
from index.record import Kind
from tussah_core.messages import Message

MANY = 4  # Cards or teasers that make a list.

_ARTICLES = {"article", "newsarticle", "blogposting", "techarticle", "report", "scholarlyarticle"}
LIST_TYPES = {"collectionpage", "searchresultspage", "offercatalog"}
_OBSTACLES: dict[obstacles.Obstacle, Message] = {
    "captcha": Message("kind.captcha"),
    "login": Message("kind.login"),
    "not found": Message("kind.not_found"),
    "javascript": Message("kind.javascript"),
}


def has_sorting(layout: Layout) -> bool:
    return any(
        len(block.text) < 60
        and patterns.SORTING.search(block.text.lower())
        and layout.distance(place) < 25
        and not words("kind.cart").search(block.text.lower())
        for place, block in enumerate(layout.blocks)
    )


def other_kind(layout: Layout, markup: Markup) -> tuple[Kind, Message]:
    """The kind, and why. In doubt it is an article, and so is kept."""
    page = layout.page
    own = [block for block in page.blocks if not block.aside]
    prose = sum(
        len(block.text.encode()) - block.linked
        for place, block in enumerate(page.blocks)
        if not block.boilerplate
        and block.linked * 2 < len(block.text)
        and place not in layout.in_card
        and block.tag not in HEADINGS
    )
    cards = sum(not page.blocks[card.start].aside for card in layout.cards)
    teasers = sum(b.tag in HEADINGS and b.linked * 2 > len(b.text) for b in own)
    linked = sum(len(link.anchor.encode()) for block in own for link in block.links)
    links = sum(len(block.links) for block in own)
    marked = is_marked_article(page, markup)
    run = _longest_run(layout)
    if cards >= 2 and prose < (80 if marked else 150 if cards < MANY else 600) * cards:
        return "listing", Message("kind.priced_links", count=cards)
    if len(layout.priced) >= MANY and len(layout.buy_buttons) >= MANY and run < 900:
        return "listing", Message("kind.many_buttons")
    if markup.types & LIST_TYPES or (markup.others >= MANY and not marked):
        return "listing", Message("kind.list_markup")
    if teasers >= MANY and prose < 400 * teasers and run < 600:
        return "listing", Message("kind.linked_headings", count=teasers)
    if prose < obstacles.SHORT and (problem := obstacles.obstacle(page)):
        return "other", _OBSTACLES[problem]
    list_url = addresses.is_list(page.url)
    if (list_url or (links >= MANY and run < 1500)) and has_sorting(layout):
        return "listing", Message("kind.list_controls")
    if addresses.is_home(page.url) and (links >= 10 or prose < obstacles.SHORT):
        return "listing" if links >= MANY else "other", Message("kind.home_page")
    if (
        links >= MANY
        and linked > 2 * prose
        and not any(_is_sentence(b.text, b.linked) for b in own)
    ):
        return "listing", Message("kind.mostly_links")
    if list_url and not marked and (cards >= MANY or (links >= MANY and run < 900)):
        return "listing", Message("kind.list_address")
    if prose >= 20:
        return "article", Message("kind.own_text")
    return (
        ("listing", Message("kind.only_links"))
        if any(b.links for b in own)
        else ("other", Message("kind.no_text"))
    )


def _is_sentence(text: str, linked: int) -> bool:
    return (
        len(text.encode()) - linked > 50
        and linked * 2 < len(text)
        and bool(re.search(r"[。.：:]", text))
    )


def _longest_run(layout: Layout) -> int:
    """The most bytes of main text with no line between that is only a link."""
    best = run = 0
    for block in layout.blocks:
        if block.text and not block.boilerplate:
            run = (
                0
                if block.links and block.linked * 1.2 >= len(block.text)
                else run + len(block.text.encode())
            )
            best = max(best, run)
    return best


def is_marked_article(page: Page, markup: Markup) -> bool:
    if markup.types & _ARTICLES or page.meta.get("og:type") == "article":
        return True
    return addresses.is_article(page.url)
