"""Months of daily crawls, in one process and on a clock of their own."""

from itertools import pairwise
from statistics import mean

import pytest
from sqlalchemy import update

from benchmarks import months_shops as habits
from benchmarks.months import DAY, Months
from crawler.frontier.cover import fewest_covering
from crawler.jobs.schedule import next_crawl
from index.catalog.notices import current_notices
from index.catalog.records import Records
from index.catalog.tables import prices
from index.writing.edits import correct


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    return Months(tmp_path_factory.mktemp("months"), products=6, seed=4).run(90)


def days_of(months, habit):
    """Its shop, and that shop's figures for each day."""
    shop = next(shop for shop in months.shops.values() if type(shop) is habit)
    return shop, [day[shop.host] for day in months.days]


def test_shown_prices_are_right_and_the_catalog_grows_only_with_the_shops(months):
    assert mean(months.shares_right()) >= 0.99
    assert months.totals("dead")[-1] == 0
    assert sum(months.totals("missing")) <= 0.002 * sum(months.totals("right"))
    ever_sold, rows = sum(len(shop.items) for shop in months.shops.values()), months.rows()
    # Moved products, and those first met with a token, leave a row at their old address.
    assert rows["records"] <= ever_sold + 15 and rows["pages"] <= ever_sold + 6 * len(months.shops)


@pytest.mark.parametrize(
    "habit",
    [
        *(habits.RaisesPrices, habits.Moves, habits.BackSoon, habits.AddsTokens),
        *(habits.AddsPositions, habits.HexIds, habits.Slow, habits.HasFeed),
        habits.NoPricesListed,
        *(habits.SendsHome, habits.SaysUnavailable, habits.SaysDelisted),
    ],
)
def test_every_product_is_there_once_and_right_on_every_day(months, habit):
    assert {(day.wrong, day.dead, day.missing) for day in days_of(months, habit)[1]} == {(0, 0, 0)}


@pytest.mark.parametrize("habit", [habits.Closes, habits.Forbids, habits.Fails, habits.Parked])
def test_a_closed_shops_records_are_marked_on_the_second_day_and_leave_after_two_weeks(
    months, habit
):
    shop, days = days_of(months, habit)
    first, second, *later = days[shop.event_day :]
    assert first.dead == second.unconfirmed == later[11].unconfirmed > 0
    assert not any(day.dead or day.unconfirmed for day in later[13:])


def test_records_return_with_the_next_crawl_after_their_shop(months):
    shop, days = days_of(months, habits.Disallows)
    assert [number for number, day in enumerate(days) if day.missing] == [shop.event_day]
    shop, days = days_of(months, habits.ReturnsFromParking)
    assert min(day.right + day.unconfirmed + day.dead for day in days) == 0
    assert not any(day.missing for day in days)


def one_shop(tmp_path, habit, products=60):
    months = Months(tmp_path, products, habits=(habit,))
    (shop,) = months.shops.values()
    shop.churn, shop.event_day = 0, 10**6
    return months.run(1), shop


def paths(months):
    return [url.split("/", 3)[3] for _, url in months.crawler.asked]


def notices(months):
    with months.database() as database, months.crawler.clock():
        return [str(notice.message) for notice in current_notices(database)]


def test_only_a_product_whose_card_changed_or_vanished_is_fetched(tmp_path):
    months, shop = one_shop(tmp_path, habits.Shop)
    months.run(1)
    assert len(paths(months)) <= 12 and not any("products" in path for path in paths(months))
    assert {record.last_seen // DAY for record in months.records()} == {months.crawler.now // DAY}

    shop.items[3].prices[0] += 1
    shop.items[30].sold = False
    months.run(1)
    assert {p for p in paths(months) if "products" in p} == {"products/silk-3", "products/silk-30"}
    months.crawler.crawl()
    assert paths(months) == ["robots.txt", "products/silk-30"]


def test_products_that_no_listing_prices_take_turns_until_one_changes(tmp_path):
    months, shop = one_shop(tmp_path, habits.NoPricesListed, 30)
    assert months.run(1).days[-1][shop.host].requests <= 10
    for item in shop.items:
        item.prices[0] += 1
    assert [day[shop.host].right for day in months.run(2).days[-2:]] == [6, 30]
    shop.items[7].prices[0] += 1
    assert months.run(1).days[-1][shop.host].right == 30


@pytest.mark.parametrize("habit", [habits.HasVariants, habits.HasTiers])
def test_once_a_price_changes_behind_its_card_all_such_prices_are_checked(tmp_path, habit):
    months, shop = one_shop(tmp_path, habit, 20)
    for item in shop.items:
        item.prices[1] += 1
    first, second = (day[shop.host].right for day in months.run(2).days[-2:])
    assert 0 < first < second == 20


def test_prices_that_a_first_crawl_put_together_are_no_change(tmp_path):
    months, _ = one_shop(tmp_path, habits.HasVariants, 30)
    with months.database() as database, database.write() as connection:
        of_variants = update(prices).where(prices.c.variant.is_not(None))
        connection.execute(of_variants.values(seen=prices.c.seen + 5))
    months.run(1)
    assert len(paths(months)) <= 10


class HidesSoldOutPrices(habits.Shop):
    def card_price(self, item):
        return super().card_price(item) if item.number % 2 else "<p>Sold out</p>"

    def product(self, item):
        button = "<button>Add to cart</button>" if item.number % 2 else "<p>Sold out</p>"
        return super().product(item, button)


def test_a_card_without_a_price_confirms_that_a_product_is_still_sold_out(tmp_path):
    months, _ = one_shop(tmp_path, HidesSoldOutPrices, 30)
    months.run(1)
    assert len(paths(months)) <= 10


@pytest.mark.parametrize("requests", [2, 4, 26])
def test_a_killed_refresh_loses_no_change(tmp_path, requests):
    months, shop = one_shop(tmp_path, habits.Shop, 30)
    for item in shop.items:
        item.prices[0] += 1
    months.begin_day()
    assert months.crawler.crawl(kill_after=requests) is None
    with months.database() as database:
        assert next_crawl(database, months.crawler.topic) <= months.crawler.now
    months.crawler.crawl()
    assert months.check()[shop.host].right == 30


def test_a_crawl_in_between_does_not_put_off_the_next(tmp_path):
    months, _ = one_shop(tmp_path, habits.Shop, 6)
    began = months.crawler.now
    months.crawler.now += DAY / 3
    months.crawler.crawl()
    with months.database() as database:
        assert next_crawl(database, months.crawler.topic) <= began + DAY


def test_products_that_are_gone_though_still_listed_are_found_out(tmp_path):
    months, shop = one_shop(tmp_path, habits.SendsHome, 12)
    shop.on_sale = lambda: shop.items
    for item in shop.items[:5]:
        item.sold = False
    months.run(12)
    assert sum(record.unconfirmed for record in months.records()) == 5


def test_when_most_of_a_shop_is_missing_the_shop_is_doubted_and_the_editor_told(tmp_path):
    months, shop = one_shop(tmp_path, habits.Closes, 8)
    first = months.records()[0]
    with months.database() as database:
        correct(database, first.id, {"price": 1})
    shop.status, shop.event_day = 410, -1
    assert not any(record.unconfirmed for record in months.run(1).records())
    assert [record.unconfirmed for record in months.run(2).records()] == [True] * 8
    assert "8 of the 8 pages" in notices(months)[0] and "410" in notices(months)[0]
    assert months.run(13).records() == [] and "have left search" in notices(months)[0]

    shop.event_day = 10**6
    for item in shop.items:
        item.prices[0] += 1
    assert months.run(1).days[-1][shop.host].right == 8
    assert ["no longer applies" in notice for notice in notices(months)] == [True]
    with months.database() as database:
        history = Records(database).price_histories([first.id])[first.id, None]
    assert [point.price for point in history] == [1, first.price + 1]


def test_a_slow_shop_keeps_no_other_from_its_schedule(tmp_path):
    months = Months(tmp_path, 40, habits=(habits.Slow, habits.Shop))
    slow, quick = months.shops.values()
    slow.delay = DAY // 10
    months.run(1)
    assert months.days[0][slow.host].right == 40
    read = [when for when, url in months.crawler.asked if url == f"http://{quick.host}/"]
    assert len(read) >= 4 and all(later - first < 1.2 * DAY for first, later in pairwise(read))


def test_the_fewest_listings_are_not_always_the_largest():
    shown = {"wide": set("bcde"), "left": set("abc"), "right": set("def"), "twin": set("def")}
    scores = dict.fromkeys(shown, 0) | {"twin": 1}
    assert fewest_covering(shown, scores) == ["left", "twin"]
