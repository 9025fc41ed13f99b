"""Shops with the habits of real ones, crawled without a network by the real page analyzer."""

import json
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from crawler.analysis.analyzer import PageAnalyzer
from crawler.analysis.results import RawPage
from crawler.focus import Features, Focus
from tests.focus.webs import link, topic_of
from tussah_core.errors import TussahError
from tussah_core.topic.scope import ScopeRules

ORIGIN = "http://shop.test"
SHOPIFY = '<script src="//cdn.shopify.com/s/theme.js"></script>'
WOOCOMMERCE = '<link rel="stylesheet" href="/wp-content/plugins/woocommerce/shop.css">'
_STYLES = ["Aurora", "Harbour", "Meadow", "Dusk", "Juniper", "Ember", "Willow", "Coral", "Slate"]
_CUTS = ["Long", "Short", "Wide", "Slim", "Plain", "Dotted", "Striped", "Checked", "Ribbed"]
_SHADES = ["Red", "Blue", "Green", "Grey", "Pink", "Teal", "Gold", "Ivory", "Black"]
_MODELS = [" ".join(filter(None, p[::-1])) for p in product(["", *_SHADES], ["", *_CUTS], _STYLES)]


class Item(NamedTuple):
    name: str
    categories: tuple[str, ...]
    material: str = ""
    text: str = "Finely made, and easy to return within thirty days."

    @property
    def slug(self):
        return slug(self.name)


def slug(name):
    return "-".join(re.findall(r"\w+", name.lower())) if name.isascii() else name.encode().hex()


def items(count, name, *categories, **more):
    return [Item(f"{model} {name}", categories, **more) for model in _MODELS[:count]]


@dataclass
class Store:
    """A category is a path such as `Women/Scarves`. One that has others under it only links on."""

    stock: list[Item]
    address: Callable = lambda item, category, place: f"/products/{item.slug}"
    shelf: Callable = lambda category: f"/collections/{slug(category)}"
    canonical: Callable | None = None
    pager: Callable = lambda paths, at: " ".join(link(p, n) for n, p in enumerate(paths, 1))
    page_size: int = 12
    priced: bool = True
    crumbs: bool = True
    views: tuple[str, ...] = ()
    head: str = ""
    menu: str = ""
    extra: dict = field(default_factory=dict)

    def pages(self):
        self.items, pages, shelves = {}, {}, {}
        for item in self.stock:
            for category in item.categories:
                shelves.setdefault(category, []).append(item)
        self._below = {}
        for category in shelves:
            steps = category.split("/")
            for depth in range(len(steps)):
                self._below.setdefault("/".join(steps[:depth]), {})[
                    "/".join(steps[: depth + 1])
                ] = 1
        for hub in filter(None, self._below):
            pages[self.shelf(hub)] = self.frame(hub.split("/")[-1], self._links(hub))
        for category, shown in shelves.items():
            cards = [
                (self.address(item, category, place), item) for place, item in enumerate(shown)
            ]
            self.items |= dict(cards)
            pages |= {path: self._product(item, category) for path, item in cards}
            pages |= self._listing(category, "", cards)
            for number, view in enumerate(self.views):
                pages |= self._listing(category, view, cards[::-1][:: 1 + number % 2])
        pages["/"] = self.frame("Welcome", "<p>Good things, sent the same day.</p>")
        return pages | self.extra

    def frame(self, title, body, head=""):
        return (
            f"<html><head><title>{title} - Corner Shop</title>{self.head}{head}"
            "<script></script></head><body>"
            f"<nav>{self._links('')}{self.menu}</nav><main><h1>{title}</h1>{body}</main></body>"
        )

    def _links(self, hub):
        entries = (link(self.shelf(each), each.split("/")[-1]) for each in self._below[hub])
        return f"<ul><li>{'</li><li>'.join(entries)}</li></ul>"

    def _price(self, item):
        return f'<p class="price">${20 + len(item.name)}.00</p>' if self.priced else ""

    def _listing(self, category, view, cards):
        first, starts = self.shelf(category), range(0, len(cards), self.page_size)
        start = first + view
        paths = [start] + [
            f"{start}{'&' if '?' in start else '?'}page={n + 1}" for n in range(1, len(starts))
        ]
        views = " ".join(link(first + each, re.split(r"\W", each)[-1]) for each in self.views)
        for at, path in enumerate(paths):
            grid = "".join(
                f'<li class="card"><a href="{url}"><img src="/{item.slug}.jpg" alt=""></a>'
                f"<h3>{link(url, item.name)}</h3>{self._price(item)}"
                f"{link(f'{first}?add-to-cart={len(url)}', 'Add to cart') * self.priced}</li>"
                for url, item in cards[starts[at] : starts[at] + self.page_size]
            )
            pager = self.pager(paths, at) if len(paths) > 1 else ""
            body = f'<p>{views}</p><ul class="grid">{grid}</ul><div class="pages">{pager}</div>'
            yield path, self.frame(category.split("/")[-1], body)

    def _product(self, item, category):
        trail = [link("/", "Home"), link(self.shelf(category), category.split("/")[-1])]
        crumbs = f'<div class="breadcrumb">{" &gt; ".join(trail)}</div>' * self.crumbs
        specs = {"Material": item.material, "Size": "90 cm", "Weight": "200 g"}
        specs |= {} if self.priced else {"Model No.": f"M-{len(item.name)}", "MOQ": "100 pieces"}
        rows = "".join(f"<tr><th>{k}</th><td>{v}</td></tr>" for k, v in specs.items() if v)
        body = (
            f'{crumbs}<img src="/{item.slug}.jpg">{self._price(item)}'
            f"<button>{'Add to cart' if self.priced else 'Request a quote'}</button>"
            f"{link(f'/wishlist/add/{item.slug}', 'Save')}<p>{item.text}</p><table>{rows}</table>"
        )
        head = f'<link rel="canonical" href="{self.canonical(item)}">' if self.canonical else ""
        return self.frame(item.name, body, head)


def shopify_list(stock, size=250):
    entries = [
        {"handle": i.slug, "title": i.name, "product_type": i.categories[0], "body_html": i.text}
        for i in stock
    ]
    return _paged("/products.json?limit=250&page=", entries, size, lambda p: {"products": p})


def woocommerce_list(stock, size=100, origin=ORIGIN):
    entries = [
        {
            "permalink": f"{origin}/products/{item.slug}",
            "name": item.name,
            "categories": [{"name": name} for name in item.categories],
        }
        for item in stock
    ]
    return _paged("/wp-json/wc/store/v1/products?per_page=100&page=", entries, size, list)


def _paged(start, entries, size, wrap):
    pages = enumerate(range(0, len(entries) + size, size), 1)
    return {f"{start}{n}": json.dumps(wrap(entries[at : at + size])) for n, at in pages}


class Visitor:
    """Crawls one site's pages, which are by path."""

    def __init__(self, site, *keywords, query=""):
        self.topic = topic_of(*keywords or ["silk"])
        self.site, self.pages = site, site.pages() if isinstance(site, Store) else site
        self._analyze, rules = PageAnalyzer(self.topic), ScopeRules(self.topic)
        self.admits = lambda url: url.startswith(ORIGIN) and not rules.refusal(url)
        self.asked, self.read = [], {}
        self.restart(query)

    def restart(self, query=""):
        """Rebuild the crawl from what was stored."""
        self.focus = Focus(self.topic, self.admits, query=query)
        self.focus.add(f"{ORIGIN}/")
        for path in dict.fromkeys(self.asked):
            self._tell(path)
        return self

    def fetch(self, path):
        self.asked.append(path)
        if body := self.pages.get(path):
            try:
                page = self._analyze(RawPage(ORIGIN + path, body.encode(), "text/html"))
                self.read[path] = Features.from_bytes(page.features), page.kind
            except TussahError:
                pass
        self._tell(path)

    def _tell(self, path):
        if path in self.read:
            self.focus.observe(ORIGIN + path, *self.read[path])
        else:
            self.focus.done(ORIGIN + path)

    def crawl(self, budget=5000):
        """Returns the paths that it asked for."""
        before, flying = len(self.asked), deque()
        while True:
            while len(flying) < min(2, before + budget - len(self.asked)):
                if not (url := self.focus.take(())):
                    break
                flying.append(url.removeprefix(ORIGIN))
            if not flying:
                return self.asked[before:]
            self.fetch(flying.popleft())

    def kept(self, kind="product"):
        paths = (u.removeprefix(ORIGIN) for u, v in self.focus.verdicts().items() if v.on_topic)
        return [path for path in paths if self.read[path][1] == kind]

    def found(self):
        return {self.site.items[path] for path in self.kept()}

    def products_asked(self):
        return [self.site.items[path] for path in self.asked if path in self.site.items]


def crawled(site, *keywords):
    visitor = Visitor(site, *keywords)
    visitor.crawl()
    return visitor
