"""Classification and extraction without fetching: of stored pages, and of pages in a WARC file."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from crawler.focus import Features
from crawler.locking import sole_crawler
from crawler.ranking import rank
from crawler.readers import Readers
from crawler.store.knowledge import Knowledge, with_typed_seeds
from crawler.store.ledger import Outcome
from crawler.store.pages import PageState, page_state
from crawler.store.review import read_copies, reread, settle, store
from crawler.study import Copy
from crawler.warc import read_warc
from index.catalog.database import Database
from index.catalog.records import Records
from index.catalog.sample import drop_stale_sample
from index.exchange.refilling import refill_imported
from index.indexer import catch_up_if_possible
from topics.home import Home
from topics.schema import Topic


@dataclass(frozen=True, slots=True)
class _Job:
    home: Home
    topic: Topic
    database: Database
    reader: Readers

    def knowledge(self) -> Knowledge:
        return Knowledge(self.home.data(self.topic.name), self.topic, self.database)

    def conclude(self, knowledge: Knowledge) -> int:
        """Returns the number of searchable records."""
        settle(self.database, knowledge.verdicts(), self.reader)
        knowledge.checkpoint()
        rank(self.database)
        catch_up_if_possible(self.home, self.topic.name)
        return Records(self.database).count()


@contextmanager
def _job(home: Home, name: str) -> Iterator[_Job]:
    topic = home.topic(name)
    with sole_crawler(home, name), closing(Database.open(home, name)) as database:
        topic = with_typed_seeds(topic, database)
        drop_stale_sample(database, topic)
        with closing(Readers(topic)) as reader:
            yield _Job(home, topic, database, reader)


def reprocess(home: Home, name: str) -> str:
    """Apply the topic file to everything stored."""
    with _job(home, name) as job:
        pages = reread(job.database, job.topic, job.reader, always=True)
        refill_imported(job.database, job.topic)
        searchable = job.conclude(job.knowledge())
    return f"Read {pages:,} stored pages again. {searchable:,} records are searchable."


def retrain(home: Home, name: str) -> None:
    """Judge the stored pages again, after editors have marked some."""
    with _job(home, name) as job:
        reread(job.database, job.topic, job.reader, always=False)
        job.conclude(job.knowledge())


def import_warc(home: Home, name: str, path: Path) -> str:
    """Add an archive's pages as if they had been crawled. Their links are not queued."""
    for _ in read_warc(path):  # A damaged file must fail before anything is stored.
        pass
    counts: Counter[str] = Counter()
    with _job(home, name) as job:
        reread(job.database, job.topic, job.reader, always=False)
        knowledge = job.knowledge()

        def copies() -> Iterator[tuple[PageState, Copy]]:
            for page in read_warc(path):
                state = page_state(job.database, page.url)
                if page.status != 200:
                    counts["error pages"] += 1
                elif state and state.due is not None and state.digest is not None:
                    counts["already crawled"] += 1  # An archive must not undo a newer price.
                else:
                    copy = Copy(page.url, page.body, page.content_type, "nofollow")
                    yield PageState(page.url, "ok", fetched=time.time()), copy

        def judged() -> Iterator[Outcome]:
            for outcome in read_copies(job.reader, copies()):
                state, study = outcome.state, outcome.study
                if not study or study.sign in ("wall", "not found"):
                    counts["error pages" if study else "unreadable"] += 1
                    continue
                counts["read"] += 1
                features = Features.from_bytes(study.features)
                verdict = knowledge.observe(state.url, features, study.kind)
                state.score, state.on_topic = verdict.score, verdict.on_topic
                yield outcome

        store(job.database, judged())
        searchable = job.conclude(knowledge)
    read = counts.pop("read", 0)
    left_out = ", ".join(f"{count:,} {what}" for what, count in counts.items())
    aside = f" Left out: {left_out}." if left_out else ""
    return f"Read {read:,} pages from {path.name}.{aside} {searchable:,} records are searchable."
