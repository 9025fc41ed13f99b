import json
from decimal import Decimal

import pytest

from index.collection import Collection
from index.engines.embedded import writer
from index.engines.opening import open_engine
from index.record import Record
from index.search.request import SearchRequest
from index.writing.records import put_records

TOPIC = {
    "keywords": ["丝绸", "真丝", "桑蚕丝", "silk"],
    "synonyms": [["素绉缎", "charmeuse"], ["双绉", "crepe de chine"], ["围巾", "scarf"]],
    "fields": {
        "colour": {"labels": ["颜色"], "facet": True},
        "width": {"labels": ["门幅"], "unit": "cm", "facet": True},
    },
}


@pytest.fixture(params=["whoosh"])
def engine_kind(request):
    """Every test that searches depends on this.

    Another engine joins as a parameter that sets whatever makes `open_engine` choose it.
    """
    return request.param


@pytest.fixture
def engine(home, engine_kind, monkeypatch):
    monkeypatch.setattr(writer, "SEGMENT_POSTINGS", 1500)
    opened = open_engine(home, "shop")
    yield opened
    opened.close()


class Shop:
    """A collection with short ways to fill and search it."""

    def __init__(self, home):
        self.home = home
        self.write_topic()
        self.collection = Collection(home, "shop")

    def write_topic(self, **changes):
        text = json.dumps(TOPIC | changes, ensure_ascii=False)
        self.home.topic_path("shop").write_text(text, encoding="utf-8")

    def store(self, *records):
        """A record may be just its name, which is then its id too."""
        made = [Record(r, name=r) if isinstance(r, str) else r for r in records]
        for record in made:
            record.price = None if record.price is None else Decimal(str(record.price))
        with self.collection.database.write() as connection:
            put_records(connection, made, "imported")

    def add(self, *records):
        self.store(*records)
        self.collection.update()

    def search(self, query="", **options):
        return self.collection.search(SearchRequest(query, **options))

    def ids(self, query="", **options):
        return [hit.record.id for hit in self.search(query, **options).hits]


@pytest.fixture
def shop(home, engine_kind):
    made = Shop(home)
    yield made
    made.collection.close()
