"""Keeps a Focus in step with the catalog.

The queue is not a table of its own. Each stored page carries its links and their evidence, so the
queue, and all that the classifier has learned, follows from replaying the pages in order. That
one path resumes a killed crawl, applies a changed topic file and shares workers' findings.
A checkpoint file only saves time.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, select
from xxhash import xxh3_64_hexdigest

from crawler.focus import Explainer, Features, Focus, Verdict
from crawler.focus.checkpoint import read_explainer
from crawler.sample import with_sample_web
from crawler.store.pages import PageState, page_state
from crawler.store.parameters import Parameters
from crawler.store.seeds import follow_seeds
from crawler.store.writer import Seed
from index.catalog.database import Database, counter
from index.catalog.tables import blocked_sites, contents, labels, pages, seeds
from index.record import Kind
from tussah_core.actions import vocabulary
from tussah_core.files import replace_file
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules
from tussah_core.urls import host_of

_NO_BEARING_ON_FOCUS = {
    "title": True,
    "hidden": True,
    "prices": True,
    "search": True,
    "sources": True,
    "crawl": {"max_pages", "delay", "every_hours", "contact"},
}
_SEEDS_AT_ONCE = 10_000
_STORED = select(pages.c.kind, contents.c.features).join(contents, contents.c.url == pages.c.url)


def as_crawled(topic: Topic, database: Database) -> Topic:
    """The topic with all its seeds: also those given on the command line, now or before."""
    with database.read() as connection:
        query = select(seeds.c.url).where(seeds.c.origin == "typed").order_by(seeds.c.change)
        typed = list(connection.scalars(query))
    topic = with_sample_web(topic.with_seeds(typed), database)
    follow_seeds(database, topic.seeds)
    return topic


class FocusBasis:
    """The rules and marks that a focus goes by. A checkpoint holds while they stay the same."""

    def __init__(
        self, folder: Path, topic: Topic, database: Database, no_browser: Message | None = None
    ) -> None:
        """With `no_browser`, sites that need one are left as they are, for that cause."""
        self._no_browser = no_browser
        self._folder, self._topic, self._database = folder, topic, database
        self._scope = ScopeRules(topic)
        with database.read() as connection:
            self._blocked = set(connection.scalars(select(blocked_sites.c.site)))
            self.labels = _labels(topic, connection)
            self.parameters = Parameters(connection)
            basis = (
                topic.model_dump_json(exclude=_NO_BEARING_ON_FOCUS),  # type: ignore[arg-type]
                sorted(self.labels.items()),
                sorted(self._blocked),
                bool(no_browser),
                vocabulary.SOURCE,
                counter(connection, "identity"),
                counter(connection, "rewrites"),
            )
        self._name = xxh3_64_hexdigest(repr(basis).encode())

    def refusal(self, url: str) -> Message | None:
        """The rule that keeps a URL out of the crawl, if any."""
        if host_of(url) in self._blocked:
            return Message("fetch.blocked")
        if self._no_browser and self._topic.site(host_of(url)).javascript:
            return self._no_browser
        return self._scope.refusal(url)

    def saved_explainer(self) -> Explainer | None:
        """None if there is no checkpoint, or if pages have been stored since."""
        with self._database.read() as connection:
            return read_explainer(self._path(counter(connection, "pages")), self._topic)

    def _path(self, position: int) -> Path:
        return self._folder / f"focus-{self._name}-{position}.npz"


class FocusState(FocusBasis):
    def __init__(
        self,
        folder: Path,
        topic: Topic,
        database: Database,
        query: str = "",
        no_browser: Message | None = None,
    ) -> None:
        super().__init__(folder, topic, database, no_browser)
        self._query = query
        self.position = 0
        self.done_by_others: set[str] = set()
        self.focus = self._restore() or self._begin()
        self.catch_up()

    def page(self, url: str) -> PageState | None:
        return page_state(self._database, url)

    def observe(self, url: str, features: Features, kind: Kind | None) -> Verdict:
        if self.parameters.has_noise(host_of(url)):
            features = features.relinked(self.parameters.strip)
        if url in self.labels:
            self.focus.teach(url, features, self.labels[url], kind)
        return self._overruled(url, self.focus.observe(url, features, kind))

    def learn(self) -> None:
        """Learn from the latest pages, and from those that editors have marked meanwhile."""
        with self._database.read() as connection:
            before, self.labels = self.labels, _labels(self._topic, connection)
            for url, on_topic in self.labels.items() - before.items():
                if row := connection.execute(_STORED.where(pages.c.url == url)).first():
                    self.focus.teach(url, Features.from_bytes(row.features), on_topic, row.kind)
        self.focus.catch_up()

    def verdicts(self) -> dict[str, Verdict]:
        """Every stored page, judged with all that is known now."""
        self.learn()
        return {url: self._overruled(url, found) for url, found in self.focus.verdicts().items()}

    def catch_up(self, own: int | None = None) -> None:
        """Learn from what was committed since the last call, except by the writer `own`."""
        with self._database.read() as connection:
            last = counter(connection, "pages")
            if last == self.position:
                return
            new = (self.position + 1, last)
            found = select(seeds).where(seeds.c.change.between(*new)).order_by(seeds.c.change)
            for rows in connection.execute(found).partitions(_SEEDS_AT_ONCE):
                self.add([Seed(row.url, row.origin, row.words) for row in rows])
            query = (
                select(*pages.c["url", "outcome", "detail", "kind"], contents.c.features)
                .outerjoin(contents, contents.c.url == pages.c.url)
                .where(pages.c.change.between(*new))
                .order_by(pages.c.sequence)
            )
            if own is not None:
                query = query.where(pages.c.worker != own)
            for row in connection.execute(query.execution_options(yield_per=500)):
                if own is not None:
                    self.done_by_others.add(row.url)
                if row.features:
                    self.observe(row.url, Features.from_bytes(row.features), row.kind)
                if row.outcome == "redirect":
                    self.focus.redirected(row.url, row.detail)
                elif not row.features:
                    self.focus.done(row.url)
        self.position = last

    def add(self, found: Iterable[Seed]) -> None:
        finds: dict[str, str] = {}
        for seed in found:
            url = self.parameters.strip(seed.url)
            if seed.trusted:
                self.focus.add(url, seed.words)
            else:
                finds.setdefault(url, seed.words)
        self.focus.add_finds(finds)

    def checkpoint(self, own: int | None = None) -> None:
        """Call only when all that the focus has been told is committed."""
        if self._query:
            return
        self.catch_up(own)
        target = self._path(self.position)
        unfinished = self._folder / f"focus-unfinished-{os.getpid()}.npz"
        self.focus.save(unfinished)
        replace_file(unfinished, target)
        for other in self._folder.glob("focus-*.npz"):
            if other != target:
                with suppress(OSError):  # Windows keeps one that is being read.
                    other.unlink()

    def _admits(self, url: str) -> bool:
        return self.refusal(url) is None

    def _overruled(self, url: str, verdict: Verdict) -> Verdict:
        on_topic = self.labels.get(url, verdict.on_topic) and not self._scope.refusal(url)
        return verdict if on_topic == verdict.on_topic else Verdict(verdict.score, on_topic)

    def _restore(self) -> Focus | None:
        for path in () if self._query else self._folder.glob(f"focus-{self._name}-*.npz"):
            if focus := Focus.load(path, self._topic, self._admits):
                self.position = int(path.stem.rpartition("-")[2])
                return focus
        return None

    def _begin(self) -> Focus:
        focus = Focus(self._topic, self._admits, query=self._query)
        for url in (*self._topic.examples.on_topic, *self._topic.seeds):
            focus.add(url)
        return focus


def _labels(topic: Topic, connection: Connection) -> dict[str, bool]:
    """Editors' verdicts: the topic file's examples, and the marks made in the console."""
    examples = dict.fromkeys(topic.examples.on_topic, True)
    examples |= dict.fromkeys(topic.examples.off_topic, False)
    return examples | {row.url: row.on_topic for row in connection.execute(select(labels))}
