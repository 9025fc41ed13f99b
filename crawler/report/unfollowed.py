"""Finds a link that the crawl saw and did not follow. Such links are not stored."""

import re
from contextlib import suppress

from sqlalchemy import select

from crawler.analysis.results import unpack_body
from crawler.page.model import Unreadable
from crawler.page.reading import read_page
from index.catalog.database import Database
from index.catalog.tables import contents, pages
from tussah_core.messages import Message
from tussah_core.urls import host_of

MAX_SEARCHED, MAX_PARSED = 2000, 50
_PLAIN = re.compile(r"%..|([A-Za-z\d]+)")


def unfollowed_link(database: Database, url: str) -> Message | None:
    """Looks through the first stored pages of the URL's own host."""
    # However a link is escaped, and relative to whatever, it has the words of its last step.
    last = url.rstrip("/").rpartition("/")[2].rpartition("?")[2]
    words = [word.encode() for word in _PLAIN.findall(last)]
    query = select(*contents.c["url", "body", "content_type"])
    query = query.join(pages, pages.c.url == contents.c.url).where(pages.c.host == host_of(url))
    query = query.order_by(pages.c.sequence).limit(MAX_SEARCHED)
    parsed = 0
    with database.read() as connection:
        for row in connection.execute(query.execution_options(yield_per=50)):
            body = unpack_body(row.body)
            if parsed == MAX_PARSED or not all(word in body for word in words):
                continue
            parsed += 1
            with suppress(Unreadable):
                page = read_page(row.url, body, row.content_type)
                for link in (link for block in page.blocks for link in block.links):
                    if link.url == url and (link.nofollow or page.nofollow):
                        return Message("scope.button", label=link.anchor, page=row.url)
    return None
