"""What buyers see of a record that its shop has stopped bearing out, and of a tier's change."""

from decimal import Decimal

import pytest

from index.catalog.tables import records
from index.record import Record, Tier
from index.writing.records import change_records, put_records
from tussah_core.topic.home import Home
from webapp.app import create_app


def scarf(name, price, **parts):
    parts |= {"price": Decimal(price), "currency": "CNY", "availability": "InStock"}
    return Record(name, f"https://{name}.example/1", name=f"{name} silk scarf", **parts)


def tiered(few):
    tiers = [Tier(Decimal(few), Decimal(1), Decimal(99)), Tier(Decimal(80), Decimal(100))]
    return scarf("tiered", 80, tiers=tiers)


@pytest.fixture(scope="module")
def get(tmp_path_factory):
    root = tmp_path_factory.mktemp("home")
    (root / "topics").mkdir()
    (root / "topics" / "silk.yaml").write_text("keywords: [silk]")
    app = create_app(Home(root))
    with app.extensions["collections"].get("silk").database.write() as connection:
        put_records(connection, [scarf("doubted", 9), scarf("plain", 70), tiered(95)], "crawled")
        put_records(connection, [scarf("doubted", 5), tiered(90)], "crawled")
        change_records(connection, records.c.id == "doubted", unconfirmed=True)
    yield app.test_client().get
    app.extensions["collections"].close()


@pytest.mark.parametrize("asked", ["q=", "q=scarf", "sort=price", "sort=-price"])
def test_it_comes_last(get, asked):
    hits = get(f"/api/silk/search?{asked}").json["hits"]
    assert [hit["unconfirmed"] for hit in hits] == [False, False, True]


def test_it_says_so_and_stays_out_of_figures_filters_and_the_lowest_price(get):
    assert get("/silk/").text.count("Unconfirmed") == 1
    page = get("/silk/item?id=doubted").text
    assert "Unconfirmed" in page and "In stock" not in page
    assert get("/api/silk/search?f.availability=InStock").json["total"] == 2
    assert get("/api/silk/search?price_max=75").json["total"] == 1
    assert "¥5<" not in get("/silk/market").text and "¥70" in get("/silk/market").text
    compared = get("/silk/compare?id=doubted&id=plain&id=tiered").text
    assert compared.index("Unconfirmed") < compared.index("¥70") < compared.index("Lowest price")


def test_a_tiers_drop_is_in_the_history_and_the_feed(get):
    assert "¥95 → ¥90" in get("/silk/item?id=tiered").text
    feed = get("/silk/feed.atom").text
    assert feed.count("Down from") == 1 and "Down from ¥95 to ¥90" in feed
