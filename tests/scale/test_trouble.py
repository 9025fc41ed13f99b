"""A cluster that is guarded, busy, partly gone or down."""

import base64
import threading
import traceback
from contextlib import closing
from urllib.parse import quote

import pytest

from index.engines.opensearch import client
from index.engines.protocol import Unavailable
from index.indexer import catch_up
from tests.crawl.web import Project, hub, product
from tests.scale.gateway import Gateway, ask, certify
from tussah_core.errors import TussahError
from webapp.app import create_app

PASSWORD = "s3cret/密@#"
REJECTED = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "full"}}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0.0001)


def refusal(action):
    """All that a log could show of the error."""
    with pytest.raises(TussahError) as caught:
        action()
    shown = "".join(traceback.format_exception(caught.value))
    assert "s3cret" not in shown
    return str(caught.value)


def test_tls_and_a_login(cluster, open_shop, tmp_path, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    wanted, logins = f"Basic {base64.b64encode(f'editor:{PASSWORD}'.encode()).decode()}", []

    def guard(request):
        logins.append(request.headers["Authorization"])
        return gateway.forward(request) if logins[-1] == wanted else (401, {})

    def connect(password, address):
        url = f"https://editor:{quote(password, safe='')}@{address}"
        monkeypatch.setenv("TUSSAH_OPENSEARCH_URL", url)
        return open_shop()

    with closing(Gateway(cluster, certify(tmp_path / "own.pem"))) as gateway:
        gateway.answer = guard
        assert "TUSSAH_OPENSEARCH_CA" in refusal(connect(PASSWORD, gateway.address).search)
        monkeypatch.setenv("TUSSAH_OPENSEARCH_CA", str(tmp_path / "own.pem"))
        other_name = gateway.address.replace("127.0.0.1", "localhost")
        assert "certificate" in refusal(connect(PASSWORD, other_name).search)
        assert logins == []
        assert "refuses this user" in refusal(connect(PASSWORD[:-1], gateway.address).search)
        shop = connect(PASSWORD, gateway.address)
        shop.add("silk scarf")
        assert shop.ids("silk") == ["silk scarf"]
    assert "s3cret" not in caplog.text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "editor:s3cret@127.0.0.1:9200"),
        ("URL", "https://editor:s3cret/x@127.0.0.1"),
        ("URL", "https://editor:1#s3cret@127.0.0.1"),
        ("URL", "https://editor:s3cret@[::1"),
        ("CA", "missing.pem"),
        ("SHARDS", "many"),
    ],
)
def test_a_bad_setting_is_named(open_shop, monkeypatch, name, value):
    monkeypatch.setenv("TUSSAH_OPENSEARCH_URL", "https://127.0.0.1:1")
    monkeypatch.setenv(f"TUSSAH_OPENSEARCH_{name}", value)
    assert refusal(open_shop).startswith(f"TUSSAH_OPENSEARCH_{name}")


def test_what_a_busy_cluster_puts_off_is_sent_again(gateway, open_shop):
    refused, sizes = set(), []

    def busy(request):
        if (request.path, request.body) not in refused:
            refused.add((request.path, request.body))
            return 429, REJECTED
        if "_bulk" not in request.path:
            return gateway.forward(request)
        # Only the first document of each request gets through.
        lines = request.body.splitlines(keepends=True)
        sizes.append(len(lines) // 2)
        request.body = b"".join(lines[:2])
        status, answer = gateway.forward(request)
        answer["items"] += [{"index": REJECTED}] * (sizes[-1] - 1)
        return status, answer

    gateway.answer, shop = busy, open_shop()
    shop.add("silk scarf", "silk tie", "silk cap")
    assert sizes == [3, 2, 1, 1]
    assert shop.search("silk").total == 3
    gateway.answer = lambda _: (429, REJECTED)
    assert "overloaded" in refusal(shop.search)


def test_a_failed_item_is_not_passed_over(gateway, open_shop):
    def spoil(request):
        request.body = request.body.replace(b'"price":null', b'"price":"x"', 1)
        return gateway.forward(request)

    shop = open_shop()
    shop.add("silk scarf")
    gateway.answer = spoil
    assert "mapper_parsing_exception" in refusal(lambda: shop.add("silk tie", "silk cap"))
    assert shop.collection.index_status() == (1, 2)
    gateway.answer = gateway.forward
    assert shop.collection.update() == 3


def test_a_missing_shard_gives_no_wrong_total(gateway, open_shop):
    def lose_one(request):
        status, answer = gateway.forward(request)
        if "_search" in request.path:
            answer["_shards"]["successful"] -= 1
        return status, answer

    shop = open_shop()
    shop.add("silk scarf")
    gateway.answer = lose_one
    assert "only part" in refusal(shop.search)


def test_a_cluster_with_a_full_disk_still_serves(cluster, open_shop):
    shop = open_shop()
    shop.add("silk scarf")
    ask(f"{cluster}/tussah-*/_settings", "PUT", {"index.blocks.write": True})
    assert "blocked" in refusal(lambda: shop.add("silk tie"))
    assert shop.ids("silk") == ["silk scarf"]


def test_a_silent_cluster_holds_up_one_search_and_not_all(gateway, open_shop, monkeypatch):
    monkeypatch.setattr(client, "READ_SECONDS", 0.05)
    monkeypatch.setattr(client, "REST_SECONDS", 600)
    shop, over = open_shop(), threading.Event()
    gateway.answer = lambda _: over.wait() and None
    try:
        assert "in time" in refusal(shop.search)
    finally:
        over.set()
    gateway.answer = gateway.forward
    with pytest.raises(Unavailable, match="in time"):
        shop.search()


def test_work_goes_on_while_it_is_down_and_search_catches_up(gateway, tmp_path, monkeypatch):
    monkeypatch.setattr("webapp.monitoring.FRESH_SECONDS", 0)
    with closing(Project(tmp_path)) as project:
        site = project.site({"/": hub("/a"), "/a": product("alpha")})
        project.set(seeds=[site.url + "/"])
        assert catch_up(project.home, "trial") == 0
        gateway.answer = lambda _: None
        assert "Search catches up" in project.crawl()
        (tmp_path / "more.csv").write_text("id,name\n1,silk tie\n")
        assert "Search catches up" in project.run("tussah", "import", "trial", "more.csv")
        assert project.products() == {"alpha", "tie"}
        assert "cannot be reached" in project.run("tussah", "search", "trial", "silk", code=1)

    app = create_app(project.home)
    with closing(app.extensions["collections"]):
        get = app.test_client().get
        for path in ("/trial/?q=silk&lang=en", "/api/trial/search?q=silk"):
            response = get(path)
            assert response.status_code == 503
            assert "Search is down" in response.text
            assert gateway.address not in response.text
        assert get("/_health").status_code == 503
        assert get("/_health").json["topics"]["trial"]["status"] == "search down"
        assert get("/_alive").status_code == 200
        gateway.answer = gateway.forward
        assert get("/_health").json["topics"]["trial"]["behind"] > 0
        catch_up(project.home, "trial")  # What the indexer beside `tussah serve` does by itself.
        assert get("/api/trial/search?q=silk").json["total"] == 2
        assert get("/_health").status_code == 200
