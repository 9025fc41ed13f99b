"""Shops with habits that the ninety days of `test_months` do not have, over a few days."""

import pytest

from benchmarks.months import Months
from benchmarks.months_shops import NOT_FOUND, Clears, Closes, Shop
from crawler.store.parameters import Parameters
from index.catalog.records import Records

EVENT, DAYS = 2, 5


class Counts(Shop):
    """Short counters, of which `page` also turns the listing's pages."""

    def href(self, path, place=0):
        return f"{path}?n={self.day}&page={(place + self.day) % 9}" if place else path

    def event(self):
        self.items[0].prices[0] += 1


class AddsLetters(Counts):
    def href(self, path, place=0):
        return f"{path}?k={''.join(self.random.choices('abcdef', k=8))}" if place else path


class NumbersCategories(Shop):
    """A category's id means nothing on a product, and the first category is also the default."""

    IDS = category, *_ = "100001", "100002", "100003"

    def page(self, title, body, head=""):
        menu = "".join(f'<li><a href="/list?cid={c}">Silk {c}</a></li>' for c in self.IDS)
        return super().page(title, f"{body}</main><nav><ul>{menu}</ul></nav><main>", head)

    def href(self, path, place=0):
        return f"{path}?cid={self.category}" if place else path

    def route(self, path, query, headers):
        if path != "/list":
            return NOT_FOUND if "collections" in path else super().route(path, query, headers)
        self.category, everything = query.get("cid", self.IDS[0]), self.items
        self.items = everything[self.IDS.index(self.category) :: len(self.IDS)]
        answer, self.items = self.listing(1), everything
        return answer


class NeverModified(Shop):
    def route(self, path, query, headers):
        status, _, text = super().route(path, query, headers)
        if "products" not in path:
            return status, {}, text
        return 304 if headers else 200, {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}, text

    def event(self):
        self.items[0].prices[0] += 1


class ListsFail(Shop):
    """Each product has a listing of its own, and all of those break."""

    def route(self, path, query, headers):
        if path == "/":
            links = (f'<p><a href="/silk/{n}">Silk goods {n}</a></p>' for n in range(7))
            return self.page("Silk", "".join(links))
        if not path.startswith("/silk/"):
            return NOT_FOUND if "collections" in path else super().route(path, query, headers)
        everything, number = self.items, int(path[-1])
        self.items = everything[number : number + 3]
        answer, self.items = self.listing(1), everything
        return (503, {}, "") if self.has_begun else answer


class SortsSoldOutLast(Shop):
    def is_out(self, item):
        return self.has_begun and item.number == 8

    def listing(self, number):
        everything = self.items
        ordered = sorted(everything, key=lambda item: (self.is_out(item), -item.number))
        self.items = ordered[(number - 1) * 5 : number * 5][::-1]
        status, headers, text = super().listing(1)
        self.items = everything
        return status, headers, text + '<a rel="next" href="?page=2">Next</a>' * (number == 1)

    def card_price(self, item):
        return super().card_price(item) + "<p>Sold out</p>" * self.is_out(item)

    def product(self, item):
        return super().product(item, *["<p>Sold out</p>"] * self.is_out(item))


class Withdraws(Clears):
    def dropped(self, item):
        notices = "We no longer sell this.", "This was withdrawn from sale.", "本品不再销售"
        return self.product(item, f"<p>{notices[item.number // 3]}</p>")


class Writes(Shop):
    """Articles, which a long notice replaces for a day."""

    def card_price(self, item):
        return ""

    def product(self, item):
        steps = (f"Step {n} of {item.name} takes {item.number * n} days." for n in range(12))
        text = "".join(f"<p>{step} Its weavers reel and dye it by hand.</p>" for step in steps)
        return self.page(item.name, text, '<meta property="og:type" content="article">')

    def route(self, path, query, headers):
        if self.day == 1:
            return self.page("A word from us", "<p>We are moving to a new server today.</p>" * 20)
        return super().route(path, query, headers)


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    odd = Counts, AddsLetters, NumbersCategories, NeverModified, ListsFail, SortsSoldOutLast, Writes
    months = Months(tmp_path_factory.mktemp("odd"), products=9, habits=(*odd, Withdraws))
    for shop in months.shops.values():
        shop.churn, shop.event_day = 0, EVENT
    return months.run(DAYS)


def host_of(habit):
    return f"{habit.__name__.lower()}.example"


@pytest.mark.parametrize("habit", [Counts, AddsLetters, NumbersCategories, NeverModified])
def test_every_product_is_there_once_and_right(months, habit):
    days = [day[host_of(habit)] for day in months.days]
    assert {(day.right, day.wrong) for day in days} == {(9, 0)}
    assert days[-1].requests <= 7


def test_a_counter_is_dropped_only_where_it_was_tried(months):
    with months.database() as database, database.read() as connection:
        strip, shop = Parameters(connection).strip, f"http://{host_of(Counts)}"
    assert strip(f"{shop}/products/silk-1?n=77&page=2") == f"{shop}/products/silk-1"
    assert strip(f"{shop}/collections/silk?page=2").endswith("?page=2")


def test_broken_listings_do_not_keep_products_from_being_confirmed(months):
    assert months.days[-1][host_of(ListsFail)].right == 9


def test_a_product_that_sells_out_as_it_changes_pages_is_noticed(months):
    theirs = [r for r in months.records() if r.site == host_of(SortsSoldOutLast)]
    assert [r.name[-3:] for r in theirs if r.availability == "OutOfStock"] == ["109"]


def test_products_leave_that_are_said_to_be_withdrawn(months):
    assert sum(record.site == host_of(Withdraws) for record in months.records()) == 6


def test_articles_outlast_a_notice(months):
    assert not any(day[host_of(Writes)].missing for day in months.days)


def limit_pages(months, count):
    topic = months.crawler.topic
    limits = topic.crawl.model_copy(update={"max_pages": count})
    months.crawler.topic = topic.model_copy(update={"crawl": limits})


def test_more_listings_than_the_budget_allows_take_turns(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.months_shops.PAGE_SIZE", 3)
    months = Months(tmp_path, 27, habits=(Shop,))
    (shop,) = months.shops.values()
    shop.churn = 0
    months.run(1)
    limit_pages(months, 8)
    for item in shop.items[0], shop.items[-1]:
        item.prices[0] += 1
    assert months.run(2).days[-1][shop.host].right == 27


def closing_shop(tmp_path, products, status):
    months = Months(tmp_path, products, habits=(Closes,))
    (shop,) = months.shops.values()
    shop.churn, shop.event_day, shop.status = 0, 10**6, status
    months.run(1)
    shop.event_day = -1
    return months, shop


def test_a_shop_of_three_is_doubted_too_and_returns_at_once(tmp_path):
    months, shop = closing_shop(tmp_path, 3, 404)
    assert [record.unconfirmed for record in months.run(3).records()] == [True] * 3
    assert months.run(20).records() == []
    shop.event_day = 10**6
    assert months.run(1).days[-1][shop.host].right == 3


def test_a_crawl_that_is_cut_short_does_not_take_a_shops_failure_for_its_products(tmp_path):
    months, _ = closing_shop(tmp_path, 20, 410)
    limit_pages(months, 8)
    with months.run(1).database() as database:
        assert Records(database).count() == 20


class KeepsAJournal(Writes):
    """It sells its first four items, writes about the rest, and is down for a day."""

    def card_price(self, item):
        return Shop.card_price(self, item) * (item.number < 4)

    def product(self, item):
        return (Shop if item.number < 4 else Writes).product(self, item)

    def listing(self, number):
        everything, self.items = self.items, self.items[:4]
        status, headers, text = super().listing(number)
        self.items = everything
        links = (f'<p><a href="{self.path(item)}">{item.name}</a></p>' for item in everything[4:])
        return status, headers, text + "".join(links)

    def route(self, path, query, headers):
        return (503, {}, "") if self.day == 1 else Shop.route(self, path, query, headers)


def test_what_a_bad_day_left_unasked_is_confirmed_on_the_next(tmp_path):
    months = Months(tmp_path, 24, habits=(KeepsAJournal,))
    (shop,) = months.shops.values()
    shop.churn = 0
    assert [record.unconfirmed for record in months.run(3).records()] == [False] * 24
