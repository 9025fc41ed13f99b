"""Specs in the reader's language."""

from tussah_core.text.glossary import glossary
from tussah_core.text.han import has_han
from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic
from tussah_core.topic.spec_translator import SpecTranslator

TOPIC = Topic(
    keywords={"silk": 1},
    synonyms=[["素绉缎", "charmeuse"], ["缎面", "sateen"], ["姆米", "momme"]],
    fields={
        "fibre": {"title": "纤维 | Fibre", "labels": ["材质", "纤维含量"]},
        "colour": {"values": {"白色": ["white", "象牙白", "雪色"]}},
    },
)
ENGLISH, CHINESE = SpecTranslator(TOPIC, "en"), SpecTranslator(TOPIC, "zh")


def test_labels_that_mean_the_same_become_one():
    for labels, english, chinese in [
        (["成分", "Material", "纤维含量：", "COMPOSITION", "材 质"], "Fibre", "纤维"),
        (["產地", "Country of origin"], "Origin", "产地"),
        (["颜色", "Color"], "Colour", "颜色"),
    ]:
        assert set(map(ENGLISH.label, labels)) == {english}
        assert set(map(CHINESE.label, labels)) == {chinese}
    assert ENGLISH.label("缩水率") == "缩水率"


def test_a_value_is_translated_whole_or_not_at_all():
    for value, english in {
        "100%桑蚕丝": "100% mulberry silk",
        "93%桑蚕丝 7%氨纶": "93% mulberry silk 7% elastane",
        "红色、藏青": "Red, navy",
        "19姆米素绉缎": "19 momme charmeuse",
        "114厘米": "114 cm",
        "缎面": "Sateen",
        "象牙白": "Ivory",
        "雪色": "White",
        "丝巾围巾": "Scarf",
        "丝巾/围巾 红色": "Scarf red",
        "50%棉 50%棉": "50% cotton 50% cotton",
        "红色妖姬": "红色妖姬",
        "as it is": "as it is",
        "": "",
    }.items():
        assert ENGLISH.value(value) == english
    for value, chinese in {
        "100% Mulberry Silk": "100% 桑蚕丝",
        "Medium": "中",  # Of a roast, too.
        "Navy / XL": "藏青 / XL",
        "Red Riding Hood": "Red Riding Hood",
        "Tired": "Tired",
        "114 cm": "114 cm",
    }.items():
        assert CHINESE.value(value) == chinese


def test_each_half_of_a_glossary_row_is_in_its_language():
    known = glossary()
    for chinese, english in [*known.labels, *known.words, *known.shown]:
        assert all(has_han(word) and normalize(word) == word for word in chinese), chinese
        assert all(word.isascii() and word == word.strip() for word in english), english
