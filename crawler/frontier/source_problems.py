"""Why a sitemap, feed, engine or form gave nothing, and what the editor can do."""

from crawler.download.responses import status_of
from crawler.download.robots import DISALLOWED, is_search_api
from crawler.frontier.visit import Fetch, Visit
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic

# What SearXNG means by these.
_API_STATUSES = {403: Message("sources.json_refused"), 429: Message("sources.limited")}
_HAVE_REMEDIES = ("sources.json_refused", "sources.limited", "sources.engines_failed")


def cause_of(topic: Topic, fetch: Fetch) -> Message:
    if fetch.error:
        return fetch.error.message
    assert fetch.response
    status = fetch.response.status
    if is_search_api(topic, fetch.visit.url) and status in _API_STATUSES:
        return _API_STATUSES[status]
    if status < 500:  # The remedies for a shop's pages do not fit a source.
        return Message("fetch.status", status=status)
    return status_of(fetch.response)


def problem_of(topic: Topic, visit: Visit, cause: Message) -> Message | None:
    """None for a form that was only guessed at."""
    sources, url = topic.sources, visit.source
    if cause.code in _HAVE_REMEDIES:
        return Message("sources.unusable", url=url, cause=cause)
    if url in sources.engines:
        if cause == DISALLOWED:
            return Message("sources.engine_disallowed", url=url)
        return Message("sources.engine_failed", url=url, cause=cause)
    if url in (*sources.sitemaps, *sources.feeds, *sources.forms):
        return Message("sources.typed_failed", url=url, cause=cause)
    if visit.purpose == "list":
        return Message("sources.announced_failed", url=url, cause=cause)
    return None
