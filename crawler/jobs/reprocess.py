"""Classification and extraction without fetching: of stored pages, and of pages in a WARC file."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from crawler.analysis.pool import AnalysisPool
from crawler.analysis.results import RawPage
from crawler.focus import Features
from crawler.jobs.locking import sole_crawler
from crawler.jobs.ranking import rank
from crawler.page.warc import read_warc
from crawler.store.focus_state import FocusState, with_typed_seeds
from crawler.store.pages import PageState, page_state
from crawler.store.review import read_copies, reread, settle, store
from crawler.store.writer import Outcome
from index.catalog.database import Database
from index.catalog.records import Records
from index.catalog.sample import drop_stale_sample
from index.exchange.refilling import refill_imported
from index.indexer import catch_up_if_possible
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic


@dataclass(frozen=True, slots=True)
class _Job:
    home: Home
    topic: Topic
    database: Database
    reader: AnalysisPool

    def focus_state(self) -> FocusState:
        return FocusState(self.home.data(self.topic.name), self.topic, self.database)

    def conclude(self, focus_state: FocusState) -> int:
        """Returns the number of searchable records."""
        settle(self.database, focus_state.verdicts(), self.reader)
        focus_state.checkpoint()
        rank(self.database)
        catch_up_if_possible(self.home, self.topic.name)
        return Records(self.database).count()


@contextmanager
def _job(home: Home, name: str) -> Iterator[_Job]:
    topic = home.topic(name)
    with sole_crawler(home, name), closing(Database.open(home, name)) as database:
        topic = with_typed_seeds(topic, database)
        drop_stale_sample(database, topic)
        with closing(AnalysisPool(topic)) as reader:
            yield _Job(home, topic, database, reader)


def reprocess(home: Home, name: str) -> str:
    """Apply the topic file to everything stored."""
    with _job(home, name) as job:
        pages = reread(job.database, job.topic, job.reader, always=True)
        refill_imported(job.database, job.topic)
        searchable = job.conclude(job.focus_state())
    return f"Read {pages:,} stored pages again. {searchable:,} records are searchable."


def retrain(home: Home, name: str) -> None:
    """Judge the stored pages again, after editors have marked some."""
    with _job(home, name) as job:
        reread(job.database, job.topic, job.reader, always=False)
        job.conclude(job.focus_state())


def import_warc(home: Home, name: str, path: Path) -> str:
    """Add an archive's pages as if they had been crawled. Their links are not queued."""
    for _ in read_warc(path):  # A damaged file must fail before anything is stored.
        pass
    counts: Counter[str] = Counter()
    with _job(home, name) as job:
        reread(job.database, job.topic, job.reader, always=False)
        focus_state = job.focus_state()

        def copies() -> Iterator[tuple[PageState, RawPage]]:
            for page in read_warc(path):
                state = page_state(job.database, page.url)
                if page.status != 200:
                    counts["error pages"] += 1
                elif state and state.due is not None and state.digest is not None:
                    counts["already crawled"] += 1  # An archive must not undo a newer price.
                else:
                    raw = RawPage(page.url, page.body, page.content_type, "nofollow")
                    yield PageState(page.url, "ok", fetched=time.time()), raw

        def judged() -> Iterator[Outcome]:
            for outcome in read_copies(job.reader, copies()):
                state, analysis = outcome.state, outcome.analysis
                if not analysis or analysis.obstacle in ("wall", "not found"):
                    counts["error pages" if analysis else "unreadable"] += 1
                    continue
                counts["read"] += 1
                features = Features.from_bytes(analysis.features)
                verdict = focus_state.observe(state.url, features, analysis.kind)
                state.score, state.on_topic = verdict.score, verdict.on_topic
                yield outcome

        store(job.database, judged())
        searchable = job.conclude(focus_state)
    read = counts.pop("read", 0)
    left_out = ", ".join(f"{count:,} {what}" for what, count in counts.items())
    aside = f" Left out: {left_out}." if left_out else ""
    return f"Read {read:,} pages from {path.name}.{aside} {searchable:,} records are searchable."
