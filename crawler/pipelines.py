"""The first and the last item pipeline. A home's own, numbered 1 to 899, run between them."""

from contextvars import ContextVar
from functools import cached_property
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from crawler.items import RecordItem, record_of
from crawler.spiders.topic import spider_of
from crawler.store.writer import Outcome
from index.fields import fill_fields
from tussah_core.errors import TussahError
from tussah_core.topic.fields import FieldFiller

# The page whose item is in the pipelines. An item cannot say so itself: a pipeline may replace it.
current_page: ContextVar[Outcome | None] = ContextVar("current_page", default=None)


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @cached_property
    def _filler(self) -> FieldFiller:
        return FieldFiller(spider_of(self._crawler).topic)

    def _is_record(self, item: Any) -> bool:
        """A component may also yield items of other kinds, which only feeds want."""
        if isinstance(item, RecordItem):
            return True
        adapter = ItemAdapter(item)
        return bool(adapter.get("name") and (adapter.get("id") or adapter.get("url")))


class FieldsPipeline(_Pipeline):
    """Fills the topic's fields from an item's specs and name."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, dict) and self._is_record(item):
            fill_fields(self._filler, record := record_of(item))
            item["fields"] = record.fields
        return item


class CatalogPipeline(_Pipeline):
    """Stores each record with its page, in the catalog that the Whoosh index follows."""

    def process_item(self, item: Any) -> Any:
        if item is None:
            raise TussahError("crawl.no_item")
        if self._is_record(item):
            record, run = record_of(item), spider_of(self._crawler).run
            if not (record.fields or isinstance(item, dict)):  # Its class may have no such key.
                fill_fields(self._filler, record)
            if page := current_page.get():
                page.records.append(record)
            elif run:
                run.writer.add_record(record)
        return item
