import pytest

from crawler.page.reading import read_page

NAME = "Silk charmeuse Poppy"
HEADING = f"<h1>{NAME}</h1>"
OFFER = f'{HEADING}<p class="price">$39.90</p><button>Add to cart</button>'
ABOUT = "<p>A fluid silk with a bright face and a matt back, woven in our own mill.</p>"
LINKS = "".join(f'<li><a href="/products/silk-{n}">Silk charmeuse no. {n}</a>' for n in range(6))


@pytest.mark.parametrize(
    ("body", "path", "is_product"),
    [
        (
            f'{HEADING}<p>By the yard - 45" wide - $14.00</p><form action="/cart/add">'
            '<input type="image" src="bag.jpg" name="add" value="Purchase"></form>',
            "/a/1",
            True,
        ),
        (f'<div class="product-single">{HEADING}{ABOUT}</div>', "/products/silk-charmeuse", True),
        (f"{HEADING}<p>Log in to see prices</p>{ABOUT}", "/products/silk-charmeuse", True),
        (OFFER, "/products/reviews", True),
        (OFFER, "/cart/product.php?id=7", True),
        (OFFER, "/catalogue/poppy_7/reviews/add/", False),
        (OFFER, "/review/product/list/id/7/", False),
        (OFFER, "/index.php?route=checkout/cart", False),
        (f"{HEADING}{ABOUT}", "/products/silk-charmeuse", False),
        (f'<div class="product-main">{HEADING}<ul>{LINKS}</ul></div>', "/products/silk", False),
        (f'<body class="template-collection">{OFFER}', "/collections/poppy", False),
    ],
)
def test_what_is_a_product(extract_page, body, path, is_product):
    html = f"<title>{NAME}</title>{body}".encode()
    page = read_page(f"https://shop.example{path}", html, "text/html")
    assert (extract_page(page).kind == "product") == is_product


def test_a_featured_product_does_not_make_the_home_page_one(extract):
    assert extract(OFFER, "Lotus Mill", url="https://shop.example/?utm_source=x").kind != "product"


def test_a_mini_cart_and_a_button_in_a_toolbar(extract):
    body = (
        "<div>购物车共 0 件商品</div><h1>黄山毛峰 绿茶</h1><dt>售价</dt><dd>￥109.00</dd>"
        '<div class="buy-nav"><button>加入购物车</button></div>'
    )
    result = extract(body, "黄山毛峰 绿茶", url="http://shop.example/?s=goods/index/id/163.html")
    assert (result.kind, result.records[0].price) == ("product", 109)


@pytest.mark.parametrize(
    ("title", "top", "name"),
    [
        ("304不锈钢丝网-某某金属制品", "", "304不锈钢丝网"),
        ("尼龙渔网_中国渔具网", "<h1>中国渔具网</h1>", "尼龙渔网"),
        ("中国纺织网-真丝双绉", "<h1>中国纺织网</h1>", "真丝双绉"),
        (
            "Lotus Mill - Poppy silk",
            '<div class="logo"><a href="/">Lotus Mill</a></div>',
            "Poppy silk",
        ),
    ],
)
def test_a_sites_name_is_told_from_a_products(extract, title, top, name):
    body = f'{top}<h2>{name}</h2><p class="price">价格：¥128</p><button>加入购物车</button>'
    assert extract(body, title).records[0].name == name
