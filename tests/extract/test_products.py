import json
from decimal import Decimal

import pytest

from crawler.extract.extractor import Extractor
from crawler.page.reading import read_page
from crawler.sample.web import build_web
from index.record import Tier
from tussah_core.topic.schema import Site

NAME = "<h1>真丝素绉缎面料</h1>"
BUY = "<button>加入购物车</button>"
SPECS = "<ul><li>品牌：锦绣</li><li>货号：SZ-19</li><li>材质：真丝</li><li>门幅：114cm</li></ul>"
CARDS = "<ul>{}</ul>".format(
    "".join(
        f'<li><a href="/p/{n}"><img src="{n}.jpg">另一款很好的真丝围巾{n}</a>'
        f'<p class="price">¥{n}9.9</p><button>加入购物车</button></li>'
        for n in range(1, 7)
    )
)
PROSE = (
    "<p>桑蚕丝是天然的蛋白质纤维，手感柔软，光泽柔和，吸湿透气，常用来织造各种高档的绸缎面料。</p>"
)


def json_ld(name="真丝素绉缎面料", tail="", **offer):
    item = {"@type": "Product", "name": name, "offers": {"priceCurrency": "CNY", **offer}}
    return f'<script type="application/ld+json">{json.dumps(item)}{tail}</script>'


@pytest.mark.parametrize(
    "shown",
    [
        "<p>¥88</p>",
        "<p>88元</p>",
        "<p>价格：88</p>",
        "<p><del>¥120</del> ¥88</p>",
        "<p><b>¥88</b><s>120</s></p>",
        '<p><span style="text-decoration: line-through">¥120</span> ¥88</p>',
        '<p class="marketPrice">¥120</p><p class="shopPrice">¥88</p>',
        '<p class="price has-old-price"><span class="old">¥120</span> <span>¥88</span></p>',
        "<p>市场价：¥120</p><p>本店售价：¥88</p><p>会员价：¥80</p>",
        "<dl><dt>市 场 价：</dt><dd>¥120</dd><dt>商 城 价：</dt><dd>¥88</dd></dl>",
        "<dl><dt>价格</dt><dd>¥120</dd></dl><dl><dt>促销价</dt><dd>¥88</dd></dl>",
        "<p>定价：120元</p><p>優惠價：<b>73</b>折<b>88</b>元</p>",
        "<p>满199元减20元</p><p>运费：¥10</p><p>¥88</p><p>¥29.34 x 3期</p>",
        "<p>领取20元优惠券</p><p>¥88</p>",
        '<div class="price"><div>¥</div><div>88</div><div>.00</div></div>',
        "<p><i>￥</i><b>8</b><b>8</b></p>",
        "<p>¥88<sup>00</sup></p>",
        "<p><b>¥88</b><span>300人付款</span></p>",
        '<p style="display:none">价格：¥1</p><p>¥88</p>',
        '<p class="price"><i class="icon-yuan"></i>88.00</p>',
        "<table><tr><td>原价</td><td>现价</td></tr><tr><td>¥120</td><td>¥88</td></tr></table>",
        "<table><tr><td>现价</td><td>原价</td></tr><tr><td>¥88</td><td>¥120</td></tr></table>",
        "<p>¥88</p><h3>猜你喜欢</h3><div><a href=/2>围巾</a><p class=price>特价：¥9.9</p></div>",
        f"{CARDS}<p>价格：¥88</p>",
        "<p>价格：<span></span></p><script>var item = {marketPrice: 120, price: '88.00'};</script>",
        '<script>g = {"title":"真丝素绉缎面料","priceInFen":8800}; o=[{"price":"5.00"}]</script>',
        '<script>var sku = {"price":8800,"priceText":"88.00"}</script>',
        '<input type="hidden" name="goods_price" value="88.00">',
    ],
)
def test_the_selling_price(extract, shown):
    [record] = extract(NAME + shown + BUY + SPECS + CARDS).records
    assert (record.kind, record.price, record.price_max) == ("product", 88, None)
    assert record.currency == "CNY"


@pytest.mark.parametrize(
    "shown",
    [
        "",
        "<p>价格：面议</p><p>样品 ¥5</p>",
        "<p>价格：¥0.00</p>",
        "<p>市场价：¥120</p><p>售价：登录后可见</p>",
        "<p>满99元包邮</p>",
        "<p>注册资本：500万元</p>",
        '<script>var others = [{"price":"5.00"}, {"price":"6.00"}]</script>',
        '<script>var item = {"price":8800}</script>',
    ],
)
def test_other_amounts_are_not_the_price(extract, shown):
    [record] = extract(NAME + shown + BUY + SPECS + CARDS).records
    assert (record.kind, record.price, record.currency) == ("product", None, None)


@pytest.mark.parametrize(
    ("shown", "price", "currency"),
    [
        ('<p class="price">$19<span class="cents">99</span></p>', "19.99", "USD"),
        ("<p><b>$</b><b>19</b><b>99</b></p>", "19.99", "USD"),
        ("<p>$19<s>29</s></p>", "19", "USD"),
        ("<p>Was $30.00</p><p>Now $19.99</p><p>You save $10.01</p>", "19.99", "USD"),
        ("<p>$19.99 or 4 payments of $5.00</p><p>Free shipping over $50</p>", "19.99", "USD"),
        ("<p>UVP 1.499,00 €</p><p>1.299,<sup>00</sup> €</p>", "1299", "EUR"),
        ("<p>£4.50 (£45.00 / kg)</p>", "4.5", "GBP"),
        ("<p>Цена: 1 280 руб.</p>", "1280", "RUB"),
    ],
)
def test_other_countries_prices(extract, shown, price, currency):
    [record] = extract(f"<h1>Silk tie</h1>{shown}<button>Add to cart</button>", "Silk tie").records
    assert (record.price, record.currency) == (Decimal(price), currency)


def test_a_dollar_is_the_countrys_own(extract):
    result = extract(f"{NAME}<p>$88</p>{BUY}", url="https://shop.com.au/a")
    assert result.records[0].currency == "AUD"


@pytest.mark.parametrize(
    "shown",
    [
        "<p>1-99米 ¥52.00 ≥100米 ¥48.00</p>",
        "<div><div><p>¥52.00</p><p>1-99米</p></div><div><p>¥48.00</p><p>≥100米</p></div></div>",
        "<table><tr><td>价格</td><td>¥52.00</td><td>¥48.00</td></tr>"
        "<tr><td>起批量</td><td>1-99 米</td><td>≥100 米</td></tr></table>",
        "<table><tr><th>订货量（米）</th><th>价格（元/米）</th></tr>"
        "<tr><td>1 - 99</td><td>52.00</td></tr><tr><td>≥ 100</td><td>48.00</td></tr></table>",
    ],
)
def test_quantity_tiers(extract, shown):
    [record] = extract(f"{NAME}{shown}<a>立即询价</a>{SPECS}").records
    assert record.tiers == [Tier(52, 1, 99), Tier(48, 100, None)]
    assert list(record.specs) == ["品牌", "货号", "材质", "门幅"]
    assert (record.price, record.price_max, record.unit, record.min_order) == (48, 52, "m", 1)


def test_a_range_a_unit_and_a_minimum_order(extract):
    shown = (
        "<table><tr><td>单价：</td><td>12.5-18元/码</td></tr>"
        "<tr><td>起订：</td><td>50 码</td></tr></table>"
    )
    [record] = extract(NAME + shown + SPECS).records
    assert (record.price, record.price_max, record.unit, record.min_order) == (12.5, 18, "yd", 50)


def test_json_ld_with_a_decimal_point_and_a_stray_semicolon(extract):
    result = extract(NAME, head=json_ld(price="3.350", priceCurrency="EUR", tail=";"))
    assert (result.records[0].price, str(*result.sources["price"])) == (Decimal("3.35"), "JSON-LD")


def test_text_that_cannot_be_stored_is_dropped_from_markup(extract):
    assert extract("", "", json_ld("Silk\ud800 tie\0", price=5)).records[0].name == "Silk tie"


def test_markup_that_keeps_the_list_price_loses(extract):
    result = extract(f"{NAME}<p><del>¥120</del> ¥88</p>", head=json_ld(price=120))
    assert result.records[0].price == 88


def test_markup_for_another_product_is_ignored(extract):
    result = extract(NAME + BUY + SPECS, head=json_ld("Cotton socks", price=5))
    assert result.records[0].price is None


@pytest.mark.parametrize(
    ("stated", "brand"),
    [("Vendor: Acme", "Acme"), ("品牌：锦绣", "锦绣"), ("Re:Silk", "Re:Silk"), ("Brand:", None)],
)
def test_a_brand_loses_its_label(extract, stated, brand):
    head = (
        json_ld("真丝素绉缎面料", price=5) + f'<meta property="product:brand" content="{stated}">'
    )
    assert extract(NAME + BUY, head=head).records[0].brand == brand


def test_microdata_and_open_graph(extract):
    body = (
        '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>真丝素绉缎面料</h1>'
        '<meta itemprop=sku content=A1><p itemprop=brand itemscope itemtype="https://schema.org/Brand">'
        '<b itemprop=name>锦绣</b></p><p itemprop=offers itemscope itemtype="https://schema.org/Offer">'
        "<meta itemprop=price content=88.20><meta itemprop=priceCurrency content=USD>"
        '<link itemprop=availability href="https://schema.org/OutOfStock"></p></div>'
    )
    found = extract(body, head='<meta property="og:image" content="/1.jpg">').records[0].to_json()
    assert [
        found[key] for key in ("price", "currency", "sku", "brand", "availability", "image")
    ] == [*("88.2", "USD", "A1", "锦绣", "OutOfStock", "https://shop.example/1.jpg")]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("真丝素绉缎面料-锦绣丝绸有限公司", "<h1>锦绣丝绸有限公司</h1><h2>真丝素绉缎面料</h2>"),
        ("锦绣丝绸有限公司", "<h1>锦绣丝绸有限公司</h1><h2>产品中心</h2><h3>真丝素绉缎面料</h3>"),
        ("锦绣丝绸有限公司", "<p>产品名称：真丝素绉缎面料</p>"),
        ("产品展示_锦绣丝绸", '<div class="pro_title">真丝素绉缎面料</div>'),
        (
            "真丝素绉缎面料【图片 价格】-商城",
            '<h1><a href="/">商城</a></h1><div>真丝素绉缎面料</div>',
        ),
        ("【真丝素绉缎面料】价格_厂家_图片 -布匹网", ""),
        ("【现货】真丝素绉缎面料", "<h1>真丝素绉缎面料</h1>"),
        ("真丝素绉缎面料 | 锦绣", "<h1><span>自营</span> 真丝素绉缎面料</h1>"),
    ],
)
def test_the_name(extract, title, body):
    assert extract(f"{body}<p>价格：¥88</p>{BUY}", title).records[0].name == "真丝素绉缎面料"


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><td>门幅</td><td>1.14 m</td><td>花型</td><td>素色</td></tr></table>",
        "<table><tr><th>门幅</th><th>花型</th></tr><tr><td>1.14 m</td><td>素色</td></tr></table>",
        "<table><tr><td rowspan=2>基本</td><td>门幅</td><td>1.14 m</td></tr>"
        "<tr><td>花型</td><td>素色</td></tr></table>",
        "<table><tr><td>门幅：1.14 m</td><td>花型：素色</td></tr></table>",
        "<dl><dt>门幅</dt><dd>1.14 m</dd><dt>花 型：</dt><dd>素色</dd></dl>",
        "<p>门幅：1.14 m<br>花型: 素色</p>",
        "<p>门幅：1.14 m　花型：素色</p>",
        "<p>【门幅】1.14 m【花型】素色</p>",
        "<div><div>门幅：</div><div>1.14 m</div><div>花型：</div><div>素色</div></div>",
        '<ul class="attrs"><li><b>门幅</b><i>1.14 m</i></li><li><b>花型</b><i>素色</i></li></ul>',
        '<div class="params"><div><p>门幅</p><p>1.14 m</p></div>'
        "<div><p>花型</p><p>素色</p></div></div>",
    ],
)
def test_specs_and_the_fields_that_they_fill(extract, body):
    [record] = extract(f"{NAME}<p>价格：¥88</p><p>电话：123456</p>{BUY}{body}").records
    assert record.specs == {"门幅": "1.14 m", "花型": "素色"}
    assert record.fields == {"material": ["真丝"], "weave": ["素绉缎"], "width": ["114"]}


@pytest.mark.parametrize(
    ("body", "availability"),
    [
        (f"<p>¥88</p>{BUY}", "InStock"),
        (f"<p>¥88</p><p hidden>已售罄</p>{BUY}", "InStock"),
        ("<p>¥88</p><p>该商品已下架</p>", "OutOfStock"),
        ("<p>¥88</p><button disabled>Sold out</button>", "OutOfStock"),
        (f"<p>¥88</p><p>库存：0件</p>{BUY}", "OutOfStock"),
        (f"<p>¥88</p><p>Availability: Out of stock</p>{BUY}", "OutOfStock"),
        ("<p>价格：面议</p>", None),
    ],
)
def test_availability(extract, body, availability):
    [record] = extract(NAME + body + SPECS + CARDS).records
    assert (record.availability, record.sku, record.brand) == (availability, "SZ-19", "锦绣")


def test_the_picture_is_neither_the_logo_nor_another_products(extract):
    body = f'<img src="logo.png">{CARDS}<div><img data-src="own.jpg" src="blank.gif">{NAME}</div>'
    assert extract(f"{body}<p>¥88</p>{BUY}").records[0].image == "https://shop.example/a/own.jpg"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (f"{NAME}{SPECS}<h3>产品介绍</h3>{PROSE}<a>在线询价</a>", "product"),
        (
            f"{NAME}<p>规格：19姆米</p><p>门幅：114cm</p><p>成分：真丝</p><p>产地：杭州</p><h3>产品详情</h3>",
            "product",
        ),
        (f"{NAME}{CARDS}", "listing"),
        (f"{NAME}<p>价格：0-50元 50-100元</p>{CARDS}", "listing"),
        (
            NAME
            + "".join(
                f"<div><h3>围巾{n}</h3><p class=price>¥{n}9</p>{BUY}</div>" for n in range(1, 7)
            ),
            "listing",
        ),
        (
            NAME
            + "".join(f'<p><a href="/{n}">今年春茧收购情况的第{n}篇报道</a></p>' for n in range(8)),
            "listing",
        ),
        (
            NAME + "".join(f'<h2><a href="/{n}">报道{n}</a></h2>{PROSE}' for n in range(8)),
            "listing",
        ),
        (f"{NAME}<p>今日生丝报价48万元/吨，上涨500元。</p>{PROSE * 3}", "article"),
        (f"{NAME}<p>发布时间：2024-05-01</p><p>价格：48万元/吨</p>{PROSE * 8}", "article"),
        (f"{NAME}{PROSE * 9}<h3>相关产品</h3>{CARDS}", "article"),
        (f"{NAME}<table><tr><td>Revenue</td><td>$5 million</td></tr></table>{PROSE}", "article"),
        (
            f"<main>{NAME}{PROSE}"
            + "".join(f'<li><a href="/{n}">参见条目{n}</a>' for n in range(60)),
            "article",
        ),
        ("<h1>页面不存在</h1><p>请返回首页，或者稍后再试一次。</p>", "other"),
    ],
    ids=lambda value: value[-12:],
)
def test_kinds(extract, body, kind):
    [record] = extract(body).records
    assert record.kind == kind
    assert record.price is None


def test_a_sites_rules_override_what_is_found(extract, silk):
    rules = {
        "price": "//td[@id='trade']",
        "name": "b.real",
        "image": "a.zoom::attr(href)",
        "availability": "//i/@title",
        "width": "u",
        "brand": ".missing",
    }
    topic = silk.model_copy(update={"sites": {"www.shop.example": Site(rules=rules)}})
    body = (
        f"{NAME}<p>¥88</p>{SPECS}<b class=real>双绉</b><a class=zoom href=/big.jpg>+</a>"
        "<i title=缺货></i><u>1.4米</u><table><tr><td id=trade>70元/米</td></tr></table>"
    )
    result = extract(body, topic=topic)
    [record] = result.records
    assert (record.name, record.price, record.unit, record.brand) == ("双绉", 70, "m", "锦绣")
    assert (record.image, record.availability) == ("https://shop.example/big.jpg", "OutOfStock")
    assert (record.fields["width"], record.fields["weave"]) == (["140"], ["双绉"])
    assert str(*result.sources["price"]) == "the site's rule"


def test_a_price_rule_skips_what_is_struck_out(extract, silk):
    topic = silk.model_copy(update={"sites": {"shop.example": Site(rules={"price": ".p"})}})
    result = extract("<p class=p><del><b>$30</b></del> $19<sup>99</sup></p>", topic=topic)
    assert (result.kind, result.records[0].price) == ("product", Decimal("19.99"))


def test_a_note_above_a_price_list_gives_its_scale(extract):
    table = "<table><tr><td>品种<td>报价<tr><td>生丝<td>48.5<tr><td>干茧<td>15</table>"
    rows = extract(f"<h1>今日行情</h1><p>单位：万元/吨</p>{table}", "今日行情").records[1:]
    assert [(row.price, row.currency, row.unit) for row in rows] == [
        (485000, "CNY", "t"),
        (150000, "CNY", "t"),
    ]


def test_a_price_list_on_a_page_gives_products(extract):
    def rows(price):
        table = (
            "<table><tr><td>品名</td><td>门幅</td><td>单价(元/米)</td></tr>"
            f"<tr><td rowspan=2>素绉缎</td><td>114cm</td><td>{price}</td></tr>"
            "<tr><td>140cm</td><td>面议</td></tr><tr><td>合计</td><td></td><td>52</td></tr></table>"
        )
        return extract(f"<h1>报价单</h1>{table}", "报价单").records[1:]

    assert [(row.name, row.price, row.unit, row.fields["width"]) for row in rows(52)] == [
        ("素绉缎", 52, "m", ["114"]),
        ("素绉缎", None, "m", ["140"]),
    ]
    assert [row.id for row in rows(52)] == [row.id for row in rows(55)]


def test_the_sample_web(silk):
    extractor = Extractor(silk)
    for url, page in build_web().files.items():
        if truth := page.truth:
            record = extractor.extract(read_page(url, page.body, page.content_type)).records[0]
            assert record.kind == truth.kind, url
            if truth.kind == "product":
                for name in ("name", "price", "price_max", "currency", "image"):
                    assert getattr(record, name) == getattr(truth, name), url
                assert truth.specs.items() <= record.specs.items(), url
                assert not any(label[0].isdigit() for label in record.specs), url
