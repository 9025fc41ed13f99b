"""Five ways to write a product page, as different kinds of shop do."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from crawler.sample.goods import Good
from crawler.sample.site import SampleCard, SampleSite, Truth, card_list

# The unit of what is not sold by the piece, and its Chinese name.
_UNITS = {"fabric": ("m", "米"), "yarn": ("kg", "公斤")}


@dataclass(frozen=True)
class SampleOffer:
    truth: Truth
    body: str
    # The price as a listing shows it.
    label: str
    head: str = ""


Style = Callable[[Good, Truth, Random], SampleOffer]


def _photo(truth: Truth, more: str = "") -> str:
    return (
        f'<img class="photo" src="{truth.image}" alt="{truth.name}" width="400" height="400"{more}>'
    )


def _per(good: Good) -> str:
    return f"/{_UNITS[good.item][1]}" if good.item in _UNITS else ""


def _rows(specs: dict[str, str], form: str) -> list[str]:
    return [form.format(label, value) for label, value in specs.items()]


def wholesaler(good: Good, truth: Truth, chance: Random) -> SampleOffer:
    """Tables with two pairs a row, and tiers, ranges or no price at all."""
    unit = _UNITS[good.item][1]
    low, middle, high = (Decimal(good.yuan + step) for step in (0, 4, 9))
    (form,) = chance.choices(("tiers", "single", "range", "ask"), (4, 3, 2, 1))
    label = f"{low}元/{unit}"
    if form == "tiers":
        truth, label = replace(truth, price_max=high), f"{label}起"
        price = (
            f"<table><tr><th>起批量</th><td>1-99{unit}</td><td>100-999{unit}</td>"
            f"<td>≥1000{unit}</td></tr><tr><th>价格</th>"
            + "".join(f'<td class="price">￥{each:.2f}</td>' for each in (high, middle, low))
            + "</tr></table>"
        )
    elif form == "ask":
        truth, label = replace(truth, price=None, currency=None, unit=None), "面议"
        price = f'<p>价格：<b class="price">面议</b> 100{unit}起订</p>'
    else:
        if form == "range":
            truth, label = replace(truth, price_max=high), f"{low}-{high}元/{unit}"
        price = f'<p>批发价：<b class="price">{label}</b></p>'
    cells = _rows(truth.specs, "<td>{}</td><td>{}</td>")
    table = "".join(f"<tr>{''.join(cells[at : at + 2])}</tr>" for at in range(0, len(cells), 2))
    body = (
        f'{_photo(truth)}<h2 class="title">{truth.name}</h2>{price}<button>立即询价</button>'
        f"<section><h3>产品参数</h3><table>{table}</table>"
        f"<h3>详细说明</h3><p>{good.description.zh}</p></section>"
    )
    return SampleOffer(truth, body, label)


def boutique(good: Good, truth: Truth, chance: Random) -> SampleOffer:
    """A price split over spans, beside a struck-out one."""
    was = round(good.yuan * chance.uniform(1.15, 1.5))
    body = (
        f"{_photo(truth)}<h1>{truth.name}</h1>"
        f'<p><span class="price"><span>¥</span><span>{good.yuan}</span><small>.00</small></span> '
        f"<del>¥{was}.00</del></p><p>现货 <button>加入购物车</button></p>"
        f"<dl>{''.join(_rows(truth.specs, '<dt>{}</dt><dd>{}</dd>'))}</dl>"
        f"<section><h3>商品详情</h3><p>{good.description.zh}</p></section>"
    )
    return SampleOffer(truth, body, f"¥{good.yuan}")


def marketplace(good: Good, truth: Truth, chance: Random) -> SampleOffer:
    """Specs as `label：value` lines, and each seller's own price."""
    price = Decimal(round(good.yuan * chance.uniform(9.2, 11.5))) / 10
    label = f"{price:.2f}元{_per(good)}"
    body = (
        f'{_photo(truth)}<h1>{truth.name}</h1><p>单价：<em class="price">{label}</em></p>'
        f"<p>运费：8元 <button>立即订购</button></p>"
        f"<ul>{''.join(_rows(truth.specs, '<li>{}：{}</li>'))}</ul>"
        f"<section><h3>供应说明</h3><p>{good.description.zh}</p></section>"
    )
    return SampleOffer(replace(truth, price=price), body, label)


def workshop(good: Good, truth: Truth, chance: Random) -> SampleOffer:
    """Microdata."""
    body = (
        '<div itemscope itemtype="https://schema.org/Product">'
        + _photo(truth, ' itemprop="image"')
        + f'<h1 itemprop="name">{truth.name}</h1>'
        '<p class="price" itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        '<meta itemprop="priceCurrency" content="CNY">'
        f'￥<span itemprop="price">{good.yuan}</span>{_per(good)}</p>'
        f"<table>{''.join(_rows(truth.specs, '<tr><th>{}</th><td>{}</td></tr>'))}</table>"
        f'<section itemprop="description"><p>{good.description.zh}</p></section></div>'
    )
    return SampleOffer(truth, body, f"￥{good.yuan}{_per(good)}")


def exporter(good: Good, truth: Truth, chance: Random) -> SampleOffer:
    """English, JSON-LD, and dollars by the yard."""
    specs = {label.en: value.en for label, value in good.specs.items()} | {"SKU": good.sku}
    price = Decimal(good.yuan // 5) + Decimal("0.95")
    by_yard, in_stock = good.item == "fabric", chance.random() > 0.12
    truth = replace(truth, name=good.name.en, specs=specs, price=price, currency="USD")
    truth = replace(truth, unit="yd" if by_yard else None)
    label = f"${price}{' per yard' if by_yard else ''}"
    markup = {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": truth.name,
        "sku": good.sku,
        "brand": {"@type": "Brand", "name": good.brand},
        "image": truth.image,
        "offers": {
            "@type": "Offer",
            "price": str(price),
            "priceCurrency": "USD",
            "availability": f"https://schema.org/{'InStock' if in_stock else 'OutOfStock'}",
        },
    }
    body = (
        f'{_photo(truth)}<h1>{truth.name}</h1><p class="price">{label}</p>'
        f"<p>{'<button>Add to cart</button>' if in_stock else 'Sold out'}</p>"
        f"<p>{good.description.en}</p>"
        f"<table>{''.join(_rows(specs, '<tr><th>{}</th><td>{}</td></tr>'))}</table>"
    )
    head = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    return SampleOffer(truth, body, label, head)


def stock(
    site: SampleSite, path: str, style: Style, goods: Sequence[Good], chance: Random
) -> list[SampleCard]:
    """Gives each good a page, at `path` with its number filled in."""
    offers, cards = [], []
    for number, good in enumerate(goods, 1001 + len(site.files)):
        truth = Truth(
            kind="product",
            on_topic=good.silk,
            name=good.name.zh,
            price=Decimal(good.yuan),
            currency="CNY",
            unit=_UNITS[good.item][0] if good.item in _UNITS else None,
            specs={"品牌": good.brand, "货号": good.sku}
            | {label.zh: value.zh for label, value in good.specs.items()},
            image=site.file(f"/images/{good.sku}.svg", good.picture, "image/svg+xml"),
            sku=good.sku,
            family=good.family,
        )
        offer = style(good, truth, chance)
        offers.append(offer)
        card = SampleCard(
            path.format(number), offer.truth.name, good.silk, truth.image or "", offer.label
        )
        cards.append(card)
    heading = "You may also like" if site.language == "en" else "猜你喜欢"
    for offer, card in zip(offers, cards, strict=True):
        others = chance.sample([other for other in cards if other is not card], 4)
        related = f'<section class="related"><h3>{heading}</h3>{card_list(others)}</section>'
        site.page(card.url, card.name, offer.body + related, offer.truth, offer.head)
    return cards
