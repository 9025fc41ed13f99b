"""Health and metrics. The servers' outages are in tests/scale."""

from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from crawler.store.runs import begin_run
from tests.search.conftest import Shop
from webapp import monitoring
from webapp.app import create_app


@pytest.fixture
def shop(home):
    shop = Shop(home)
    with closing(shop.collection):
        yield shop


@pytest.fixture
def get(home, monkeypatch):
    monkeypatch.setattr(monitoring, "FRESH_SECONDS", 0)
    app = create_app(home)
    with closing(app.extensions["collections"]):
        yield app.test_client().get


def test_health_follows_the_index(shop, get):
    assert get("/_health").json["topics"]["shop"]["status"] == "no index yet"
    shop.add("silk scarf")
    shop.store("silk tie", "silk cap")
    topics = {"shop": {"status": "ok", "records": 1, "behind": 2}}
    assert get("/_health").json == {"status": "ok", "topics": topics}


def test_a_broken_topic_fails_the_check_only_when_none_works(home, get):
    assert get("/_health").status_code == 200
    home.topic_path("broken").write_text("keywords: [s3cret")
    response = get("/_health")
    assert (response.status_code, get("/_alive").status_code) == (503, 200)
    assert response.json["topics"]["broken"]["status"] == "misconfigured"
    assert "s3cret" not in response.text
    home.topic_path("good").write_text("keywords: [tea]")
    assert get("/_health").status_code == 200


def test_metrics_count_requests_without_their_words(shop, get):
    shop.add("silk scarf")
    with shop.collection.database.write() as connection:
        begin_run(connection, "private", 10)
    for path in ("/api/shop/search?q=private", "/api/shop/search", "/api/private/search"):
        get(path)
    text = get("/_metrics").text
    assert "private" not in text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["tussah_request_duration_seconds_count", "200", "api.search"] == 2
    assert samples["tussah_request_duration_seconds_count", "404", "api.search"] == 1
    assert samples["tussah_records", "shop"] == samples["tussah_topic_up", "shop"] == 1
    assert samples["tussah_crawl_pages", "shop"] == 0
