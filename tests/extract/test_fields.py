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
        ('19mm Charmeuse, 45" wide', {"weave": ["素绉缎"], "momme": ["19"], "width": ["114.3"]}),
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
