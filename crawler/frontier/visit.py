"""One request that the frontier wants made, and what came back."""

from dataclasses import dataclass, field
from typing import Literal

from crawler.analysis.results import PageAnalysis, RawPage
from crawler.download.client import Answer
from crawler.sources.found import Found
from crawler.store.pages import PageState
from crawler.store.writer import Outcome
from tussah_core.errors import TussahError
from tussah_core.urls import host_of

Purpose = Literal["page", "robots", "list", "engine", "form"]


@dataclass(slots=True)
class Visit:
    url: str
    purpose: Purpose = "page"
    before: PageState | None = None  # Set for a revisit.
    address: str | None = None  # What to ask for, when the site insists on its session id.
    about: str = ""  # The origin that a robots.txt is for, or the query that a form is to get.
    failures: int = 0
    trail: tuple[str, ...] = ()  # The URLs that redirected here.

    @property
    def hops(self) -> int:
        return len(self.trail)

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def conditions(self) -> dict[str, str]:
        """The headers that let a site answer "not modified"."""
        if not self.before or self.before.digest is None:
            return {}
        known = {"If-None-Match": self.before.etag, "If-Modified-Since": self.before.last_modified}
        return {name: value for name, value in known.items() if value}


@dataclass(slots=True)
class Fetch:
    """A visit on its way through the pipelines."""

    visit: Visit
    ended: float = 0
    answer: Answer | None = None
    error: TussahError | None = None
    analysis: PageAnalysis | None = None
    found: list[Found] = field(default_factory=list)
    outcome: Outcome | None = None

    @property
    def raw(self) -> RawPage:
        assert self.answer
        return RawPage(
            self.visit.url, self.answer.body, self.answer.content_type, self.answer.robots
        )

    def __repr__(self) -> str:
        return f"<Fetch {self.visit.url}>"
