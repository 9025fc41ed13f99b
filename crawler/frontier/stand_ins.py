"""Tells when something else, such as a notice or a parked name, has taken a stored page's place."""

from rapidfuzz import fuzz

from crawler.analysis.results import KEPT_KINDS, PageAnalysis
from crawler.focus import Features
from crawler.focus.zones import title_parts
from crawler.frontier.trouble import OBSTACLES
from crawler.frontier.visit import Visit
from crawler.store.pages import PageState, Result
from tussah_core.messages import Message
from tussah_core.urls import is_home_page

_SAME_TITLE = 50  # The least similarity, out of 100, at which a title counts as unchanged.


def stand_in(analysis: PageAnalysis, visit: Visit) -> tuple[Result, Message] | None:
    """What to store in place of the page, if this is not the page that was asked for."""
    if analysis.obstacle == "closed" and analysis.kind != "product":
        return "error", OBSTACLES["closed"]
    if not (before := visit.before):
        return None
    if before.kind != analysis.kind and not analysis.sightings:
        is_emptied = before.on_topic and analysis.is_thin and analysis.kind != "product"
        # A page that keeps a product's title, and no more, is about that product and not the site.
        if is_emptied and (not was_product(before) or _is_renamed(before, analysis)):
            return "error", Message("fetch.almost_empty")
        if visit.is_listing:
            return "error", Message("life.no_cards")
    if not _was_kept(before):
        return None
    if before.digest is None and analysis.sightings:  # Its address has become a listing's.
        return None
    if was_product(before):
        if analysis.kind != "product" or _is_foreign(before, analysis):
            return "missing", Message("life.not_the_product")
    elif _is_foreign(before, analysis) and not is_home_page(visit.url):
        return "missing", Message("life.not_the_article")
    return None


def was_product(before: PageState | None) -> bool:
    return before is not None and before.kind == "product" and _was_kept(before)


def _was_kept(before: PageState) -> bool:
    return before.kind in KEPT_KINDS and before.on_topic is not False


def _is_foreign(before: PageState, analysis: PageAnalysis) -> bool:
    """A parked name may have a price and a button, but it has no SKU or specs."""
    return (
        _is_renamed(before, analysis)
        and not any(r.kind == "product" and (r.sku or r.specs) for r in analysis.records)
        and not Features.from_bytes(analysis.features).mentions_topic
    )


def _is_renamed(before: PageState, analysis: PageAnalysis) -> bool:
    if before.title == analysis.title:
        return False
    return fuzz.ratio(_own_part(before.title), _own_part(analysis.title)) < _SAME_TITLE


def _own_part(title: str | None) -> str:
    """Without the site's name, which a notice shares with the page that it replaces."""
    return max(title_parts(title or ""), key=len, default="")
