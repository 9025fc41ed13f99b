"""Questions that read untrusted pages or load a model. Each runs in a process of its own.

That keeps their memory and time out of the site, and their libraries out of its start-up.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from index.catalog.database import Database
from index.choices import as_variant, every_choice, variant_name
from index.record import Record
from tussah_core.messages import Message
from tussah_core.processes import Job, Limits
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules
from tussah_core.urls import host_of

if TYPE_CHECKING:
    from crawler.suggestions.words import Suggestions

P = ParamSpec("P")
T = TypeVar("T")
LIMITS = Limits(seconds=120)


def inquire(question: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Raises WorkFailed with the message of whatever went wrong."""
    return Job(partial(question, *args, **kwargs), limits=LIMITS).result.result()


@dataclass(frozen=True, slots=True)
class Trial:
    url: str
    score: float
    on_topic: bool
    learned: bool  # Judged with what crawls have taught, and not by the keywords alone.
    terms: list[tuple[str, float]]
    records: list[Record]
    sources: dict[str, list[Message]]
    refusal: Message | None
    obstacle: Message | None
    scripted: bool  # A crawl would run its scripts first.
    remarks: list[tuple[str, Message]]  # On rules, by their names.
    written: dict[str, str]  # The rules that give the values which the editor said are right.
    offered: dict[str, list[str]]  # The values that can be put right, and some to pick from.

    @property
    def variants(self) -> list[tuple[str, Record]]:
        """Each variant's name, and the page's product as that variant."""
        record = self.records[0]
        return [(variant_name(c.variant), as_variant(record, c, {})) for c in every_choice(record)]


def try_page(home: Home, topic: Topic, url: str, learned: bool, right: dict[str, str]) -> Trial:
    """What a crawl of `topic` would make of a page, with rules for the `right` values.

    Nothing is stored.
    """
    from crawler.download.fetch import fetch
    from crawler.download.responses import content_type
    from crawler.extract.extractor import Extractor
    from crawler.extract.page_kind.obstacles import obstacle
    from crawler.extract.rule_faults import rule_faults
    from crawler.extract.rule_writing import TAUGHT, offered_values, write_rule
    from crawler.focus import Focus
    from crawler.focus.featurizer import Featurizer
    from crawler.frontier.trouble import OBSTACLES
    from crawler.page.reading import read_page
    from crawler.report.stems import as_written
    from crawler.sample import serving_sample_web, with_sample_web
    from crawler.store.focus_state import FocusState, as_crawled
    from index.fields import fill_fields

    with serving_sample_web([topic]):
        response = fetch(with_sample_web(topic), url, typed=False)
    page = read_page(response.url, response.body, content_type(response))
    filler, written, remarks = FieldFiller(topic), {}, []
    for name, value in right.items():
        if rule := write_rule(page, filler, name, value):
            written[name] = rule
            remarks.append((name, Message("rule.written", rule=rule)))
        else:
            remarks.append((name, Message("rule.not_on_page", text=value)))
    if written:
        site = topic.site(host := host_of(page.url))
        ruled = site.model_copy(update={"rules": site.rules | written})
        topic = topic.model_copy(update={"sites": topic.sites | {host: ruled}})
    extraction = Extractor(topic).extract(page)
    remarks += rule_faults(topic, page, extraction)
    features = Featurizer(topic).features(page, extraction)
    for record in extraction.records:
        fill_fields(filler, record)
    if learned:
        with closing(Database.open(home, topic.name)) as database:
            saved = as_crawled(home.topic(topic.name), database)
            focus = FocusState(home.data(topic.name), saved, database).focus
    else:
        focus = Focus(topic, lambda _: True)
    verdict = focus.judge(features, extraction.kind, page.url)
    return Trial(
        page.url,
        verdict.score,
        verdict.on_topic,
        learned,
        as_written(focus.explainer().terms(features, extraction.kind, page.url), response.body),
        extraction.records,
        extraction.sources,
        ScopeRules(topic).refusal(page.url),
        Message("fetch.noindex")
        if page.noindex
        else (found := obstacle(page)) and OBSTACLES[found],
        topic.site(host_of(page.url)).javascript,
        remarks,
        written,
        {name: [] for name in TAUGHT} | offered_values(page) if page.tree else {},
    )


def suggested_words(home: Home, name: str) -> Suggestions:
    from crawler.suggestions.suggest import suggest

    return suggest(home, name)


def proposals(home: Home, name: str) -> list[dict[str, Any]]:
    from crawler.jobs.proposals import propose_words

    return [asdict(proposal) for proposal in propose_words(home, name)]
