"""Invented pages, built the ways that real shops build theirs."""

import json
from decimal import Decimal

import pytest

ZH = "西湖龙井 明前特级绿茶 250g"
EN = "Dragon Well Green Tea"
FIRM = "杭州茗香茶叶有限公司"
BUY = "<button>加入购物车</button><button>Add to cart</button>"
MENU = (
    "<table><tr><td><a href=/>首页</a> | <a href=/a>公司简介</a> | <a href=/b>联系我们</a></table>"
)
OFFER = f"<p>批发价：168元</p><p>产地：杭州</p><p>规格：250g</p>{BUY}"


def record(extract, body, title, **options):
    return extract(body, title, url="https://shop.example/product/70123.html", **options).records[0]


def json_ld(**product):
    text = json.dumps({"@type": "Product", "name": EN, **product})
    return f'<script type="application/ld+json">{text}</script>'


NAMES = [
    (
        FIRM,
        f"<table><tr><td>当前位置：首页 > 产品展示<tr><td><font size=4><b>{ZH}</b></font></table>",
    ),
    (FIRM, f"<h1>{FIRM}</h1><h2>产品展示</h2><div class=title>{ZH}</div>"),
    (FIRM, f"<table><tr><td>产品名称：<td>{ZH}</table>"),
    (FIRM, f"<p>名　　称：{ZH}</p>"),
    (f"产品展示-{FIRM}", f"<h2>产品分类</h2><h2>联系我们</h2><h3>{ZH}</h3>"),
    ("茗香茶业", f"<div class=logo><h1>茗香茶业</h1></div><h2>{ZH}</h2>"),
    ("茗香茶业|龙井茶批发|绿茶厂家", f"<h1>{ZH}</h1>"),
    ("茗香茶业|龙井茶批发|绿茶厂家", f"<p>商品名称：{ZH}</p>"),
    (
        f"{ZH}_绿茶_茶叶_茗香商城 - Powered by ECShop",
        f"<div class=textInfo><p class=f_l>{ZH}</p></div>",
    ),
    (f"{ZH}_绿茶_供应_茶叶网", f"<h1 id=title>{ZH}<a href=/f>[收藏]</a></h1>"),
    (f"【{ZH}】价格_厂家_图片-茶叶网", f"<h1>{FIRM}</h1><h1>{ZH}</h1>"),
    (
        f"{ZH}【图片 价格 品牌 报价】-某商城",
        f"<div class=sku-name><img alt=x><i>自营</i> {ZH}</div>",
    ),
    (
        f"{ZH}-某商城",
        f"<h1>{ZH}<span>限时抢购，买二送一，下单即赠精美茶具一套，顺丰包邮到家！</span></h1>",
    ),
    (f"{ZH}-某商城", f"<h1>{ZH}<br><font color=red>限时抢购，买二送一</font></h1>"),
    (f"{ZH}-某商城", f"<div class=crumb><a href=/>首页</a> > {ZH}</div><h1>商品名称：{ZH}</h1>"),
    (f"某某購物-{ZH}", f"<h1><a href=/>某某購物</a></h1><h3>{ZH}</h3>"),
    (f"{ZH}批发_{ZH}价格_茶叶网", f"<div class=tit><strong>{ZH}</strong></div>"),
    (f"{ZH},龙井茶,绿茶批发,{FIRM}", f"<table><tr><td><b>{ZH}</b></table>"),
    (f"{ZH} - 茗香", "<h2>商品详情</h2>"),
    ("商品详情", f"<div class=goods-title>{ZH}</div>"),
    (f"供应{ZH}-{FIRM}", f"<div class=head><h1>{FIRM}</h1></div><div class=t>{ZH}</div>"),
    (f"【茗香{ZH}】茗香{ZH}报价_参数_图片_茶叶在线", f"<h1>{ZH}</h1><h2>茗香{ZH}参数</h2>"),
    (
        f"《{ZH}》(张三)【简介_书评_在线阅读】 - 某书店",
        f"<h1 title=x><img src=a.png> {ZH} </h1><h2>{ZH}，好评如潮</h2>",
    ),
    (f"{ZH} | 綠茶 | 某某購物中心", f"<h1>某某購物中心</h1><h1>{ZH}</h1>"),
    (f"茗香商城 {ZH}", f"<h2>{ZH}</h2>"),
    (
        f"绿茶 - {ZH} - {FIRM}",
        f"<div class=left><h3>绿茶</h3></div><div class=right><h3>{ZH}</h3></div>",
    ),
    ("茗香茶业", f"<table><tr><td class=bt>{ZH}</table>"),
    ("无标题文档", f"<p><strong>{ZH}</strong></p>"),
    ("欢迎光临茗香茶庄", f"<h3>{ZH}</h3>"),
    (f"{ZH}_茶叶网", f"<h1>{ZH} <small>商品编号：70123</small></h1>"),
    (f"{ZH}_茶叶网", f"<h1><span class=tag>新品</span><span class=tag>包邮</span>{ZH}</h1>"),
    (f"{ZH[:12]}..._茶叶网", f"<div class=name>{ZH}</div>"),
]


@pytest.mark.parametrize(("title", "body"), NAMES)
def test_name(extract, title, body):
    found = record(extract, MENU + body + OFFER, title)
    assert (found.name, found.price) == (ZH, 168)


PRICES = [
    (
        "<li>市场价格：<font class=market>￥200元</font><li>本店售价：<font>￥168元</font>"
        "<li>注册用户：￥160元",
        168,
    ),
    (
        "<dl><dt>价格<dd><em>¥</em><span>200.00</span></dl><dl><dt>促销价<dd><em>¥</em>"
        "<span>168.00</span></dl>",
        168,
    ),
    ("<p>定　价：¥200.00</p><p>某某价：¥168.00 (8.4折)</p>", 168),
    ("<p>定價：200元</p><p>優惠價：<b>79</b>折<b>168</b>元</p>", 168),
    ("<p>建議售價 $200</p><p>網路價 $168</p><p>3期0利率 每期 $56</p>", 168),
    ("<p>3期0利率 每期$56</p><p>$168</p>", 168),
    ("<p>零售价：200元</p><p>本站价：168元</p>", 168),
    ("<p>商城价：<span class=price></span></p><p>满99元包邮</p><p>运费：10元起</p>", None),
    ("<p>价格：<span class=price>￥0.00</span></p><p>配送费 ￥6</p>", None),
    ("<p>单价：面议</p><p>注册资本：500万元</p><p>年营业额：1000万元</p>", None),
    ("<p>价格：登录后可见</p><p>新人立享 ¥20 优惠</p>", None),
    ("<p>价格：<span id=p></span></p><p>白条分期：¥56.00起×3期</p>", None),
    ("<p>价格：<span id=p></span></p><p>增值保障：<span class=price>¥29</span></p>", None),
    ("<p>价格：<span id=p></span></p><p>累计评价 2356</p><p>商品评价：128</p>", None),
    ("<div class=price><span>¥168</span></div><p>累计评价</p><p>2356</p>", 168),
    ("<div>价格：<span class=price>{{price}}</span></div><p>好评价 98%</p>", None),
    ("<table><tr><td>单 价：<td class=f_price>168.00元/盒<tr><td>起 订：<td>10 盒</table>", 168),
    ("<p>参考价：<b>&yen;168</b></p><p>商家报价：￥150-190</p>", 150),
    ("<p>价格：<i class=icon-rmb></i><b>168.00</b></p>", 168),
    ("<p>原价</p><p>¥200</p><p>现价</p><p>¥168</p>", 168),
    ("<p class=price>¥168<span>¥200</span></p>", 168),
    ("<p>价格 ¥168.00</p><p>券后价 ¥158.00</p>", 168),
    ("<p>售价 ¥168 <span>省¥32</span> <span>积分 168</span></p><p>PLUS会员价 ¥150</p>", 168),
    ("<p>价格：¥168</p><p>商品重量：250.00g</p><p>单价约 ¥0.67/克</p>", 168),
    ("<p>产品单价：<b>168</b> 元/公斤</p><p>最小起订：10 公斤</p><p>供货总量：1000 公斤</p>", 168),
    ("<p>价格：电议</p><p>诚信保证金 ¥3000</p>", None),
    ("<p>价格：￥99999999</p>", None),
    ("<p>价格：暂无报价</p><p>同系列 ¥1999 起</p>", None),
    ("<p>价格：¥1??.00</p>", None),
    ("<p>价格：￥1**</p>", None),
    ("<p>预售价 ¥168</p><p>定金 ¥20 可抵 ¥40</p><p>尾款 ¥128</p>", 168),
    ("<div><span>¥</span><span>1</span><span>6</span><span>8</span><span>.00</span></div>", 168),
    ("<div class=price><div>¥</div><div>168</div><div>.50</div></div>", "168.5"),
    (
        "<p>市售價 <span>200</span> 元</p><p>促銷價 <span>168</span> 元</p>"
        "<p>折扣後價格 登入查看</p>",
        168,
    ),
    ("<p>售價：NT$ 1,680</p><p>紅利 $16</p><p>滿 $490 免運</p>", 1680),
    ("<p>价格（元）</p><p>168.00</p>", 168),
    ("<p>￥168.00/件 ≥2件</p><p>拿样价 ￥200</p>", 168),
    ("<p>电子书价：¥9.99</p><p>纸质售价：¥168.00</p>", 168),
    ("<p class=price>£14.00 ex. VAT</p><p class=price>£16.80 inc. VAT</p>", "16.80"),
    ("<p class=price>14,00 € HT</p><p class=price>16,80 € TTC</p>", "16.80"),
    ("<p class=price>£16.80 <small>(£14.00 ex VAT)</small></p>", "16.80"),
    (
        "<p class=price>$16.80</p><p>or 4 interest-free payments of $4.20</p>"
        "<p>Subscribe & save: $15.12</p>",
        "16.80",
    ),
    (
        "<div class=price-box><span class=old-price><span>Regular Price</span>"
        "<span class=price>$20.00</span></span><span class=special-price>"
        "<span>Special Price</span><span class=price>$16.80</span></span></div>",
        "16.80",
    ),
    (
        "<div><span class='text-gray-400 line-through'>$20.00</span>"
        "<span class=font-bold>$16.80</span></div>",
        "16.80",
    ),
    ("<div class=price>CHF 168.–</div>", 168),
    ("<div class=price>1.680.000₫</div>", 1680000),
    ("<div class=price>Rp168.000</div><div>Terjual 250+</div>", 168000),
    ("<div class=price>1 680:-</div>", 1680),
    ("<div class=price>€ 16,<sup>80</sup></div><p>dont 0,50 € d'éco-participation</p>", "16.80"),
    ("<p>Call for price</p><p>Orders $50+ ship free</p>", None),
    (
        "<p class=price>$0.00</p><label><input type=checkbox> Add a tin "
        "<span class=price>$4.00</span></label>",
        None,
    ),
    (
        "<p>Currently unavailable.</p><h3>Consider these alternatives</h3><div>"
        "<a href=/p/2>Jasmine Pearl Green Tea</a><span class=price>$9.00</span></div>",
        None,
    ),
    ("<div data-price=16.80 class=product-price></div>", "16.80"),
    (
        "<div itemscope itemtype=http://schema.org/Product>"
        "<meta itemprop=price content='16,80'></div>",
        "16.80",
    ),
    ("<p>alkaen 16,80 €</p><p>20,00 € sis. 24% alv</p>", "16.80"),
    ("<p>HK$200.00</p><p>特價 HK$168.00</p>", 168),
    (
        "<p class=price><del>$20.00</del> "
        "<span class=screen-reader-text>Original price was: $20.00.</span><ins>$16.80</ins>"
        "<span class=screen-reader-text>Current price is: $16.80.</span>",
        "16.80",
    ),
    (
        "<div class=price><div class=price__regular><span>Regular price</span>"
        "<span class='price-item price-item--regular'>$16.80</span></div>"
        "<div class=price__sale><s>$20.00</s>"
        "<span class='price-item price-item--sale'>$16.80</span></div></div>",
        "16.80",
    ),
    (
        "<div class=product-prices><div class=product-discount>"
        "<span class=regular-price>20,00 €</span></div><div class=product-price>"
        "<span>16,80 €</span><span>Économisez 16%</span></div></div>",
        "16.80",
    ),
    ("<div class=price><span>$20.00</span> <span>$16.80</span></div>", "16.80"),
    (
        "<div class=price><span class=price-regular>$20.00</span> "
        "<span class=price-reduced>$16.80</span></div>",
        "16.80",
    ),
    ("<ul><li>Price in reward points: 400<li><h2>$16.80</h2><li>Ex Tax: $14.00</ul>", "16.80"),
    (
        "<p class=product-detail-price>16,80 €*</p>"
        "<div class=price-unit>Inhalt: 0.25 kg (67,20 €* / 1 kg)</div>",
        "16.80",
    ),
    ("<p>Grundpreis: 67,20 €/kg</p><p class=price>16,80 €</p>", "16.80"),
    ("<div class=item_price>1 680 руб.</div><div>Экономия 320 руб.</div>", 1680),
    (
        "<span class=a-price><span class=offscreen>$16.80</span><span aria-hidden=true>"
        "<span>$</span><span>16<span>.</span></span>"
        "<span class=fraction>80</span></span></span>",
        "16.80",
    ),
    ("<div class=price>16<span>€</span><sup>80</sup></div>", "16.80"),
    ("<div class=price>16€80</div>", "16.80"),
    ("<div class=price><span>16,</span><sup>80</sup> zł</div>", "16.80"),
    ("<p>De: R$ 200,00</p><p>Por: R$ 168,00</p><p>ou 3x de R$ 56,00 sem juros</p>", 168),
    ("<p>M.R.P.: ₹2,000</p><p>₹1,680</p><p>EMI from ₹81</p>", 1680),
    ("<p class=price>Price reduced from $20.00 to $16.80</p>", "16.80"),
    ("<p class=price>Reg. $20.00</p><p class=price>$16.80</p>", "16.80"),
    ("<p class=price>Najniższa cena z 30 dni: 15,00 zł</p><p class=price>16,80 zł</p>", "16.80"),
    (
        "<p class=price>Lowest price in the last 30 days: €15.00</p><p class=price>€16.80</p>",
        "16.80",
    ),
    ("<p>Earn $2 in rewards</p><p>As low as $5/mo</p><p>Free gift with $50 purchase</p>", None),
    ("<p>Sold out</p><p>Gift wrap: $3.50</p><p>2-year protection plan $9.99</p>", None),
    ("<p>希望小売価格 2,000円</p><p>販売価格 1,680円(税込)</p>", 1680),
    ("<p>소비자가 20,000원</p><p>판매가 16,800원</p>", 16800),
    (
        "<p class=price>$16.80</p>" + json_ld(offers={"price": 1680, "priceCurrency": "USD"}),
        "16.80",
    ),
    (
        "<p class=price>1.680,00 €</p>"
        + json_ld(offers={"price": "1.680", "priceCurrency": "EUR"}),
        1680,
    ),
    ("<p class=price>$16.80</p>" + json_ld(offers={"price": "0.00"}), "16.80"),
    (
        json_ld(
            offers=[
                {"price": 9, "availability": "OutOfStock"},
                {"price": 16, "availability": "InStock"},
            ]
        ),
        16,
    ),
    (json_ld(offers={"Price": "16,80", "priceCurrency": "EUR"}), "16.80"),
    (
        '<script type="application/ld+json">'
        + json.dumps(
            {
                "@graph": [
                    {"@type": "Product", "name": EN, "offers": {"@id": "#o"}},
                    {"@type": "Offer", "@id": "#o", "price": 16.8},
                ]
            }
        )
        + "</script>",
        "16.80",
    ),
    (
        "<script id=__NEXT_DATA__ type=application/json>"
        '{"props":{"product":{"id":70123,"price":{"value":16.8,"currency":"USD"}}}}</script>',
        "16.80",
    ),
    (
        '<script>window.__INITIAL_STATE__={"goods":{"goodsId":70123,"marketPrice":"200.00","salePrice":"168.00"},'
        '"recs":[{"goodsId":5,"salePrice":"9.90"}]}</script>',
        168,
    ),
    (
        '<script>var state={"recommend":[{"id":555,"name":"茶具一套","price":"39.00"}]}</script>',
        None,
    ),
    ("<script>var filter={minPrice:10,maxPrice:500}; var freeShipping={price:99}</script>", None),
    ('<script>var cart={"shipping":{"price":"8.00"}}</script>', None),
]


@pytest.mark.parametrize(("body", "price"), PRICES)
def test_price(extract, body, price):
    found = record(
        extract,
        f"<div><h1>{EN}</h1><div>{body}</div>{BUY}</div><h2>Specifications</h2>",
        f"{EN} | Leafy",
    )
    assert (found.kind, found.price) == ("product", price and Decimal(price))


SPECS = [
    "<p>产　　地：杭州<br>净 含 量：250克</p>",
    "<p>产地：杭州&nbsp;&nbsp;&nbsp;净 含 量：250克</p>",
    "<p>1、产地：杭州</p><p>2、净含量：250克</p>",
    "<p>◆产地：杭州</p><p>★ 净含量：250克</p>",
    "<p>[产地] 杭州</p><p>[净含量] 250克</p>",
    "<p>【产　地】杭州 【净含量】250克</p>",
    "<p>产地︰杭州</p><p>净含量﹕250克</p>",
    "<p>产地：杭州／净含量：250克</p>",
    "<p>这款茶采自核心产区的明前嫩芽，手工炒制。产地：杭州。净含量：250克。</p>",
    "<table><tr><td>产地<td>：<td>杭州<tr><td>净含量<td>：<td>250克</table>",
    "<table><tr><td><img src=dot.gif><td>产地<td>杭州<tr><td><img src=dot.gif><td>净含量"
    "<td>250克</table>",
    "<table><tr><td>产地<td>杭州<td>&nbsp;<td>净含量<td>250克</table>",
    "<dl><dt>产地</dt><dd>杭州</dd></dl><dl><dt>净含量</dt><dd>250克</dd></dl>",
    "<p><b>产地</b> 杭州<br><b>净含量</b> 250克</p>",
    "<p>产地 杭州<br>净含量 250克</p>",
    "<p>产地 - 杭州<br>净含量 – 250克</p>",
    "<p><span>产</span><span>地</span><span>：</span><span>杭州</span></p><p>净含量：<br>250克</p>",
    "<ul><li><label>产地：</label><p>杭州</p><li><label>净含量：</label><p>250克</p></ul>",
    "<table><tr><th>参数<th>内容<tr><td>产地<td>杭州<tr><td>净含量<td>250克</table>",
    "<table><tr><td>项目<td>指标<tr><td>产地<td>杭州<tr><td>净含量<td>250克</table>",
    "<table><tr><td>序号<td>项目<td>参数<tr><td>1<td>产地<td>杭州<tr><td>2<td>净含量"
    "<td>250克</table>",
    "<table><tr><td>产地<td>杭州<td>净含量<td>250克<tr><td>等级<td>特级<td><td></table>",
    "<table><tr><td>产地<td><span>杭州</span><a href=/more>杭州出产的其他茶叶＞</a><tr>"
    "<td>净含量<td>250克</table>",
    "<div class=row><div>产地：</div><div>杭州</div><div>净含量：</div><div>250克</div></div>",
    "<div class=sidebar-params><p>产地：杭州</p><p>净含量：250克</p></div>",
    "<div class=product-aside><p>产地：杭州</p><p>净含量：250克</p></div>",
    "<table><tr><td>产地：杭州<td>净含量：250克</table>",
    "<table><tr><td rowspan=2>主体<td>产地<td>杭州<tr><td>净含量<td>250克<tr><td>其他"
    "<td>等级<td>特级</table>",
    "<table><tr><td>产地<td>净含量<td>采摘期<tr><td>杭州<td>250克<td>明前</table>",
    "<table><thead><tr><th>产地<th>净含量<tbody><tr><td>杭州<td>250克</table>",
    "<table><tr><th colspan=2>基本参数<tr><th>产地<td>杭州<tr><th>净含量<td>250克"
    "<a href=/e>纠错</a></table>",
    "<ul><li><span>产地</span><span>杭州</span><li><span>净含量</span><span>250克</span></ul>",
    "<ul class=attrs><li>产地<li>杭州<li>净含量<li>250克<li>等级<li>特级</ul>",
    "<div><span>产地</span><span>杭州</span><span>净含量</span><span>250克</span></div>",
    "<div><div><div>产地</div><div>杭州</div></div><div><div>净含量</div>"
    "<div>250克</div></div></div>",
    "<dl><dt>产地<dd class=tips><a>?</a><p>茶叶的种植地</p><dd>杭州<dt>净含量<dd>250克</dl>",
    "<ul><li>产地：<a href=/o>杭州</a><li>净含量：<a href=/w>250克</a><li>"
    "<a href=/m>更多参数>></a></ul>",
    "<div style=display:none><ul><li title=杭州>产地:&nbsp;杭州<li>净含量:&nbsp;250克</ul></div>",
]


@pytest.mark.parametrize("body", SPECS)
def test_specs(extract, body):
    around = "<p>当前位置：首页 > 绿茶</p><p>点击次数：35</p><p>发布时间：2012-03-01</p>"
    specs = record(extract, f"<h1>{ZH}</h1>{around}<p>价格：168元</p>{BUY}{body}", ZH).specs
    specs = {label: value for label, value in specs.items() if label not in ("等级", "采摘期")}
    assert specs == {"产地": "杭州", "净含量": "250克"}


@pytest.mark.parametrize(("text", "currency"), [("AU $16.80", "AUD"), ("HK $16.80", "HKD")])
def test_a_dollar_sign_apart_from_its_country(extract, text, currency):
    found = record(extract, f"<h1>{EN}</h1><p>Price: {text}</p>{BUY}", EN)
    assert (found.price, found.currency) == (Decimal("16.80"), currency)


def test_ratings_and_delivery_terms_are_not_specs(extract):
    body = (
        f"<h1>{EN}</h1><p class=price>$16.80</p>{BUY}"
        "<table><tr><td>5 Sterne<td><div class=bar></div><td>84%</table>"
        "<table><thead><tr><th>Postage<th>To<tbody><tr><td>Free<td>Europe</table>"
    )
    assert record(extract, body, EN).specs == {}


STOCK = [
    ("<p>库存：0件</p><a>加入购物车</a>", "OutOfStock"),
    ("<p>库存： <span>0</span> 件</p><button>立即购买</button>", "OutOfStock"),
    ("<p>该商品已下架，欢迎挑选其他商品！</p>", "OutOfStock"),
    ("<button>貨到通知我</button>", "OutOfStock"),
    ("<button>到货通知</button>", "OutOfStock"),
    ("<button>到货通知</button><button>加入购物车</button>", "InStock"),
    ("<button>Notify me when available</button>", "OutOfStock"),
    ("<button>Email me when back in stock</button>", "OutOfStock"),
    ("<input type=submit value='Sold Out' disabled>", "OutOfStock"),
    ("<input type=submit name=add class=add-to-cart value='Sold Out'>", "OutOfStock"),
    ("<p>Sold out</p><button class='btn disabled'>Add to cart</button>", "OutOfStock"),
    ("<p>Sold out</p><button disabled><div>Add to cart</div></button>", "OutOfStock"),
    ("<p>Sold out</p><button aria-disabled=true>Add to cart</button>", "OutOfStock"),
    ("<select><option>S - Sold out<option>M</select><button>Add to cart</button>", "InStock"),
    ("<span class=badge>Sold out</span><button>Add to cart</button>", "InStock"),
    ("<p>Availability: 2-3 Days</p><button>Add to cart</button>", "InStock"),
    ("<p style=display:none>暂时缺货</p><a>立即购买</a>", "InStock"),
]


@pytest.mark.parametrize(("body", "state"), STOCK)
def test_availability(extract, body, state):
    page = f"<h1>{ZH}</h1><p>价格：¥168</p>{body}<h2>商品详情</h2>"
    assert record(extract, page, ZH).availability == state


PRODUCTS = [
    "<p>型号：LJ-250</p><p>产地：杭州</p><a href=/m>在线留言</a><h3>详细说明</h3>",
    "<p>产品名称：龙井</p><p>产品型号：LJ-250</p><p>产品类别：绿茶</p><p>产品简介：</p><p>清香。</p>",
    "<p>单价：面议</p><p>最小起订量：10公斤</p><p>供货总量：1000公斤</p>",
    "<p>规格：250g</p><p>包装：罐装</p><p>上一个产品：<a href=/1>碧螺春</a></p><h3>产品介绍</h3>",
    "<p>Model NO.: LJ-250</p><p>Origin: China</p><a href=/m>Contact Now</a><h3>Description</h3>",
    "<p>FOB Price: US $5-8 / kg</p><p>Min. Order: 100 kg</p>",
    "<p>价格：168元</p><a href=/o><img src=b.gif alt=立即购买></a>",
    "<p>本店售价：￥168元</p><a href='javascript:addToCart(9)'><img src=b.gif></a>",
]


@pytest.mark.parametrize("body", PRODUCTS)
def test_small_sites_products_are_products(extract, body):
    result = extract(
        f"{MENU}<h1>{ZH}</h1>{body}", f"{ZH}-{FIRM}", url="https://x.example/v.asp?id=9"
    )
    assert result.kind == "product"


@pytest.mark.parametrize(
    "body",
    [
        "<p>2012-03-01 来源：本站</p><p>今年明前茶上市，批发价：168元/斤，比去年上涨两成。</p>",
        "<p>名称：某某茶厂</p><p>注册资本：500万元</p><p>主营产品：绿茶</p><a href=/m>在线留言</a>",
        "<p>职位：评茶员</p><p>月薪：5000-8000元</p><p>地点：杭州</p>",
    ],
)
def test_small_sites_other_pages_are_not(extract, body):
    result = extract(f"{MENU}<h1>春茶消息</h1>{body}", FIRM, url="https://x.example/v.asp?id=9")
    assert result.kind != "product"


def test_the_trail_is_not_the_pages_text(extract):
    found = record(extract, f"<p>您现在的位置：首页 > 红茶</p><b>{ZH}</b>{OFFER}", FIRM)
    assert found.text.startswith(ZH)
