import pytest

from index.collection import Collection
from index.exchange.importing import ImportOptions, import_file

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
