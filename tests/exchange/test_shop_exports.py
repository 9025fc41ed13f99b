import json

import pytest

from tests.exchange.test_import import workbook
from tests.exchange.test_layouts import summary
from tussah_core.errors import TussahError

SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Name,Option1 Value,Variant SKU,\
Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,\
Variant Compare At Price,Image Src,Cost per item,Mill (product.metafields.custom.mill),Status
scarf,Scarf,<p>Pure <b>silk</b></p>,Acme,Scarves,TRUE,Color,Red,R,shopify,0,deny,49.00,59,\
https://cdn.example/a.jpg,7771,7772,active
scarf,,,,,,,Blue,B,shopify,3,deny,52.00,,,7771,,
scarf,,,,,,,,,,,,,,https://cdn.example/c.jpg,,,
tie,Tie,,Acme,,TRUE,Title,Default Title,T,,0,deny,"19,50",,,7771,,active
robe,Robe,,Acme,,TRUE,Title,Default Title,,,0,deny,90,,,,,draft
"""
NEW_SHOPIFY = """\
Title,URL handle,Description,Status,SKU,Option1 name,Option1 value,Price,Cost per item
Scarf,scarf,Soft,active,S,Size,Small,20,7771
,scarf,,,L,,Large,30,7771
"""
WOOCOMMERCE = """\
ID,Type,SKU,Name,Published,Description,Date sale price ends,In stock?,Sale price,Regular price,\
Categories,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 1 visible,Meta: _x,Purchase note
7,variation,V-S,Scarf - S,1,,,1,,20,,V,Size,S,,7771,
5,variable,V,Scarf,1,<p>Soft</p>\\n<p>Light</p>,,1,,,Silk > Scarves,,Size,"S, L, XL",1,,7772
8,variation,V-L,Scarf - L,1,,,1,25,30,,id:5,Size,L,,,
9,variation,V-X,Scarf - XL,0,,,1,,7773,,id:5,Size,XL,,,
10,simple,T,Tie,1,,2020-01-01 23:59:59,0,9,"12,5",,,Mill,7774,0,,
11,simple,D,Draft,-1,,,1,,5,,,,,,,
12.0,simple,P,Private,0.0,,,1,,5,,,,,,,
"""
MERCHANT = """\
id,item_group_id,title,link,price,sale_price,availability,color,cost_of_goods_sold,custom_label_0,产地
a,G,Scarf Red,https://s.example/p?variant=1,49.00 EUR,39.00 EUR,in_stock,Red,7771 EUR,7772,湖州
b,G,Scarf Blue,https://s.example/p?variant=2,1280.00 EUR,,in_stock,Blue,,,湖州
c,,Tie,https://s.example/t,29.00 EUR,,out of stock,,,,
"""
FEED = """<?xml version="1.0" encoding="UTF-16"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><entry>
<g:id>1</g:id><title>Scarf</title><g:price>49 USD</g:price>
<g:cost_of_goods_sold>7771 USD</g:cost_of_goods_sold></entry></feed>"""


def stored(number, price, **more):
    prices = {"price": price, "currency_code": "GBP", "currency_minor_unit": 2}
    link = f"https://s.example/{number}"
    return {"id": number, "name": "Scarf", "permalink": link, "prices": prices, **more}


SIZES = [{"id": n, "attributes": [{"name": "Size", "value": str(n)}]} for n in (2, 3)]
STORE = [stored(1, "850", variations=SIZES), stored(2, "850", parent=1), stored(3, "990", parent=1)]
PRODUCTS = {"products": [{"handle": "tie", "title": "Tie", "variants": [{"price": "19.00"}]}]}
SCARF_AND_TIE = ["Scarf: 52 InStock in Scarves variants 49 52", "Tie: 19.5 #T InStock"]
CASES = {
    "Shopify": (SHOPIFY, SCARF_AND_TIE),
    "Shopify's newer headers": (NEW_SHOPIFY, ["Scarf: 20-30 variants 20 30"]),
    "Shopify as xlsx": (
        workbook([line.split(",") for line in NEW_SHOPIFY.splitlines()]),
        ["Scarf: 20-30 variants 20 30"],
    ),
    "products.json": (json.dumps(PRODUCTS, indent=1), ["Tie: 19"]),
    "WooCommerce": (
        WOOCOMMERCE,
        ["Scarf: 20-25 #V InStock in Scarves variants 20 25", "Tie: 12.5 #T OutOfStock"],
    ),
    "Store API": (json.dumps(STORE), ["Scarf: 8.5-9.9 GBP variants 8.5 9.9"]),
    "Merchant": (
        MERCHANT,
        ["Scarf: 39-1280 EUR InStock variants 39 1280", "Tie: 29 EUR #c OutOfStock"],
    ),
    "Merchant in Atom": (FEED.encode("utf-16"), ["Scarf: 49 USD #1"]),
}


@pytest.mark.parametrize("name", CASES)
def test_an_export_gives_what_its_shop_shows(read, name):
    content, products = CASES[name]
    result = read(content)
    assert list(map(summary, result.records)) == products
    assert "777" not in result.published and "<p>" not in result.published
    assert all(record.id for record in result.records)
    echoed = {header: "ignore" if m == "cost" else m for header, m in result.meanings.items()}
    assert read(content, mapping=echoed).records == result.records


def test_an_export_keeps_its_text_options_and_the_topics_fields(read):
    scarf = read(SHOPIFY).records[0]
    assert (scarf.text, scarf.brand, scarf.image) == (
        "Pure silk",
        "Acme",
        "https://cdn.example/a.jpg",
    )
    assert (scarf.variants[0].options, scarf.variants[0].sku) == ({"Color": "Red"}, "R")
    assert read(WOOCOMMERCE).records[0].text == "Soft\nLight"
    scarf = read(MERCHANT).records[0]
    assert (scarf.url, scarf.fields) == ("https://s.example/p", {"origin": ["湖州"]})


def test_drafts_and_other_columns_can_be_asked_for(read):
    assert "has not published were left out: 1" in read(SHOPIFY).notices
    mapping = {"Variant Compare At Price": "price", "Cost per item": "spec", "Vendor": "ignore"}
    scarf, _, robe = read(SHOPIFY, mapping=mapping, hidden=True).records
    assert (scarf.price, scarf.specs, scarf.brand) == (59, {"Cost per item": "7771"}, None)
    assert robe.name == "Robe"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NEW_SHOPIFY.replace(",30,", ",thirty,"), r"Row 3: 'thirty' .*\(column Price\)"),
        (NEW_SHOPIFY.replace("Scarf", ""), "Row 2: it has no name"),
        (FEED[:-9], "not valid XML at line 3"),
        ("<html><p>Log in</p></html>", "has no table"),
    ],
    ids=range(4),
)
def test_a_bad_export_is_refused_with_the_cause(read, content, message):
    with pytest.raises(TussahError, match=message):
        read(content)
