import html
import json
import random
from decimal import Decimal

import pytest

from crawler.extract.literals import literal_at
from index.variants import MAX_VARIANTS

NAME = "Silk satin Poppy"
BUY = "<button>Add to cart</button>"


@pytest.fixture
def read(extract):
    def run(body, price="$10.00", after=""):
        page = f"<main><h1>{NAME}</h1><p class='price'>{price}</p>{body}{BUY}</main>{after}"
        return extract(page, NAME)

    return run


@pytest.fixture
def record(read):
    return lambda *args, **named: read(*args, **named).records[0]


def offered(record):
    return {", ".join(v.options.values()): v.price and float(v.price) for v in record.variants}


def ld(*items):
    return "".join(f'<script type="application/ld+json">{json.dumps(i)}</script>' for i in items)


def offer(price, **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", **more}


def select(label, *options, name="option[1]"):
    listed = "".join(f"<option>{option}</option>" for option in options)
    first = "<option value=''>--</option>"
    return f"<div><label>{label}</label><select name='{name}'>{first}{listed}</select></div>"


def steps(heading, first, second):
    rows = f"<tr><td>5<td>{first}<tr><td>10<td>{second}"
    return f"<table><tr><th>Quantity<th>{heading}{rows}</table>"


GROUP = {"@type": "ProductGroup", "@id": "#g", "productGroupID": "G", "name": NAME}
RED, BLUE = (
    {"@type": "Product", "@id": f"#{c}", "name": f"{NAME} {c}", "color": c, "offers": offer(price)}
    for c, price in (("Red", 10), ("Blue", 12))
)
SHOPIFY = [
    {"id": 1, "option1": "Red", "options": ["Red"], "price": 1000, "available": True},
    {"id": 2, "option1": "Blue", "options": ["Blue"], "price": 1200, "available": True},
]
META = [{"id": v["id"], "public_title": v["option1"], "price": v["price"]} for v in SHOPIFY]
OTHER = [one | {"id": one["id"] + 7, "price": 500} for one in SHOPIFY * 2]
WOO = [
    {"attributes": {"attribute_pa_c": slug}, "display_price": price, "is_in_stock": True}
    for slug, price in (("r", 10), ("b", 12))
]
MAGENTO = {
    "attributes": {
        "93": {
            "label": "Colour",
            "options": [{"label": "Red", "products": ["5"]}, {"label": "Blue", "products": ["6"]}],
        }
    },
    "optionPrices": {"5": {"finalPrice": {"amount": 10}}, "6": {"finalPrice": {"amount": 12}}},
}
CHIPS = """<div>Colour</div><ul class="sku-list"><li data-value="1">Red</li>
    <li data-value="2">Blue</li></ul>"""
SOURCES = {
    "nested group": ld(GROUP | {"hasVariant": [RED, BLUE]}),
    "group by reference": ld(
        {"@graph": [GROUP | {"hasVariant": [{"@id": "#Red"}, {"@id": "#Blue"}]}, RED, BLUE]}
    ),
    "isVariantOf": ld(GROUP, *(one | {"isVariantOf": {"@id": "#g"}} for one in (RED, BLUE))),
    "group id": ld([GROUP, *(one | {"inProductGroupWithID": "G"} for one in (RED, BLUE))]),
    "named offers": ld(
        {
            "@type": "Product",
            "name": NAME,
            "offers": [offer(10, name=f"{NAME} - Red"), offer(12, name="Blue")],
        }
    ),
    "microdata": f"""<div itemscope itemtype="https://schema.org/ProductGroup">
        <meta itemprop="name" content="{NAME}">"""
    + "".join(
        f"""<div itemprop="hasVariant" itemscope itemtype="https://schema.org/Product">
        <meta itemprop="color" content="{colour}"><div itemprop="offers" itemscope
        itemtype="https://schema.org/Offer"><meta itemprop="price" content="{price}"></div></div>"""
        for colour, price in (("Red", 10), ("Blue", 12))
    )
    + "</div>",
    "Shopify": f"""<script>var related = {{variants: {json.dumps(OTHER)}}};
        var meta = {json.dumps({"product": {"variants": META}})};</script>""",
    "Shopify theme": f"""<form action="/cart/add"><input type="hidden" name="id" value="1"></form>
        <script type="application/json">{json.dumps(OTHER)}</script>
        <script type="application/json">{json.dumps(SHOPIFY)}</script>""",
    "WooCommerce": f"""<form data-product_variations="{html.escape(json.dumps(WOO))}">
        <select name="attribute_pa_c"><option value="r">Red<option value="b">Blue
        </select></form>""",
    "Magento": f"<script>{json.dumps({'jsonConfig': MAGENTO})}</script>",
    "Magento 1": """<script>new Product.Config({"attributes": {"9": {"label": "Colour", "options":
        [{"label": "Red", "price": "0", "products": ["5"]},
        {"label": "Blue", "price": "2", "products": ["6"]}]}}, "basePrice": "10"});</script>""",
    "PrestaShop": """<script>var taxRate = 25; var combinations = {"1": {"attributes_values":
        {"3": "Red"}, "price": 0, "quantity": 4}, "2": {"attributes_values": {"3": "Blue"},
        "price": 1.6, "quantity": 4}};</script>""",
    "list of SKUs": CHIPS
    + """<script>var others = {skuList: [{name: 'Tin', price: 1000}, {name: 'Bag', price: 70}]};
        var own = {skuList: [{name: 'Red', price: 1000}, {name: 'Blue', price: 1200},]}</script>""",
    "map of SKUs": CHIPS
    + '<script>x = {"skuMap": {"Red": {"price": "10.00"}, "Blue": {"price": "12.00"}}}</script>',
    "surcharge": select("Colour", "Red", "Blue (+$2.00)"),
    "full prices": select("Type", "Red - $10.00", "Blue - $12.00 USD", name="id"),
    "radio buttons": """<div>颜色：<label><input type="radio" name="spec_1" value="7">Red</label>
        <label><input type="radio" name="spec_1" value="8">Blue [加 $2.00]</label></div>""",
    "table": """<table><tr><th>Colour<th>Price<th>Qty<tr><td>Red<td>$10.00<td><input name="q1">
        <tr><td>Blue<td>$12.00<td><input name="q2"></table>""",
}


@pytest.mark.parametrize("source", SOURCES)
def test_variants_from_each_source(record, source):
    found = record(SOURCES[source])
    assert offered(found) == {"Red": 10, "Blue": 12}
    assert (found.price, found.price_max, found.currency) == (10, 12, "USD")


@pytest.mark.parametrize("source", ["WooCommerce", "surcharge", "radio buttons", "table"])
def test_a_recommended_products_options_are_not_variants(record, source):
    card = f"<div><a href='/p/2'>Another fine silk</a><p>$10.00</p>{SOURCES[source]}</div>"
    assert not record("", after=f"<section class='related-products'>{card}</section>").variants


@pytest.mark.parametrize(
    "control",
    [
        select("Quantity", "1", "2", "5"),
        select("Ship to country", "France", "Spain"),
        select("Gift box", "No thanks", "Yes (+$3.00)"),
        select("Warranty", "1 year (+$1.00)", "2 years (+$2.00)"),
        select("Sort by", "Newest", "Oldest", name="s"),
        ld(
            {
                "@type": "Product",
                "name": NAME,
                "offers": [offer(p, sku=p, seller=p) for p in ("10", "9")],
            }
        ),
        ld(
            GROUP | {"name": "Wool coat", "hasVariant": [RED | {"name": "A"}, BLUE | {"name": "B"}]}
        ),
    ],
)
def test_other_choices_are_not_variants(record, control):
    assert not record(control).variants


def test_surcharges_add_up_and_a_swatch_sets_no_price(record):
    found = record(select("Cut", "Metre", "Swatch (-$9.00)") + select("Colour", "Red", "Gold +$2"))
    assert offered(found) == {
        "Metre, Red": 10,
        "Metre, Gold": 12,
        "Swatch, Red": 1,
        "Swatch, Gold": 3,
    }
    assert (found.price, found.price_max) == (10, 12)
    assert found.variants[0].options == {"Cut": "Metre", "Colour": "Red"}


def test_a_price_that_the_page_does_not_give_stays_unknown(record):
    assert offered(record(select("Size", "50 g", "250 g"))) == {"50 g": 10, "250 g": None}
    assert offered(record(CHIPS)) == {"Red": 10, "Blue": 10}
    found = record(CHIPS, "$10.00 - $14.00")
    assert (offered(found), found.price_max) == ({"Red": None, "Blue": None}, 14)


def test_a_range_that_begins_with_a_sample(record):
    found = record(f"<div class='popover'>{CHIPS.replace('Red', 'Sample')}</div>", "$1.00 - $48.00")
    assert (found.price, found.price_max) == (48, None)


def test_a_sold_out_option_sets_no_price(record):
    assert record(select("Size", "S - $10.00 - Sold out", "M - $12.00")).price == 12


def test_combinations_are_capped(record):
    lists = [select(f"Size {n}", *(f"{n}-{k}" for k in range(30))) for n in "ABCD"]
    found = record(select("Colour", "Red", "Blue (+$2.00)") + "".join(lists))
    assert (len(found.variants), found.price_max) == (MAX_VARIANTS, 12)


def test_variants_with_pages_of_their_own(read):
    own, first = "https://shop.example/a/1", "https://shop.example/a/0"
    found = read(ld(GROUP | {"hasVariant": [RED, {"url": "/a/2"}, {"url": "https://b.example/"}]}))
    assert (found.variant_of, found.variant_urls) == (None, [own, "https://shop.example/a/2"])
    assert read(ld(GROUP | {"hasVariant": [RED, {"url": "/a/0"}]})).variant_of == first
    assert read(ld(RED | {"isVariantOf": GROUP | {"url": "/a/0"}})).variant_of == first


def product(offers):
    return ld({"@type": "Product", "name": NAME, "offers": offers})


def specified(*details, **more):
    return product({"priceCurrency": "GBP", "priceSpecification": details, **more})


@pytest.mark.parametrize(
    ("markup", "right"),
    [
        (product(offer(18)).replace("}", ",}"), {"price": 18}),
        (product([[offer(18)]]), {"price": 18}),
        (product(offer(250, priceCurrency="mop")), {"currency": "MOP"}),
        (product([offer(10), offer(1900, priceCurrency="JPY")]), {"price": 10, "price_max": None}),
        (
            product([offer(1, availability="SoldOut"), offer(2, availability="InStock")]),
            {"price": 2},
        ),
        (specified({"price": 8, "validForMemberTier": {}}, {"price": 10}), {"price": 10}),
        (specified({"price": 15}, {"price": 10, "priceType": "SalePrice"}), {"price": 10}),
        (specified({"price": 9, "referenceQuantity": {"unitCode": "MTR"}}), {"unit": "m"}),
        (
            specified({"price": 9, "referenceQuantity": {"value": 50, "unitCode": "GRM"}}),
            {"unit": "50 g"},
        ),
        (specified({"price": 90, "unitCode": "KGM"}, price=9), {"price": 9, "unit": None}),
        (specified({"price": 9, "valueAddedTaxIncluded": True}), {"tax": "included"}),
        (
            specified(
                *({"price": p, "eligibleQuantity": {"minValue": n}} for p, n in ((9, 1), (7, 5)))
            ),
            {"price": 7, "price_max": 9},
        ),
    ],
)
def test_offers_in_markup(record, markup, right):
    found = record(markup, "")
    assert {name: getattr(found, name) for name in right} == right


@pytest.mark.parametrize(
    ("price", "body", "right"),
    [
        ("$.85", "", {"price": Decimal("0.85")}),
        ("£13.10 per half metre", "", {"unit": "0.5 m"}),
        ("8,50 € / 0,5 m", "", {"unit": "0.5 m"}),
        ("$6 per ½ yard", "", {"unit": "0.5 yd"}),
        ("450 MDL", "", {"price": 450, "currency": "MDL"}),
        ("MAD 120", "", {"price": 120, "currency": "MAD"}),
        ("$14.00", '<p>By the yard - 45" wide - $14.00</p>', {"unit": "yd"}),
        ("$14.00", "<p>Quantity (metres) <input name='qty'></p>", {"unit": "m"}),
        ("$14.00", "<p>Qty <input type='number' min='3'></p>", {"min_order": 3, "unit": None}),
        ("$14.00", "<p>Minimum order of $50.00</p>", {"min_order": None}),
        ("价格：5件起 ￥62.50", "", {"price": Decimal("62.5"), "min_order": 5}),
        (
            "$30.00",
            "<p>10 or more $27.00<p>50 or more $24.00<p>This has a minimum quantity of 3</p>",
            {"price": 24, "price_max": 30, "min_order": 3},
        ),
        ("$30.00", "<p>Buy 5 for $27.00 each and save 10%</p>", {"price": 27, "price_max": 30}),
        ("$30.00", "<p>Buy 2 or more and save $5.00</p>", {"price": 30, "tiers": []}),
        (
            "$30.00",
            "<p>10 or more for $27.00 each. 50 or more for $24.00 each.</p>",
            {"price": 24, "price_max": 30},
        ),
        (
            "$30.00",
            "<li>Buy 5 - 9 and get 10% off<li>Buy 10 or above and get 20% off</li>",
            {"price": 24, "price_max": 30},
        ),
        ("$30.00", "<p>Buy 2 or more and get 10% off</p>", {"price": 30}),
        ("$30.00", "<p>Buy 2 and get one 20% off<p>Buy 4 and get one 40% off</p>", {"price": 30}),
        ("$30.00", steps("Unit price", "$27.00", "$24.00"), {"price": 24, "price_max": 30}),
        ("$30.00", steps("Discount", "10%", "20%"), {"price": 24, "price_max": 30}),
        ("$30.00", steps("Unit discount", "$3.00", "$6.00"), {"price": 24, "price_max": 30}),
        ("$30.00", steps("Shipping", "$27.00", "$24.00"), {"price": 30}),
        ("$30.00", "<p>To 48 states for orders of $25 or more. Others pay $9.</p>", {"price": 30}),
        ("24,90 € le mètre", "", {"unit": "m"}),
        ("2,49 € pro 10 cm", "", {"unit": "10 cm"}),
        ("$24 by M. Ray", "", {"unit": None}),
        ("CHF 1'250.00", "", {"price": 1250}),
        ("AED 45", "", {"price": 45, "currency": "AED"}),
        ("券后¥79 原价¥129", "", {"price": 79}),
        ("£12.00 inc. VAT", "", {"tax": "included"}),
        ("£12.00 + VAT", "", {"tax": "excluded"}),
        ("12,00 €", "<p>inkl. 19% MwSt., zzgl. Versand</p>", {"tax": "included"}),
        ("$12.00", "<p>Ex Tax: $10.00</p>", {"price": 12, "tax": "included"}),
        ("¥12.00", "<p>不含税</p>", {"tax": "excluded"}),
        ("$12.00", "", {"tax": None}),
    ],
)
def test_terms_of_sale(record, price, body, right):
    found = record(body, price)
    assert {name: getattr(found, name) for name in right} == right


def test_a_script_is_repaired_outside_its_strings():
    text = """x = {a: 'it\\'s "so"', 2: [007, true,], /* c */ "d": ",]", e: undefined}; f("""
    assert literal_at(text, 4) == {
        "a": 'it\'s "so"',
        "2": ["007", True],
        "d": ",]",
        "e": "undefined",
    }


def test_damaged_data_never_stops_a_page_being_read(record):
    rng = random.Random(0)
    for body in list(SOURCES.values()) * 12:
        parts = body.split(" ")
        parts[rng.randrange(len(parts))] = rng.choice(["", "null,", "[],", "{},", '"x",', "-1,"])
        found = record(" ".join(parts))
        assert found.name == NAME
        assert all(one.price is None or one.price > 0 for one in found.variants)


def test_a_sites_rules_overrule_the_variants(extract, silk):
    rules = {"price": "b", "availability": "i"}
    topic = type(silk)(keywords={"silk": 1}, sites={"shop.example": {"rules": rules}})
    body = f"<h1>{NAME}</h1><b>$7.00</b><i>Out of stock</i>{SOURCES['WooCommerce']}{BUY}"
    assert extract(body, NAME, topic=topic).records[0].price == 7
    found = extract(body.replace("$7", "$10"), NAME, topic=topic).records[0]
    assert (len(found.variants), found.availability) == (2, "OutOfStock")


@pytest.mark.parametrize(
    ("options", "prices"),
    [
        (["S - $10.00", "L - $30.00 (save $5.00)"], [10, 30]),
        (["S - $10.00", "L - $30.00 ($5.00 off)"], [10, 30]),
        (["S - $10.00", "L - $35.00 $30.00"], [10, 30]),
        (["S", "L (+15%)"], [10, 11.5]),
        (["S [ $0.00]", "L [加 $10.00]"], [10, 20]),
        (["S $0.00", "L $4.00"], [10, 14]),
        (["Swatch", "S $12.00", "L $14.00"], [None, 12, 14]),
    ],
)
def test_what_an_option_costs(record, options, prices):
    assert list(offered(record(select("Size", *options))).values()) == prices


@pytest.mark.parametrize(
    ("label", "options", "units"),
    [
        ("Type", ["Yard $10.00", "Half yard $16.00"], ["yd", "0.5 yd"]),
        ("Size", ["1 metre $10.00", "3 metres $27.00"], ["m", "3 m"]),
        ("Cut", ["Yard $10.00", "Bolt (25 yd) $200.00"], ["yd", "25 yd"]),
        ("Width", ["1 metre $10.00", "3 metres $27.00"], [None, None]),
        ("Size", ["M $10.00", "1.5 m $27.00"], [None, None]),
    ],
)
def test_an_option_that_is_a_cut_is_its_unit(record, label, options, units):
    found = record(select(label, *options))
    assert [one.unit or found.unit for one in found.variants] == units


@pytest.mark.parametrize(
    ("shown", "body", "price"),
    [
        ("Swatch price: £1.50<p class=price>Price per metre: £48.00", "", 48),
        ("样品 ¥5.00<p class=price>大货 ¥48.00/米", "", 48),
        ("Muster 1,50 €<p class=price>48,00 € / m", "", 48),
        ("<button>Sample</button><p class=price>$48.00", "", 48),
        ("$1.50 - $48.00", select("Weight", "Swatch", "16 momme", "30 momme"), None),
        ("$1.50", "<select name=size><option selected>Swatch<option>Metre</select>", None),
        ("$48.00", select("Size", "Swatch", "Metre"), 48),
        ("$20.00", select("Style", "Cutting board $20.00", "Tray $30.00"), 20),
        ("$20.00", select("Style", "Cutting $2.00", "Metre $20.00"), 20),
        ("$100.00", select("Material", "Oak $60.00", "Walnut $80.00"), 100),
    ],
)
def test_only_the_goods_set_the_price(record, shown, body, price):
    assert record(body, shown).price == price


def test_a_width_among_the_options_is_no_unit(extract):
    body = select("Size", "140 cm $20.00", "280 cm $35.00")
    page = f"<h1>Linen fabric</h1><p class=price>$20.00 per metre</p>{body}{BUY}"
    found = extract(page, "Linen fabric").records[0]
    assert [one.unit or found.unit for one in found.variants] == ["m", "m"]
