"""Sites' templates. They are derived from the observations that are stored with each page."""

from collections import Counter

from sqlalchemy import bindparam, select

from crawler.template.learning import WINDOW, Template, learn
from crawler.template.observation import load
from index.catalog.database import Database
from index.catalog.tables import observations, pages
from tussah_core.urls import host_of

_RELEARN_EVERY = 10  # Pages of one site.
_LATEST = (
    select(observations.c.choices)
    .where(observations.c.host == bindparam("host"), observations.c.is_product)
    .order_by(observations.c.fetched.desc(), observations.c.url)
    .limit(WINDOW)
)


class SiteTemplates:
    """Gives the template for a page, which is at most a few of its site's pages old."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._templates: dict[str, Template] = {}
        self._asked: Counter[str] = Counter()

    def __call__(self, url: str) -> Template:
        host = host_of(url)
        if self._asked[host] % _RELEARN_EVERY == 0:
            self._templates[host] = site_template(self._database, host)
        self._asked[host] += 1
        return self._templates[host]


def site_template(database: Database, host: str) -> Template:
    with database.read() as connection:
        return learn([load(text) for text in connection.scalars(_LATEST, {"host": host})])


def outdated_pages(database: Database) -> dict[str, Template]:
    """The pages on topic that their site's template would now read otherwise, each with it."""
    with database.read() as connection:
        hosts = list(connection.scalars(select(observations.c.host).distinct()))
    query = select(*observations.c["url", "choices"]).join(pages, pages.c.url == observations.c.url)
    query = query.where(pages.c.on_topic, pages.c.outcome == "ok")
    found: dict[str, Template] = {}
    for host in hosts:
        template = site_template(database, host)
        with database.read() as connection:
            rows = connection.execute(query.where(observations.c.host == host))
            found |= {url: template for url, text in rows if template.would_change(load(text))}
    return found
