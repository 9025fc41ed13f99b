"""Questions that read untrusted pages or load a model. Each runs in a process of its own.

That keeps their memory and time out of the site, and their libraries out of its start-up.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from crawler.analysis.isolation import Isolated
from index.catalog.database import Database
from index.record import Record
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules
from tussah_core.urls import host_of

if TYPE_CHECKING:
    from crawler.report.account import Account

P = ParamSpec("P")
T = TypeVar("T")
SECONDS = 120


def inquire(question: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Raises WorkFailed with the message of whatever went wrong."""
    worker: Isolated[T] = Isolated(partial, partial(question, *args, **kwargs), seconds=SECONDS)
    with worker:
        return worker.submit().result()


@dataclass(frozen=True, slots=True)
class Trial:
    url: str
    score: float
    on_topic: bool
    learned: bool  # Judged with what crawls have taught, and not by the keywords alone.
    terms: list[tuple[str, float]]
    records: list[Record]
    sources: dict[str, str]
    refusal: str | None
    obstacle: str | None
    scripted: bool  # A crawl would run its scripts first.


def try_page(home: Home, topic: Topic, url: str, learned: bool) -> Trial:
    """What a crawl of `topic` would make of a page. Nothing is stored."""
    from crawler.download.fetch import fetch
    from crawler.extract import Extractor
    from crawler.focus import Featurizer, Focus
    from crawler.page.obstacles import obstacle
    from crawler.page.reading import read_page
    from crawler.sample import serve_sample
    from crawler.store.focus_state import FocusState, with_typed_seeds
    from index.fields import fill_fields

    with serve_sample() if topic.uses_sample else nullcontext():
        if refusal := _refusal_by_robots(topic, url):
            raise TussahError(refusal)
        fetched = fetch(topic, url, typed=False)
    page = read_page(fetched.url, fetched.body, fetched.content_type)
    extractor = Extractor(topic)
    features, extraction = Featurizer(topic).features(page), extractor.extract(page)
    for record in extraction.records:
        fill_fields(extractor.filler, record)
    if learned:
        with closing(Database.open(home, topic.name)) as database:
            saved = with_typed_seeds(home.topic(topic.name), database)
            focus = FocusState(home.data(topic.name), saved, database).focus
    else:
        focus = Focus(topic, lambda _: True)
    verdict = focus.judge(features, extraction.kind, page.url)
    return Trial(
        page.url,
        verdict.score,
        verdict.on_topic,
        learned,
        focus.terms(features, kind=extraction.kind, url=page.url),
        extraction.records,
        extraction.sources,
        str(ScopeRules(topic).refusal(page.url) or "") or None,
        "noindex" if page.noindex else obstacle(page),
        topic.site(host_of(page.url)).javascript,
    )


def _refusal_by_robots(topic: Topic, url: str) -> str | None:
    from crawler.download.fetch import fetch
    from crawler.download.robots import Rules, origin_of

    with suppress(TussahError):  # If the site is in trouble, fetching the page will say so.
        robots = fetch(topic, f"{origin_of(url)}/robots.txt", typed=False)
        return Rules.parse(robots.body).refuses(url)
    return None


def account_for(home: Home, topic: Topic, url: str) -> Account:
    from crawler.report.account import account

    with closing(Database.open(home, topic.name)) as database:
        return account(home, topic, database, url)


def proposals(home: Home, name: str) -> list[dict[str, Any]]:
    from crawler.jobs.proposals import propose_words

    return [asdict(proposal) for proposal in propose_words(home, name)]
