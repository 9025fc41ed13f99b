import json
from types import SimpleNamespace

import pytest

from index.collection import Collection
from index.exchange.importing import ImportOptions, import_file
from index.exchange.reading import Reading
from index.exchange.values import BadRow
from tussah_core.topic.schema import Topic

TOPIC = """
keywords: [tea]
prices: {currency: CNY}
fields:
  origin: {labels: [产地], facet: true}
  weight: {labels: [净含量], unit: g, facet: true}
"""


@pytest.fixture
def open_topic(home):
    opened = []

    def open_topic(name):
        (home.root / "topics" / f"{name}.yaml").write_text(TOPIC, encoding="utf-8")
        opened.append(Collection(home, name))
        return opened[-1]

    yield open_topic
    for collection in opened:
        collection.close()


@pytest.fixture
def tea(open_topic):
    return open_topic("tea")


@pytest.fixture
def load(tea, tmp_path):
    """Imports text or bytes as a file, and returns all of the topic's records."""

    def load(content, name="file.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        import_file(tea, path, ImportOptions(**options))
        return list(tea.records.where())

    return load


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as an import would, without storing anything."""
    topic = Topic(keywords={"silk": 1}, fields={"origin": {"labels": ["产地"]}})

    def read(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reading, records = Reading(path, topic, **options), []
        for row in reading:
            if isinstance(row.record, BadRow):
                raise BadRow("import.problem", place=row.place, reason=row.record.message)
            records.append(row.record)
        return SimpleNamespace(
            records=records,
            published=json.dumps([record.to_json() for record in records], ensure_ascii=False),
            notices="\n".join(map(str, reading.notices())),
            meanings={
                column.header: column.left_out or column.meaning for column in reading.columns
            },
        )

    return read
