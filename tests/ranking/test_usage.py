import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from index.ranking.signals import CLICK_SHARE, TopicSignals
from index.record import Record
from index.usage.log import DAILY_EVENTS, Click, LoggedSearch, UsageLog, today
from index.usage.visitors import visitor_of
from index.writing.records import put_records
from tussah_core.errors import TussahError
from tussah_core.topic.schema import Search as Settings

KEYS = np.array([1, 2, 3])


@pytest.fixture
def settings(topic):
    return {"topic": topic}


@pytest.fixture
def start(home, database, settings, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", bytes)  # The same visitors never share a mark.
    with database.write() as connection:
        put_records(connection, [Record(id) for id in "abc"], "imported")
    started = []

    def start():
        started.append(TopicSignals(home, "trial", database, lambda: settings["topic"]))
        return started[-1]

    yield start
    for signals in started:
        signals.close()


@pytest.fixture
def signals(start):
    return start()


def configure(settings, **values):
    settings["topic"] = settings["topic"].model_copy(update={"search": Settings(**values)})


def boosts(signals, *words):
    signals.refresh()
    return list(signals.boosts(words, KEYS).get("clicks", [0, 0, 0]))


def test_clicks_of_several_visitors_raise_a_record_for_their_words_only(signals):
    for visitor in range(200):
        signals.clicked(["silk", "scarf"], "b", 2, str(visitor))
    first, second, third = boosts(signals, "silk", "scarf")
    assert first == third == 0 < second < CLICK_SHARE
    assert boosts(signals, "silk", "tie")[1] == pytest.approx(second / 2)
    assert boosts(signals, "tie") == [0, 0, 0]


def test_one_visitor_moves_nothing_however_often_they_come(signals):
    for day in range(today() - 60, today() + 1):
        signals.log.add(
            [Click("v", day, ["silk"], "b", 10), LoggedSearch("v", day, ["x"], "x", 5)] * 3
        )
    signals.searched("x", ["x"], 5, "v")
    assert boosts(signals, "silk") == [0, 0, 0]
    assert signals.past_queries(10) == []
    assert signals.word_weights(["x"]) == {}


def test_pheromone_evaporates_and_a_deep_click_lays_more(signals):
    for visitor in "uvw":
        laid = [("a", 60, 1), ("b", 0, 1), ("c", 0, 4), ("no such record", 0, 1)]
        signals.log.add([Click(visitor, today() - age, ["w"], id, at) for id, age, at in laid])
    old, new, deep = boosts(signals, "w")
    assert (old, deep) == pytest.approx((new / 4, new * 2))


def test_a_query_is_suggested_once_several_visitors_found_something_by_it(signals):
    for visitor in "uv":
        signals.searched("Silk  scarf", ["silk", "scarf"], 9, visitor)
    for visitor in "uvwx":
        signals.searched("wool", ["wool"], 0, visitor)
    signals.refresh()
    assert signals.past_queries(10) == []
    signals.searched("silk scarf", ["silk", "scarf"], 9, "w")
    signals.refresh()
    assert signals.past_queries(10) == ["silk scarf"]


def test_reports_follow_what_a_query_found_last(signals):
    signals.log.add(
        [LoggedSearch("u", today() - 1, [], "tie", 0), LoggedSearch("u", today() - 1, [], "hat", 7)]
    )
    for query, found in [("tie", 4), ("tie", 4), ("hat", 0)]:
        signals.searched(query, [query], found, "v")
    signals.refresh()
    top = [(p.query, p.visitors, p.searches, p.found) for p in signals.log.top_searches()]
    assert top == [("tie", 2, 3, 4), ("hat", 2, 2, 0)]
    assert [p.query for p in signals.log.fruitless_searches()] == ["hat"]


def test_a_rising_term_gains_weight_and_a_fading_one_loses_it(signals):
    for age, words in [(0, ["steady", "rising"]), (20, ["steady", "fading"])]:
        signals.log.add([LoggedSearch(str(n), today() - age, words, "q", 1) for n in range(50)])
    signals.refresh()
    weights = signals.word_weights(["steady", "rising", "fading"])
    assert weights.keys() == {"rising", "fading"}
    assert 0.8 < weights["fading"] < 1 < weights["rising"] < 1.2


def test_what_was_learned_is_there_at_once_after_a_restart(start):
    first = start()
    for visitor in "uvw":
        first.searched("silk", ["silk"], 3, visitor)
        first.clicked(["silk"], "c", 3, visitor)
    first.close()
    second = start()
    assert second.past_queries(5) == ["silk"]
    assert second.boosts(["silk"], KEYS)["clicks"][2] > 0


def test_the_thread_writes_and_learns_by_itself(signals):
    for visitor in "uvw":
        signals.searched("silk", ["silk"], 3, visitor)
    deadline = time.monotonic() + 60
    while not signals.past_queries(5) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert signals.past_queries(5) == ["silk"]


def test_no_address_is_stored_and_what_expires_leaves_the_disk(signals, settings, home):
    for number in range(3):
        visitor = visitor_of(f"203.0.113.{number}")
        signals.log.add([LoggedSearch(visitor, today() - 10, ["bygone"], "bygone", 1)])
        signals.searched("current", ["current"], 1, visitor)
    signals.refresh()
    assert signals.past_queries(5) == ["bygone", "current"]
    configure(settings, log_days=10)
    signals.refresh()
    assert signals.past_queries(5) == ["current"]
    signals.close()
    stored = b"".join(path.read_bytes() for path in home.data("trial").glob("usage*"))
    assert b"current" in stored
    assert b"bygone" not in stored
    assert b"203.0.113" not in stored


def test_with_the_log_off_nothing_is_written_or_used(signals, settings):
    configure(settings, log=False)
    signals.searched("silk", ["silk"], 3, "u")
    signals.clicked(["silk"], "a", 1, "u")
    signals.refresh()
    assert signals.log.top_searches() == []
    assert not signals.log.path.exists()

    configure(settings, log=True)
    for visitor in "uvw":
        signals.clicked(["silk"], "a", 1, visitor)
    assert boosts(signals, "silk")[0] > 0
    configure(settings, log=False)
    assert boosts(signals, "silk")[0] == 0


def test_a_flood_and_odd_queries_are_not_logged(signals):
    for query in ["", "x" * 101, "a\0b", "\ud800"]:
        signals.searched(query, [], 0, "u")
    for number in range(DAILY_EVENTS + 50):
        signals.searched(str(number), [], 0, "robot")
    signals.refresh()
    assert len(signals.log.top_searches(10_000)) == DAILY_EVENTS


def test_the_daily_limit_holds_over_all_workers(start):
    workers = [start(), start()]
    for place, signals in enumerate(workers):
        for number in range(DAILY_EVENTS - 50):
            signals.searched(f"{place} {number}", [], 0, "robot")
        signals.refresh()
    assert len(workers[0].log.top_searches(10_000)) == DAILY_EVENTS


def test_a_locked_log_holds_up_no_request(signals):
    signals.log.add([])
    with closing(sqlite3.connect(signals.log.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        signals.searched("first", [], 1, "u")
        writer = threading.Thread(target=signals.refresh)
        writer.start()
        signals.searched("second", [], 1, "u")
        assert signals.boosts(["silk"], KEYS) == {}
    writer.join()
    signals.refresh()
    assert len(signals.log.top_searches()) == 2


def test_search_goes_on_when_the_log_is_damaged(start, home, caplog):
    (home.data("trial") / "usage.db").write_bytes(b"not a database" * 100)
    signals = start()
    signals.searched("silk", ["silk"], 3, "u")
    assert boosts(signals, "silk") == [0, 0, 0]
    assert "usage.db" in caplog.text


def test_a_log_from_a_later_release_is_left_alone(start, home):
    with closing(sqlite3.connect(home.data("trial") / "usage.db")) as file:
        file.execute("PRAGMA user_version = 99")
    with pytest.raises(TussahError, match="newer Tussah"):
        start().log.top_searches()


def test_one_network_is_one_visitor():
    assert visitor_of("2001:db8:0:1::5") == visitor_of("2001:db8:0:2:ffff::9")
    assert visitor_of("2001:db8:0:1::5") != visitor_of("2001:db8:1::5")
    assert (
        visitor_of("::ffff:203.0.113.7") == visitor_of("203.0.113.7") != visitor_of("203.0.113.8")
    )
    assert visitor_of(None) == visitor_of("nonsense")


def test_workers_that_start_a_log_together_lose_no_search(tmp_path):
    together = threading.Barrier(3, timeout=30)

    def search(folder):
        with closing(UsageLog(folder)) as log:
            together.wait()
            log.add([LoggedSearch("192.0.2.1", today(), ["tea"], "tea", 1)])

    for number in range(60):
        (folder := tmp_path / str(number)).mkdir()
        with ThreadPoolExecutor(3) as workers:
            list(workers.map(search, [folder] * 3))
        with closing(UsageLog(folder)) as log:
            assert [each.searches for each in log.top_searches()] == [3]
