"""Asks the topic's sitemaps, feeds, search engines and search forms for places to start."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from urllib.parse import quote_plus

from crawler.frontier.visit import Fetch, Purpose, Visit
from crawler.store.knowledge import Knowledge, start_urls
from crawler.store.ledger import Ledger, Seed
from topics.schema import Topic
from topics.urls import clean_url, host_of

logger = logging.getLogger(__name__)

MAX_QUERIES = 8
MAX_LISTS_PER_HOST = 50


def queries_for(topic: Topic) -> list[str]:
    return sorted(topic.keywords, key=lambda word: -topic.keywords[word])[:MAX_QUERIES]


class Sources:
    def __init__(
        self, topic: Topic, knowledge: Knowledge, ledger: Ledger, ask: Callable[[Visit], None]
    ) -> None:
        self._topic, self._knowledge, self._ledger, self._ask = topic, knowledge, ledger, ask
        self._own_sites = {_site(url) for url in start_urls(topic)}
        self._lists: set[str] = set()
        self._lists_per_host: Counter[str] = Counter()
        self._query = ""
        # What sitemaps and feeds say has changed, and when. The run turns these into revisits.
        self.changed_at: dict[str, float] = {}

    def begin(self, query: str = "") -> None:
        sources, self._query = self._topic.sources, query
        for template in sources.engines:
            for words in [query] if query else queries_for(self._topic):
                if url := clean_url(template.replace("{query}", quote_plus(words))):
                    self._ask(Visit(url, "engine"))
        # On demand, any search form on a seed's page is worth a try.
        for url in dict.fromkeys([*sources.forms, *(start_urls(self._topic) if query else ())]):
            self._ask(Visit(url, "form", about=query))
        for url in (*sources.sitemaps, *sources.feeds):
            self._list(url)

    def offer(self, page: str, lists: Iterable[str]) -> None:
        """Take up the sitemaps or feeds that a seed's own site announces."""
        for link in lists if not self._query and _site(f"{page}/") in self._own_sites else ():
            if url := clean_url(link, page):
                self._list(url)

    def is_api(self, visit: Visit) -> bool:
        """A JSON search API that the editor configured is used, not crawled: no robots.txt."""
        return visit.purpose == "engine" and "format=json" in visit.url and not visit.hops

    def finish(self, fetch: Fetch, trouble: str | None) -> None:
        visit, answer = fetch.visit, fetch.answer
        if trouble or fetch.error or not answer or answer.status != 200:
            self.failed(visit, trouble or str(fetch.error or f"status {answer and answer.status}"))
        for found in fetch.found:
            if found.is_list:
                self._list(found.url)
            elif self._knowledge.refusal(found.url):
                continue
            elif visit.purpose != "list" or found.url not in self._knowledge.focus:
                seed = Seed(found.url, visit.purpose, found.words)
                self._knowledge.add(seed)
                self._ledger.add_seed(seed)
                if self._query:  # Asked for now, so an old copy of the results will not do.
                    self.changed_at[found.url] = fetch.ended
            elif found.changed:
                self.changed_at[found.url] = min(found.changed, fetch.ended)

    def failed(self, visit: Visit, cause: str) -> None:
        guessed = visit.purpose == "form" and visit.url not in self._topic.sources.forms
        if not guessed:
            logger.warning("Could not use the %s %s: %s", _NAMES[visit.purpose], visit.url, cause)

    def _list(self, url: str) -> None:
        if url not in self._lists and self._lists_per_host[host_of(url)] < MAX_LISTS_PER_HOST:
            self._lists.add(url)
            self._lists_per_host[host_of(url)] += 1
            self._ask(Visit(url, "list"))


_NAMES: dict[Purpose, str] = {"list": "sitemap or feed", "engine": "engine", "form": "search form"}


def _site(url: str) -> str:
    return host_of(url).removeprefix("www.")
