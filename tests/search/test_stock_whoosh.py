"""Whoosh's own reader and searcher work on the index."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from whoosh.index import open_dir
from whoosh.qparser import QueryParser
from whoosh.query import Term

from index.catalog.tables import records
from index.engines.protocol import Document, Impacts, State
from index.record import Record
from index.writing.records import change_records

WORDS = ["silk", "wool", "scarf", "tie", "red"]


@pytest.fixture
def engine_kind():
    return "whoosh"


def opened(home):
    return open_dir(str(home.data("shop") / "index"))


def found(hits):
    return sorted((hit["id"], hit["name"]) for hit in hits)


@pytest.mark.parametrize("count", [1, 300, 6000])
def test_every_term_is_found_in_its_place(home, engine, monkeypatch, count):
    monkeypatch.setattr("index.engines.embedded.writer.SEGMENT_POSTINGS", 10**6)
    monkeypatch.setattr("index.engines.embedded.contents._PIECE", 700)
    chance = random.Random(count)
    words = {"".join(chance.choices("a_丝\0é", k=chance.randint(1, 14))) for _ in range(count)}
    owners = {word: sorted(chance.sample(range(40), chance.choice([1, 2, 30]))) for word in words}
    terms = [{word: 9 for word, its in owners.items() if n in its} for n in range(40)]
    writer = engine.writer(rebuild=True)
    writer.apply([Document(n, Impacts.of(terms[n]), " ", {}, None, 0, 0) for n in range(40)], [])
    writer.commit(State(1, "", 1))
    with opened(home).reader() as reader:
        assert list(reader.lexicon("terms")) == sorted(word.encode() for word in words)
        assert {word: list(reader.postings("terms", word).all_ids()) for word in words} == owners
        assert ("terms", "absent") not in reader


def test_hits_stay_right_through_updates_deletes_and_merges(shop):
    chance, names = random.Random(1), {}
    for step in range(25):
        batch = {
            f"r{chance.randrange(80)}": " ".join([*chance.sample(WORDS, 2), f"第{step}批"])
            for _ in range(chance.choice([1, 5, 60]))
        }
        shop.store(*(Record(id, name=name) for id, name in batch.items()))
        names |= batch
        gone = chance.sample(sorted(names), len(names) // 5)
        with shop.collection.database.write() as connection:
            change_records(connection, records.c.id.in_(gone), gone=True)
        names = {id: name for id, name in names.items() if id not in gone}
        shop.collection.update()

        index = opened(shop.home)
        with index.searcher() as searcher:
            assert found(searcher.all_stored_fields()) == sorted(names.items())
            for word in WORDS:
                wanted = sorted((id, name) for id, name in names.items() if word in name.split())
                assert found(searcher.search(Term("terms", word), limit=None)) == wanted
                top = searcher.search(QueryParser("terms", index.schema).parse(word), limit=3)
                assert len(top) == len(wanted)
                assert len(set(found(top)) & set(wanted)) == min(3, len(wanted))
            both = QueryParser("terms", index.schema).parse("Silk scarf")
            assert found(searcher.search(both, limit=None)) == sorted(
                (id, name) for id, name in names.items() if "silk" in name and "scarf" in name
            )


def test_a_segment_large_enough_for_whoosh_to_store_offsets(home, engine):
    count = 2**15 + 10
    writer = engine.writer(rebuild=True)
    terms = [{}] * (count - 1) + [{"silk": 9}]
    writer.apply(
        [
            Document(n, Impacts.of(terms[n]), " ", {}, None, 0, False, f"r{n}", "绸")
            for n in range(count)
        ],
        [],
    )
    writer.commit(State(1, "", 1))
    with opened(home).searcher() as searcher:
        assert found(searcher.search(Term("terms", "silk"))) == [(f"r{count - 1}", "绸")]


def test_the_documented_example_runs_without_tussah(shop):
    shop.add(Record("a", name="Silk scarf"), Record("b", name="真丝围巾"), "wool")
    page = Path(__file__).parents[2] / "docs" / "methods" / "search.md"
    (example,) = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    packages = ["index", "crawler", "webapp", "tussah", "tussah_core"]
    hiding = f"import sys; sys.modules.update(dict.fromkeys({packages}))\n"
    command = [sys.executable, "-X", "utf8", "-c", hiding + example.replace("/silk/", "/shop/")]
    printed = subprocess.check_output(command, cwd=shop.home.root, encoding="utf-8")
    assert sorted(printed.splitlines()) == ["a Silk scarf", "b 真丝围巾"]
