"""Decides whether a page that is no product is a listing, an article or something else."""

import re
from functools import lru_cache

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses, classes, obstacles
from crawler.extract.page_kind.weights import ENOUGH, LISTING_SIGNS, MANY, weighed
from crawler.page import Page
from crawler.page.model import HEADINGS
from index.record import Kind
from tussah_core.messages import Message

_ARTICLES = {"article", "newsarticle", "blogposting", "techarticle", "report", "scholarlyarticle"}
_LISTS = {"collectionpage", "searchresultspage", "offercatalog"}
_OBSTACLES: dict[obstacles.Obstacle, Message] = {
    "captcha": Message("kind.captcha"),
    "login": Message("kind.login"),
    "not found": Message("kind.not_found"),
    "closed": Message("kind.closed"),
    "javascript": Message("kind.javascript"),
}


def has_sorting(layout: Layout) -> bool:
    """Whether the controls of a list are near the headline."""
    return any(
        len(block.text) < 60 and _is_list_control(block.text) and layout.distance(place) < 25
        for place, block in enumerate(layout.blocks)
    )


@lru_cache(maxsize=16384)  # A site's menus come again on every page.
def _is_list_control(line: str) -> bool:
    """A cart counts its items too."""
    text = line.lower()
    is_control = words("kind.sorting").search(text) or words("kind.list_size").fullmatch(text)
    return bool(is_control) and not words("kind.cart").search(text)


def has_list_markup(page: Page, markup: Markup) -> bool:
    return bool(markup.types & _LISTS) or page.meta.get("og:type") == "product.group"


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
    is_home = addresses.is_home(page.url)
    has_sentence = any(_is_sentence(block.text, block.linked) for block in own)
    prose_for_card = 80 if marked else 150 if cards < MANY else 600
    signs = {
        "kind.priced_links": 1
        if cards >= 2 and prose < prose_for_card * cards
        else 0.25 * (cards >= MANY),
        "kind.many_buttons": min(len(layout.priced), len(layout.buy_buttons)) >= MANY,
        "kind.list_markup": has_list_markup(page, markup) or (markup.others >= MANY and not marked),
        "kind.linked_headings": teasers >= MANY and prose < 400 * teasers and run < 600,
        "kind.list_controls": has_sorting(layout),
        "kind.list_template": classes.is_list_template(layout),
        "kind.list_address": addresses.is_list(page.url),
        "kind.home_page": is_home and links >= (MANY if prose < obstacles.SHORT else 10),
        "kind.mostly_links": links >= MANY and linked > 2 * prose and not has_sentence,
        "kind.some_links": links >= MANY,
        "kind.own_text": 1 if run >= 1500 else (run >= 900) / 3,
        "kind.article_marks": marked,
    }
    weights = weighed(LISTING_SIGNS, signs)
    # A missing page or a login form may keep a list's address, menus and controls.
    is_full = cards >= 2 or signs["kind.linked_headings"]
    if not is_full and (problem := obstacles.obstacle(page)):
        return "other", _OBSTACLES[problem]
    if sum(weights.values()) >= ENOUGH:
        reason = max(weights, key=weights.__getitem__)
        count = {"kind.priced_links": cards, "kind.linked_headings": teasers}.get(reason)
        return "listing", Message(reason, count=count) if count else Message(reason)
    if is_home and prose < obstacles.SHORT:
        return "other", Message("kind.home_page")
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
