"""robots.txt, by RFC 9309."""

import asyncio
import math
import time
from collections import OrderedDict, defaultdict
from contextlib import suppress
from dataclasses import dataclass

from protego import Protego
from scrapy import Request
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from crawler.download.client import sent_like
from crawler.download.errors import BadRedirect, Refused, Unreachable
from crawler.download.identity import ROBOT_NAME
from crawler.download.redirects import Download, follow, redirect_target
from crawler.download.responses import is_passing_trouble, status_of
from crawler.download.robots_groups import own_rules
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.urls import absolute_url, origin_of

MAX_BYTES = 500 << 10
LIFETIME = 24 * 3600
MAX_ORIGINS = 5000
DISALLOWED = Message("fetch.disallowed")


@dataclass(frozen=True, slots=True)
class Rules:
    parsed: Protego | None = None
    refusal: Message | None = None  # Why nothing here may be fetched.

    @classmethod
    def of(cls, response: Response) -> "Rules":
        """For the answer at the end of any redirects, unless that is passing trouble."""
        if response.status >= 300:
            return cls()
        body = response.body
        if len(body) > MAX_BYTES:
            body = body[:MAX_BYTES].rpartition(b"\n")[0]  # Half a rule means something else.
        return cls(Protego.parse(own_rules(html_to_unicode("text/plain; charset=utf-8", body)[1])))

    def refuses(self, url: str) -> Message | None:
        if self.parsed and not self.parsed.can_fetch(url, ROBOT_NAME):
            return DISALLOWED
        return self.refusal

    @property
    def crawl_delay(self) -> float:
        delay = self.parsed.crawl_delay(ROBOT_NAME) if self.parsed else None
        return delay if delay and math.isfinite(delay) else 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.parsed.sitemaps) if self.parsed else []


class RobotsCache:
    """The rules of the origins asked most lately."""

    def __init__(self) -> None:
        self._rules: OrderedDict[str, tuple[float, Rules]] = OrderedDict()

    def get(self, origin: str, now: float) -> Rules | None:
        expiry, rules = self._rules.get(origin, (0, None))
        if now >= expiry:
            return None
        self._rules.move_to_end(origin)
        return rules

    def put(self, origin: str, rules: Rules, now: float) -> None:
        self._rules[origin] = (now + LIFETIME, rules)
        if len(self._rules) > MAX_ORIGINS:
            self._rules.popitem(last=False)


def is_search_api(topic: Topic, url: str) -> bool:
    """A JSON search API that the editor configured is used, not crawled: no robots.txt."""
    starts = (engine.partition("{query}")[0] for engine in topic.sources.engines)
    return "format=json" in url and url.startswith(tuple(starts))


class RobotsGuard:
    """Holds every download to the robots.txt that its site really sent.

    The frontier has usually fetched that already, in its host's turn. But components can make
    requests of their own, and can change or supply what the frontier sees.
    """

    def __init__(self, topic: Topic, download: Download) -> None:
        self._topic, self._download = topic, download
        self._cache = RobotsCache()
        # Where robots.txt files have redirected to, and the origins that they are for.
        self._moved: dict[str, set[str]] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def download(self, request: Request) -> Response:
        if not (url := absolute_url(request.url)):
            raise Refused("fetch.scheme")
        origin = origin_of(url)
        if url in self._moved or url == f"{origin}/robots.txt":
            return await self._read_rules(request, url)
        if not is_search_api(self._topic, url):
            rules = self._cache.get(origin, time.time()) or await self.rules(origin, request)
            if refusal := rules.refuses(url):
                raise Refused(refusal)
        return await self._download(request)

    def refusal(self, url: str) -> Message | None:
        """By the files that have been read so far."""
        rules = self._cache.get(origin_of(url), time.time())
        return rules.refuses(url) if rules else None

    def crawl_delay(self, url: str) -> float:
        rules = self._cache.get(origin_of(url), time.time())
        return rules.crawl_delay if rules else 0

    async def _read_rules(self, request: Request, url: str) -> Response:
        response = await self._download(request)
        if not is_passing_trouble(response):
            origins = self._moved.pop(url, set())
            if url == f"{origin_of(url)}/robots.txt":
                origins.add(origin_of(url))
            with suppress(BadRedirect):
                if target := redirect_target(response):
                    self._moved.setdefault(target, set()).update(origins)
                    return response
            rules = Rules.of(response)
            for origin in origins:
                self._cache.put(origin, rules, time.time())
        return response

    async def rules(self, origin: str, request: Request) -> Rules:
        async with self._turns[origin]:
            if rules := self._cache.get(origin, time.time()):
                return rules
            try:
                response = await follow(self._download, sent_like(request, f"{origin}/robots.txt"))
                if is_passing_trouble(response):
                    raise Unreachable("fetch.robots", cause=status_of(response))
                rules = Rules.of(response)
            except BadRedirect:
                rules = Rules()
            self._cache.put(origin, rules, time.time())
            return rules
