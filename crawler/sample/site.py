"""One sample site: its pages, what is true of each, and the frame around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from html import escape
from typing import Literal

PAGE_SIZE = 12

_STYLE = """
body{margin:0;font:15px/1.7 system-ui,sans-serif;color:#2b2b2b;background:#faf9f7}
header{background:var(--ink);padding:14px 6vw}header,header a{color:#fff}
.logo{margin:0;font-size:22px;font-weight:700}nav a{margin-right:18px}
a{color:var(--ink);text-decoration:none}main{max-width:960px;margin:24px auto;padding:0 16px}
footer{padding:24px;text-align:center;color:#666;font-size:13px}
.grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(190px,1fr));gap:18px;padding:0}
.grid li{list-style:none}.grid img{width:100%;height:auto;border-radius:6px}
.photo{float:left;width:360px;max-width:100%;height:auto;margin:0 28px 20px 0;border-radius:6px}
.price{color:#b3261e;font-size:20px}section{clear:both}.pages a{margin-right:12px}
table{border-collapse:collapse;margin:12px 0}td,th{border:1px solid #ddd;padding:4px 14px}
dl{display:grid;grid-template-columns:max-content 1fr;gap:2px 18px}dd{margin:0}dt{color:#666}
"""


@dataclass(frozen=True)
class Truth:
    """What a careful reader would say of a page. Only tests and benchmarks look at it."""

    kind: Literal["product", "listing", "article", "other"]
    on_topic: bool
    name: str = ""
    price: Decimal | None = None
    price_max: Decimal | None = None
    currency: str | None = None
    unit: str | None = None
    specs: dict[str, str] = field(default_factory=dict)
    image: str | None = None
    # Offers of one product share `sku`; its other colours share only `family`.
    sku: str | None = None
    family: str | None = None
    # The URL of the article that this one copies.
    repost_of: str | None = None


@dataclass(frozen=True)
class SamplePage:
    url: str
    body: bytes
    content_type: str
    # None for pictures, style sheets and other files that are not pages.
    truth: Truth | None = None


@dataclass(frozen=True)
class SampleCard:
    """A page as a listing shows it."""

    url: str
    name: str
    on_topic: bool
    image: str = ""
    price: str = ""

    def html(self) -> str:
        image = f'<img src="{self.image}" alt="" width="400" height="400">' if self.image else ""
        price = f' <span class="price">{self.price}</span>' if self.price else ""
        return f'<li><a href="{self.url}">{image}{escape(self.name)}</a>{price}</li>'


def card_list(cards: Sequence[SampleCard]) -> str:
    look = "grid" if cards[0].image else "list"
    return f'<ul class="{look}">{"".join(card.html() for card in cards)}</ul>'


def link(url: str, text: str) -> str:
    return f'<a href="{url}">{escape(text)}</a>'


@dataclass
class SampleSite:
    host: str
    name: str
    colour: str
    # Each path in the navigation bar, and its text.
    menu: dict[str, str]
    language: str = "zh-CN"
    charset: str = "utf-8"
    logo_tag: str = "div"
    scripted: bool = False  # Its listings turn their pages by script.
    files: dict[str, SamplePage] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.file("/site.css", f":root{{--ink:{self.colour}}}{_STYLE}", "text/css")
        self.file("/robots.txt", "User-agent: *\nDisallow: /account/\n", "text/plain")
        self.page("/account/", "Account", "<p>Crawlers keep out.</p>", Truth("other", False))

    def url(self, path: str = "/") -> str:
        return f"http://{self.host}{path}"

    def file(self, path: str, text: str, content_type: str, truth: Truth | None = None) -> str:
        url = self.url(path)
        self.files[url] = SamplePage(url, text.encode(self.charset), content_type, truth)
        return url

    def page(self, path: str, title: str, body: str, truth: Truth, head: str = "") -> str:
        english = self.language == "en"
        menu = {"/": "Home" if english else "首页"} | self.menu
        menu["/account/"] = "Sign in" if english else "登录"
        notice = "Sample data, not a real business." if english else "示例数据，并非真实商家。"
        html = (
            f'<!doctype html><html lang="{self.language}"><head><meta charset="{self.charset}">'
            '<meta name="viewport" content="width=device-width,initial-scale=1">'
            f"<title>{escape(title)} - {self.name}</title>"
            f'<link rel="stylesheet" href="/site.css">{head}</head>\n<body><header>'
            f'<{self.logo_tag} class="logo">{self.name}</{self.logo_tag}>'
            f"<nav>{' '.join(link(*entry) for entry in menu.items())}</nav></header>\n"
            f"<main>{body}</main>\n<footer>{self.name} · {notice}</footer></body></html>"
        )
        # Old sites state their charset in the page alone.
        header = "text/html; charset=utf-8" if self.charset == "utf-8" else "text/html"
        return self.file(path, html, header, truth)

    def listing(self, path: str, title: str, cards: Sequence[SampleCard], intro: str = "") -> None:
        """Lists the cards, over as many pages as they need."""
        starts, mark = range(0, len(cards), PAGE_SIZE), "&" if "?" in path else "?"
        paths = [path, *(f"{path}{mark}page={number}" for number in range(2, len(starts) + 1))]
        turn = '<a data-url="{}">{}</a>' if self.scripted else '<a href="{}">{}</a>'
        pager = " ".join(turn.format(each, number) for number, each in enumerate(paths, 1))
        for start, each in zip(starts, paths, strict=True):
            shown = cards[start : start + PAGE_SIZE]
            body = f"<h2>{title}</h2>{intro}{card_list(shown)}"
            if len(paths) > 1:
                body += f'<p class="pages">{pager}</p>'
            on_topic = 2 * sum(card.on_topic for card in shown) >= len(shown)
            self.page(each, title, body, Truth("listing", on_topic, title))
