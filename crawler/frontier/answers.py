"""What an answer means for a page. The site's own word removes a record; trouble never does."""

from dataclasses import replace
from email.utils import parsedate_to_datetime

from crawler.analysis.results import PageAnalysis
from crawler.download.errors import Refused, Unreachable
from crawler.download.responses import (
    first_header,
    is_passing_trouble,
    is_turned_away,
    location,
    status_of,
)
from crawler.download.robots import DISALLOWED
from crawler.extract.page_kind.obstacles import Obstacle
from crawler.frontier.freshness import plan_revisit
from crawler.frontier.visit import Fetch, Visit, raw_page
from crawler.store.pages import NEEDS_JAVASCRIPT, NOINDEX, PageState, Result
from crawler.store.writer import Outcome
from tussah_core.messages import Message
from tussah_core.processes import WorkFailed
from tussah_core.urls import routed_url

MISSES_TO_GO = 2
MAX_RETRY_AFTER = 7 * 24 * 3600
OBSTACLES: dict[Obstacle, Message] = {
    "captcha": Message("fetch.wall"),
    "login": Message("fetch.wall"),
    "not found": Message("fetch.says_not_found"),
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
    return 1 if passing_trouble(fetch) and fetch.status != 500 else 0.25


def _is_stand_in(analysis: PageAnalysis, before: PageState | None) -> bool:
    """Whether a notice of maintenance or a firewall's script has taken a good page's place."""
    changed_kind = before is not None and before.on_topic and before.kind != analysis.kind
    return bool(changed_kind) and analysis.is_thin and analysis.kind != "product"


def retry_after(fetch: Fetch) -> float | None:
    text = first_header(fetch.response, "Retry-After").strip() if fetch.response else ""
    try:
        if text.isdecimal():
            return min(float(text), MAX_RETRY_AFTER)
        return min(parsedate_to_datetime(text).timestamp() - fetch.ended, MAX_RETRY_AFTER)
    except (ValueError, OverflowError):
        return None


class Answers:
    def __init__(self, run: int | None, every: float) -> None:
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
        if link := location(response):
            if target := routed_url(link, visit.url):
                moved = response.status in (301, 308)
                return self.without_page(visit, "redirect", target, now, withdrawn=moved)
            return self.without_page(visit, "refused", Message("fetch.redirects_away"), now)
        if response.status == 304 and visit.conditions:
            state = self._state(visit)
            detail = state.detail if state.outcome == "ok" else None
            return Outcome(replace(state, outcome="ok", detail=detail, fetched=now, misses=0))
        if response.status in (404, 410) or (analysis and analysis.obstacle == "not found"):
            return self._not_found(visit, response.status, now)
        if cause := wall(fetch):
            return self.without_page(visit, "wall", cause, now)
        if not analysis:
            return self.without_page(visit, "error", status_of(response), now)
        if _is_stand_in(analysis, visit.before):
            return self.without_page(visit, "error", Message("fetch.almost_empty"), now)
        state = replace(
            self._state(visit),
            outcome="ok",
            detail=NEEDS_JAVASCRIPT if analysis.obstacle else NOINDEX if analysis.noindex else None,
            fetched=now,
            title=analysis.title,
            site_name=analysis.site_name,
            kind=analysis.kind,
            digest=analysis.digest,
            etag=first_header(response, "ETag") or None,
            last_modified=first_header(response, "Last-Modified") or None,
            misses=0,
        )
        return Outcome(state, raw_page(visit.url, response), analysis)

    def plan(self, visit: Visit, state: PageState) -> None:
        changed = visit.before is not None and visit.before.digest != state.digest
        plan_revisit(state, self._every, state.fetched, changed=changed)

    def without_page(
        self,
        visit: Visit,
        result: Result,
        detail: Message | str,
        now: float,
        *,
        withdrawn: bool = False,
    ) -> Outcome:
        stored = detail.dump() if isinstance(detail, Message) else detail
        state = replace(self._state(visit), outcome=result, detail=stored)
        withdrawn = (withdrawn or detail == DISALLOWED) and state.digest is not None
        if withdrawn:
            state.digest = state.on_topic = state.score = None
        if state.digest is None:
            state.fetched = now
        first_error = result == "error" and not (visit.before and visit.before.outcome == "error")
        # Looking whether robots.txt allows a page again costs no request for the page.
        was_allowed = detail == DISALLOWED and state.kind is not None
        if (
            first_error
            or was_allowed
            or (result in ("error", "missing") and state.digest is not None)
        ):
            state.due = now  # The next crawl asks again.
        else:
            plan_revisit(state, self._every, now, changed=False)
        return Outcome(state, withdrawn=withdrawn)

    def _not_found(self, visit: Visit, status: int, now: float) -> Outcome:
        misses = self._state(visit).misses + 1
        gone = status == 410 or misses >= MISSES_TO_GO
        cause = OBSTACLES["not found"] if status < 300 else Message("fetch.status", status=status)
        result: Result = "gone" if gone else "missing"
        outcome = self.without_page(visit, result, cause, now, withdrawn=gone)
        outcome.state.misses = misses
        return outcome

    def _state(self, visit: Visit) -> PageState:
        return replace(visit.before or PageState(visit.url), run=self._run)
