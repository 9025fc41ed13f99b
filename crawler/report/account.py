"""The facts behind "why is this page here, or missing?"."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Row, select

from crawler.analysis.results import KEPT_KINDS
from crawler.focus import Explanation, Features
from crawler.report.unfollowed import unfollowed_link
from crawler.store.focus_state import FocusState, as_crawled
from crawler.store.pages import NOINDEX, PageState, page_state
from index.catalog.database import Database
from index.catalog.tables import contents, records
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from tussah_core.urls import routed_url

Answer = Literal[
    "searchable",
    "duplicate",  # `detail` is the copy that is shown.
    "hidden",
    "rule",  # `detail` is the rule.
    "off topic",
    "noindex",
    "hub",  # On topic, but of a kind that is only crawled through.
    "failed",  # `state` says how.
    "redirect",
    "queued",
    "cut off",
    "copy",  # `detail` is the address that its product was fetched under.
    "card",
    "repeats",
    "unknown",
]


@dataclass(frozen=True, slots=True)
class Account:
    url: str
    answer: Answer
    detail: Message | str
    state: PageState | None
    link: Explanation
    terms: list[tuple[str, float]]
    marked: bool | None  # An editor's own verdict.


def account(home: Home, topic: Topic, database: Database, typed_url: str) -> Account:
    if not (url := routed_url(typed_url.strip())):
        raise TussahError("fetch.not_an_address", url=typed_url)
    focus_state = FocusState(home.data(topic.name), as_crawled(topic, database), database)
    state, link = page_state(database, url), focus_state.focus.explain(url)
    with database.read() as connection:
        features = connection.scalar(select(contents.c.features).where(contents.c.url == url))
        shown = records.alias()
        live = (records.c.url == url) & records.c.on_topic & ~records.c.gone
        query = select(records.c.hidden, shown.c.url).where(live)
        query = query.outerjoin(shown, shown.c.key == records.c.duplicate_of)
        record = connection.execute(query.order_by(records.c.key)).first()
    terms = []
    if state and features:
        terms = focus_state.focus.terms(Features.from_bytes(features), kind=state.kind, url=url)
    answer, detail = _answer(focus_state.refusal(url), record, state, link)
    if answer == "unknown" and (rule := unfollowed_link(database, url)):
        answer, detail = "rule", rule
    return Account(url, answer, detail, state, link, terms, focus_state.labels.get(url))


def _answer(
    rule: Message | None, record: Row[bool, str] | None, state: PageState | None, link: Explanation
) -> tuple[Answer, Message | str]:
    if rule:
        return "rule", rule
    if record:
        if record.hidden:
            return "hidden", ""
        return ("duplicate", record.url) if record.url else ("searchable", "")
    if not state:
        if link.state in ("queued", "fetching"):
            return "queued", ""
        if link.state == "cut off":
            return link.shop_reason or "cut off", link.original
        return "unknown", ""
    if state.outcome != "ok" and (state.digest is None or state.outcome == "redirect"):
        return (
            ("redirect", state.detail or "")
            if state.outcome == "redirect"
            else ("failed", state.cause)
        )
    if not state.on_topic:
        return "off topic", ""
    if state.detail == NOINDEX:
        return "noindex", ""
    if state.kind in KEPT_KINDS:
        return "rule", Message("fetch.unwanted_type")
    return "hub", state.kind or "other"
