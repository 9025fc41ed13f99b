"""Finds a link that the crawl saw and did not follow. Such links are not stored."""

import re
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from sqlalchemy import select

from crawler.analysis.directives import directives
from crawler.analysis.results import RawPage
from crawler.store.addresses import same_page
from crawler.store.pages import stored_copies
from index.catalog.database import Database
from index.catalog.tables import pages
from tussah_core.messages import Message
from tussah_core.processes import Limits, Worker, WorkFailed
from tussah_core.urls import host_of, site_of

MAX_SEARCHED, MAX_PARSED = 2000, 200
_PLAIN = re.compile(r"%..|([A-Za-z\d]+)")


def unfollowed_link(database: Database, url: str) -> Message | None:
    """Looks through the first stored pages, beginning with those of the URL's own host."""
    # However a link is escaped, and relative to whatever, it has the words of its last step.
    last = url.partition("?")[0].rstrip("/").rpartition("/")[2]
    words = [word.encode() for word in _PLAIN.findall(last)]
    order = pages.c.host != host_of(url), pages.c.sequence
    stored = select(pages.c.url).where(pages.c.digest.is_not(None)).order_by(*order)
    with database.read() as connection:
        urls = list(connection.scalars(stored.limit(MAX_SEARCHED)))
    likely = (
        raw
        for _, raw in stored_copies(database, urls)
        if all(word in raw.body for word in words)
        and (host_of(raw.url) == host_of(url) or site_of(url).encode() in raw.body)
    )
    pending = islice(likely, MAX_PARSED)
    if not (first := next(pending, None)):
        return None
    reader: Worker[Message | None] = Worker(partial, _unfollowed_on, url, limits=Limits())
    with reader:
        for raw in chain([first], pending):
            with suppress(WorkFailed):
                if found := reader.submit(raw).result():
                    return found
    return None


def _unfollowed_on(url: str, raw: RawPage) -> Message | None:
    from crawler.page.reading import read_page  # Only the sandbox parses pages.

    page = read_page(raw.url, raw.body, raw.content_type)
    follows_none = page.nofollow or "nofollow" in directives(raw.robots)
    links = [link for block in page.blocks for link in block.links]
    anchors = {link.url: link.anchor for link in links if link.nofollow or follows_none}
    found = same_page(url, anchors)
    return Message("scope.button", label=anchors[found], page=raw.url) if found else None
