"""A listing gives each product's address, name and price, however its grid is written."""

from decimal import Decimal
from random import Random

import pytest

from crawler.extract.extractor import Extractor
from crawler.page.reading import read_page
from tussah_core.topic.schema import Topic

SHAPES = [
    '<a href="{url}"><img src="/p.jpg"></a><h3><a href="{url}">{name}</a></h3><p>{price}</p>',
    '<a href="{url}"><img src="/p.jpg" alt=""><div>{name}</div><div>{price}</div></a>',
    '<div>{price}</div><div class="title"><a href="{url}">{name}</a></div><a href="/b">Ren</a>',
    '<h2><a href="{url}">{name}</a></h2><p><del>$999.00</del> <b>{price}</b></p><i>New</i>',
]
NAMES = ["Silk Scarf", "Wool Throw 140 x 200", "真丝双绉 19姆米", "Tea Tin, 250 g", "No. 5 Ribbon"]


@pytest.mark.parametrize("seed", range(40))
def test_wrappers_and_wording_do_not_change_the_cards(seed):
    chance = Random(seed)
    shape, (outer, inner) = chance.choice(SHAPES), chance.choice([("ul", "li"), ("div", "div")])
    for _ in range(chance.randrange(3)):
        shape = f'<div class="w{chance.randrange(9)}">{shape}</div>'
    goods = [
        (f"http://a.test/p/{n}", f"{chance.choice(NAMES)} {n}", Decimal(chance.randrange(1, 900)))
        for n in range(chance.randrange(2, 20))
    ]
    grid = "".join(
        f'<{inner} class="item">{shape.format(url=url, name=name, price=f"${price}.00")}</{inner}>'
        for url, name, price in goods
    )
    html = f"<title>All</title><p>Free delivery over $50</p><h1>All</h1><{outer}>{grid}</{outer}>"
    page = read_page("http://a.test/all", html.encode(), "text/html; charset=utf-8")
    cards = Extractor(Topic(keywords={"silk": 1})).extract(page).cards
    assert [(card.url, card.name, card.price.low) for card in cards] == goods
