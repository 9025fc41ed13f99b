"""Several machines, each with a home of its own, on one PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from index.indexer import catch_up, reindex
from index.record import Record
from index.writing.records import put_records
from tests.crawl.web import wait_for
from tests.scale import servers
from tests.scale.gateway import ask
from tussah_core.topic.home import Home
from webapp.app import create_app


@pytest.fixture(autouse=True)
def on_postgres(postgres_url, monkeypatch):
    monkeypatch.setenv("TUSSAH_DATABASE_URL", postgres_url)


@pytest.mark.parametrize("engine", ["whoosh", "opensearch"])
def test_a_change_that_commits_late_is_not_skipped(engine, open_shop, postgres_url, request):
    if engine == "opensearch":
        request.getfixturevalue("cluster")
    shop = open_shop()
    shop.add("silk scarf")
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor(1) as pool, psycopg.connect(postgres_url, autocommit=True) as watcher:
        with shop.collection.database.write() as slow:
            put_records(slow, [Record("slow", name="silk slow")], "imported")
            quick = pool.submit(shop.store, "silk quick")
            # Were the later change to commit first, the index would now move past the slow one.
            wait_for(lambda: quick.done() or watcher.execute(waiting).fetchone()[0])
            catch_up(shop.home, "shop")
        quick.result()
    assert catch_up(shop.home, "shop") == 3
    assert shop.ids("slow") == ["slow"]


def test_machines_share_one_index_and_take_turns(cluster, open_shop, tmp_path):
    shops = [open_shop(Home(tmp_path / name)) for name in "abc"]

    def work(number):
        shop = shops[number % 3]
        shop.store(f"silk {number}", Record("shared", name="wool", price=number + 1))
        (reindex if number == 4 else catch_up)(shop.home, "shop")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(9)))
    last = shops[0].collection.records.get("shared").price
    for shop in shops:
        assert shop.search("silk").total == 9
        assert shop.ids(price_min=float(last), price_max=float(last)) == ["shared"]
    assert len(ask(f"{cluster}/tussah-*/_settings")[1]) == 1


def test_two_databases_with_one_topic_name_keep_apart(
    cluster, open_shop, postgres_server, monkeypatch
):
    first = open_shop()
    first.add("silk scarf")
    with servers.database(postgres_server) as other:
        monkeypatch.setenv("TUSSAH_DATABASE_URL", other)
        assert open_shop().search().total == 0
    assert first.collection.index_status() == (1, 0)


def test_health_says_when_the_catalog_is_down(home, open_shop, monkeypatch):
    open_shop()
    monkeypatch.setenv(
        "TUSSAH_DATABASE_URL", f"postgresql://u:s3cret@127.0.0.1:{servers.free_port()}"
    )
    response = create_app(home).test_client().get("/_health")
    assert response.status_code == 503
    assert response.json["topics"]["shop"]["status"] == "catalog down"
    assert "s3cret" not in response.text
