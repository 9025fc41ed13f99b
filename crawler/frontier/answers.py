"""What an answer means for a page."""

from collections.abc import Callable
from dataclasses import replace
from email.utils import parsedate_to_datetime

from rapidfuzz import fuzz

from crawler.analysis.results import KEPT_KINDS, PageAnalysis
from crawler.download.errors import Refused, Unreachable
from crawler.download.responses import (
    first_header,
    is_firewalls,
    is_passing_trouble,
    is_turned_away,
    location,
    status_of,
)
from crawler.download.robots import DISALLOWED
from crawler.extract.page_kind.obstacles import Obstacle
from crawler.focus import Features
from crawler.focus.zones import title_parts
from crawler.frontier.freshness import plan_revisit
from crawler.frontier.visit import Fetch, Visit, raw_page
from crawler.store.pages import AT_ONCE, MISSES_TO_GO, NEEDS_JAVASCRIPT, NOINDEX, PageState, Result
from crawler.store.writer import Outcome
from tussah_core.messages import Message
from tussah_core.processes import WorkFailed
from tussah_core.urls import is_home_page, routed_url

_SAME_TITLE = 50  # Of 100.
MAX_RETRY_AFTER = 7 * 24 * 3600
OBSTACLES: dict[Obstacle, Message] = {
    "captcha": Message("fetch.wall"),
    "login": Message("fetch.wall"),
    "not found": Message("fetch.says_not_found"),
    "closed": Message("life.closed"),
    "javascript": Message.load(NEEDS_JAVASCRIPT),
}


def passing_trouble(fetch: Fetch) -> Message | None:
    """The cause, if the fetch failed in a way that is worth another try."""
    if isinstance(fetch.error, Unreachable):
        return fetch.error.message
    response = fetch.response
    return status_of(response) if response and is_passing_trouble(response) else None


def wall(fetch: Fetch) -> Message | None:
    """The cause, if the site would not let us in."""
    if fetch.analysis and fetch.analysis.obstacle in ("captcha", "login"):
        return OBSTACLES[fetch.analysis.obstacle]
    response = fetch.response if fetch.visit.purpose == "page" else None
    return status_of(response) if response and is_turned_away(response) else None


def blame(fetch: Fetch) -> float:
    """How far a failure points at the whole host, rather than at one broken or private page."""
    if fetch.visit.failures:
        return 0
    if fetch.response and is_firewalls(fetch.response):
        return 1
    return 1 if passing_trouble(fetch) and fetch.status != 500 else 0.25


def _stand_in(analysis: PageAnalysis, visit: Visit) -> tuple[Result, Message] | None:
    """Set if something else, such as a notice or a parked name, has taken the page's place."""
    if analysis.obstacle == "closed" and analysis.kind != "product":
        return "error", OBSTACLES["closed"]
    if not (before := visit.before):
        return None
    is_other_kind = before.kind != analysis.kind
    is_renamed = fuzz.ratio(_own_part(before.title), _own_part(analysis.title)) < _SAME_TITLE
    is_emptied = before.on_topic and is_other_kind and analysis.is_thin and not analysis.sightings
    # A page that keeps a product's title, and no more, is about that product and not the site.
    if is_emptied and analysis.kind != "product" and (is_renamed or before.kind != "product"):
        return "error", Message("fetch.almost_empty")
    if visit.is_listing and not analysis.sightings and is_other_kind:
        return "error", Message("life.no_cards")
    if before.kind not in KEPT_KINDS or before.on_topic is False:
        return None
    if before.digest is None and analysis.sightings:  # Its address has become a listing's.
        return None
    is_foreign = is_renamed and _is_foreign(analysis)
    if before.kind == "product" and (is_other_kind or is_foreign):
        return "missing", Message("life.not_the_product")
    if is_foreign and not is_home_page(visit.url):
        return "missing", Message("life.not_the_article")
    return None


def _own_part(title: str | None) -> str:
    """Without the site's name, which a notice shares with the page that it replaces."""
    return max(title_parts(title or ""), key=len, default="")


def _is_foreign(analysis: PageAnalysis) -> bool:
    """A parked name may have a price and a button, but it has no SKU or specs."""
    is_goods = any(r.kind == "product" and (r.sku or r.specs) for r in analysis.records)
    return not is_goods and not Features.from_bytes(analysis.features).mentions_topic


def _was_product(before: PageState | None) -> bool:
    return before is not None and before.kind == "product" and before.on_topic is not False


def _sent_on(fetch: Fetch) -> str | None:
    """Where a page's own markup redirects to. A reload is of use only with a new cookie."""
    target = fetch.analysis.moves_to if fetch.analysis else None
    has_cookie = fetch.response and "Set-Cookie" in fetch.response.headers
    return target if has_cookie or target != fetch.visit.url else None


def retry_after(fetch: Fetch) -> float | None:
    text = first_header(fetch.response, "Retry-After").strip() if fetch.response else ""
    try:
        if text.isdecimal():
            return min(float(text), MAX_RETRY_AFTER)
        return min(parsedate_to_datetime(text).timestamp() - fetch.ended, MAX_RETRY_AFTER)
    except (ValueError, OverflowError):
        return None


class Answers:
    def __init__(self, run: int | None, every: float, strip: Callable[[str], str]) -> None:
        self._strip = strip
        self._run = run
        self._every = every

    def outcome(self, fetch: Fetch) -> Outcome:
        """A page that was read still needs its verdict, and then `plan`."""
        visit, response, analysis, now = fetch.visit, fetch.response, fetch.analysis, fetch.ended
        if cause := passing_trouble(fetch):
            return self.without_page(visit, "error", cause, now)
        if fetch.error:
            result: Result = "unreadable" if isinstance(fetch.error, WorkFailed) else "error"
            result = "refused" if isinstance(fetch.error, Refused) else result
            return self.without_page(visit, result, fetch.error.message, now)
        assert response
        if link := location(response) or _sent_on(fetch):
            if target := routed_url(link, visit.url):
                misses = MISSES_TO_GO if response.status in (301, 308) else 0
                return self.without_page(visit, "redirect", self._strip(target), now, misses)
            return self.without_page(visit, "refused", Message("fetch.redirects_away"), now)
        if response.status == 304 and visit.conditions:
            before = self._state(visit)
            detail = before.detail if before.outcome == "ok" else None
            return Outcome(replace(self._answered(visit, now), detail=detail))
        if response.status in (404, 410):
            return self._not_found(visit, status_of(response), now, final=response.status == 410)
        if analysis and analysis.obstacle == "not found":
            return self._not_found(visit, OBSTACLES["not found"], now, final=False)
        if analysis and analysis.is_discontinued and _was_product(visit.before):
            return self._not_found(visit, Message("life.discontinued"), now, final=False)
        if cause := wall(fetch):
            return self.without_page(visit, "wall", cause, now)
        if not analysis:
            return self.without_page(visit, "error", status_of(response), now)
        if stand_in := _stand_in(analysis, visit):
            return self.without_page(visit, *stand_in, now)
        state = replace(
            self._answered(visit, now),
            detail=NEEDS_JAVASCRIPT if analysis.obstacle else NOINDEX if analysis.noindex else None,
            title=analysis.title,
            site_name=analysis.site_name,
            kind=analysis.kind,
            digest=analysis.digest,
            etag=first_header(response, "ETag") or None,
            last_modified=first_header(response, "Last-Modified") or None,
        )
        return Outcome(state, raw_page(visit.url, response), analysis)

    def plan(self, visit: Visit, state: PageState) -> None:
        changed = visit.before is not None and visit.before.digest != state.digest
        plan_revisit(state, self._every, state.fetched, changed=changed)

    def without_page(
        self, visit: Visit, result: Result, detail: Message | str, now: float, misses: int = 0
    ) -> Outcome:
        """A stored copy and its records stay, until `review_failures` has seen the whole site."""
        stored = detail.dump() if isinstance(detail, Message) else detail
        state = replace(self._state(visit), outcome=result, detail=stored)
        state.misses = max(state.misses, misses)
        if state.digest is None:
            state.fetched = now
        else:
            state.failing_since = state.failing_since or now
        first_error = result == "error" and not (visit.before and visit.before.outcome == "error")
        # Looking whether robots.txt allows a page again costs no request for the page.
        was_allowed = detail == DISALLOWED and state.kind is not None
        if first_error or was_allowed or state.digest is not None:
            state.due = AT_ONCE
        else:
            plan_revisit(state, self._every, now, changed=False)
        return Outcome(state)

    def _not_found(self, visit: Visit, cause: Message, now: float, *, final: bool) -> Outcome:
        misses = MISSES_TO_GO if final else self._state(visit).misses + 1
        result: Result = "gone" if misses >= MISSES_TO_GO else "missing"
        return self.without_page(visit, result, cause, now, misses)

    def _state(self, visit: Visit) -> PageState:
        return replace(visit.before or PageState(visit.url), run=self._run)

    def _answered(self, visit: Visit, now: float) -> PageState:
        return replace(self._state(visit), outcome="ok", fetched=now, misses=0, failing_since=None)
