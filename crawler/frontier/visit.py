"""One request that the frontier wants made, and what came back."""

from dataclasses import dataclass, field
from typing import Literal

from scrapy import Request
from scrapy.http import Response

from crawler.analysis.results import PageAnalysis, RawPage
from crawler.download.responses import content_type, header
from crawler.sources.found import Found
from crawler.store.pages import PageState
from tussah_core.errors import TussahError
from tussah_core.urls import host_of

# A "probe" asks for a page without one of its parameters.
# A "custom" request is a component's, with a callback of its own. A "result" is an engine's link
# that hides its target.
Purpose = Literal["page", "probe", "robots", "list", "engine", "result", "form", "custom"]


@dataclass(slots=True)
class Visit:
    url: str
    purpose: Purpose = "page"
    before: PageState | None = None  # Set for a revisit.
    request: Request | None = None  # Made by a component, or for a step of a redirect.
    address: str | None = None  # The URL that `request` asks for, which may hold a session id.
    about: str = ""  # The origin that a robots.txt is for, or the words that a source is asked.
    source: str = ""  # The sitemap, feed, engine or form that it is for, whatever the redirects.
    failures: int = 0
    trail: tuple[str, ...] = ()  # The URLs that redirected here.
    gist: int = 0  # For a probe: the page's gist when it had the parameter named in `about`.
    is_listing: bool = False  # Read for its cards, which are to confirm stored products.
    is_move: bool = False  # A stored page now redirects here.

    @property
    def host(self) -> str:
        return host_of(self.address or self.url)

    @property
    def conditions(self) -> dict[str, str]:
        """The headers that let a site answer "not modified"."""
        if not self.before or self.before.digest is None:
            return {}
        known = {"If-None-Match": self.before.etag, "If-Modified-Since": self.before.last_modified}
        return {name: value for name, value in known.items() if value}


@dataclass(slots=True)
class Fetch:
    visit: Visit
    ended: float
    reached_host: bool  # Not answered by the cache or a middleware.
    response: Response | None = None
    error: TussahError | None = None
    may_retry: bool = False
    analysis: PageAnalysis | None = None
    found: list[Found] = field(default_factory=list)

    @property
    def status(self) -> int | None:
        return self.response.status if self.response else None


def raw_page(url: str, response: Response) -> RawPage:
    return RawPage(url, response.body, content_type(response), header(response, "X-Robots-Tag"))
