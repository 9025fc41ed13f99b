"""Confirmed, unconfirmed, gone: what becomes of the records of pages that have stopped answering.

It is decided at the end of a crawl, when it is known how the rest of each shop answered.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select, update

from crawler.analysis.results import KEPT_KINDS
from crawler.download.robots import DISALLOWED
from crawler.store.live_records import LIVE, PRICED, has_record
from crawler.store.pages import AT_ONCE, MISSES_TO_GO, PageState
from crawler.store.runs import Round
from crawler.store.writer import BatchWriter, Outcome
from index.catalog.database import Database, chunks
from index.catalog.notices import Notice, dismiss, notify
from index.catalog.tables import notices, pages, records
from index.writing.records import change_records
from tussah_core.messages import Message
from tussah_core.urls import host_of, is_home_page

GRACE_DAYS = 14
_GRACE = GRACE_DAYS * 24 * 3600
_SEVERAL = 5  # Fewer failing pages put no shop in doubt, since so few may well go at once.
_DELIBERATE = ("missing", "gone", "redirect")  # Answers that a site gives on purpose.


def review_failures(
    database: Database,
    writer: BatchWriter,
    round_: Round,
    given_up: Mapping[str, Message],
    now: float,
) -> None:
    """`given_up` has the hosts that failed so often that their other pages were not asked for."""
    writer.commit()
    with writer.committing() as connection:
        for host in given_up:
            untried = (pages.c.host == host) & (pages.c.due <= now) & pages.c.digest.is_not(None)
            failing = update(pages).where(untried, pages.c.failing_since.is_(None))
            connection.execute(failing.values(failing_since=now))
        leaving = [
            outcome
            for host, its in _failing_pages(connection).items()
            for outcome in _review_host(connection, host, its, round_, given_up.get(host), now)
        ]
        _dismiss_recovered(connection, now)
    for outcome in leaving:
        writer.add(outcome)
    writer.commit()


def mark_stale(database: Database, every: float, now: float) -> None:
    """For prices that crawls have not got round to, as when `crawl.max_pages` is too low."""
    stale = records.c.last_seen < now - max(_GRACE, 3 * every)
    crawled = records.c.url.in_(select(pages.c.url).where(pages.c.due.is_not(None)))
    with database.write() as connection:
        which = LIVE & stale & ~records.c.unconfirmed & PRICED & crawled
        change_records(connection, which, unconfirmed=True)


def deserted_hosts(connection: Connection) -> set[str]:
    """The shops that fell into doubt, and have no record left."""
    troubled = select(notices.c.about).where(notices.c.kind == "shop")
    selling = select(records.c.site).where(LIVE, records.c.site.in_(troubled))
    return set(connection.scalars(troubled)) - set(connection.scalars(selling))


@dataclass(frozen=True, slots=True)
class _Failing:
    state: PageState
    has_record: bool
    change: int


@dataclass(frozen=True, slots=True)
class _Doubt:
    pages: list[PageState]  # The failing ones that have records,
    total: int  # out of so many.


def _failing_pages(connection: Connection) -> dict[str, list[_Failing]]:
    query = select(pages, has_record(LIVE).label("has_record"))
    found = defaultdict(list)
    for row in connection.execute(query.where(pages.c.failing_since.is_not(None))):
        found[row.host].append(_Failing(PageState.of(row), row.has_record, row.change))
    return found


def _review_host(
    connection: Connection,
    host: str,
    failing: list[_Failing],
    round_: Round,
    trouble: Message | None,
    now: float,
) -> list[Outcome]:
    """Marks the records that are in doubt, and returns the withdrawal of those that are gone."""
    doubt = _doubt(connection, host, failing, round_)
    leaving, marked = [], []
    for page in failing:
        state, since = page.state, page.state.failing_since or now
        is_believed = state.outcome in _DELIBERATE and not doubt
        # Its record has moved, or is a part of another page's.
        is_spent = state.kind in KEPT_KINDS and state.outcome == "redirect"
        is_final = state.misses >= MISSES_TO_GO or (is_spent and not page.has_record)
        was_tried = page.change > round_.position or trouble
        if (
            state.detail == DISALLOWED.dump()
            or (is_believed and is_final)
            or (was_tried and now - since >= _GRACE)
        ):
            leaving.append(page)
        elif is_believed or since < round_.started:  # One bad crawl changes nothing.
            marked.append(state.url)
    for urls in chunks(marked):
        theirs = LIVE & records.c.url.in_(urls) & ~records.c.unconfirmed
        change_records(connection, theirs, unconfirmed=True)
    if doubt:
        have_left = sum(page.has_record for page in leaving) == len(doubt.pages)
        notify(connection, Notice("shop", host, now, _said(host, doubt, trouble, have_left)))
    return [_withdrawal(page.state, trouble, round_.every, now) for page in leaving]


def _doubt(
    connection: Connection, host: str, failing: list[_Failing], round_: Round
) -> _Doubt | None:
    """Set if most of the host's records fail together, which points at the host and not at them."""
    held = [page.state for page in failing if page.has_record]
    # A small shop cannot lose several pages, so there a failing home page or listing is the sign.
    is_front_failing = any(
        page.state.kind == "listing" or is_home_page(page.state.url) for page in failing
    )
    if len(held) < (2 if is_front_failing else _SEVERAL):
        return None
    total = len(held) + _sound_pages(connection, host, round_)
    return _Doubt(held, total) if 2 * len(held) > total else None


def _said(host: str, doubt: _Doubt, trouble: Message | None, have_left: bool) -> Message:
    cause = Counter(_cause(state, trouble) for state in doubt.pages).most_common(1)[0][0]
    facts = {"host": host, "count": len(doubt.pages), "total": doubt.total, "cause": cause}
    if have_left:
        return Message("life.shop_left", **facts)
    return Message("life.shop_doubted", days=GRACE_DAYS, **facts)


def _sound_pages(connection: Connection, host: str, round_: Round) -> int:
    """How many pages with records still work, leaving out prices that this round has not seen."""
    speaks = has_record(LIVE, (records.c.last_seen >= int(round_.started)) | ~PRICED)
    sound = (pages.c.host == host) & pages.c.failing_since.is_(None) & speaks
    return connection.scalar(select(func.count()).select_from(pages).where(sound)) or 0


def _cause(state: PageState, trouble: Message | None) -> Message:
    if state.outcome == "redirect":
        return Message("life.redirects", host=host_of(state.detail or state.url))
    return state.cause if state.outcome != "ok" else trouble or Message("life.not_asked")


def _withdrawal(state: PageState, trouble: Message | None, every: float, now: float) -> Outcome:
    gone = replace(state, digest=None, on_topic=None, score=None, failing_since=None, fetched=now)
    if state.outcome == "ok":
        gone.outcome, gone.detail = "error", _cause(state, trouble).dump()
    gone.interval = every
    # Looking whether robots.txt allows a page again costs no request for the page.
    gone.due = AT_ONCE if state.detail == DISALLOWED.dump() else now + every / 2
    return Outcome(gone, withdrawn=True)


def _dismiss_recovered(connection: Connection, now: float) -> None:
    earlier = select(notices.c.about).where(notices.c.kind == "shop", notices.c.time < now)
    for host in set(connection.scalars(earlier)) - deserted_hosts(connection):
        dismiss(connection, "shop", host)
