import random

import pytest

NAME = "Silk charmeuse Poppy"
BUY = "<button>Add to cart</button>"
IN, OUT = "InStock", "OutOfStock"
MARKED = '<div itemscope itemtype="https://schema.org/Product">{}</div>'


@pytest.fixture
def read(extract):
    def run(html, url="https://shop.example/item/1", wrapper=""):
        body = f'<main class="{wrapper}"><h1>{NAME}</h1><p class="price">$39.90</p>{html}</main>'
        return extract(body, NAME, url=url).records[0]

    return run


@pytest.mark.parametrize(
    ("html", "state"),
    [
        ('<p class="tips">没货了</p>', OUT),
        ('<div class="buy-nav"><p>暂时无货</p></div>', OUT),
        ('<p class="stock">Pronto volverá a estar en stock</p><button>Avísame</button>', OUT),
        ("<p>Nicht mehr lieferbar</p>", OUT),
        ("<p>Notify me when this is back in stock</p>", OUT),
        ("<p>Sold out. Email me when it is in stock.</p>", OUT),
        (f"<table><tr><th>Availability</th><td>Out of stock</td></tr></table>{BUY}", OUT),
        (f"<dl><dt>库存</dt><dd>0 件</dd></dl>{BUY}", OUT),
        ("<p>0 in stock</p>", OUT),
        ('<form action="/cart/add"><input type="submit" value="Sold Out" disabled></form>', OUT),
        ('<form action="/cart/add"><button><span>Sold out</span></button></form>', OUT),
        ("<button><span hidden>Add to cart</span><span>Sold out</span></button>", OUT),
        (
            MARKED.format(
                '<link itemprop="availability" href="InStock"><button disabled>Sold out</button>'
            ),
            OUT,
        ),
        (f"<p>10 in stock</p>{BUY}", IN),
        (f'<span class="badge">Sold out</span>{BUY}', IN),
        ("<button><span hidden>Sold out</span><span>Add to cart</span></button>", IN),
        (f"<p>Availability: Out of stock, available on backorder</p>{BUY}", IN),
        ("<p>Pickup currently unavailable</p>", IN),
        ("<p>If an item is out of stock, we will call you.</p>", IN),
        ('<ul class="size-list"><li>S</li><li>M sold out</li></ul>', IN),
        ('<p class="font-size-2">Currently unavailable.</p>', OUT),
        (
            MARKED.format(
                '<p itemprop="availability"><span>In Stock</span> '
                f'<span class="hide">Out of Stock</span></p>{BUY}'
            ),
            IN,
        ),
    ],
)
def test_availability(read, html, state):
    assert read(html).availability == state


def test_the_products_own_class_gives_its_stock(read):
    assert read("", wrapper="product outofstock").availability == OUT
    assert read("", wrapper="product hide-out-of-stock").availability == IN


@pytest.mark.parametrize(
    ("html", "sku"),
    [
        ("<p>SKU: SC 204817</p>", "SC 204817"),
        ("<p>SKU: 204817 In stock</p>", "204817"),
        ("<p>Lotus Mill | Item # 88-120 | 4 reviews</p>", "88-120"),
        ("<p>Model: CH19 SKU: 5541207</p>", "5541207"),
        ("<div><p>Art.-Nr.</p><p>40.118.2</p></div>", "40.118.2"),
        ('<span class="product-single__sku">CH-19-RED</span>', "CH-19-RED"),
        ('<div data-product-sku="CH19">Red</div>', "CH19"),
        (MARKED.format('<meta itemprop="sku" content="7731"><p>Product code: CH-19</p>'), "CH-19"),
        (MARKED.format('<meta itemprop="sku" content="CH-19"><p>Model: 7731</p>'), "CH-19"),
        ("<p>SKU: N/A</p>", None),
        ("<p>Use code SAVE10 at the checkout</p>", None),
        ("<p>Promo code: SAVE10</p>", None),
        ('<ul><li data-sku="A1">Red</li><li data-sku="A2">Blue</li></ul>', None),
        ("<footer><p>Reference: 20481</p></footer>", None),
    ],
)
def test_sku(read, html, sku):
    assert read(html + BUY).sku == sku


def test_an_id_in_the_address_is_spelled_as_the_page_has_it(read):
    assert (
        read(f"<p>104.220.18</p>{BUY}", "https://shop.example/p/poppy-10422018/").sku
        == "104.220.18"
    )


@pytest.mark.parametrize(
    ("html", "specs"),
    [
        (
            "<div><span>SKU: <span>WC-1140</span></span> "
            '<span>Category: <a href="/c">Silk Fabric</a></span></div>',
            {"SKU": "WC-1140", "Category": "Silk Fabric"},
        ),
        (
            "<p>Material: Mulberry silk Place of origin: Suzhou</p>",
            {"Material": "Mulberry silk", "Place of origin": "Suzhou"},
        ),
        (
            "<table><tr><th>Colour</th><td><select><option>Black</select>"
            '<a href="#">Clear</a></table>'
            "<table><tr><th>Colour</th><td>Black, Ivory</td></tr></table>",
            {"Colour": "Black, Ivory"},
        ),
        ("<table><tr><th>Colour</th><td><span>Clear</span></table>", {"Colour": "Clear"}),
    ],
)
def test_labels_and_controls_in_specs(read, html, specs):
    assert read(html + BUY).specs == specs


def test_rows_whose_names_begin_like_a_remark(extract):
    names = ["Silk pouch", "Note book cover", "Total care wash", "Total (3 items)", "Note: net"]
    rows = "".join(f"<tr><td>{name}</td><td>${n}5</td></tr>" for n, name in enumerate(names, 1))
    result = extract(f"<table><tr><th>Product</th><th>Price</th></tr>{rows}</table>", "Price list")
    assert [row.name for row in result.records[1:]] == names[:3]


def test_innocent_lines_change_neither_stock_nor_sku(read):
    innocent = [
        "<p>Image not available</p>",
        "<p>Gift wrap is unavailable</p>",
        '<p style="display:none">Out of stock</p>',
        "<p>Ask us if your size is sold out.</p>",
        "<p>Discount code: SILK20</p>",
        "<p>Available in 12 colours</p>",
        "<p>Woven since 1952</p>",
    ]
    chance = random.Random(7)
    for _ in range(40):
        html, state = chance.choice([(BUY, IN), ("<p>In stock</p>", IN), ("<p>Sold out</p>", OUT)])
        lines = [html, "<p>SKU: CH-19</p>", *chance.sample(innocent, 3)]
        chance.shuffle(lines)
        record = read("".join(lines))
        assert (record.availability, record.sku) == (state, "CH-19"), lines
