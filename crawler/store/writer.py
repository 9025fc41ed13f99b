"""Writes outcomes in batches. A page's state, its links and its records commit together."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby

from sqlalchemy import Connection, delete, select

from crawler.analysis.results import PageAnalysis, RawPage
from crawler.store import cards
from crawler.store.pages import STATE_COLUMNS, PageState
from crawler.store.sources import change_notes
from crawler.store.variant_pages import VariantReading, join_variants
from index.catalog.database import Database, advance, chunks, upsert
from index.catalog.tables import contents, observations, pages, records, seeds
from index.record import Record, id_for
from index.writing.moves import follow_moves
from index.writing.records import change_records, confirm_records, put_records
from tussah_core.urls import host_of

_CRAWLED = records.c.source == "crawled"


@dataclass(slots=True)
class Outcome:
    """What came of one visit. With no `analysis`, the stored copy and records stay."""

    state: PageState
    raw: RawPage | None = None
    analysis: PageAnalysis | None = None
    withdrawn: bool = False  # The site took the page away.
    records: list[Record] = field(default_factory=list)  # As they came out of the pipelines.
    # Whether every item came through or was dropped, so that the page's other records must go.
    complete: bool = False
    is_reread: bool = False  # From the stored copy, so that the site has confirmed nothing.

    @property
    def extracted(self) -> list[Record]:
        """The records that are to be given to the pipelines."""
        return self.analysis.records if self.analysis and self.state.on_topic else []


@dataclass(frozen=True, slots=True)
class Seed:
    url: str
    origin: str  # "typed", or the kind of source that gave it.
    words: str = ""

    @property
    def trusted(self) -> bool:
        """Fetched first, where a sitemap's or feed's entry must compete with links."""
        return self.origin != "list"


class BatchWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.id = secrets.randbits(31)  # Marks the pages that this process wrote.
        self._outcomes: dict[str, Outcome] = {}
        self._seeds: dict[str, Seed] = {}
        self._records: list[Record] = []
        self.feeds: dict[str, cards.CardReading] = {}
        self.notes: dict[tuple[str, str], object] = {}  # Changes to what is noted of sources.

    def __len__(self) -> int:
        of_sources = len(self._seeds) + len(self.feeds) + len(self.notes)
        return len(self._outcomes) + len(self._records) + of_sources

    def add(self, outcome: Outcome) -> None:
        self._outcomes[outcome.state.url] = outcome

    def add_record(self, record: Record) -> None:
        """One that a component found on no page of the crawl's own."""
        self._records.append(record)

    def add_seed(self, seed: Seed) -> None:
        self._seeds[seed.url] = seed

    def commit(self) -> None:
        if len(self):
            with self.committing():
                pass

    @contextmanager
    def committing(self) -> Iterator[Connection]:
        """Write what is waiting, in a transaction that the caller may add to."""
        with self._database.write() as connection:
            self._write_seeds(connection)
            change_notes(connection, self.notes)
            cards.store_cards(connection, self.feeds)
            for batch in chunks(list(self._outcomes.values())):
                _write_pages(connection, batch, self.id)
                _write_contents(connection, batch)
                _write_cards(connection, batch)
                _write_observations(connection, batch)
                _write_records(connection, _with_variants_joined(connection, batch))
            put_records(connection, self._records, "crawled")
            yield connection
        self._outcomes.clear()
        self._seeds.clear()
        self._records.clear()
        self.feeds.clear()
        self.notes.clear()

    def _write_seeds(self, connection: Connection) -> None:
        if self._seeds:
            numbers = advance(connection, "pages", len(self._seeds))
            rows = [
                {"url": seed.url, "origin": seed.origin, "words": seed.words, "change": number}
                for seed, number in zip(self._seeds.values(), numbers, strict=True)
            ]
            upsert(connection, seeds, [row for row in rows if row["origin"] == "typed"])
            found = [row for row in rows if row["origin"] != "typed"]
            upsert(connection, seeds, found, keep=("origin",))


def _write_pages(connection: Connection, batch: list[Outcome], writer: int) -> None:
    rows = [
        {name: getattr(outcome.state, name) for name in STATE_COLUMNS}
        | {"host": host_of(outcome.state.url), "change": number, "sequence": number}
        | {"worker": writer}
        for outcome, number in zip(batch, advance(connection, "pages", len(batch)), strict=True)
    ]
    upsert(connection, pages, rows, keep=("sequence",))


def _write_contents(connection: Connection, batch: list[Outcome]) -> None:
    rows = [
        {
            "url": raw.url,
            "content_type": raw.content_type,
            "robots": raw.robots,
            "features": analysis.features,
            "body": analysis.packed_body,
        }
        for outcome in batch
        if (analysis := outcome.analysis) and (raw := outcome.raw)
    ]
    upsert(connection, contents, rows)
    if withdrawn := [outcome.state.url for outcome in batch if outcome.withdrawn]:
        connection.execute(delete(contents).where(contents.c.url.in_(withdrawn)))


def _write_cards(connection: Connection, batch: list[Outcome]) -> None:
    readings = {
        o.state.url: cards.CardReading(
            o.state.fetched, o.analysis.sightings if o.analysis else (), o.is_reread
        )
        for o in batch
        if o.analysis or o.withdrawn
    }
    cards.store_cards(connection, readings)
    unchanged = [o.state for o in batch if o.state.outcome == "ok" and not o.analysis]
    cards.cards_unchanged(connection, {state.url: state.fetched for state in unchanged})


def _with_variants_joined(connection: Connection, batch: list[Outcome]) -> list[Outcome]:
    """Also rewrites the records of earlier pages that belong to the same products."""
    read = {o.state.url: _reading(o) for o in batch if o.complete or o.withdrawn}
    if not (joined := join_variants(connection, read)):
        return batch
    earlier = {url: record for url, record in joined.items() if url not in read}
    sources = {record.id: url for url, record in earlier.items() if record}
    seen = max(outcome.state.fetched for outcome in batch)
    products, reread = [*filter(None, earlier.values())], all(o.is_reread for o in batch)
    put_records(connection, products, "crawled", seen=seen, pages=sources, reread=reread)
    for urls in chunks([url for url, record in earlier.items() if not record]):
        change_records(connection, _CRAWLED & records.c.url.in_(urls) & ~records.c.gone, gone=True)

    def rewritten(outcome: Outcome) -> Outcome:
        url = outcome.state.url
        kept = [record for record in outcome.records if record.id != id_for(url)]
        return replace(outcome, records=[*filter(None, [joined[url]]), *kept])

    changed = joined.keys() & read.keys()
    return [rewritten(outcome) if outcome.state.url in changed else outcome for outcome in batch]


def _reading(outcome: Outcome) -> VariantReading:
    own = next((one for one in outcome.records if one.id == id_for(outcome.state.url)), None)
    if own and (analysis := outcome.analysis):
        return VariantReading(own, analysis.variant_of, analysis.variant_urls)
    return VariantReading()


def _write_observations(connection: Connection, batch: list[Outcome]) -> None:
    rows = [
        {
            "url": outcome.state.url,
            "host": host_of(outcome.state.url),
            "fetched": outcome.state.fetched,
            "is_product": analysis.kind == "product",
            "choices": analysis.observation,
        }
        for outcome in batch
        if (analysis := outcome.analysis) and analysis.observation
    ]
    if replaced := [o.state.url for o in batch if o.analysis or o.withdrawn]:
        connection.execute(delete(observations).where(observations.c.url.in_(replaced)))
    upsert(connection, observations, rows)


def _write_records(connection: Connection, batch: list[Outcome]) -> None:
    keeping = [outcome for outcome in batch if outcome.records]
    # Pages that are read again long after their fetch must not look freshly seen.
    for (reread, _), outcomes in groupby(keeping, lambda o: (o.is_reread, o.state.fetched // 600)):
        group = list(outcomes)
        found = [record for outcome in group for record in outcome.records]
        seen = max(outcome.state.fetched for outcome in group)
        sources = {record.id: outcome.state.url for outcome in group for record in outcome.records}
        put_records(connection, found, "crawled", seen=seen, pages=sources, reread=reread)

    if replaced := [o.state.url for o in batch if o.complete or o.withdrawn]:
        current = {record.id for outcome in keeping for record in outcome.records}
        held = select(records.c.id).where(_CRAWLED, records.c.url.in_(replaced), ~records.c.gone)
        for ids in chunks([id_ for id_ in connection.scalars(held) if id_ not in current]):
            change_records(connection, records.c.id.in_(ids), gone=True, unconfirmed=False)

    if answered := [o.state for o in batch if o.state.outcome == "ok" and not o.is_reread]:
        theirs = _CRAWLED & records.c.url.in_([state.url for state in answered])
        confirm_records(connection, theirs, min(state.fetched for state in answered))

    moves = {o.state.url: o.state.detail for o in batch if o.state.outcome == "redirect"}
    follow_moves(connection, {url: target for url, target in moves.items() if target})
