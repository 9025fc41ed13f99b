"""What is known of each URL that was tried."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from sqlalchemy import Row, select

from crawler.analysis.results import RawPage, unpack_body
from index.catalog.database import Database, chunks
from index.catalog.tables import contents, pages
from index.record import Kind
from tussah_core.messages import Message

Result = Literal[
    "ok",
    "redirect",  # `detail` is the target.
    "missing",  # Not found once, or no longer the product that it was.
    "gone",
    "error",  # A failure that may pass.
    "refused",  # By robots.txt, or our rules on addresses, types and sizes.
    "unreadable",
    "wall",  # A login or captcha page.
    "trap",
]
MISSES_TO_GO = 2  # A page is gone after so many misses in a row. A 410 counts as all of them.
AT_ONCE = 0  # The `due` of a page that the next crawl must ask for, whatever listings say.
NEEDS_JAVASCRIPT = Message("fetch.javascript").dump()
DISALLOWED = Message("fetch.disallowed").dump()
NOINDEX = Message("fetch.noindex").dump()


@dataclass(slots=True)
class PageState:
    """A row of `pages`."""

    url: str
    outcome: Result = "error"
    detail: str | None = None  # A redirect's target, or else a dumped message.
    run: int | None = None
    fetched: float = 0
    title: str | None = None
    kind: Kind | None = None
    score: float | None = None
    on_topic: bool | None = None
    digest: int | None = None  # None when no copy is stored.
    etag: str | None = None
    last_modified: str | None = None
    misses: int = 0
    interval: float | None = None
    due: float | None = None
    site_name: str | None = None
    failing_since: float | None = None

    @property
    def cause(self) -> Message:
        return Message.load(self.detail or "")

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        return cls(*(getattr(row, name) for name in STATE_COLUMNS))


STATE_COLUMNS = tuple(field.name for field in fields(PageState))


def page_state(database: Database, url: str) -> PageState | None:
    with database.read() as connection:
        row = connection.execute(select(pages).where(pages.c.url == url)).first()
    return PageState.of(row) if row else None


def stored_urls(database: Database) -> list[str]:
    query = select(pages.c.url).where(pages.c.digest.is_not(None)).order_by(pages.c.sequence)
    with database.read() as connection:
        return list(connection.scalars(query))


def stored_copies(database: Database, urls: Sequence[str]) -> Iterator[tuple[PageState, RawPage]]:
    query = select(pages, contents.c.body, contents.c.content_type, contents.c.robots)
    query = query.join(contents, contents.c.url == pages.c.url).order_by(pages.c.sequence)
    for piece in chunks(urls, 50):
        with database.read() as connection:
            rows = connection.execute(query.where(pages.c.url.in_(piece))).all()
        for row in rows:
            body = unpack_body(row.body)
            yield PageState.of(row), RawPage(row.url, body, row.content_type, row.robots)
