import random
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.schema import Topic

FILLER = FieldFiller(Topic(keywords={}, fields={"width": {"unit": "cm"}, "colour": {}}))


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("19姆米素绉缎 114cm", {"weave": ["素绉缎"], "momme": ["19"], "width": ["114"]}),
        ('19mm Charmeuse, 45" wide', {"weave": ["素绉缎"], "momme": ["19"], "width": ["114"]}),
        ("16m/m Crepe de Chine 1.14m", {"weave": ["双绉"], "momme": ["16"], "width": ["114"]}),
        ("门幅1140mm", {"width": ["114"]}),
        ("真絲棉混纺", {"material": ["真丝", "棉"]}),
        ("仿真丝衬衫", {"material": ["仿真丝"]}),
        ("Silks and cottons", {"material": ["真丝", "棉"]}),
        ("Faux silk, silk-like, silky", {}),
        ("丝绸之路七日游", {}),
        ("方巾 90x90cm", {}),
        ("方巾 90cm×180cm", {}),
        ("布料 5米 2 in 1", {}),
    ],
)
def test_fields_from_a_name(silk, name, fields):
    assert FieldFiller(silk).fill(name, {}) == fields


@pytest.mark.parametrize(
    ("label", "value", "fields"),
    [
        ("门幅", "1.14 m", {"width": ["114"]}),
        ("门 幅：", "114CM", {"width": ["114"]}),
        ("幅寬", "114 m", {"width": ["11400"]}),
        ("门幅(m)", "1.14", {"width": ["114"]}),
        ("Width", "114cm (45 inches)", {"width": ["114"]}),
        ("门幅", "114/140cm", {"width": ["114", "140"]}),
        ("门幅", "114±2cm", {"width": ["114"]}),
        ("门幅", "5kg", {}),
        ("姆米", "19mm", {"momme": ["19"]}),
        ("产品材质", "92%真丝 8%棉", {"material": ["真丝", "棉"]}),
        ("产地", "Hangzhou、湖州", {"origin": ["杭州", "湖州"]}),
        ("产地", "N/A", {}),
    ],
)
def test_fields_from_specs(silk, label, value, fields):
    assert FieldFiller(silk).fill("", {label: value}) == fields


def test_a_label_wins_over_the_name(silk):
    assert FieldFiller(silk).fill("真丝衬衫", {"材质": "涤纶"}) == {"material": ["涤纶"]}


def test_a_typed_value_finds_its_stored_form(silk):
    canonical = FieldFiller(silk).canonical
    assert canonical("width", "1.14 m") == canonical("width", "114") == "114"
    assert canonical("material", "SILK") == "真丝"
    assert canonical("origin", "苏州") == "苏州"


@given(st.integers(1, 999))
def test_one_width_in_any_unit_is_one_value(width):
    for text in (f"{width} cm", f"{Decimal(width) / 100}米", f"{width * 10}mm", f"{width}.0"):
        assert FILLER.fill("", {"width": text}) == {"width": [str(width)]}


@given(st.text(), st.text() | st.text("0123456789.,/- cmx", max_size=20))
def test_filled_values_are_already_canonical(name, value):
    for field, values in FILLER.fill(name, {"width": value, "colour": value}).items():
        assert [FILLER.canonical(field, one) for one in values] == values


@pytest.mark.parametrize(
    ("text", "grams"),
    [("半斤", ["250"]), ("两公斤", ["2000"]), ("十二斤", None), ("一斤二两", None)],
)
def test_weights_that_are_spelled_out(text, grams):
    filler = FieldFiller(Topic(keywords={"茶": 1}, fields={"净含量": {"unit": "g"}}))
    assert filler.fill("绿茶", {"净含量": text}).get("净含量") == grams


@pytest.mark.parametrize(
    ("unit", "text", "value"),
    [
        ("cm", '139.7 cm (55")', "140"),
        ("cm", "137.2cm", "137"),
        ("cm", '36"', "91"),
        ("cm", '1"', "2.5"),
        ("cm", "12.5 cm", "12.5"),
        ("cm", "1.145 m", "114.5"),
        ("m", '45"', "1.14"),
        ("in", "140 cm", "55"),
        ("mm", '3/4"', "19.05"),
        ("mm", "1 1/4 in", "31.75"),
        ("mm", "25.4", "25.4"),
        ("mm", "6204 mm", "6204"),
        ("momme", "12.5", "12.5"),
        ("g", "8 oz", "227"),
        ("g", "226.8 g", "227"),
        ("kg", "1 lb", "0.45"),
        ("kg", "125 g", "0.125"),
    ],
)
def test_a_measure_keeps_the_digits_that_mean_something(unit, text, value):
    filler = FieldFiller(Topic(keywords={}, fields={"size": {"unit": unit}}))
    assert filler.fill("", {"size": text}) == {"size": [value]}


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("Shell: 100% Wool; Lining: 92,5% Viscose, 7,5% Lycra", "Wool 100 Viscose 92.5 Lycra 7.5"),
        ("Shell: 100% Wool Lining: 100% Viscose", "Wool 100 Viscose 100"),
        ("Wool: 70%, Cashmere: 30%", "Wool 70 Cashmere 30"),
        ("羊毛（含量95％以上）", "羊毛 95"),
        ("面料 70%羊毛+30%羊绒", "羊毛 70 羊绒 30"),
        ("100% pure Wool", "Wool 100"),
    ],
)
def test_compositions(text, shares):
    assert " ".join(f"{name} {n}" for name, n in FILLER.read_shares("colour", text)) == shares


def test_any_composition_reads_back():
    chance = random.Random(0)
    for _ in range(300):
        names = chance.sample(
            ["Wool", "Merino Wool", "Lyocell", "羊绒", "氨纶"], chance.randint(1, 3)
        )
        pairs = [(name, Decimal(chance.randint(2, 200)) / 2) for name in names]
        form = chance.choice(["{1}% {0}", "{1} %{0}", "{0} {1}%", "{0}({1}%)", "{0}：{1}％"])
        text = chance.choice([", ", ",", " ", "/", " + ", "、"]).join(
            form.format(*p) for p in pairs
        )
        assert FILLER.read_shares("colour", text) == pairs, text


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({"Select width": '55"', "姆米": "30"}, {"momme": ["30"], "width": ["140"]}),
        ({"Option 1": "22mm / 114cm"}, {"momme": ["22"], "width": ["114"]}),
        ({"Weight": "30 momme"}, {"momme": ["30"]}),
        ({"Length": "50cm", "Hem": "5mm", "Lining": "Cotton"}, {}),
    ],
)
def test_fields_from_a_variants_options(silk, options, fields):
    assert FieldFiller(silk).fill_options(options) == fields


@pytest.mark.parametrize(
    ("name", "categories", "value"),
    [
        ("Dress weight", ["Scarves", "Silk Fabrics"], "Fabric"),
        ("Red tie", ["Scarves & Ties"], "Tie"),
        ("Red tie", ["New in"], "Tie"),
        ("Red", ["Gifts", "Cushions"], "Cushions"),
    ],
)
def test_a_category_among_listed_values(name, categories, value):
    field = {"labels": ["分类"], "values": {"Fabric": [], "Scarves": [], "Tie": [], "Dress": []}}
    filler = FieldFiller(Topic(keywords={}, fields={"sort": field}))
    assert filler.fill(name, {}, categories) == {"sort": [value]}
