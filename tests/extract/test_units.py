from decimal import Decimal

import pytest

from index.record import Record, Variant
from index.variants import MAX_VARIANTS, described_unit, set_variants


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Silk charmeuse by the Yard", "yd"),
        ("Linen - per half metre", "0.5 m"),
        ("Liberty lawn, 1/2 yard price per 1/2 yard", "0.5 yd"),
        ("Seide Meterware", "m"),
        ("Tissu en soie au mètre", "m"),
        ("真丝素绉缎 半米价", "0.5 m"),
        ("Shou Mei White Tea 100g", "100 g"),
        ("Da Hong Pao 50g tin", "50 g"),
        ("Assam tea-1KG", "kg"),
        ("Coffee beans 3 x 250g", "750 g"),
        ("西湖龙井茶 250克*2罐", "500 g"),
        ("Olive oil 500ml", "500 ml"),
        ('Grosgrain 1/2" - 33 Yard Spool', "33 yd"),
        ("Satin ribbon 25mm x 20m", "20 m"),
        ("Duvet wash 500 ml", "500 ml"),
        ("Silk duvet 2kg", None),
        ("桑蚕丝被 1000g", None),
        ("Glass tea pot 500 ml", None),
        ("Teapot for green tea, 500ml", None),
        ("Silk scarf 90 x 90 cm", None),
        ("Silk chiffon 8mm", None),
        ("Silk fabric 1.4m wide", None),
        ("Silk fabric 140cm", None),
        ("Cotton fabric 180g", None),
        ("Twill 80g per metre", None),
        ("Tarpaulin cloth 2m x 3m", None),
        ("Singing stone 300-499gr", None),
        ("Nova 5G 128G", None),
        ("USB cable 2m", None),
        ("Print by M. Ray, priced per t-shirt", None),
        ("Riser AG", None),
    ],
)
def test_unit_in_a_name(name, unit):
    assert described_unit(Record("1", name=name)) == unit


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("Price per metre.", "m"),
        ("Lovely drape. This fabric is sold by the half yard.", "0.5 yd"),
        ("Sold in half metre increments. The price shown is per metre.", "m"),
        ("1 unit = 0.25m", "0.25 m"),
        ("Der Preis gilt für 0,5 m.", "0.5 m"),
        ("按米计价，拍1件为1米。", "m"),
        ("拍一件为半米，多拍连裁", "0.5 m"),
        ("The scarf is 1 metre wide.", None),
        ("It weighs 80 g per metre.", None),
        ("Shipping cost is charged per kg.", None),
        ("This print is also sold by the yard.", None),
        ("Price per 100 g: £4.00", None),
        ("Per 100 g it has 4 g of fat.", None),
    ],
)
def test_unit_in_a_sentence(text, unit):
    assert described_unit(Record("1", name="Poppy", text=text)) == unit


@pytest.mark.parametrize(
    ("specs", "unit"),
    [
        ({"Sold by": "Metre"}, "m"),
        ({"计量单位": "码"}, "yd"),
        ({"Net weight": "1 kg"}, "kg"),
        ({"Weight": "100 g", "Width": "1 m"}, None),
    ],
)
def test_unit_in_a_spec(specs, unit):
    assert described_unit(Record("1", name="Poppy", specs=specs)) == unit


def with_variants(name, unit, label, *variants):
    record = Record("1", name=name, unit=unit)
    set_variants(record, [Variant({label: v}, Decimal(p), *rest) for v, p, *rest in variants])
    return record


def test_neither_a_sample_nor_what_is_sold_out_sets_the_price():
    offered = [("Swatch", 1, "InStock"), ("Red", 40, "OutOfStock"), ("Blue", 48), ("Gold", 50)]
    record = with_variants("Velvet", "m", "Type", *offered)
    assert (record.price, record.price_max, record.unit) == (48, 50, "m")
    record = with_variants("Velvet", "m", "Type", *offered[:2])
    assert (record.price, record.availability) == (40, "OutOfStock")


def test_each_variant_has_what_its_price_buys():
    offered = [('By The Yard - 47" wide', 10), ('By The Roll - 47" wide (12 Yards per Roll)', 80)]
    record = with_variants("Oilcloth", None, "Size", *offered)
    assert (record.unit, [one.unit for one in record.variants]) == ("yd", [None, "12 yd"])


@pytest.mark.parametrize(("label", "values"), [("Width", "1m 2m"), ("Weight", "80g 120g")])
def test_an_option_that_describes_the_goods_leaves_the_unit(label, values):
    record = with_variants("Poppy", "m", label, *zip(values.split(), (5, 9), strict=True))
    assert {record.unit, *(one.unit for one in record.variants)} == {"m", None}


def test_too_many_variants_keep_every_price():
    record = with_variants("Cord", None, "No", *[(str(n), 9 - n // 400) for n in range(2000)])
    assert len(record.variants) == MAX_VARIANTS
    assert {one.price for one in record.variants} == {5, 6, 7, 8, 9}
