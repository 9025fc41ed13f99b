"""Chooses the proxy for a request."""

from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from crawler.download.addresses import is_private_host
from crawler.download.sites import expand
from tussah_core.errors import TussahError
from tussah_core.topic.proxy import DIRECT, proxy_url
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of, origin_of


class Proxies:
    """The site's own, or else the topic's, or else the machine's. Fails at once on a bad one."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._common = None if topic.uses_sample else topic.crawl.proxy
        given = {f"sites.{host}.proxy": site.proxy for host, site in topic.sites.items()}
        self._parsed = {
            typed: parse_proxy(expand(typed, setting), setting)
            for setting, typed in (given | {"crawl.proxy": self._common}).items()
            if typed
        }
        machine = {} if self._common or topic.uses_sample else getproxies()
        self._machine = {
            scheme: parse_proxy(machine[name], f"{name.upper()}_PROXY")
            for scheme in ("http", "https")
            if (name := next((n for n in (scheme, "all", "socks") if n in machine), None))
        }
        self._of_origin = lru_cache(maxsize=4096)(self._choose)

    def of(self, url: str) -> URL | None:
        return self._of_origin(origin_of(url))

    def _choose(self, origin: str) -> URL | None:
        host, url = host_of(origin), URL(origin, encoded=True)
        if typed := self._topic.site(host).proxy or self._common:
            return self._parsed[typed]
        proxy = self._machine.get(url.scheme)
        if not proxy or is_private_host(url.raw_host or "") or proxy_bypass(host):
            return None
        return proxy


def parse_proxy(text: str, setting: str) -> URL | None:
    """None for no proxy. The error never repeats the text, which may hold a password."""
    try:
        return URL(proxy_url(text)) if text and text != DIRECT else None
    except ValueError:
        raise TussahError("fetch.not_a_proxy", setting=setting) from None
