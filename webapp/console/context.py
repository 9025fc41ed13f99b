"""A topic as an editor sees it."""

from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from babel.dates import format_timedelta
from flask import render_template, url_for

from tussah_core.topic.rates import Rates, Terms
from tussah_core.topic.schema import Topic
from webapp.console.jobs import Activity, jobs
from webapp.site.context import SiteContext
from webapp.site.prices import PriceWriter

if TYPE_CHECKING:
    from crawler.report.verdict import CrawlVerdict


class ConsoleContext(SiteContext):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.topic = self.collection.topic  # As its file has it.
        self.home, self.database = self.collection.home, self.collection.database

    @cached_property
    def activity(self) -> Activity:
        return jobs().activity(self.name, self.database)

    @cached_property
    def crawled(self) -> Topic:
        """The topic with all its seeds."""
        from crawler.store.focus_state import as_crawled

        return as_crawled(self.topic, self.database)

    @cached_property
    def verdict(self) -> "CrawlVerdict | None":
        """Of the latest crawl, unless it is still running."""
        from crawler.report.verdict import verdict

        activity = self.activity
        if activity.phase in ("starting", "crawling"):
            return None
        return verdict(self.database, self.crawled, activity.run, activity.crawl_failure)

    @cached_property
    def prices(self) -> PriceWriter:
        """An editor sees what sellers state, and needs no index for it."""
        return PriceWriter(Rates(self.topic.prices), Terms(), self.language)

    def link(self, view: str, **arguments: Any) -> str:
        return url_for(f"console.{view}", name=self.name, **arguments)

    def page(self, template: str, **context: Any) -> str:
        return render_template(f"console/{template}.html", console=self, **context)

    def ago(self, seconds: float) -> str:
        """Unlike a time of day, this is right in the editor's time zone too."""
        since = datetime.fromtimestamp(seconds, UTC) - datetime.now(UTC)
        return format_timedelta(since, add_direction=True, locale=self.language)
