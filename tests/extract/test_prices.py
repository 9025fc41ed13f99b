from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tussah_core.topic.rates import Rates, Terms
from tussah_core.topic.schema import Prices
from tussah_core.trade.prices import parse_price
from tussah_core.trade.units import SPELLINGS, convert, unit_label, unit_name

amounts = st.decimals("0.01", "99999999", places=2)


@pytest.mark.parametrize(
    ("text", "amount", "high", "currency", "unit"),
    [
        ("128元/米", "128", None, "CNY", "m"),
        ("12.5-18元", "12.5", "18", "CNY", None),
        ("12元～18元", "12", "18", "CNY", None),
        ("1.2万元", "12000", None, "CNY", None),
        ("1.2-1.5万", "12000", "15000", None, None),
        ("8000-1.2万元/吨", "8000", "12000", "CNY", "t"),
        ("0.125元/个", "0.125", None, "CNY", "piece"),
        ("￥１，２８０", "1280", None, "CNY", None),
        ("優惠價：79折829元", "829", None, "CNY", None),
        ("2 rolls from $349", "349", None, "USD", None),
        ("3.350", "3.35", None, None, None),
        ("1.280,50", "1280.5", None, None, None),
        ("1\u202f280,50 €", "1280.5", None, "EUR", None),
        ("€1.280", "1280", None, "EUR", None),
        ("CHF 1'280.50", "1280.5", None, "CHF", None),
        ("Rs. 1,23,456", "123456", None, "INR", None),
        ("199,- Kč", "199", None, "CZK", None),
        ("12 990 Ft", "12990", None, "HUF", None),
        ("US $3.20 - $4.50 / Meter", "3.2", "4.5", "USD", "m"),
        ("$12 per yard", "12", None, "USD", "yd"),
        ("$20 AUD", "20", None, "AUD", None),
        ("每米128元", "128", None, "CNY", "m"),
        ("35元/500g", "35", None, "CNY", "500 g"),
        ("60元/千克", "60", None, "CNY", "kg"),
        ("原价¥120 现价¥88", "88", None, "CNY", None),
        ("¥88 运费¥10", "88", None, "CNY", None),
        ("¥128 ($18)", "128", None, "CNY", None),
        ("¥52 100米起订", "52", None, "CNY", "m"),
        ("¥128 米白色", "128", None, "CNY", None),
        ("$49.99 - 20% off", "49.99", None, "USD", None),
        ("128/米", "128", None, None, "m"),
        ("128（含税）", "128", None, None, None),
        ("¥ 52.00 元/米", "52", None, "CNY", "m"),
    ],
)
def test_a_price_as_traders_write_it(text, amount, high, currency, unit):
    price = parse_price(text)
    assert price.amount == Decimal(amount)
    assert price.amount_max == (high and Decimal(high))
    assert (price.currency, price.unit) == (currency, unit)


@pytest.mark.parametrize(
    "text",
    ["", "面议", "-5", "-¥5", "A123", "2024-01-05", "1.2.3", "12 cm", "8折", "¥88 ¥120", "9" * 40],
)
def test_no_price_is_better_than_a_wrong_one(text):
    assert parse_price(text).amount is None


@pytest.mark.parametrize(
    "text",
    [
        "1-99米 ¥52.00 100-999米 ¥48.00",
        "¥52.00 1-99米 ¥48.00 100-999米",
        "1-99米 100-999米 52元 48元",
        "100~999米：48元；1~99米：52元",
    ],
)
def test_tiers_in_any_order(text):
    price = parse_price(text)
    assert price.tiers == ((52, 1, 99), (48, 100, 999))
    assert (price.amount, price.amount_max, price.unit, price.min_order) == (48, 52, "m", 1)


@pytest.mark.parametrize(
    "text", ["价格面议 100米起订", "电议，起订量：100 米", "POA, MOQ 100 metres"]
)
def test_a_minimum_order_without_a_price(text):
    price = parse_price(text)
    assert (price.amount, price.min_order, price.unit, price.negotiable) == (None, 100, "m", True)


@pytest.mark.parametrize(
    ("text", "local", "amount", "currency"),
    [("$24.990", "CLP", 24990, "CLP"), ("¥500", "JPY", 500, "JPY"), ("€5", "JPY", 5, "EUR")],
)
def test_a_shared_sign_means_the_local_currency(text, local, amount, currency):
    price = parse_price(text, local)
    assert (price.amount, price.currency) == (amount, currency)


@given(amounts, st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["€{}", "{} EUR", "{}"]))
def test_every_notation_gives_the_exact_amount(amount, marks, form):
    number = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_price(form.format(number)).amount == amount


@given(amounts, st.sampled_from(sorted(SPELLINGS - {"in", "can", '"', "”", "''", "′′"})))
def test_every_unit_is_read_after_a_price(amount, spelling):
    price = parse_price(f"{amount}元/{spelling}")
    assert (price.amount, price.unit) == (amount, unit_name(spelling))


@given(st.text() | st.text("0123456789.,-~ ¥$元万米/起订≥+٣²", max_size=30))
def test_any_text_gives_a_sane_price(text):
    price = parse_price(text)
    assert price.amount is None or price.amount >= 0
    assert price.amount_max is None or price.amount_max > price.amount


@given(amounts, st.sampled_from(sorted(SPELLINGS)), st.sampled_from(sorted(SPELLINGS)))
def test_conversion_there_and_back(amount, one, other):
    one, other = unit_name(one), unit_name(other)
    there = convert(amount, one, other)
    if there is None:
        assert convert(amount, other, one) is None
    else:
        assert round(convert(there, other, one), 10) == amount


def test_units_are_shown_in_the_readers_language():
    assert [unit_label(unit, "zh") for unit in ("m", "500 g", "hank")] == ["米", "500克", "hank"]
    assert unit_label("m2", "en") == "m²"


def test_rates_compare_only_what_the_topic_makes_comparable():
    rates = Rates(Prices(currency="CNY", rates={"USD": "7"}, unit="米", units={"匹": "50"}))
    usual = Terms("CNY", "m")
    assert rates.convert(Decimal("9.144"), "USD", "yd", usual) == 70
    assert rates.convert(Decimal(1000), "CNY", "bolt", usual) == 20
    assert rates.convert(Decimal(14), "CNY", "m", Terms("USD", "bolt")) == 100
    assert rates.factor("CNY", "50 cm", usual) == 2
    for basis in [("EUR", "m"), ("CNY", "kg"), ("CNY", None)]:
        assert rates.factor(*basis, usual) is None


def test_without_settings_the_commonest_basis_is_used():
    rates = Rates(Prices(), {("CNY", "m"): 5, ("CNY", "yd"): 2, ("USD", None): 6})
    assert (rates.currency, rates.unit) == ("CNY", "m")
    assert rates.fit(Terms(), "USD", "yd") == ("USD", "m", None)
