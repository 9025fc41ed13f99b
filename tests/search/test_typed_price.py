"""Prices that are typed among a query's words."""

import random

from index.record import Record
from index.search.request import SearchRequest
from index.search.typed_price import TypedPriceReader
from tussah_core.topic.schema import Topic

FIELDS = {"momme": {"unit": "momme", "unit_names": ["姆米"], "labels": ["丝重"]}}
FIELDS["material"] = {"labels": ["fabric", "面料"]}
READER = TypedPriceReader(Topic(keywords={"silk": 1}, fields=FIELDS))


def read(query, local="CNY"):
    price = READER.read(query, local)
    return price and (price.low, price.high, price.currency, price.unit, price.rest)


def test_prices():
    for query, expected in {
        "silk under 300": (None, 300, None, None, "silk"),
        "Under 300 Silk": (None, 300, None, None, "Silk"),
        "silk under $20": (None, 20, "USD", None, "silk"),
        "silk <$1,200.50 -tie": (None, 1200.5, "USD", None, "silk -tie"),
        "less than 20 dollars": (None, 20, "USD", None, ""),
        "scarf over €1.5k": (1500, None, "EUR", None, "scarf"),
        "scarf 400-500 yuan": (400, 500, "CNY", None, "scarf"),
        "scarf $50 to $20": (20, 50, "USD", None, "scarf"),
        "scarf between 100 and 200": (100, 200, None, None, "scarf"),
        "scarf price 100-200": (100, 200, None, None, "scarf"),
        "over 100 under 200 RMB": (100, 200, "CNY", None, ""),
        "scarf $30 or less": (None, 30, "USD", None, "scarf"),
        "scarf max $30": (None, 30, "USD", None, "scarf"),
        "scarf £30+": (30, None, "GBP", None, "scarf"),
        "scarf around 100": (80, 120, None, None, "scarf"),
        "19 momme under $15/yd": (None, 15, "USD", "yd", "19 momme"),
        "under 100 per metre": (None, 100, None, "m", ""),
        "真丝枕套 300元以下": (None, 300, "CNY", None, "真丝枕套"),
        "真丝枕套３００以内": (None, 300, None, None, "真丝枕套"),
        "300塊以下的真絲枕套": (None, 300, "CNY", None, "真絲枕套"),
        "不超过500的围巾": (None, 500, None, None, "围巾"),
        "围巾预算500": (None, 500, None, None, "围巾"),
        "围巾 价格在100到200之间": (100, 200, None, None, "围巾"),
        "100元-200元围巾": (100, 200, "CNY", None, "围巾"),
        "面料80元/米以下": (None, 80, "CNY", "m", "面料"),
        "1-2万元": (10_000, 20_000, "CNY", None, ""),
        "8000-1.2万元": (8000, 12_000, "CNY", None, ""),
        "百元以下": (None, 100, "CNY", None, ""),
        "围巾两百五以内": (None, 250, None, None, "围巾"),
        "一千零五十美元以上": (1050, None, "USD", None, ""),
        "围巾300元左右": (240, 360, "CNY", None, "围巾"),
        "围巾约300元": (240, 360, "CNY", None, "围巾"),
        # A label of words is also a product's name.
        "fabric under 100": (None, 100, None, None, "fabric"),
        "面料100以下": (None, 100, None, None, "面料"),
        # The end of another word is no cue and no currency.
        "简约300元以下": (None, 300, "CNY", None, "简约"),
        "菜刀300以下": (None, 300, None, None, "菜刀"),
        "scarf not more than 300": (None, 300, None, None, "scarf"),
        "no less than $20": (20, None, "USD", None, ""),
        "围巾不要超过300元": (None, 300, "CNY", None, "围巾"),
        "不小于300元": (300, None, "CNY", None, ""),
        "scarf 300 or less": (None, 300, None, None, "scarf"),
        "scarf under 300 in red": (None, 300, None, None, "scarf in red"),
        "dress under 300 size 8": (None, 300, None, None, "dress size 8"),
        "一套300元以下的睡衣": (None, 300, "CNY", None, "一套 睡衣"),
        "scarves for women under 50": (None, 50, None, None, "scarves for women"),
        "socks for men under 10": (None, 10, None, None, "socks for men"),
        "kids under 4.99": (None, 4.99, None, None, "kids"),
        "kids cheaper than 15": (None, 15, None, None, "kids"),
        "kids under 15 each": (None, 15, None, "piece", "kids"),
        "shoes for kids between 30 and 60": (30, 60, None, None, "shoes for kids"),
        "socks for kids under $5": (None, 5, "USD", None, "socks for kids"),
        "robe for men over 200": (200, None, None, None, "robe for men"),
        "toys for kids under 5 under 20": (None, 20, None, None, "toys for kids under 5"),
        "under 20 scarves": (None, 20, None, None, "scarves"),
        "budget of $50": (None, 50, "USD", None, ""),
        "price:100..200": (100, 200, None, None, ""),
        "1千5以内": (None, 1500, None, None, ""),
        "每米100元以下": (None, 100, "CNY", "m", ""),
        "100元以下/米": (None, 100, "CNY", "m", ""),
        "tea under ¥50/500g": (None, 50, "CNY", "500 g", "tea"),
        "ties under $20 each": (None, 20, "USD", "piece", "ties"),
    }.items():
        assert read(query) == expected, query
    assert read("under $20", "AUD")[2] == "AUD"


def test_what_is_no_price():
    for query in [
        *("duvet 200x300", "duvet 200-300", "20/22D", "$20", "300元", "air max 90", "iphone 13+"),
        *("under 5 kg", "under 6 ft", "under 30in", "over 90%", "under 3 years", "up to 200x300"),
        *(
            "over 19 momme",
            "width under 140",
            "over 600 thread count",
            "under cabinet 24",
            "din 912",
        ),
        *("budget 19 momme silk", "budget 100% silk", "low cost 100-200 gsm", "under 1 000"),
        *("sheets over 300 tc", "dye in over 100 colours", "under 30 in wide", "under 140 width"),
        *("width of over 140", "幅宽在140以上", "rating over 4", "销量1000以上", "200*230以上"),
        *("纽约300", "简约 90 方巾", "两三百元以下", "200-300cm", "300支以下", "10 or more"),
        *("pyjamas for kids under 5", "girls 8 and up", "children between 3 and 6"),
        *("gifts for women over 50", "Men around 40", "boys up to 12 silk", "kid's (under 5)"),
        *("thunder 300", '"under 300"', "-under 300", "momme:16..22", "20-30 ft", "about 1/2"),
        *(
            "300克以下",
            "3岁以上",
            "不超过300克",
            "低于3岁",
            "门幅140以上",
            "丝重19以上",
            "iphone13以上",
        ),
        *(
            "19姆米以上",
            "三合一",
            "五十铃",
            "一起",
            "百元",
            "2024内衣",
            "20起订",
            "100元起订",
            "99元内衣",
            "10块装",
        ),
    ]:
        assert read(query) is None, query


def test_any_amount_in_any_wording_is_read_back():
    chance = random.Random(0)
    for _ in range(300):
        amount = chance.choice([chance.randrange(1, 10**6), chance.randrange(1, 10**5) / 100])
        figure = chance.choice(["{}", "{:,}"]).format(amount)
        money = chance.choice(["{}", "¥{}", "{}元", "{} yuan", "CNY {}"]).format(figure)
        wording, side = chance.choice(
            [("under {}", 1), ("{}以下", 1), ("over {}", 0), ("{}以上", 0)]
        )
        words = chance.sample(["silk", "围巾", "19mm", "200x300", '"a b"', "-red"], 2)
        found = read(" ".join([words[0], wording.format(money), words[1]]))
        assert found, (words, wording, money)
        assert (found[side], found[1 - side], found[4]) == (amount, None, " ".join(words))


def test_a_typed_price_filters_as_the_bounds_do(shop):
    shop.write_topic(prices={"currency": "CNY", "rates": {"USD": 7}})
    shop.add(
        Record("cheap", name="silk pillowcase", price=140, currency="CNY"),
        Record("dear", name="silk pillowcase deluxe", price=60, currency="USD"),
        Record("duvet", name="silk duvet 200x300", price=1300, currency="CNY"),
    )
    for query, expected in {
        "silk under 300": ["cheap"],
        "silk under $20": ["cheap"],
        "真丝 400-500元": ["dear"],
        "over 1000": ["duvet"],
        "duvet 200x300": ["duvet"],
        "duvet under 300": [],
    }.items():
        result = shop.search(query)
        assert ([hit.record.id for hit in result.hits], result.relaxed) == (expected, False), query
        assert len(shop.collection.matches(SearchRequest(query)).keys) == len(expected)
    assert shop.ids("silk under 500", price_min=200) == ["dear"]
    assert shop.search("pilowcase under 300").corrected == "pillowcase under 300"
    assert shop.search("silk under $20").to_json()["typed_price"] == dict(
        low=None, high=20, currency="USD", unit=None, rest="silk"
    )


def test_where_nothing_has_a_price_the_words_are_searched(shop):
    shop.add("thirty under 30")
    assert (shop.ids("under 30"), shop.search("under 30").typed_price) == (
        ["thirty under 30"],
        None,
    )
