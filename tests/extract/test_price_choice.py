"""No single innocent word, class or wrapper decides a price, and the page decides its currency."""

import random
from decimal import Decimal

import pytest

NAME = "Silk charmeuse Poppy"
BUY = "<button>Add to cart</button>"

PRICES = [
    ("<p class=price>¥128 包邮</p>", 128),
    ("<p>包邮 ¥128</p>", 128),
    ("<p class=price>$25.00 shipping included</p>", 25),
    ("<p><b class=price>$25.00</b> Delivery in two days</p>", 25),
    ("<p>Free shipping! Price: $25.00</p>", 25),
    ("<p>Easy returns and fast delivery</p><p class=price>$25.00</p>", 25),
    ("<p class=price>Suspenders $25.00</p>", 25),
    ("<p class=price>Guantes 25,00 €</p>", 25),
    ("<p class=price>Total price: $25.00</p>", 25),
    ("<p class=price>List price: $30.00</p><p>$25.00</p>", 25),
    ("<p class='price font-bold before:mr-1 origin-left'>$25.00</p>", 25),
    ("<p class='price has-free-shipping'>$25.00</p>", 25),
    ("<p class=modal_price>$25.00</p>", 25),
    ("<p class=original-price>$25.00</p>", 25),
    ("<p class=original-price>$30.00</p><p>$25.00</p>", 25),
    (
        "<div><span>Price:</span><div class=price-list><span class=price>"
        "<span class=visually-hidden>Sale price</span>$24.99</span></div></div>",
        "24.99",
    ),
    ("<div class=buy><span class=promo-price>47 <sup>95</sup></span></div>", "47.95"),
    ("<p class=price>$1<sup>50 USD</sup></p>", "1.5"),
    ("<p class=price>12<span>90</span> zł</p>", "12.9"),
    ("<p>1,290 บาท</p>", 1290),
    ("<p>Only 2</p><p class=price>$25.00</p>", 25),
    ("<p>96,99 €</p><p>oder nur 10,00 € pro Monat</p>", "96.99"),
    ("<form><select><option>Choose<option>Wide - $16<option>Narrow - $14</select></form>", 14),
    ("<form><select><option>No box<option>Box (+$4)</select></form>", None),
    ("<form><select><option>Express delivery $9<option>Postage $4</select></form>", None),
    ("<p>Shipping: $5.00</p>", None),
    ("<p class=price>$5.00 off</p>", None),
    ("<p class=price><s>$30.00</s></p>", None),
]


@pytest.mark.parametrize(("body", "price"), PRICES)
def test_price(extract, body, price):
    found = extract(f"<main><h1>{NAME}</h1>{body}{BUY}</main>", NAME).records[0]
    assert found.price == (price and Decimal(price))


def test_a_word_of_the_products_name_is_no_label(extract):
    body = f"<h1>Silk gift wrap</h1><p>Gift wrap $12.00</p>{BUY}"
    assert extract(body, "Silk gift wrap").records[0].price == 12


SHOPIFY = '<script>Shopify.currency = {"active":"%s","rate":"1.0"};</script>'
CURRENCIES = [
    ("shop.example", "$25", "", "USD"),
    ("shop.ca", "$25", "", "CAD"),
    ("shop.ca", "$25", SHOPIFY % "USD", "USD"),
    ("shop.example", "$25", SHOPIFY % "AUD", "AUD"),
    ("shop.ca", "$25", "<p>All in $25 USD</p>", "USD"),
    ("shop.jp", "¥2500", "<script>track({currency: 'USD'})</script>", "JPY"),
    ("shop.example", "$25", "<script>a = [{currency: 'CAD'}, {currency: 'AUD'}]</script>", "USD"),
    (
        "shop.example",
        "25 €",
        "<meta property=og:price:amount content=25><meta property=og:price:currency content=USD>",
        "EUR",
    ),
]


@pytest.mark.parametrize(("host", "price", "more", "currency"), CURRENCIES)
def test_currency(extract, host, price, more, currency):
    body = f"<h1>{NAME}</h1><p class=price>{price}</p>{BUY}{more}"
    assert extract(body, NAME, url=f"https://{host}/p/1").records[0].currency == currency


OFFERS = [
    "<p class='price {0}'>{1}$25.00{2}</p>",
    "<p class='{0}'>{1}Price: $25.00{2}</p>",
    "<p class='price {0}'><del>$40.00</del> <ins>$25.00</ins>{2}</p>",
    "<p class=old-price>$40.00</p><p class='price {0}'>{1}$25.00{2}</p>",
    "<p class='{0}'>售价：<b>¥25.00</b>{2}</p>",
    "<div class='{0}'><span class=price>{1}25,00 €</span>{2}</div>",
]
CLASSES = """before:mr-1 origin-left text-base font-normal bold-text hover:line-through md:flex
    has-free-shipping no-compare marketing-copy threshold gold delivery-free-zone wash-safe
    col-sm-6 clearfix is-ready del-mar saver""".split()
BEFORE = ["", "Suspenders ", "Guantes ", "Pullover ", "Worthing ", "Totally ", "Free shipping! "]
AFTER = [
    "",
    " 包邮",
    " offered today",
    " shipping included",
    " valued",
    " <i>Delivery in a day</i>",
]
LINES = ["", "<p>Woven in Hangzhou</p>", "<p>Easy returns and fast delivery</p>", "<p>全国包邮</p>"]
WRAPPERS = ["div", "section", "span", "form", "article"]


@pytest.mark.parametrize("seed", range(120))
def test_innocent_words_classes_and_wrappers_do_not_change_a_record(extract, seed):
    def record(offer):
        body = f"<main><h1>{NAME}</h1>{offer}<p>SKU: SC-2048</p><p>In stock</p>{BUY}</main>"
        found = extract(body, NAME).records[0].to_json()
        return {key: value for key, value in found.items() if key != "text"}

    chance = random.Random(seed)
    offer = chance.choice(OFFERS)
    plain = record(offer.format("", "", ""))
    offer = offer.format(chance.choice(CLASSES), chance.choice(BEFORE), chance.choice(AFTER))
    for tag in chance.sample(WRAPPERS, chance.randrange(4)):
        offer = f"<{tag} class='{chance.choice([*CLASSES, 'price-list'])}'>{offer}</{tag}>"
    offer = chance.choice(LINES) + offer + chance.choice(LINES)
    assert Decimal(plain["price"]) == 25
    assert record(offer) == plain, offer
