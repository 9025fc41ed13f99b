"""Asks the topic's sitemaps, feeds, search engines and search forms for places to start."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from urllib.parse import quote_plus

from crawler.download.responses import has_content
from crawler.frontier.visit import Fetch, Purpose, Visit
from crawler.sources.found import Found
from crawler.store.focus_state import FocusState
from crawler.store.writer import BatchWriter, Seed
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url, host_of, site_of

logger = logging.getLogger(__name__)

MAX_QUERIES = 8
MAX_LISTS_PER_HOST = 50
MAX_NEW_URLS = 200_000
_SLICE = 300


def queries_for(topic: Topic) -> list[str]:
    return sorted(topic.keywords, key=lambda word: -topic.keywords[word])[:MAX_QUERIES]


class SourcePoller:
    def __init__(
        self,
        topic: Topic,
        focus_state: FocusState,
        writer: BatchWriter,
        ask: Callable[[Visit], None],
    ) -> None:
        self._topic, self._focus_state, self._writer, self._ask = topic, focus_state, writer, ask
        self._own_sites = {site_of(url) for url in topic.seeds}
        self._lists: set[str] = set()
        self._lists_per_host: Counter[str] = Counter()
        self._query = ""
        self._added = 0
        self.backlog: deque[tuple[Purpose, Found]] = deque()
        # What sitemaps and feeds say has changed, and when. The run turns these into revisits.
        self.changed_at: dict[str, float] = {}

    def begin(self, query: str, announced: dict[str, str]) -> None:
        sources, self._query = self._topic.sources, query
        for template in sources.engines:
            for words in [query] if query else queries_for(self._topic):
                if url := clean_url(template.replace("{query}", quote_plus(words))):
                    self._ask(Visit(url, "engine"))
        # On demand, any search form on a seed's page is worth a try.
        for url in dict.fromkeys([*sources.forms, *(self._topic.seeds if query else ())]):
            self._ask(Visit(url, "form", about=query))
        for url in (*sources.sitemaps, *sources.feeds):
            self._list(url)
        for url, page in announced.items():
            self.offer(page, [url])

    def offer(self, page: str, lists: Iterable[str], *, remember: bool = False) -> None:
        """Take up the sitemaps or feeds that a seed's own site announces."""
        for link in lists if not self._query and site_of(f"{page}/") in self._own_sites else ():
            if (url := clean_url(link, page)) and self._list(url) and remember:
                self._writer.announced[url] = page

    def finish(
        self,
        fetch: Fetch,
    ) -> None:
        visit = fetch.visit
        if fetch.error or not has_content(fetch.status or 0):
            status = Message("fetch.status", status=fetch.status)
            self.failed(visit, fetch.error.message if fetch.error else status)
        if fetch.status in (404, 410):
            self._writer.announced[visit.url] = None
        self.backlog.extend((visit.purpose, found) for found in fetch.found)
        self.take_in()

    def take_in(self) -> None:
        """Queue a slice of what was found. A large sitemap at once would stall the crawl."""
        for _ in range(min(len(self.backlog), _SLICE)):
            purpose, found = self.backlog.popleft()
            if found.is_list:
                self._list(found.url)
            elif self._focus_state.refusal(found.url):
                continue
            elif purpose == "list" and found.url in self._focus_state.focus:
                if found.changed:
                    self.changed_at[found.url] = min(found.changed, time.time())
            elif self._added < MAX_NEW_URLS:
                self._added += 1
                seed = Seed(found.url, purpose, found.words)
                self._focus_state.add(seed)
                self._writer.add_seed(seed)
                if self._query:  # Asked for now, so an old copy of the results will not do.
                    self.changed_at[found.url] = time.time()

    def failed(self, visit: Visit, cause: Message) -> None:
        guessed = visit.purpose == "form" and visit.url not in self._topic.sources.forms
        if not guessed:
            logger.warning(Message("crawl.unusable", url=visit.url, cause=cause))

    def _list(self, url: str) -> bool:
        has_room = self._lists_per_host[host_of(url)] < MAX_LISTS_PER_HOST
        if is_new := url not in self._lists and has_room:
            self._lists.add(url)
            self._lists_per_host[host_of(url)] += 1
            self._ask(Visit(url, "list"))
        return is_new
