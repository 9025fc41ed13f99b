import time
from dataclasses import replace
from decimal import Decimal

import pytest

from index.record import Record, Tier
from index.writing.records import put_records
from tests.site.browser import browser, live_server, open_page  # noqa: F401
from tussah_core.topic.home import Home
from webapp.app import create_app

DAY = 86400
TOPIC = """
title: 茶叶 | Tea
keywords: [茶, tea]
prices: {currency: CNY, rates: {USD: 7}}
fields:
  origin:
    title: 产地 | Origin
    facet: true
    values: {杭州: [Hangzhou], 安溪: [Anxi], 云南: [Yunnan]}
  weight: {title: 净含量 | Weight, unit: g, facet: true}
"""
MARKUP = '<script>alert(1)</script>"><img src=x onerror=alert(2)>]]>&'
ARTICLE = " ".join(f"Step {n} of brewing needs water, patience and pot {n * 7}." for n in range(40))


def stock():
    """45 teas at ¥10, ¥20... ¥450, and a few records that are special in some way."""
    teas = [
        Record(
            f"tea-{n}",
            url=f"https://shop{n % 2}.example/{n}",
            name=f"龙井 green tea no. {n}",
            price=Decimal(10 * n),
            currency="CNY",
            specs={"Harvest": f"{2020 + n % 5}"},
            fields={"origin": [["杭州", "安溪", "云南"][n % 3]], "weight": [f"{50 * (1 + n % 9)}"]},
        )
        for n in range(1, 46)
    ]
    pot = Record(
        "pot",
        url="https://shop0.example/pot",
        name="Yixing clay pot YX-2041",
        text="Fired twice.",
        brand="Dingshu",
        sku="YX-2041",
        price=Decimal(700),
        currency="CNY",
        availability="InStock",
        tiers=[Tier(Decimal(750), Decimal(1), Decimal(9)), Tier(Decimal(700), Decimal(10))],
        min_order=Decimal(1),
    )
    loose = [
        Record(
            f"loose-{n}",
            name=f"Loose oolong {n}",
            price=Decimal(100 * n),
            currency="CNY",
            unit=unit,
            fields={"origin": [origin]},
        )
        for n, (unit, origin) in enumerate([("kg", "安溪")] * 2 + [("piece", "云南")] * 3, 1)
    ]
    abroad = {"url": "https://abroad.example/pot", "price": Decimal(90), "currency": "USD"}
    guide = Record("guide", "https://shop0.example/guide", "article", "Brewing guide", ARTICLE)
    odd = Record(
        f"../{MARKUP}",
        url="javascript://shop0.example/%0Aalert(3)",
        name=f"=oddity \x08{MARKUP}",
        text=f"oddity {MARKUP}",
        image="javascript:alert(4)",
        price=Decimal(5),
        currency="CNY",
        brand=MARKUP,
        specs={MARKUP: MARKUP},
        fields={"origin": [f"={MARKUP}"]},
    )
    copy = replace(guide, id="copy", url="https://shop1.example/guide")
    return [*teas, pot, replace(pot, id="pot-abroad", tiers=[], **abroad), guide, copy, odd, *loose]


def stocked_app(tmp_path_factory, topics, before, now):
    """The body of an `app` fixture. The first topic gets the records of ten days ago and of now."""
    root = tmp_path_factory.mktemp("home")
    (root / "topics").mkdir()
    for name, text in topics.items():
        (root / "topics" / f"{name}.yaml").write_text(text, encoding="utf-8")
    app = create_app(Home(root))
    collection = app.extensions["collections"].get(next(iter(topics)))
    with collection.database.write() as connection:
        put_records(connection, before, "crawled", seen=time.time() - 10 * DAY)
        put_records(connection, now, "crawled")
    collection.update()
    yield app
    app.extensions["collections"].close()


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A site with a full topic, an empty one and a broken one."""
    now = stock()
    # Ten days ago, the pot and teas 1 to 30 cost twice as much, and tea 31 less.
    before = [replace(record, price=record.price * 2) for record in [*now[:30], now[45]]]
    before.append(replace(now[30], price=Decimal(1)))
    topics = {"tea": TOPIC, "empty": "keywords: [x]", "broken": "keywords: [x"}
    yield from stocked_app(tmp_path_factory, topics, before, now)


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture(scope="module")
def site(app):
    with live_server(app) as address:
        yield address
