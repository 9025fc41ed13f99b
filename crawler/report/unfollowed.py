"""Finds a link that the crawl saw and did not follow. Such links are not stored."""

import re
from contextlib import suppress
from itertools import islice

from sqlalchemy import select

from crawler.analysis.directives import directives
from crawler.page.model import Unreadable
from crawler.page.reading import read_page
from crawler.store.addresses import same_page
from crawler.store.pages import stored_copies
from index.catalog.database import Database
from index.catalog.tables import pages
from tussah_core.messages import Message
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
    for raw in islice(likely, MAX_PARSED):
        with suppress(Unreadable):
            page = read_page(raw.url, raw.body, raw.content_type)
            follows_none = page.nofollow or "nofollow" in directives(raw.robots)
            links = [link for block in page.blocks for link in block.links]
            anchors = {link.url: link.anchor for link in links if link.nofollow or follows_none}
            if found := same_page(url, anchors):
                return Message("scope.button", label=anchors[found], page=raw.url)
    return None
