"""What every engine must do, checked against brute force."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import isnan

import pytest

from index.engines.filtering import passes
from index.engines.protocol import WORD, Document, Impacts, Match, Plan, State
from tests.search import brute_force as brute


def change(engine, chance, held, position, count, keys=700, varied=0.4):
    """Commit some random additions, updates and deletions, and make them in `held` too."""
    writer = engine.writer(rebuild=position == 1)
    for _ in range(chance.randint(1, 2)):
        touched = chance.sample(range(1, keys), count)
        cut = chance.choice([0, 0, count // 4, count]) if position > 1 else 0
        removed, documents = (
            touched[:cut],
            [brute.random_document(chance, k, varied) for k in touched[cut:]],
        )
        writer.apply(documents, removed)
        for key in removed:
            held.pop(key, None)
        held.update((document.key, document) for document in documents)
    writer.commit(State(7, "made so", position))


def check(snapshot, documents, chance, plans):
    assert snapshot.size == len(documents)
    for _ in range(plans):
        plan = brute.random_plan(chance)
        loose = plan.match._replace(min_share=min(plan.match.min_share, 1))
        shares = [s for d in documents if (s := brute.total_share(d, loose)) is not None]
        assert snapshot.best_shares(loose, 10) == sorted(shares, reverse=True)[:10]
        assert snapshot.execute(plan) == brute.execute(documents, plan), plan


@pytest.mark.parametrize(("seed", "varied"), list(enumerate([0, 0, 0.01, 0.4, 1])))
def test_answers_equal_brute_force_through_updates_and_deletions(engine, seed, varied):
    chance, held = random.Random(seed), {}
    for position in range(1, 17):
        count = 500 if position in (1, 12) else chance.choice([1, 5, 30])
        change(engine, chance, held, position, count, varied=varied)
        snapshot, documents = engine.snapshot(), list(held.values())
        assert snapshot.state == State(7, "made so", position)
        check(snapshot, documents, chance, plans=5)
        texts = [*brute.TERMS, "丝 绸", "!丝", "absent"]
        counts = {text: sum(brute.has(d, text) for d in documents) for text in texts}
        assert snapshot.frequencies(texts) == counts
        colours = Counter(value for d in documents for value in brute.values_in(d.rows, "colour"))
        assert snapshot.values("colour") == colours


@pytest.mark.parametrize("varied", [0, 0.4])
def test_scan_gives_every_row_that_passes_in_order(engine, varied):
    chance, held = random.Random(1), {}
    for position in range(1, 4):
        change(engine, chance, held, position, 100, varied=varied)
    for _ in range(30):
        plan = brute.random_plan(chance)
        found = brute.ordered(held.values(), plan)
        expected = [(d.key, row) for d in found for row in brute.passing(d, plan)]
        keys, prices, fields = engine.snapshot().scan(plan, ["colour"])
        assert keys.tolist() == [key for key, _ in expected]
        prices = [None if isnan(price) else price for price in prices]
        assert prices == [brute.price(row, plan) for _, row in expected]
        values, places = fields["colour"]
        colours = [tuple(values[p] for p in row if p < len(values)) for row in places.T]
        assert colours == [row.fields.get("colour", ()) for _, row in expected]
        for row in (row for d in found for row in d.rows):
            assert passes(plan, row) == brute.passes(row, plan, None)


def test_threads_get_right_answers_while_commits_go_on(engine, engine_kind):
    if engine_kind != "whoosh":
        pytest.skip("Only the embedded engine keeps old commits readable.")
    chance, held, history, done = random.Random(2), {}, {}, threading.Event()

    def read(seed):
        own, seen = random.Random(seed), set()
        while not done.is_set() or not seen:
            snapshot = engine.snapshot()
            if documents := history.get(snapshot.state.position):
                check(snapshot, documents, own, plans=2)
                seen.add(snapshot.state.position)
        return seen

    change(engine, chance, held, 1, 50, keys=100)
    history[1] = list(held.values())
    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read, seed) for seed in range(3)]
        try:
            for position in range(2, 9):
                change(engine, chance, held, position, 10, keys=100)
                history[position] = list(held.values())
        finally:
            done.set()
        assert all(reader.result() for reader in readers)


def document(key, *terms):
    return Document(
        key, Impacts.of(dict.fromkeys(terms, 9)), f" {' '.join(terms)} ", {}, None, 0, 0
    )


def test_the_old_index_serves_until_a_rebuild_commits(engine):
    assert engine.snapshot() is None
    first = engine.writer(rebuild=True)
    first.apply([document(1, f"{WORD}silk"), document(2, f"{WORD}silk")], [])
    first.commit(State(1, "old", 2))
    second = engine.writer(rebuild=True)
    second.apply([document(3, f"{WORD}wool")], [])
    assert engine.snapshot().execute(Plan(Match(), limit=9)).keys == [1, 2]
    assert engine.snapshot().vocabulary() == {"silk": 2}
    second.commit(State(1, "new", 3))
    assert engine.snapshot().execute(Plan(Match(), limit=9)).keys == [3]
    assert engine.snapshot().vocabulary() == {"wool": 1}


def test_an_empty_index_answers(engine):
    engine.writer(rebuild=True).commit(State(1, "", 0))
    check(engine.snapshot(), [], random.Random(0), plans=20)
