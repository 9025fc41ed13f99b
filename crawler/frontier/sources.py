"""Asks the topic's sitemaps, feeds, search engines and search forms for places to start."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Container, Iterable
from urllib.parse import quote_plus

from scrapy import Request
from scrapy.settings import BaseSettings

from crawler.download.responses import has_content, location
from crawler.frontier.sitemaps import MAX_PER_HOST, ListQueue
from crawler.frontier.source_problems import cause_of, problem_of
from crawler.frontier.visit import Fetch, Purpose, Visit
from crawler.sources.found import MAX_LIST_BYTES, Found
from crawler.store.cards import CardReading
from crawler.store.focus_state import FocusState
from crawler.store.redirects import with_landings
from crawler.store.sources import ANNOUNCED, LAST_READ, NOT_FOUND, PROBLEMS, noted
from crawler.store.writer import BatchWriter, Seed
from index.catalog.database import Database
from tussah_core.messages import Message
from tussah_core.text.han import has_han
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url, host_of, site_of

logger = logging.getLogger(__name__)

MAX_QUERIES = 8
MAX_NEW_URLS = 200_000
_FOR_LISTS = {"DOWNLOAD_MAXSIZE": MAX_LIST_BYTES, "DOWNLOAD_TIMEOUT": 180}
_SLICE, _KNOWN_SLICE = 2000, 10_000
_RESTING_ROUNDS = 7
_REMEMBERED_SECONDS = 365 * 24 * 3600  # Some sites keep giving their sitemaps new names.


def queries_for(topic: Topic) -> list[str]:
    return sorted(topic.keywords, key=lambda word: -topic.keywords[word])[:MAX_QUERIES]


def prepare(request: Request, visit: Visit, settings: BaseSettings) -> None:
    """Give a source's request what it needs beyond a page's."""
    if visit.purpose == "list":
        for name, least in _FOR_LISTS.items():
            if 0 < settings.getfloat(name) < least:
                request.meta[name.lower()] = least
    elif visit.purpose == "engine":  # It chooses the language of its results by this.
        request.headers["Accept-Language"] = "zh-CN,zh" if has_han(visit.about) else "en"
    elif visit.purpose == "result":
        request.meta["dont_redirect"] = True  # The target must be in scope, and win its own turn.


class SourcePoller:
    def __init__(
        self,
        topic: Topic,
        focus_state: FocusState,
        writer: BatchWriter,
        ask: Callable[[Visit], None],
    ) -> None:
        self._topic, self._focus_state, self._writer, self._ask = topic, focus_state, writer, ask
        self._lists = ListQueue()
        self._announced: dict[str, str] = {}  # With the page or origin that announced each.
        self._unasked: dict[str, list[str]] = {}  # Each engine's queries.
        self._fruitful: set[str] = set()
        self._failed: set[str] = set()
        self._dead: set[str] = set()  # Many a site announces one that it does not have.
        self.shops: set[str] = set()  # The hosts that are refreshed from their listings.
        self._query = ""
        self._added = 0
        self.backlog: deque[tuple[Purpose, Found]] = deque()
        # What sitemaps and feeds say has changed, and when. The run turns these into revisits.
        self.changed_at: dict[str, float] = {}

    def recall(self, database: Database) -> None:
        """Take up what earlier crawls noted. Call this first."""
        self._seeds = set(with_landings(database, self._topic.seeds))
        self._own_sites = {site_of(u) for u in self._seeds if not self._focus_state.refusal(u)}
        with database.read() as connection:
            self._noted = {
                n: noted(connection, n) for n in (ANNOUNCED, LAST_READ, NOT_FOUND, PROBLEMS)
            }

    def begin(self, query: str) -> None:
        sources, self._query = self._topic.sources, query
        stale = time.time() - _REMEMBERED_SECONDS
        forgotten = [(LAST_READ, u) for u, when in self._noted[LAST_READ].items() if when < stale]
        retried = time.time() - (_RESTING_ROUNDS - 0.5) * self._topic.crawl.every_seconds
        self._dead = {url for url, when in self._noted[NOT_FOUND].items() if when > retried}
        forgotten += [(NOT_FOUND, url) for url in self._noted[NOT_FOUND].keys() - self._dead]
        forgotten += [(PROBLEMS, source) for source in self._noted[PROBLEMS]]
        self._writer.notes |= dict.fromkeys(forgotten)
        for engine in sources.engines:
            self._unasked[engine] = [query] if query else queries_for(self._topic)
            self._ask_engine(engine)
        # On demand, any search form on a seed's page is worth a try.
        for url in dict.fromkeys([*sources.forms, *(self._topic.seeds if query else ())]):
            self._ask(Visit(url, "form", about=query, source=url))
        for url in (*sources.sitemaps, *sources.feeds):
            self._lists.add(url, -1)
            self._ask_lists(host_of(url))
        for url, page in self._noted[ANNOUNCED].items():
            self.offer(page, [url])

    def read_again(self, busy: Container[str]) -> None:
        """For a new round of a long crawl: the sitemaps and feeds of hosts that are not busy."""
        for url in self._lists.restart(busy):
            self._lists.add(url, 0)
            self._ask_lists(host_of(url))

    def offer(self, page: str, lists: Iterable[str], *, remember: bool = False) -> None:
        """Take up the sitemaps or feeds that a seed's own site announces."""
        if self._query or site_of(f"{page}/") not in self._own_sites:
            return
        urls = [url for link in lists if (url := clean_url(link, page))]
        urls = [url for url in urls if url not in self._dead]
        for url in urls:
            if self._lists.add(url, self._noted[LAST_READ].get(url, 0)):
                self._announced[url] = page
                if remember:
                    self._writer.notes[ANNOUNCED, url] = page
        for host in dict.fromkeys(map(host_of, urls)):
            self._ask_lists(host)

    def redirected(self, url: str, target: str, sitemaps: Iterable[str]) -> None:
        """A seed's site is wherever the seed leads."""
        if url in self._seeds and not self._focus_state.refusal(target):
            self._seeds.add(target)
            self._own_sites.add(site_of(target))
            self.offer(target, sitemaps)

    def finish(self, fetch: Fetch) -> None:
        visit, response = fetch.visit, fetch.response
        if visit.purpose == "result" and response and (link := location(response)):
            self._take(visit, [Found(url) for url in [clean_url(link, visit.url)] if url])
        elif response and has_content(response.status) and not fetch.error:
            self._take(visit, fetch.found)
        elif visit.purpose == "engine" and fetch.status == 404:  # This may mean "no results".
            self._take(visit, [])
        elif fetch.may_retry:  # Noted now, since the crawl may end before the host has rested.
            self._note(visit, cause_of(self._topic, fetch))
        else:
            if fetch.status in (404, 410):
                self._writer.notes[ANNOUNCED, visit.source] = None
                if visit.source in self._announced:
                    self._writer.notes[NOT_FOUND, visit.source] = time.time()
            self.failed(visit, cause_of(self._topic, fetch))

    def take_in(self) -> None:
        """Queue a slice of what was found. A large sitemap at once would stall the crawl.

        Known URLs cost little, so that even short crawls get further into it each time.
        """
        new: dict[str, Seed] = {}
        for _ in range(min(len(self.backlog), _KNOWN_SLICE)):
            if len(new) >= _SLICE:
                break
            purpose, found = self.backlog.popleft()
            url = self._focus_state.parameters.strip(found.url)
            if "#" in url and not self._topic.site(host_of(url)).javascript:
                url = url.partition("#")[0]
            if self._focus_state.refusal(url):
                continue
            if purpose == "list" and (url in new or url in self._focus_state.focus):
                if found.changed:
                    self.changed_at[url] = min(found.changed, time.time())
            elif self._added < MAX_NEW_URLS:
                self._added += 1
                seed = new[url] = Seed(url, purpose, found.words)
                self._writer.add_seed(seed)
                if self._query:  # Asked for now, so an old copy of the results will not do.
                    self.changed_at[url] = time.time()
        self._focus_state.add(new.values())

    def failed(self, visit: Visit, cause: Message) -> None:
        if visit.source not in self._failed and (problem := self._note(visit, cause)):
            self._failed.add(visit.source)
            logger.warning(problem)
        if visit.purpose == "list":
            self._list_done(visit.source, [])
        elif visit.purpose == "engine" and cause.code == "sources.engines_failed":
            self._ask_engine(visit.source)  # Any other failure would meet the next query too.

    def _take(self, visit: Visit, found: list[Found]) -> None:
        source, onward = visit.source, [each for each in found if each.is_source]
        purpose = "engine" if visit.purpose == "result" else visit.purpose
        self.backlog.extend((purpose, each) for each in found if not each.is_source)
        self.take_in()
        if sightings := [each.sighting for each in found if each.sighting]:
            self._writer.feeds[source] = CardReading(time.time(), sightings)
        if len(found) > len(onward) or visit.purpose == "list":
            self._fruitful.add(source)
        self._note(visit, None if source in self._fruitful else Message("sources.no_results"))
        if visit.purpose == "list":
            self._list_done(source, onward)
        elif visit.purpose == "engine":
            for each in onward:
                self._ask(Visit(each.url, "result", source=source))
            self._ask_engine(source)

    def _note(self, visit: Visit, cause: Message | None) -> Message | None:
        """Keep the source's problem for the summary and the report. Its first failure stays."""
        problem = cause and problem_of(self._topic, visit, cause)
        if visit.source not in self._failed:
            self._writer.notes[PROBLEMS, visit.source] = problem and problem.dump()
        return problem

    def _ask_engine(self, engine: str) -> None:
        """One query at a time, so that an engine which says no is asked no more."""
        if self._unasked[engine]:
            words = self._unasked[engine].pop(0)
            if url := clean_url(engine.replace("{query}", quote_plus(words))):
                self._ask(Visit(url, "engine", about=words, source=engine))

    def _ask_lists(self, host: str) -> None:
        for url in self._lists.take(host):
            self._ask(Visit(url, "list", source=url))
        if count := self._lists.left_over(host):
            more = Message("sources.more_sitemaps", host=host, limit=MAX_PER_HOST, count=count)
            self._writer.notes[PROBLEMS, host] = more.dump()
            # So that the next crawl goes on, even if it has no cause to read robots.txt.
            for url, page in self._announced.items():
                if host_of(url) == host:
                    self._writer.notes[ANNOUNCED, url] = page

    def _worth_reading(self, children: list[Found]) -> list[Found]:
        """A shop's listings show what is new, so its sitemaps that claim no change take turns."""
        read = self._noted[LAST_READ]
        resting = [
            child
            for child in children
            if host_of(child.url) in self.shops and (child.changed or 0) < read.get(child.url, 0)
        ]
        resting.sort(key=lambda child: read[child.url])
        skipped = {child.url for child in resting[math.ceil(len(resting) / _RESTING_ROUNDS) :]}
        return [child for child in children if child.url not in skipped]

    def _list_done(self, url: str, children: list[Found]) -> None:
        self._lists.done(url)
        self._writer.notes[LAST_READ, url] = time.time()
        for child in self._worth_reading(children):
            self._lists.add(child.url, self._noted[LAST_READ].get(child.url, 0))
        for host in dict.fromkeys(host_of(each) for each in [url, *(c.url for c in children)]):
            self._ask_lists(host)
