"""The settings of a topic file."""

from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tussah_core.topic.file import values as checks
from tussah_core.topic.file.readers import Given, grouped, listed, named, scalar, section
from tussah_core.topic.sample import SAMPLE_START

Strategy = Literal["focused", "best-first", "bfs", "dfs"]
Tunneling = Literal["variable", "fixed", "none"]

# Each type says how its value is read from a file.
_WHOLE, _NUMBER = scalar(checks.whole), scalar(checks.number)
Plain = Annotated[str, scalar()]
Switch = Annotated[bool, scalar(checks.truth)]
Unit = Annotated[str | None, scalar(checks.unit)]
Secret = Annotated[str, scalar(checks.secret)]
Proxy = Annotated[str | None, scalar(checks.proxy)]
Weight = Annotated[float, scalar(checks.weight)]
Amount = Annotated[Decimal, Field(gt=0), _NUMBER]
Selector = Annotated[str, scalar(checks.selector)]
FileType = Annotated[Literal["html", "pdf", "docx", "pptx", "xlsx"], scalar(checks.file_type)]
Words = Annotated[list[Annotated[str, scalar(checks.word)]], listed()]
Urls = Annotated[list[Annotated[str, scalar(checks.url)]], listed(addresses=True)]
Seeds = Annotated[list[Annotated[str, scalar(checks.seed)]], listed(addresses=True)]
Engines = Annotated[list[Annotated[str, scalar(checks.engine)]], listed(addresses=True)]
Patterns = Annotated[list[Annotated[str, scalar(checks.pattern)]], listed(addresses=True)]
Headers = Annotated[dict[str, Secret], named(checks.header_name, holds=str)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        if not isinstance(given, Given):
            return given
        return section(given, [name for name in cls.model_fields if name != "name"], setting_names)


class Scope(Section):
    allow: Patterns = []
    deny: Patterns = []
    types: Annotated[list[FileType], listed()] = ["html"]


class TopicField(Section):
    title: Plain = ""
    labels: Words = []
    # Each facet value, with the other words that mean it.
    values: Annotated[dict[str, Words], named(checks.word)] = {}
    unit: Unit = None
    # What this trade also writes for the unit, such as "mm" for momme.
    unit_names: Annotated[list[Plain], listed()] = []
    facet: Switch = False


class FoundField(TopicField):
    """One that Tussah found. Its `values` join spellings, and are not looked for in other text."""


class Prices(Section):
    currency: Annotated[str | None, scalar(checks.currency)] = None
    # What one of each other currency is worth in `currency`.
    rates: Annotated[dict[str, Amount], named(checks.currency, holds=Decimal)] = {}
    unit: Unit = None
    # How many of `unit` one of each other unit holds, such as roll: 50.
    units: Annotated[dict[str, Amount], named(checks.unit, holds=Decimal)] = {}


class Crawl(Section):
    strategy: Annotated[Strategy, scalar(partial(checks.choice, Strategy))] = "focused"
    tunneling: Annotated[Tunneling, scalar(partial(checks.choice, Tunneling))] = "variable"
    tunnel_steps: Annotated[int, Field(ge=0), _WHOLE] = 2
    epsilon: Annotated[float, Field(ge=0, le=1), _NUMBER] = 0.03
    max_pages: Annotated[int, Field(ge=1), _WHOLE] = 5000
    delay: Annotated[float, Field(ge=0, allow_inf_nan=False), _NUMBER] = 1
    every_hours: Annotated[float, Field(gt=0, allow_inf_nan=False), _NUMBER] = 24
    contact: Secret = ""
    proxy: Proxy = None

    @property
    def every_seconds(self) -> float:
        return self.every_hours * 3600


class Examples(Section):
    on_topic: Urls = []
    off_topic: Urls = []


class Site(Section):
    # A record's or topic's field, and the CSS selector or XPath that finds it.
    rules: Annotated[dict[str, Selector], named(holds=str)] = {}
    headers: Headers = {}
    cookies: Headers = {}
    proxy: Proxy = None
    javascript: Switch = False


class Sources(Section):
    sitemaps: Urls = []
    feeds: Urls = []
    # Results-page URLs with {query} in them.
    engines: Engines = []
    # Pages whose search form is filled with the keywords.
    forms: Urls = []


class Search(Section):
    log: Switch = True
    log_days: Annotated[int, Field(ge=1), _WHOLE] = 90
    find_facets: Switch = True


class Topic(Section):
    name: str = "topic"  # From the file's name.
    title: Plain = ""
    hidden: Switch = False  # From everyone but signed-in editors.
    keywords: Annotated[dict[str, Weight], named(checks.word, holds=float)] = {}
    exclude: Words = []
    synonyms: Annotated[list[Words], grouped] = []
    dictionary: Words = []
    seeds: Seeds = []
    examples: Examples = Examples()
    scope: Scope = Scope()
    fields: Annotated[dict[str, TopicField], named(checks.field_name)] = {}
    prices: Prices = Prices()
    crawl: Crawl = Crawl()
    sites: Annotated[dict[str, Site], named(checks.site, addresses=True)] = {}
    sources: Sources = Sources()
    search: Search = Search()

    @property
    def uses_sample(self) -> bool:
        return self.seeds in ([checks.SAMPLE_SEED], [SAMPLE_START])

    def with_seeds(self, urls: list[str]) -> "Topic":
        """With more seeds, which replace the sample web."""
        own = [] if self.uses_sample else self.seeds
        return self.model_copy(update={"seeds": list(dict.fromkeys(own + urls))}) if urls else self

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
