"""What an answer means for a page. The site's own word removes a record; trouble never does."""

from dataclasses import replace
from email.utils import parsedate_to_datetime

from crawler.analysis.results import PageAnalysis
from crawler.download.addresses import Refused
from crawler.download.client import Unreachable
from crawler.download.robots import DISALLOWED
from crawler.frontier.freshness import plan_revisit
from crawler.frontier.visit import Fetch, Visit
from crawler.store.pages import NEEDS_JAVASCRIPT, NOINDEX, PageState, Result
from crawler.store.writer import Outcome
from tussah_core.urls import clean_url

MISSES_TO_GO = 2
MAX_RETRY_AFTER = 7 * 24 * 3600


def passing_trouble(fetch: Fetch) -> str | None:
    """The cause, if the fetch failed in a way that is worth another try."""
    if isinstance(fetch.error, Unreachable):
        return str(fetch.error)
    if fetch.answer and (fetch.answer.status >= 500 or fetch.answer.status in (408, 429)):
        return f"status {fetch.answer.status}"
    return None


def wall(fetch: Fetch) -> str | None:
    """The cause, if the site would not let us in."""
    if fetch.analysis and fetch.analysis.obstacle == "wall":
        return "a login or captcha page"
    denied = (
        fetch.visit.purpose == "page" and fetch.answer and fetch.answer.status in (401, 403, 407)
    )
    return f"status {fetch.answer.status}" if fetch.answer and denied else None


def blame(fetch: Fetch) -> float:
    """How far a failure points at the whole host, rather than at one broken or private page."""
    if fetch.visit.failures:
        return 0
    return 0.25 if wall(fetch) or (fetch.answer and fetch.answer.status == 500) else 1


def _is_stand_in(analysis: PageAnalysis, before: PageState | None) -> bool:
    """Whether a notice of maintenance or a firewall's script has taken a good page's place."""
    changed_kind = before is not None and before.on_topic and before.kind != analysis.kind
    return bool(changed_kind) and analysis.is_thin and analysis.kind != "product"


def retry_after(fetch: Fetch) -> float | None:
    text = fetch.answer.headers.get("Retry-After", "").strip() if fetch.answer else ""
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
        visit, answer, analysis, now = fetch.visit, fetch.answer, fetch.analysis, fetch.ended
        if cause := passing_trouble(fetch):
            return self.without_page(visit, "error", cause, now)
        if not answer or fetch.error:
            result: Result = "refused" if isinstance(fetch.error, Refused) else "unreadable"
            return self.without_page(visit, result, str(fetch.error), now)
        if answer.location:
            if target := clean_url(answer.location, visit.url):
                moved = answer.status in (301, 308)
                return self.without_page(visit, "redirect", target, now, withdrawn=moved)
            return self.without_page(visit, "refused", "it redirects away from the web", now)
        if answer.status == 304 and visit.conditions:
            state = self._state(visit)
            detail = state.detail if state.outcome == "ok" else None
            return Outcome(replace(state, outcome="ok", detail=detail, fetched=now, misses=0))
        if answer.status in (404, 410) or (analysis and analysis.obstacle == "not found"):
            return self._not_found(visit, answer.status, now)
        if cause := wall(fetch):
            return self.without_page(visit, "wall", cause, now)
        if not analysis:
            return self.without_page(visit, "error", f"status {answer.status}", now)
        if _is_stand_in(analysis, visit.before):
            return self.without_page(visit, "error", "an almost empty page", now)
        state = replace(
            self._state(visit),
            outcome="ok",
            detail=NEEDS_JAVASCRIPT if analysis.obstacle else NOINDEX if analysis.noindex else None,
            fetched=now,
            title=analysis.title,
            kind=analysis.kind,
            digest=analysis.digest,
            etag=answer.headers.get("ETag"),
            last_modified=answer.headers.get("Last-Modified"),
            misses=0,
        )
        return Outcome(state, fetch.raw, analysis)

    def plan(self, visit: Visit, state: PageState) -> None:
        changed = visit.before is not None and visit.before.digest != state.digest
        plan_revisit(state, self._every, state.fetched, changed=changed)

    def without_page(
        self, visit: Visit, result: Result, detail: str, now: float, *, withdrawn: bool = False
    ) -> Outcome:
        state = replace(self._state(visit), outcome=result, detail=detail)
        withdrawn = (withdrawn or detail == DISALLOWED) and state.digest is not None
        if withdrawn:
            state.digest = state.on_topic = state.score = None
        if state.digest is None:
            state.fetched = now
        first_error = result == "error" and not (visit.before and visit.before.outcome == "error")
        if first_error or (result in ("error", "missing") and state.digest is not None):
            state.due = now  # The next crawl asks again.
        else:
            plan_revisit(state, self._every, now, changed=False)
        return Outcome(state, withdrawn=withdrawn)

    def _not_found(self, visit: Visit, status: int, now: float) -> Outcome:
        misses = self._state(visit).misses + 1
        gone = status == 410 or misses >= MISSES_TO_GO
        cause = 'a "not found" page' if status == 200 else f"status {status}"
        result: Result = "gone" if gone else "missing"
        outcome = self.without_page(visit, result, cause, now, withdrawn=gone)
        outcome.state.misses = misses
        return outcome

    def _state(self, visit: Visit) -> PageState:
        return replace(visit.before or PageState(visit.url), run=self._run)
