"""Decides what a page is and gathers its record."""

from dataclasses import dataclass

from crawler.page import Page
from index.record import Kind, Record, id_for
from topics.schema import Topic


@dataclass(slots=True)
class Extraction:
    kind: Kind
    records: list[Record]  # The page's own, then the rows of its price lists.
    sources: dict[str, str]  # Where each value of the page's own record came from.


class Extractor:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic

    def extract(self, page: Page) -> Extraction:
        record = Record(id_for(page.url), page.url, "article", page.title, page.text)
        record.filetype = page.filetype
        return Extraction(record.kind, [record], {"name": "title"})
