"""What the topic file adds to requests for a site: headers and cookies."""

import os
import re
from dataclasses import dataclass, field

from tussah_core.errors import TussahError
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of, site_of

_REFERENCE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Extras:
    headers: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)


class SiteExtras:
    """Looked up for each request's own host, so nothing follows a redirect to another site."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        typed = [*topic.seeds, *(url for urls in dict(topic.sources).values() for url in urls)]
        secure = {site_of(url) for url in typed if url.startswith("https://")}
        plain = {site_of(url) for url in typed if url.startswith("http://")}
        self._https_only = secure - plain

    def check(self) -> None:
        """Fail at the start, rather than at a site's first page, if a secret is missing."""
        for host in self._topic.sites:
            self.of(f"https://{host}/")

    def of(self, url: str) -> Extras:
        host = host_of(url)
        site = self._topic.site(host)
        if url.startswith("http://") and site_of(url) in self._https_only:
            return Extras()  # A stray http link must not send secrets in the clear.
        return Extras(
            {name: expand(value, f"sites.{host}") for name, value in site.headers.items()},
            {name: expand(value, f"sites.{host}") for name, value in site.cookies.items()},
        )


def expand(text: str, setting: str) -> str:
    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise TussahError("crawl.missing_variable", setting=setting, variable=match[1])
        return os.environ[match[1]].strip()

    return _REFERENCE.sub(value, text)
