"""What is particular to the Whoosh engine."""

import json
import os

import pytest
from whoosh.index import open_dir

from index.engines.embedded import postings
from index.engines.embedded.segment import Segment


@pytest.fixture
def engine_kind():
    return "whoosh"


def folder(shop):
    return shop.home.data("shop") / "index"


def test_many_commits_leave_few_segments(shop):
    for number in range(30):
        shop.add(f"silk {number}")
    assert len(list(folder(shop).glob("*.pst"))) < 9
    assert shop.search("silk").total == 30


def test_a_commit_reads_only_its_own_segment(shop, monkeypatch):
    shop.add(*(f"silk {number}" for number in range(20)))
    shop.search("silk")
    shop.add("silk tie")
    sizes, read = [], Segment.postings
    monkeypatch.setattr(
        Segment, "postings", lambda s, t: sizes.append(len(s.headers)) or read(s, t)
    )
    assert shop.search("silk").total == 21
    assert set(sizes) == {1}


def test_the_cache_keeps_within_its_bound(shop, monkeypatch):
    monkeypatch.setattr(postings, "CACHE_BYTES", 5000)
    shop.add(*(f"silk {number}" for number in range(50)))
    assert all(shop.ids(f"silk {number}") == [f"silk {number}"] for number in range(50))
    assert 0 < shop.collection._indexer.engine._cache.bytes <= 5000


@pytest.mark.parametrize(
    "pattern", ["*.pst", "*.trm", "*.npz", "*.seq", "*.col", "*.toc", "*.json"]
)
@pytest.mark.parametrize("harm", ["cut", "flip", "remove"])
def test_a_damaged_index_is_rebuilt(shop, pattern, harm):
    shop.add("silk scarf", "wool scarf")
    shop.collection._indexer.close()
    (path,) = folder(shop).glob(pattern)
    data = path.read_bytes()
    path.unlink()
    if harm != "remove":
        path.write_bytes(data[:9] if harm == "cut" else data[:9] + bytes(b ^ 1 for b in data[9:]))
    assert shop.ids('"silk scarf"') == ["silk scarf"]


@pytest.mark.parametrize("pattern", ["*.pst", "*.seq"])
def test_damage_while_the_index_is_open_is_noticed(shop, pattern):
    shop.add("silk scarf", "wool scarf")
    next(folder(shop).glob(pattern)).write_bytes(b"junk")
    assert shop.ids('"silk scarf"') == ["silk scarf"]


def test_an_open_file_that_is_written_over_at_its_own_length_is_noticed(shop, monkeypatch):
    monkeypatch.setattr("index.engines.embedded.engine.WATCH_SECONDS", 0)
    shop.add("silk scarf", "scarf silk")
    path = next(folder(shop).glob("*.seq"))
    path.write_bytes(bytes(path.stat().st_size))
    os.utime(path, (0, 0))  # A file system's clock may be coarse.
    assert shop.ids('"silk scarf"', exact=True) == ["silk scarf"]


def test_an_index_that_vanishes_as_an_update_starts_is_rebuilt_whole(shop, monkeypatch):
    shop.add("silk scarf")
    engine = shop.collection._indexer.engine
    writer = engine.writer

    def vanish(*, rebuild):
        (folder(shop) / "manifest.json").unlink(missing_ok=True)
        return writer(rebuild=rebuild)

    monkeypatch.setattr(engine, "writer", vanish)
    shop.add("silk tie")
    assert shop.search("silk").total == 2


def test_an_index_of_the_first_format_is_rebuilt(shop):
    shop.add("silk scarf")
    shop.collection._indexer.close()
    path = folder(shop) / "manifest.json"
    manifest = json.loads(path.read_text())
    (stored,) = folder(shop).glob("*.col")
    stored.unlink()
    del manifest["checksums"][stored.name]
    path.write_text(json.dumps(manifest | {"format": 1}))
    assert shop.ids("silk") == ["silk scarf"]
    with open_dir(str(folder(shop))).searcher() as searcher:
        assert searcher.stored_fields(0) == {"id": "silk scarf", "name": "silk scarf"}
