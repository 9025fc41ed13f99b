"""What an answer means for a page."""

from collections.abc import Callable
from dataclasses import replace

from crawler.download.errors import Refused
from crawler.download.responses import (
    first_header,
    location,
    status_of,
)
from crawler.download.robots import DISALLOWED
from crawler.frontier.freshness import plan_revisit
from crawler.frontier.stand_ins import stand_in, was_product
from crawler.frontier.trouble import OBSTACLES, passing_trouble, wall
from crawler.frontier.visit import Fetch, Visit, raw_page
from crawler.store.pages import AT_ONCE, MISSES_TO_GO, NEEDS_JAVASCRIPT, NOINDEX, PageState, Result
from crawler.store.writer import Outcome
from tussah_core.messages import Message
from tussah_core.processes import WorkFailed
from tussah_core.urls import routed_url


def _sent_on(fetch: Fetch) -> str | None:
    """Where a page's own markup redirects to. A reload is of use only with a new cookie."""
    target = fetch.analysis.moves_to if fetch.analysis else None
    has_cookie = fetch.response and "Set-Cookie" in fetch.response.headers
    return target if has_cookie or target != fetch.visit.url else None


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
        if analysis and analysis.is_discontinued and was_product(visit.before):
            return self._not_found(visit, Message("life.discontinued"), now, final=False)
        if cause := wall(fetch):
            return self.without_page(visit, "wall", cause, now)
        if not analysis:
            return self.without_page(visit, "error", status_of(response), now)
        if instead := stand_in(analysis, visit):
            return self.without_page(visit, *instead, now)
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
