"""What an answer says of its host: whether it is failing, shutting us out, or asking for rest."""

from email.utils import parsedate_to_datetime

from crawler.download.errors import Unreachable
from crawler.download.responses import (
    first_header,
    is_firewalls,
    is_passing_trouble,
    is_turned_away,
    location,
    status_of,
)
from crawler.extract.page_kind.obstacles import Obstacle
from crawler.frontier.hosts import Hosts
from crawler.frontier.visit import Fetch
from crawler.store.pages import NEEDS_JAVASCRIPT
from tussah_core.messages import Message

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


def _blame(fetch: Fetch) -> float:
    """How far a failure points at the whole host, rather than at one broken or private page."""
    if fetch.visit.failures:
        return 0
    if fetch.response and is_firewalls(fetch.response):
        return 1
    return 1 if passing_trouble(fetch) and fetch.status != 500 else 0.25


def retry_after(fetch: Fetch) -> float | None:
    text = first_header(fetch.response, "Retry-After").strip() if fetch.response else ""
    try:
        if text.isdecimal():
            return min(float(text), MAX_RETRY_AFTER)
        return min(parsedate_to_datetime(text).timestamp() - fetch.ended, MAX_RETRY_AFTER)
    except (ValueError, OverflowError):
        return None


def free_host(hosts: Hosts, fetch: Fetch, cause: Message | None) -> None:
    """End a request to a host. `cause` is set if it failed."""
    host, now = fetch.visit.host, fetch.ended
    if not fetch.reached_host:
        hosts.spared(host, now)
    elif cause:
        hosts.failed(host, now, cause, _blame(fetch), retry_after(fetch), silent=not fetch.response)
    else:
        hosts.answered(host, now)
        # Some firewalls redirect to a waiting room.
        if fetch.response and location(fetch.response) and (wait := retry_after(fetch)):
            hosts.ask_for_rest(host, now + wait, now)
