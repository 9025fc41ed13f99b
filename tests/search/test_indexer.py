"""The index follows the catalog and the topic file."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from index.catalog.tables import records
from index.collection import Collection, Collections, UnknownTopic
from index.engines.opening import open_engine
from index.indexer import catch_up, following, reindex
from index.record import Record
from index.writing.records import change_records
from tussah_core.errors import TussahError


def test_updates_and_removals_reach_a_running_collection(shop):
    shop.add(Record("a", name="silk scarf"), Record("b", name="silk tie"))
    shop.store(Record("a", name="wool scarf"), "silk cap")
    with shop.collection.database.write() as connection:
        change_records(connection, records.c.id == "b", hidden=True)
    assert shop.collection.index_status() == (2, 3)
    assert catch_up(shop.home, "shop") == 2
    assert (shop.ids("silk"), shop.ids("wool")) == (["silk cap"], ["a"])
    assert shop.collection.suggest("ti") == []
    assert reindex(shop.home, "shop") == 2
    assert shop.ids("silk") == ["silk cap"]


def test_indexers_take_turns(shop):
    def work(number):
        shop.store(f"silk {number}")
        return catch_up(shop.home, "shop")

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(work, range(8))) == 8
    assert shop.search("silk").total == 8


def test_a_new_dictionary_rebuilds_while_the_old_index_serves(shop):
    shop.add("香云纱旗袍")
    engine = open_engine(shop.home, "shop")
    before = engine.snapshot().state
    shop.write_topic(dictionary=["香云纱"])
    assert shop.ids("香云纱") == ["香云纱旗袍"]
    catch_up(shop.home, "shop")
    assert engine.snapshot().state.fingerprint != before.fingerprint
    assert shop.collection.suggest("xiangyuns") == ["香云纱"]
    engine.close()


def test_a_broken_topic_file_leaves_the_last_good_one_serving(shop):
    shop.add("habotai")
    shop.write_topic(synonyms=[["电力纺", "habotai"]])
    assert shop.ids("电力纺") == ["habotai"]
    shop.home.topic_path("shop").write_text("keywrds: [")
    assert shop.ids("电力纺") == ["habotai"]
    assert "shop.yaml" in str(shop.collection.problem)
    with pytest.raises(TussahError):
        Collection(shop.home, "shop")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete open files.")
def test_a_missing_index_and_a_replaced_catalog_are_noticed(shop, engine_kind):
    if engine_kind != "whoosh":
        pytest.skip("The index is not in the data folder.")
    shop.add("silk scarf")
    shutil.rmtree(shop.home.data("shop") / "index")
    assert shop.ids("silk") == ["silk scarf"]
    shutil.rmtree(shop.home.data("shop"))
    other = type(shop)(shop.home)
    other.add("silk tie")
    other.collection.close()
    assert shop.ids("silk") == ["silk tie"]


def test_collections_are_opened_once_and_only_while_their_file_exists(shop):
    collections = Collections(shop.home)
    assert collections.get("shop") is collections.get("shop")
    shop.home.topic_path("shop").unlink()
    for name in ("shop", "../shop", "\0"):
        with pytest.raises(UnknownTopic):
            collections.get(name)
    collections.close()


def test_a_follower_indexes_as_records_come_and_catches_up_at_the_end(shop):
    shop.add("wool")
    with following(shop.home, "shop"):
        shop.store("silk scarf")
        deadline = time.monotonic() + 120
        while not shop.ids("silk") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert shop.ids("silk") == ["silk scarf"]
        shop.store("silk tie")
    assert shop.search("silk").total == 2


def test_a_follower_ends_when_its_parent_is_killed(shop):
    script = (
        "import os; from index.indexer import following; from tussah_core.topic.home import Home\n"
        "with following(Home.find(), 'shop'): os._exit(9)"
    )
    # The follower shares the parent's output, so this returns only when both have ended.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (9, b"")
