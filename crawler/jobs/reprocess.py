"""Classification and extraction without fetching: of stored pages, and of pages in a WARC file.

Each job runs inside Scrapy, so that its records pass through the same pipelines as a crawl's.
"""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from crawler.analysis.pool import AnalysisPool
from crawler.analysis.results import RawPage
from crawler.focus import Features
from crawler.jobs.launch import run_spider
from crawler.jobs.ranking import rank
from crawler.page.warc import read_warc
from crawler.store.focus_state import FocusState, as_crawled
from crawler.store.pages import PageState, page_state
from crawler.store.review import Chain, analyze, reread, settle, store
from crawler.store.site_names import name_sites
from crawler.store.templates import SiteTemplates
from crawler.store.writer import Outcome
from index.catalog.database import Database
from index.catalog.records import Records
from index.exchange.refilling import refill_imported
from index.indexer import catch_up_if_possible
from index.locking import sole_crawler
from tussah_core.messages import Message
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic


@dataclass(frozen=True, slots=True)
class _Session:
    home: Home
    topic: Topic
    database: Database
    pool: AnalysisPool
    chain: Chain

    async def reread(self, *, always: bool = False) -> int:
        return await reread(self.database, self.topic, self.pool, self.chain, always=always)

    def focus_state(self) -> FocusState:
        return FocusState(self.home.data(self.topic.name), self.topic, self.database)

    async def conclude(self, focus_state: FocusState) -> int:
        """Returns the number of searchable records."""
        await settle(self.database, focus_state.verdicts(), self.pool, self.chain)
        focus_state.checkpoint()
        name_sites(self.database)
        rank(self.database)
        catch_up_if_possible(self.home, self.topic.name)
        return Records(self.database).count()


def _run(home: Home, name: str, work: Callable[[_Session], Awaitable[Message]]) -> Message:
    topic = home.topic(name)
    with sole_crawler(home, name), closing(Database.open(home, name)) as database:
        topic = as_crawled(topic, database)
        said: list[Message] = []

        async def job(chain: Chain) -> None:
            said.append(await work(_Session(home, topic, database, pool, chain)))

        with closing(AnalysisPool(topic, SiteTemplates(database))) as pool:
            run_spider(home, name, offline_job=job)
    if not said:
        raise KeyboardInterrupt
    return said[0]


def reprocess(home: Home, name: str, *, everything: bool = True) -> Message:
    """Apply the topic file and editors' marks to what is stored.

    Unless `everything` is asked for, pages are read again only if the topic's words have changed.
    """

    async def work(session: _Session) -> Message:
        pages = await session.reread(always=everything)
        if everything:
            refill_imported(session.database, session.topic)
        records = await session.conclude(session.focus_state())
        return Message("crawl.reprocessed", pages=pages, records=records)

    return _run(home, name, work)


def _outranks(stored: PageState, archived: float) -> bool:
    """An archive must not undo a crawl's copy, a newer price or a product's withdrawal."""
    is_crawled = stored.due is not None and stored.digest is not None
    was_answered = stored.outcome not in ("error", "wall", "trap")
    return is_crawled or (was_answered and stored.fetched > archived)


def import_warc(home: Home, name: str, path: Path) -> Message:
    """Add an archive's pages as if they had been crawled. Their links are not queued."""
    newest: dict[str, float] = {}
    for page in read_warc(path):  # A damaged file must also fail before anything is stored.
        if page.status == 200:
            newest[page.url] = max(page.fetched, newest.get(page.url, 0))
    counts: Counter[str] = Counter()

    def copies(database: Database) -> Iterator[tuple[PageState, RawPage]]:
        for page in read_warc(path):
            state = page_state(database, page.url)
            if page.status != 200:
                counts["errors"] += 1
            elif page.fetched < newest[page.url] or (state and _outranks(state, page.fetched)):
                counts["crawled"] += 1
            else:
                raw = RawPage(page.url, page.body, page.content_type, "nofollow")
                yield PageState(page.url, "ok", fetched=page.fetched), raw

    async def judged(session: _Session, focus_state: FocusState) -> AsyncIterator[Outcome]:
        async for outcome in analyze(session.pool, copies(session.database)):
            state, analysis = outcome.state, outcome.analysis
            if not analysis or analysis.obstacle not in (None, "javascript"):
                counts["errors" if analysis else "unreadable"] += 1
                continue
            counts["read"] += 1
            features = Features.from_bytes(analysis.features)
            verdict = focus_state.observe(state.url, features, analysis.kind)
            state.score, state.on_topic = verdict.score, verdict.on_topic
            outcome.is_reread = False
            yield outcome

    async def work(session: _Session) -> Message:
        await session.reread()
        focus_state = session.focus_state()
        await store(session.database, judged(session, focus_state), session.chain)
        records = await session.conclude(focus_state)
        left_out = [
            Message("crawl.count_error_pages", count=counts["errors"]),
            Message("crawl.count_crawled", count=counts["crawled"]),
            Message("crawl.count_unreadable", count=counts["unreadable"]),
        ]
        left_out = [each for each in left_out if each.params["count"]]
        aside = Message("crawl.left_out", counts=left_out) if left_out else ""
        return Message(
            "crawl.archive_read", pages=counts["read"], file=path.name, aside=aside, records=records
        )

    return _run(home, name, work)
