import json

import pytest

OFFER = '<h1>Silk charmeuse Poppy</h1><p class="price">$39.90</p><button>Add to cart</button>'
HOME, FABRIC, SILK = (
    '<a href="/">Home</a>',
    '<a href="/c/fabric">Fabric</a>',
    '<a href="/c/silk">Silk / Satin</a>',
)
BOTH = ["Fabric", "Silk / Satin"]


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def trail(*steps):
    return script({"@type": "BreadcrumbList", "itemListElement": list(steps)})


@pytest.mark.parametrize(
    ("html", "categories"),
    [
        (f'<nav class="breadcrumb">{HOME} / {FABRIC} / {SILK} / Silk charmeuse Poppy</nav>', BOTH),
        (f"<p>You are here: {HOME} &gt; {FABRIC} &gt; {SILK} &gt; Silk charm...</p>", BOTH),
        (f'<div><span id="Crumbs">{HOME}{FABRIC}{SILK}</span></div>', BOTH),
        (
            f'<ol aria-label="Breadcrumb"><li><a href="/"><i></i></a><li>{FABRIC}'
            f'<ul><li><a href="/c/yarn">Yarn</a></ul><li>{SILK}<li><a href="/a/1">Poppy</a></ol>',
            BOTH,
        ),
        (
            '<div>当前位置：<a href="/">网站首页</a> » <a href="/p">产品中心</a> » '
            '<a href="/p/2">真丝面料</a> » 正文</div>',
            ["真丝面料"],
        ),
        (
            trail(
                {"position": 10, "item": {"@id": "/c/silk", "name": "Silk / Satin"}},
                {"position": 1, "name": "Poppy Mill", "item": "https://shop.example/"},
                {"position": 2, "name": "Fabric", "item": "/c/fabric"},
                {"position": 11, "name": "Silk charmeuse Poppy"},
            ),
            BOTH,
        ),
        (trail(7, None, {"name": ["x"], "item": 3}, {"name": "\ud800"}), []),
        (f'<p class="crumbs">{HOME} > <a href="/b">Brands</a> > <a href="/b/1">Acme</a></p>', []),
        (f'<p class="crumbs">{HOME} > <a href="/all">Products</a></p>', []),
        (script({"@type": "Product", "category": "Fabric > Silk"}), ["Fabric", "Silk"]),
        ('<script>var meta = {"product":{"id":1,"type":"Ribbon"}};</script>', ["Ribbon"]),
    ],
)
def test_a_products_categories(extract, html, categories):
    assert extract(html + OFFER, "Silk charmeuse Poppy").records[0].categories == categories


def test_a_category_line_stands_in_for_a_trail(extract):
    record = extract(f"{OFFER}<p>Category: {FABRIC}</p>", "Silk charmeuse Poppy").records[0]
    assert record.categories == ["Fabric"]


def test_a_listing_is_in_its_own_category(extract):
    cards = "".join(f'<li><a href="/p/{n}">Silk charmeuse no. {n}</a> ${n}9</li>' for n in range(6))
    body = f'<p class="breadcrumb">{HOME} › {FABRIC} › Silk</p><h1>Silk</h1><ul>{cards}</ul>'
    record = extract(body, "Silk").records[0]
    assert (record.kind, record.categories) == ("listing", ["Fabric", "Silk"])
