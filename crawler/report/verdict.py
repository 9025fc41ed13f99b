"""How a topic's latest crawl went, for the terminal and the console alike.

It is worked out when it is asked for, so a cause that has been mended is gone at once.
"""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import exists, select

from crawler.report.causes import Cause, causes_of, untried_seed
from crawler.store.runs import RunState
from index.catalog.database import Database
from index.catalog.records import SEARCHABLE, Records
from index.catalog.tables import records
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic

Grade = Literal["good", "mixed", "bad"]
# A crawl that ends for one of these has work left.
_UNFINISHED = ("budget", "shutdown", "hosts away", None)
_AS_EXPECTED = ("finished", "nothing due")


@dataclass(frozen=True, slots=True)
class CrawlVerdict:
    grade: Grade
    headline: Message
    ending: Message | None  # Why it stopped, if that matters.
    causes: list[Cause]
    minor: list[Cause]  # Failures that any crawl has a few of.


def verdict(
    database: Database, topic: Topic, run: RunState | None, failure: Message | None = None
) -> CrawlVerdict | None:
    """`topic` has all its seeds. `failure` is what ended the crawl's process."""
    if failure:
        return CrawlVerdict(
            "bad", Message("verdict.failed"), None, [Cause(failure, ("settings",))], []
        )
    if not run:
        return None
    found, reason = causes_of(database, topic, run), run.stop_reason
    causes, minor = [c for c in found if not c.is_minor], [c for c in found if c.is_minor]
    total, said = Records(database).count(), ending(reason, topic.name)
    has_more = reason in _UNFINISHED
    if not causes and not has_more and (url := untried_seed(database, topic)):
        said, has_more = Message("verdict.untried", url=url), True
    # Beside a fault, "no links are left" would only sound like success.
    aside = None if reason in _AS_EXPECTED else said
    with database.read() as connection:
        crawled = exists().where(SEARCHABLE, records.c.source == "crawled")
        has_crawled = connection.scalar(select(crawled))
    if not has_crawled and (causes or not has_more or reason == "hosts away"):
        unknown = [Cause(Message("verdict.no_reason", name=topic.name), ("seeds",))]
        return CrawlVerdict("bad", Message("verdict.nothing"), aside, found or unknown, [])
    if run.query and not run.tally.new_records:
        words = Message("verdict.no_news", words=run.query, name=topic.name)
        causes.append(Cause(words, ("seeds",)))
    if causes or reason == "nothing on topic":
        return CrawlVerdict("mixed", Message("verdict.mixed", records=total), aside, causes, minor)
    if has_more:
        return CrawlVerdict("mixed", Message("verdict.unfinished", records=total), said, [], minor)
    return CrawlVerdict("good", Message("verdict.good", records=total), said, [], minor)


def ending(reason: str | None, name: str) -> Message:
    """Why a crawl stopped. One that was killed has no reason."""
    return {
        None: Message("verdict.cut_short"),
        "finished": Message("crawl.ended_finished"),
        "budget": Message("crawl.ended_budget", name=name),
        "time": Message("crawl.ended_time"),
        "shutdown": Message("crawl.ended_shutdown", name=name),
        "nothing due": Message("crawl.ended_nothing_due", name=name),
        "nothing on topic": Message("crawl.ended_off_topic"),
        "hosts away": Message("crawl.ended_hosts_away", name=name),
    }.get(reason, Message("crawl.ended_otherwise", reason=reason))
