"""What a cluster adds to an engine's duties: shards, limits, aliases and other writers."""

import random
import shutil
from contextlib import closing

import pytest

from index.engines.opening import open_engine
from index.engines.opensearch import layout, writer
from index.engines.protocol import (
    WORD,
    Clause,
    Document,
    Impacts,
    Match,
    Plan,
    State,
    Term,
    Unavailable,
)
from index.engines.sorts import SORTS
from index.record import Record
from index.search.request import MAX_QUERY_LENGTH
from tests.scale.gateway import ask
from tussah_core.topic.home import Home


@pytest.fixture
def engine(home, cluster):
    with closing(open_engine(home, "shop")) as engine:
        yield engine


def document(key, *terms, **fields):
    return Document(key, Impacts.of(dict.fromkeys(terms, 9)), " x ", fields, None, 0, 0)


def build(engine, documents):
    building = engine.writer(rebuild=True)
    building.apply(documents, [])
    building.commit(State(2**62 - 1, "", 1))
    return engine.snapshot()


def indexes(cluster):
    return ask(f"{cluster}/tussah-*/_settings")[1]


def test_results_equal_the_embedded_engines(open_shop, request):
    chance = random.Random(0)
    words = "真丝 围巾 素绉缎 面料 双绉 19姆米 silk scarf charmeuse tie red 20/22D".split()
    embedded = open_shop()
    embedded.add(
        *(
            Record(
                f"r{number}",
                name=" ".join(chance.sample(words, 4)),
                text=" ".join(chance.choices(words, k=chance.randrange(5))),
                price=chance.choice([None, 88.2, chance.randrange(1, 3000)]),
                currency="CNY",
                fields={"colour": [f"c{chance.randrange(80)}"]},
            )
            for number in range(400)
        )
    )
    cluster = request.getfixturevalue("cluster")
    served = open_shop()
    for query in ["", "sikl tie", '"silk scarf"', "tie OR 围巾 -red", "真丝面料 sofa", *words[::2]]:
        options = {"sort": chance.choice(SORTS), "price_max": chance.choice([None, 88.2, 900])}
        options |= {"filters": chance.choice([{}, {"colour": ["c1", "c2"]}]), "histogram": True}
        expected = embedded.search(query, **options)
        assert served.search(query, **options).to_json() == expected.to_json(), (query, options)
    (index,) = indexes(cluster).values()
    assert index["settings"]["index"]["number_of_shards"] == "3"


def test_a_value_that_leads_no_shard_is_still_counted(engine):
    documents = [document(key, colour=(f"c{key // 5}",)) for key in range(3000)]
    documents += [document(key, colour=("spread",)) for key in range(3000, 3006)]
    answer = build(engine, documents).execute(Plan(Match(), facets={"colour": 2}))
    assert answer.facets == {"colour": [("spread", 6), ("c0", 5)]}


def test_nothing_stops_at_the_result_window(engine, cluster, monkeypatch):
    monkeypatch.setattr(layout, "WINDOW", 10)
    monkeypatch.setattr(writer, "BULK_BYTES", 1000)
    keys = list(range(30))
    snapshot = build(engine, [document(key, f"{WORD}w{key}", size=(str(key),)) for key in keys])
    assert snapshot.execute(Plan(Match(), limit=25)).keys == keys[:25]
    assert snapshot.scan(Plan(Match()), []).keys.tolist() == keys
    assert len(snapshot.values("size")) == len(snapshot.vocabulary()) == 30
    (stats,) = ask(f"{cluster}/tussah-*/_stats/search")[1]["indices"].values()
    assert stats["total"]["search"]["scroll_current"] == 0


def test_odd_terms_and_fields_are_data(engine):
    terms = ["a^3", "𠀀" * 200, "1.5", "|", "*"]
    fields = {"a.b": ("x" * 40_000,), "a": ("",), "*": ('"{{\0',)}
    snapshot = build(engine, [document(1, *terms, **fields), document(2, "a")])
    assert snapshot.state.identity == 2**62 - 1
    assert snapshot.frequencies([*terms, "a"]) == dict.fromkeys([*terms, "a"], 1)
    match = Match(tuple(Clause(((Term(term, 1, 2),),)) for term in terms), len(terms))
    answer = snapshot.execute(Plan(match, selections=fields, limit=5))
    assert (answer.keys, answer.scores) == ([1], [2 * 9 * len(terms)])


def test_the_longest_query_is_answered(cluster, open_shop):
    name = "".join(chr(0x4E00 + 7 * n) for n in range(MAX_QUERY_LENGTH))
    shop = open_shop()
    shop.add(Record("a", name=name), Record("b", name=name[:200]))
    assert shop.ids(name) == ["a"]
    assert shop.ids(name[:-20] + "丝" * 20)[0] == "a"
    assert [r.id for r in shop.collection.similar(shop.collection.records.get("a"))] == ["b"]


def test_rebuilds_leave_one_index_even_after_a_crash(engine, cluster):
    build(engine, [document(1)])
    engine.writer(rebuild=True).apply([document(2)], [])
    assert build(engine, [document(3)]).scan(Plan(Match()), []).keys.tolist() == [3]
    assert len(indexes(cluster)) == 1


def test_a_writer_that_lost_its_turn_undoes_nothing(engine):
    build(engine, [document(1, "old"), document(2, "old")])
    late, current = engine.writer(rebuild=False), engine.writer(rebuild=False)
    current.apply([document(1, "new")], [2])
    current.commit(State(1, "", 9))
    for key in (1, 2):
        with pytest.raises(Unavailable, match="taken over"):
            late.apply([document(key, "stale")], [])
    with pytest.raises(Unavailable, match="taken over"):
        late.commit(State(1, "", 5))
    assert engine.snapshot().state.position == 9
    assert engine.snapshot().frequencies(["old", "new", "stale"]) == dict(old=0, new=1, stale=0)


def test_a_deleted_index_is_built_again(cluster, open_shop):
    shop = open_shop()
    shop.add("silk scarf")
    ask(f"{cluster}/tussah-*", "DELETE")
    assert shop.ids("silk") == ["silk scarf"]


def test_a_copy_of_a_home_has_its_own_index(home, cluster, open_shop, tmp_path):
    first = open_shop()
    first.add("silk scarf")
    second = open_shop(Home(shutil.copytree(home.root, tmp_path / "copy")))
    first.add("silk tie")
    second.add("silk cap")
    assert sorted(first.ids("silk")) == ["silk scarf", "silk tie"]
    assert sorted(second.ids("silk")) == ["silk cap", "silk scarf"]
    assert first.search("silk").total == second.search("silk").total == 2
