"""Goes over stored pages again, without fetching: after the classifier or the topic has changed."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future

from sqlalchemy import bindparam, select, update
from xxhash import xxh3_64_hexdigest

from crawler.analysis.pool import AnalysisPool
from crawler.analysis.results import PageAnalysis, RawPage
from crawler.focus import Verdict
from crawler.focus.features import FORMAT
from crawler.store.pages import PageState, stored_copies, stored_urls
from crawler.store.templates import outdated_pages
from crawler.store.writer import BatchWriter, Outcome
from crawler.template.learning import Template
from index.catalog.database import Database, advance, chunks, note, set_note
from index.catalog.tables import pages
from tussah_core import __version__
from tussah_core.messages import Message
from tussah_core.processes import WorkFailed
from tussah_core.topic.schema import Topic

logger = logging.getLogger(__name__)

_BATCH = 200
_READ_AHEAD = 16
_SCORE_NOISE = 0.02


# Sends a stored page through the spider middlewares and the pipelines, to fill `outcome.records`.
Chain = Callable[[Outcome], Awaitable[None]]


async def analyze(
    pool: AnalysisPool,
    copies: Iterable[tuple[PageState, RawPage]],
    templates: Mapping[str, Template] | None = None,
) -> AsyncIterator[Outcome]:
    """Each copy's outcome, in order. One that cannot be read is logged, and has no analysis.

    `templates`, by address, replace the pool's own.
    """
    waiting: deque[tuple[PageState, RawPage, Future[PageAnalysis]]] = deque()

    async def finish() -> Outcome:
        state, raw, future = waiting.popleft()
        try:
            analysis = await asyncio.wrap_future(future)
        except WorkFailed as error:
            logger.warning(Message("crawl.unreadable", url=raw.url, cause=error.message))
            state.outcome, state.detail = "unreadable", error.message.dump()
            return Outcome(state, is_reread=True)
        state.title, state.kind, state.digest = analysis.title, analysis.kind, analysis.digest
        state.site_name = analysis.site_name
        return Outcome(state, raw, analysis, is_reread=True)

    for state, raw in copies:
        template = templates.get(raw.url) if templates else None
        waiting.append((state, raw, pool.submit(raw, bool(state.on_topic), template)))
        if len(waiting) > _READ_AHEAD:
            yield await finish()
    while waiting:
        yield await finish()


async def store(database: Database, outcomes: AsyncIterator[Outcome], chain: Chain) -> None:
    writer = BatchWriter(database)
    async for outcome in outcomes:
        if outcome.analysis:
            await chain(outcome)
        writer.add(outcome)
        if len(writer) >= _BATCH:
            writer.commit()
    writer.commit()


def _reading_basis(topic: Topic) -> str:
    """Changes whenever a page would be read differently."""
    words = topic.model_dump_json(
        include={"keywords", "exclude", "synonyms", "dictionary", "fields", "prices"}
    )
    rules = {host: site.rules for host, site in topic.sites.items() if site.rules}
    return xxh3_64_hexdigest(repr((words, rules, topic.scope.types, FORMAT, __version__)).encode())


async def reread(
    database: Database, topic: Topic, pool: AnalysisPool, chain: Chain, *, always: bool = False
) -> int:
    """Read every stored page again, if the topic has changed or `always`. Returns how many."""
    basis = _reading_basis(topic)
    with database.read() as connection:
        if note(connection, "read with") == basis and not always:
            return 0
    if urls := stored_urls(database):
        logger.info(Message("crawl.rereading", pages=len(urls)))
        await store(database, analyze(pool, stored_copies(database, urls)), chain)
    with database.write() as connection:
        set_note(connection, "read with", basis)
        advance(connection, "rewrites", 1)
    return len(urls)


async def settle(
    database: Database, verdicts: Mapping[str, Verdict], pool: AnalysisPool, chain: Chain
) -> None:
    """Bring records into line with the latest verdicts and site templates.

    A crawl's first pages were judged when it knew least.
    """
    query = select(*pages.c["url", "score", "on_topic"]).where(pages.c.digest.is_not(None))
    turned, rescored = [], []
    with database.read() as connection:
        for url, score, on_topic in connection.execute(query):
            if not (verdict := verdicts.get(url)):
                continue
            if verdict.on_topic != bool(on_topic):
                turned.append(url)
            elif score is None or abs(score - verdict.score) > _SCORE_NOISE:
                rescored.append({"which": url, "new": verdict.score})

    def judged() -> Iterator[tuple[PageState, RawPage]]:
        for state, raw in stored_copies(database, turned):
            state.score, state.on_topic = verdicts[state.url].score, verdicts[state.url].on_topic
            yield state, raw

    await store(database, analyze(pool, judged()), chain)
    outdated = outdated_pages(database)
    await store(database, analyze(pool, stored_copies(database, list(outdated)), outdated), chain)
    rescore = update(pages).where(pages.c.url == bindparam("which")).values(score=bindparam("new"))
    for rows in chunks(rescored, 5000):
        with database.write() as connection:
            connection.execute(rescore, rows)
