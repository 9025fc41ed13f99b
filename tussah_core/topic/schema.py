"""The settings of a topic file."""

from decimal import Decimal
from typing import Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field

SAMPLE_SEED = "sample"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Scope(Section):
    allow: list[str] = []
    deny: list[str] = []
    types: list[Literal["html", "pdf", "docx", "pptx", "xlsx"]] = ["html"]


class TopicField(Section):
    title: str = ""
    labels: list[str] = []
    # Each facet value, with the other words that mean it.
    values: dict[str, list[str]] = {}
    unit: str | None = None
    # What this trade also writes for the unit, such as "mm" for momme.
    unit_names: list[str] = []
    facet: bool = False


class Prices(Section):
    currency: str | None = None
    # What one of each other currency is worth in `currency`.
    rates: dict[str, Decimal] = {}
    unit: str | None = None
    # How many of `unit` one of each other unit holds, such as roll: 50.
    units: dict[str, Decimal] = {}


class Crawl(Section):
    strategy: Literal["focused", "best-first", "bfs", "dfs"] = "focused"
    tunneling: Literal["variable", "fixed", "none"] = "variable"
    tunnel_steps: int = Field(default=2, ge=0)
    epsilon: float = Field(default=0.03, ge=0, le=1)
    max_pages: int = Field(default=5000, ge=1)
    delay: float = Field(default=1, ge=0, allow_inf_nan=False)
    every_hours: float = Field(default=24, gt=0, allow_inf_nan=False)
    contact: str = ""


class Examples(Section):
    on_topic: list[str] = []
    off_topic: list[str] = []


class Site(Section):
    # A record's or topic's field, and the CSS selector or XPath that finds it.
    rules: dict[str, str] = {}
    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    proxy: str | None = None
    javascript: bool = False


class Sources(Section):
    sitemaps: list[str] = []
    feeds: list[str] = []
    # Results-page URLs with {query} in them.
    engines: list[str] = []
    # Pages whose search form is filled with the keywords.
    forms: list[str] = []


class Search(Section):
    log: bool = True
    log_days: int = Field(default=90, ge=1)


class Topic(Section):
    name: str = "topic"  # From the file's name.
    title: str = ""
    keywords: dict[str, float]
    exclude: list[str] = []
    synonyms: list[list[str]] = []
    dictionary: list[str] = []
    seeds: list[str] = []
    examples: Examples = Examples()
    scope: Scope = Scope()
    fields: dict[str, TopicField] = {}
    prices: Prices = Prices()
    crawl: Crawl = Crawl()
    sites: dict[str, Site] = {}
    sources: Sources = Sources()
    search: Search = Search()

    @property
    def uses_sample(self) -> bool:
        return self.seeds == [SAMPLE_SEED]

    @property
    def has_start(self) -> bool:
        """Whether a crawl has anywhere to begin."""
        return bool(self.seeds) or any(dict(self.sources).values())

    def site(self, host: str) -> Site:
        """The settings for a host (with its port, if any). `www.` makes no difference."""
        bare = host.removeprefix("www.")
        return (
            self.sites.get(host) or self.sites.get(bare) or self.sites.get(f"www.{bare}") or NO_SITE
        )


NO_SITE = Site()


def setting_names(model: type[Section] = Topic, prefix: str = "") -> list[str]:
    """Every setting, such as crawl.delay, with * for a name of the editor's choice."""
    names = []
    for name, field in model.model_fields.items():
        kind, below = field.annotation, f"{prefix}{name}."
        if get_origin(kind) is dict:
            kind, below = get_args(kind)[1], f"{below}*."
        names.append(prefix + name)
        if isinstance(kind, type) and issubclass(kind, Section):
            names += setting_names(kind, below)
    return [name for name in names if name != "name"]
