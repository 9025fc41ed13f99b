"""Holds visits back until their origin's robots.txt has been read."""

import time

from crawler.download.errors import BadRedirect
from crawler.download.robots import RobotsCache, Rules
from crawler.frontier.hosts import PATIENCE, Hosts
from crawler.frontier.queues import VisitQueue
from crawler.frontier.visit import Fetch, Visit
from tussah_core.messages import Message
from tussah_core.urls import host_of, origin_of


class RobotsGate:
    def __init__(self, hosts: Hosts) -> None:
        self.queue = VisitQueue()  # The requests for the files themselves.
        self.unready: set[str] = set()  # Hosts whose file is on its way, which get no more visits.
        self._hosts, self._cache = hosts, RobotsCache()
        self._parked: dict[str, list[Visit]] = {}

    def rules_or_park(self, visit: Visit, now: float) -> Rules | None:
        """The rules for a visit. If they are not known yet, it waits here for `release`."""
        origin = origin_of(visit.address or visit.url)
        if not (rules := self._cache.get(origin, now)):
            if origin not in self._parked:
                self.queue.add(Visit(f"{origin}/robots.txt", "robots", about=origin))
            self._parked.setdefault(origin, []).append(visit)
            self.unready.add(visit.host)
        return rules

    def known_rules(self, url: str) -> Rules | None:
        return self._cache.get(origin_of(url), time.time())

    def disallows(self, url: str) -> bool:
        """Whether a robots.txt that has already been read forbids a URL."""
        rules = self.known_rules(url)
        return bool(rules and rules.refuses(url))

    def release(self, origin: str) -> list[Visit]:
        self.unready.discard(host_of(f"{origin}/"))
        return self._parked.pop(origin)

    def failed(self, fetch: Fetch, trouble: Message) -> Message:
        """Rest the host. By RFC 9309, nothing may be fetched while robots.txt cannot be had."""
        host, now = host_of(f"{fetch.visit.about}/"), fetch.ended
        self._hosts[host].trouble = cause = Message("fetch.robots", cause=trouble)
        self._hosts.rest(host, now + 5 * PATIENCE + self._hosts.delay, now)
        return cause

    def read(self, fetch: Fetch) -> Rules:
        origin, now = fetch.visit.about, fetch.ended
        if fetch.reached_host and fetch.error and not isinstance(fetch.error, BadRedirect):
            rules = Rules(refusal=Message("fetch.robots", cause=fetch.error.message))
        else:  # If a middleware kept the file from us, the download handler will read it.
            rules = Rules.of(fetch.response) if fetch.response else Rules()
        self._cache.put(origin, rules, now)
        host = host_of(f"{origin}/")
        self._hosts[host].crawl_delay = max(self._hosts[host].crawl_delay, rules.crawl_delay)
        self._hosts.review(host, now)
        return rules
