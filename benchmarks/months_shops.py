"""Made-up shops that change from day to day, each with one habit that real shops have."""

import json
import random
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit
from zlib import crc32

PAGE_SIZE = 24
_COLOURS = ["Ivory", "Teal", "Crimson", "Slate", "Amber", "Plum", "Moss", "Coral", "Navy", "Sand"]
_GOODS = ["Scarf", "Tie", "Shawl", "Robe", "Pillowcase", "Ribbon", "Blouse", "Quilt", "Sash"]
# Each product's chance, on each day.
REPRICED, DROPPED, ADDED = 0.02, 0.003, 0.003
NOT_FOUND = 404, {}, ""


@dataclass
class Item:
    number: int
    name: str
    prices: list[int]  # The lowest first.
    sold: bool = True


@dataclass
class Shop:
    """It reprices, drops and adds products. What else it does, it does from `event_day`."""

    host: str
    size: int
    seed: int
    event_day: int
    day: int = 0
    items: list[Item] = field(default_factory=list)
    churn = 1  # How much of the daily change it has.
    price_count = 1

    def __post_init__(self):
        self.random = random.Random(f"{self.seed} {self.host}")
        for _ in range(self.size):
            self.add()

    def add(self):
        number, price = len(self.items), self.random.randrange(20, 200)
        name = f"{self.random.choice(_COLOURS)} Silk {self.random.choice(_GOODS)} {number + 101}"
        self.items.append(Item(number, name, [price + 15 * n for n in range(self.price_count)]))

    def next_day(self):
        self.day += 1
        for item in self.on_sale():
            luck = self.random.random() / max(self.churn, 1e-9)
            if luck < REPRICED:
                item.prices[self.random.randrange(self.price_count)] += self.random.choice([-2, 3])
            elif luck < REPRICED + DROPPED:
                item.sold = False
            elif luck < REPRICED + DROPPED + ADDED:
                self.add()
        if self.day == self.event_day:
            self.event()

    def event(self):
        pass

    @property
    def has_begun(self):
        return self.day >= self.event_day

    def on_sale(self):
        return [item for item in self.items if item.sold]

    def sku(self, item):
        return f"SK{crc32(self.host.encode()) % 900 + 100}-{item.number}"

    def path(self, item):
        return f"/products/silk-{item.number}"

    def href(self, path, place=0):
        return path

    def answer(self, url, headers):
        address = urlsplit(url)
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        if address.path == "/robots.txt":
            return 200, {"Content-Type": "text/plain"}, self.robots()
        return self.route(address.path, query, headers)

    def robots(self):
        return "User-agent: *\nAllow: /\n"

    def route(self, path, query, headers):
        if path == "/":
            return self.page("Welcome", "<p>Good things, sent on the day that you order them.</p>")
        if path == "/about":
            return self.page("About us", "<p>We have kept this shop for many years. </p>" * 12)
        if path == "/collections/silk":
            return self.listing(int(query.get("page", 1)))
        item = self.find(path, query)
        return (self.product(item) if item.sold else self.dropped(item)) if item else NOT_FOUND

    def find(self, path, query):
        return next((item for item in self.items if self.path(item) == path), None)

    def page(self, title, body, head=""):
        entries = {"/": "Home", "/collections/silk": "Silk", "/about": "About us"}
        menu = "".join(
            f'<li><a href="{self.href(p)}">{word}</a></li>' for p, word in entries.items()
        )
        top = f"<html><head><title>{title} - Corner Shop</title>{head}</head><body>"
        return 200, {}, f"{top}<nav><ul>{menu}</ul></nav><main><h1>{title}</h1>{body}</main>"

    def listing(self, number):
        shown = self.on_sale()[::-1]
        cards = "".join(
            f'<li class="card"><a href="{link}"><img src="/{item.number}.jpg" alt=""></a>'
            f'<h3><a href="{link}">{item.name}</a></h3>{self.card_price(item)}</li>'
            for place, item in enumerate(shown[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], 1)
            for link in [self.href(self.path(item), place)]
        )
        following = self.href(f"/collections/silk?page={number + 1}")
        more = f'<a rel="next" href="{following}">Next</a>' * (len(shown) > number * PAGE_SIZE)
        return self.page("Silk", f'<ul class="grid">{cards}</ul>{more}')

    def card_price(self, item):
        return f'<p class="price">${item.prices[0]}.00</p>'

    def offer(self, item):
        return f'<p class="price">${item.prices[0]}.00</p>'

    def product(self, item, button="<button>Add to cart</button>", head=""):
        specs = {"SKU": self.sku(item), "Material": "Mulberry silk", "Width": "90 cm"}
        rows = "".join(f"<tr><th>{name}</th><td>{its}</td></tr>" for name, its in specs.items())
        text = "<p>Woven from mulberry silk, and finished by hand.</p>"
        body = (
            f'<img src="/{item.number}.jpg">{self.offer(item)}{button}{text}<table>{rows}</table>'
        )
        return self.page(item.name, body, head)

    def dropped(self, item):
        return NOT_FOUND


class RaisesPrices(Shop):
    """After stable months."""

    churn = 0

    def __post_init__(self):
        super().__post_init__()
        self.event_day = 86

    def event(self):
        for item in self.items:
            item.prices[0] += 10


class Clears(Shop):
    def event(self):
        for item in self.on_sale()[::3]:
            item.sold = False


class SendsHome(Clears):
    def dropped(self, item):
        return 302, {"Location": "/"}, ""


class SaysUnavailable(Clears):
    def dropped(self, item):
        return self.product(item, "<p>This product is no longer available.</p>")


class SaysDelisted(Clears):
    def dropped(self, item):
        return self.page(item.name, "<p>该商品已售罄下架，去看看别的丝绸吧。</p>")


class Closes(Shop):
    """For good, with `status`. Its robots.txt is a file, and goes on answering."""

    status = 402

    def event(self):
        for item in self.items:
            item.sold = False

    def route(self, path, query, headers):
        return self.closed() if self.has_begun else super().route(path, query, headers)

    def closed(self):
        return self.status, {}, "<h1>Closed</h1>"


class Forbids(Closes):
    status = 403


class Fails(Closes):
    status = 503


class Parked(Closes):
    def closed(self):
        sale = '<p class="price">$2,495.00</p><button>Buy now</button><p>Make this name yours.</p>'
        return 200, {}, f"<title>{self.host}</title><h1>{self.host}</h1>{sale}"


class ReturnsFromParking(Parked):
    def next_day(self):
        super().next_day()
        if self.day == self.event_day + 20:
            self.event_day = 10**6
            for item in self.items:
                item.sold = True


class Moves(Shop):
    def path(self, item):
        return f"/shop/item{item.number}.html" if self.has_begun else super().path(item)

    def event(self):
        for item in self.items:
            item.prices[0] += 5

    def route(self, path, query, headers):
        for item in self.items if self.has_begun else ():
            if path == Shop.path(self, item):
                return 302, {"Location": self.path(item)}, ""
        return super().route(path, query, headers)


class BackSoon(Shop):
    def route(self, path, query, headers):
        if self.day == self.event_day:
            return self.page("Corner Shop", "<p>Hold on, we are restocking our silk.</p>")
        return super().route(path, query, headers)


class Disallows(Shop):
    def robots(self):
        return "User-agent: *\nDisallow: /\n" if self.day == self.event_day else super().robots()


class AddsTokens(Shop):
    def href(self, path, place=0):
        return f"{path}{'&' if '?' in path else '?'}tk={self.random.getrandbits(48):012x}"


class AddsPositions(Shop):
    def href(self, path, place=0):
        return f"{path}?_pos={place}&_sid={self.day * 7919:09x}&_ss=r" if place else path


class HexIds(Shop):
    def path(self, item):
        return f"/item?sid={crc32(self.sku(item).encode()) * 7919**4 % 16**24:024x}"

    def find(self, path, query):
        return super().find(f"{path}?sid={query.get('sid')}", query)


class Slow(Shop):
    delay = 10

    def robots(self):
        return f"User-agent: *\nCrawl-delay: {self.delay}\n"


class NoPricesListed(Shop):
    def card_price(self, item):
        return ""


class HasFeed(NoPricesListed):
    """Its home page announces the feed, and later says only that it has not changed."""

    def route(self, path, query, headers):
        if path == "/":
            feed = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
            text = self.page("Silk shop", "<p>Mulberry silk, sold by silk weavers.</p>", feed)[2]
            return 304 if headers.get("If-None-Match") else 200, {"ETag": '"1"'}, text
        if path != "/feed.xml":
            return super().route(path, query, headers)
        entries = "".join(
            f"<item><g:id>{self.sku(item)}</g:id><title>{item.name}</title><g:price>"
            f"{item.prices[0]}.00 USD</g:price><link>http://{self.host}{self.path(item)}</link></item>"
            for item in self.on_sale()
        )
        root = '<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">'
        return 200, {"Content-Type": "text/xml"}, f"{root}<channel>{entries}</channel></rss>"


class HasVariants(Shop):
    """Its cards show only the lowest price, as do the next one's."""

    price_count = 2

    def product(self, item):
        offers = [
            {"@type": "Offer", "name": size, "sku": f"{self.sku(item)}-{size[0]}"}
            | {"price": price, "priceCurrency": "USD"}
            for size, price in zip(("Small", "Large"), item.prices, strict=True)
        ]
        data = {"@type": "Product", "name": item.name, "sku": self.sku(item), "offers": offers}
        script = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return super().product(item, head=script)


class HasTiers(Shop):
    price_count = 2

    def offer(self, item):
        many, few = item.prices
        return f'<p class="price">1-99 pieces ${few}.00 100+ pieces ${many}.00</p>'


HABITS = [
    *(RaisesPrices, SendsHome, SaysUnavailable, SaysDelisted, Closes, Forbids, Fails, Parked),
    *(ReturnsFromParking, Moves, BackSoon, Disallows, AddsTokens, AddsPositions, HexIds, Slow),
    *(NoPricesListed, HasFeed, HasVariants, HasTiers),
]
