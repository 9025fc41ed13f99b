"""The facts behind "why is this page here, or missing?", and the step that mends it."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from sqlalchemy import Row, select

from crawler.analysis.results import KEPT_KINDS, unpack_body
from crawler.focus import Explainer, Explanation, Features
from crawler.page.documents import document_type
from crawler.page.model import Unreadable
from crawler.report.stems import as_written
from crawler.report.unfollowed import unfollowed_link
from crawler.sample import serving_sample_web
from crawler.store.addresses import product_page, same_page, stored_addresses
from crawler.store.focus_state import FocusBasis, FocusState, as_crawled
from crawler.store.pages import DISALLOWED, NOINDEX, PageState, page_state, stored_copies
from crawler.store.parameters import Parameters
from index.catalog.database import Database
from index.catalog.records import ALIVE, record_of
from index.catalog.tables import contents, records
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.processes import Job, Limits
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from tussah_core.urls import routed_url

# What an editor can do about it. The console has a button for each.
Step = Literal[
    "seed", "mark", "check", "rule", "scope", "unblock", "show", "set apart", "ask", "pipelines"
]
_STEPS: dict[Step | None, str] = {
    "seed": "why.add_seed",
    "mark": "why.mark_it",
    "check": "why.check_again",
    "rule": "why.give_rule",
    "set apart": "why.set_apart",
    "ask": "why.ask_the_shop",
    "pipelines": "why.see_pipelines",
}
_RULE_STEPS: dict[str, Step] = {
    "fetch.blocked": "unblock",
    "scope.denied": "scope",
    "scope.not_allowed": "scope",
    "scope.private": "seed",
    "scope.setting": "seed",
    "scope.type": "scope",
}
_UNFETCHED = {
    "queued": "why.queued",
    "fetching": "why.queued",
    "cut off": "why.cut_off",
    "card": "why.card",
    "repeats": "why.repeats",
}


@dataclass(frozen=True, slots=True)
class Answer:
    headline: Message
    step: Step | None = None
    cause: Message | None = None
    record_id: str | None = None

    @property
    def advice(self) -> Message | None:
        # The causes of these two give the advice themselves.
        is_advised = self.step in _STEPS and self.headline.code not in ("why.nofollow", "why.rule")
        return Message(_STEPS[self.step]) if is_advised else None


@dataclass(frozen=True, slots=True)
class Account:
    url: str  # Of the page that is explained.
    way: list[Message]  # How the address that was asked about leads there.
    answer: Answer
    state: PageState | None
    link: Explanation
    terms: list[tuple[str, float]]
    marked: bool | None  # An editor's own verdict.


def account(
    home: Home, topic: Topic, database: Database, typed_url: str, limits: Limits | None = None
) -> Account:
    """`limits` are for replaying the crawl, which is needed unless a checkpoint is up to date."""
    if not (url := routed_url(typed_url.strip())):
        raise TussahError("fetch.not_an_address", url=typed_url)
    crawled = as_crawled(topic, database)
    basis = FocusBasis(home.data(topic.name), crawled, database)
    explainer = basis.saved_explainer() or _replayed(home, crawled, limits)
    way = list(_way(database, explainer, basis.parameters, url))
    url = way[-1].params["target"] if way else url
    state, link = page_state(database, url), explainer.explain(url)
    with database.read() as connection:
        stored = select(contents.c.features, contents.c.body).where(contents.c.url == url)
        content = connection.execute(stored).first()
    terms = []
    if state and content and content.features:
        stems = explainer.terms(Features.from_bytes(content.features), state.kind, url)
        terms = as_written(stems, unpack_body(content.body))
    record, rule = _record_at(database, url), basis.refusal(url)
    if record and record.alive:
        answer = _of_record(record, state)
    elif rule:
        answer = Answer(Message("why.rule"), _RULE_STEPS.get(rule.code), rule)
    elif record and record.hidden and not record.gone:
        answer = Answer(Message("why.hidden"), "show", record_id=record.id)
    elif state:
        answer = _of_page(database, topic, state, record)
    else:
        with serving_sample_web([topic]):
            answer = _of_unfetched(database, crawled, url, link)
    return Account(url, way, answer, state, link, terms, basis.labels.get(url))


def _replayed(home: Home, topic: Topic, limits: Limits | None) -> Explainer:
    """Learning from the stored pages takes more time and memory than a site can spare."""
    job = Job(partial(_replay, home, topic), limits=limits)
    with job.worker:  # Or else it would go on after Ctrl-C.
        return job.result.result()


def _replay(home: Home, topic: Topic) -> Explainer:
    with closing(Database.open(home, topic.name)) as database:
        focus = FocusState(home.data(topic.name), topic, database).focus
    focus.catch_up()  # Or else links that the last pages cut off would seem to be waiting.
    return focus.explainer()


def _way(
    database: Database, explainer: Explainer, parameters: Parameters, url: str
) -> Iterator[Message]:
    with database.read() as connection:
        stored = stored_addresses(connection, url)
    # Links may carry a parameter that the fetched page has done without.
    bare = parameters.strip(url)
    known = same_page(bare, [*stored, *explainer.urls]) or same_page(bare, stored)
    if known and known != url:
        yield Message("why.known_as", url=url, target=known)
        url = known
    seen = {url}
    while (onward := _onward(database, explainer, url)) and onward.params["target"] not in seen:
        seen.add(url := onward.params["target"])
        yield onward


def _onward(database: Database, explainer: Explainer, url: str) -> Message | None:
    """To the page that stands for this one."""
    if (record := _record_at(database, url)) and not record.gone:
        return None
    state = page_state(database, url)
    if state and state.outcome == "redirect" and state.detail:
        return Message("why.redirects", url=url, target=state.detail)
    with database.read() as connection:
        if product := product_page(connection, url):
            return Message("why.variant", url=url, target=product)
    original = "" if state else explainer.explain(url).original
    return Message("why.copy", url=url, target=original) if original else None


def _record_at(database: Database, url: str) -> Row[Any] | None:
    """Of a page's records, the one that is nearest to being shown."""
    shown = records.alias()
    query = select(records, ALIVE.label("alive"), shown.c.url.label("shown")).where(
        records.c.url == url
    )
    query = query.outerjoin(shown, shown.c.key == records.c.duplicate_of)
    with database.read() as connection:
        rows = connection.execute(query.order_by(records.c.key)).all()
    return min(rows, key=lambda row: (not row.alive, bool(row.shown), row.gone), default=None)


def _of_record(record: Row[Any], state: PageState | None) -> Answer:
    if record.shown:
        return Answer(Message("why.duplicate", url=record.shown), "set apart", None, record.id)
    if record.unconfirmed:
        said = Message("why.unconfirmed", day=_day(record.last_seen))
        return Answer(said, "check", _trouble(state), record.id)
    if record_of(record).kind == "article":
        return Answer(Message("why.article"), "rule", None, record.id)
    return Answer(Message("why.searchable"), None, None, record.id)


def _of_page(database: Database, topic: Topic, state: PageState, record: Row[Any] | None) -> Answer:
    if state.outcome != "ok" and (state.digest is None or state.outcome == "redirect"):
        step: Step | None = "check" if state.due is not None and state.outcome != "trap" else None
        step = "ask" if state.detail == DISALLOWED else step
        if record:
            return Answer(Message("why.gone", day=_day(record.last_seen)), step, _trouble(state))
        if step == "ask":
            return Answer(Message("why.forbidden"), step)
        return Answer(Message("why.failed"), step, _trouble(state))
    if state.detail == NOINDEX:
        return Answer(Message("why.noindex"), "ask")
    if state.kind == "listing":
        return Answer(Message("why.listing"), "rule")
    if not state.on_topic:
        return Answer(Message("why.off_topic"), "mark")
    if state.kind not in KEPT_KINDS:
        return Answer(Message("why.not_a_product"), "rule")
    for _, raw in stored_copies(database, [state.url]):
        with suppress(Unreadable):
            if (document_type(raw.body) or "html") not in topic.scope.types:
                return Answer(Message("why.rule"), "scope", Message("fetch.unwanted_type"))
    return Answer(Message("why.dropped"), "pipelines")


def _of_unfetched(database: Database, topic: Topic, url: str, link: Explanation) -> Answer:
    """No step would help if robots.txt forbids the page, so the site is asked for that."""
    from crawler.download.fetch import robots_refusal  # Slow to load.

    trouble = robots_refusal(topic, url)
    if trouble and trouble.dump() == DISALLOWED:
        return Answer(Message("why.forbidden"), "ask")
    if code := _UNFETCHED.get(link.shop_reason or link.state):
        return Answer(Message(code), "seed", trouble)
    if unfollowed := unfollowed_link(database, url):
        return Answer(Message("why.nofollow"), "seed", unfollowed)
    return Answer(Message("why.unknown"), "seed", trouble)


def _trouble(state: PageState | None) -> Message | None:
    if state and state.outcome == "redirect":
        return Message("why.redirects", url=state.url, target=state.detail or "")
    return state.cause if state and state.outcome != "ok" else None


def _day(seconds: float) -> str:
    return time.strftime("%F", time.localtime(seconds))
