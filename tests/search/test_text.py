import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.search.terms import all_units, units
from tussah_core.text.words import normalize, normalize_in_place
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.schema import Topic

ANALYZER = Analyzer(Topic(keywords={"素绉缎": 1}, dictionary=["姆米", "雙縐"]))


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("真絲圍巾", "真丝围巾"),
        ("ＳＩＬＫ１６", "silk16"),
        ("Crêpe cre\u0302pe", "crepe crepe"),
        ("si\u00adlk\u200b", "silk"),
        ("Acme™", "acme "),
        ("1½", "1 1/2"),
        ("비단", "비단"),
    ],
)
def test_normalize(text, normal):
    assert normalize(text) == normal


def test_the_topics_words_stay_whole():
    assert ANALYZER.words("16姆米素绉缎和双绉 Dresses") == [
        "16",
        "姆米",
        "素绉缎",
        "和",
        "双绉",
        "dress",
    ]


def test_sizes_and_codes_stay_whole_as_written():
    words = ANALYZER.written_words("20/22D生丝, 1,280.5cm; men's a/b 3,4")
    assert words == ["20/22d", "生丝", "1,280.5cm", "men's", "a", "b", "3", "4"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("18-Volt", "18v"),
        ("4 feet", "4ft."),
        ("1,000 m", "1000m"),
        ("12.50", "12.5"),
        ("scarves", "scarf"),
        ("grey colours", "gray color"),
        ("fibres metre", "fiber meters"),
        ("mercerised", "mercerized"),
        ("women's", "woman"),
    ],
)
def test_spellings_of_one_thing_have_the_same_units(one, other):
    assert all_units(ANALYZER.written_words(one)) == all_units(ANALYZER.written_words(other))


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("丝绸 1./,'s_")))
def test_any_text_gives_usable_terms(text):
    assert len(normalize_in_place(text)) == len(text)
    assert all(ANALYZER.words(text))
    for word in ANALYZER.written_words(text):
        assert units(word)
        assert all(unit.encode() and not set(unit) & set(" _=|") for unit in units(word))
