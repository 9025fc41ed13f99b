"""What a query finds, and in what order."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from index.record import Record
from index.search import relaxing

NAMES = [
    "真丝绸缎",
    "桑蚕丝被",
    "真丝围巾",
    "真皮蕾丝手套",
    "私仇小说",
    "丝绸面料",
    "生丝20/22D",
    "生丝20/24D 22号",
    "19姆米素绉缎",
    "不锈钢铰链",
    "长裙",
    "Silk scarves",
    "Crêpe de Chine",
    "Mulberry silk pillowcase",
    "Silk and mulberry paper",
    "Shower head 2 in. x 4 in.",
    "Showerhead model PCK602L",
    "Water heater",
]
SILK = {name for name in NAMES if "silk" in name.lower()} | {
    "真丝绸缎",
    "桑蚕丝被",
    "真丝围巾",
    "丝绸面料",
}


@pytest.fixture
def stocked(shop):
    shop.add(*NAMES)
    return shop


def test_words_as_typed(stocked):
    for query, expected in {
        "缎": {"真丝绸缎", "19姆米素绉缎"},
        '"桑蚕丝"': {"桑蚕丝被"},
        "蚕丝被": {"桑蚕丝被"},
        "真絲圍巾": {"真丝围巾", "Silk scarves"},
        "真丝": SILK - {"丝绸面料"},
        "丝绸": SILK - {"真丝围巾"},
        "ＳＩＬＫ pillowcases": {"Mulberry silk pillowcase"},
        "crepe chine": {"Crêpe de Chine"},
        "20/22D": {"生丝20/22D"},
        "19姆米": {"19姆米素绉缎"},
        "2x4": {"Shower head 2 in. x 4 in."},
        "a heater for the water": {"Water heater"},
        "charmeuse": {"19姆米素绉缎"},
        "双绉": {"Crêpe de Chine"},
        "围巾": {"真丝围巾", "Silk scarves"},
        "showerhead": {"Shower head 2 in. x 4 in.", "Showerhead model PCK602L"},
        "shower head": {"Shower head 2 in. x 4 in.", "Showerhead model PCK602L"},
        '"mulberry silk"': {"Mulberry silk pillowcase"},
        "“mulberry silk”": {"Mulberry silk pillowcase"},
        'silk -"mulberry silk"': SILK - {"Mulberry silk pillowcase", "桑蚕丝被"},
        "silk -paper": SILK - {"Silk and mulberry paper"},
        "真丝 -围巾": SILK - {"真丝围巾", "Silk scarves", "丝绸面料"},
        "mulberry paper OR pillowcase": {"Mulberry silk pillowcase", "Silk and mulberry paper"},
        'charmeuse OR "water heater" OR 长裙': {"19姆米素绉缎", "Water heater", "长裙"},
        'head 2" x 4"': {"Shower head 2 in. x 4 in."},
        'OR "water heater OR': {"Water heater"},
        "model:PCK602L": {"Showerhead model PCK602L"},
    }.items():
        result = stocked.search(query)
        assert {hit.record.id for hit in result.hits} == expected, query
        assert (result.total, result.relaxed, result.corrected) == (len(expected), False, None)


def test_what_finds_nothing(stocked):
    for query in ["丝袜", "洗衣机", "20/26D", "20/2", '"silk mulberry"', "!!!", "zzzzzz", '"watr"']:
        assert stocked.search(query).total == 0, query


def test_an_empty_query_browses(stocked):
    assert [stocked.search(query).total for query in ("", " ", "*")] == [len(NAMES)] * 3
    assert stocked.search("-silk").total == len(NAMES) - len(SILK)


def test_corrections(stocked):
    for query, corrected, best in [
        ("sichou", "丝绸", "丝绸面料"),
        ("si chou mianliao", "丝绸 面料", "丝绸面料"),
        ("zhensiweijin", "真丝围巾", "真丝围巾"),
        ("weijin zhensi", "围巾真丝", "真丝围巾"),
        ("changqun", "长裙", "长裙"),
        ("丝稠面料", "丝绸面料", "丝绸面料"),
        ("不锈钢交链", "不锈钢铰链", "不锈钢铰链"),
        ("Mulbery pilowcase -paper", "mulberry pillowcase -paper", "Mulberry silk pillowcase"),
        ("charmuese", "charmeuse", "19姆米素绉缎"),
        ("waterheater", "water heater", "Water heater"),
        ("pillowc", "pillowcase", "Mulberry silk pillowcase"),
        ("pck60", "pck602l", "Showerhead model PCK602L"),
    ]:
        result = stocked.search(query)
        assert result.corrected == corrected, query
        assert best in [hit.record.id for hit in result.hits[:3]]
        assert stocked.search(query, exact=True).total == 0


def test_field_values_and_units_have_other_names(shop):
    colour = {"values": {"白色": ["white", "米白"]}}
    shop.write_topic(
        fields={"colour": colour, "momme": {"unit": "momme", "unit_names": ["姆米", "mm"]}}
    )
    shop.add(
        "19姆米白色",
        "19 Momme white",
        "16姆米白色19号",
        Record("by field", name="white", fields={"momme": ["19"]}),
    )
    for query in ("19mm white", "19 姆米 白色", "19姆米"):
        assert set(shop.ids(query, exact=True)) == {"19姆米白色", "19 Momme white", "by field"}


def test_the_characters_of_a_word_apart_are_not_the_word(shop):
    shop.add(Record("yarn", name="纱线", text="手工或机器编织"), "真丝面料")
    assert shop.search("手机").total == 0
    assert shop.ids("真丝 手机") == ["真丝面料"]


def test_pinyin_finds_every_word_that_it_could_be(shop):
    shop.add("意义非凡", "异议申请", "不锈钢")
    assert set(shop.ids("yiyi")) == {"意义非凡", "异议申请"}
    assert shop.ids("buxiu") == ["不锈钢"]


def test_a_real_word_is_never_replaced_by_one_that_sounds_alike(shop):
    shop.add("私仇小说")
    assert shop.search("丝绸").total == 0
    shop.add("意义非凡")
    result = shop.search("异议")
    assert (result.total, result.did_you_mean) == (0, "意义")


def test_a_real_word_that_no_record_has_is_named_and_not_replaced(shop):
    shop.add("feather lined gloves", "wool gloves", "cotton shorts")
    for query, word in [("leather gloves", "leather"), ("wood", "wood"), ("shirts", "shirts")]:
        result = shop.search(query)
        assert (result.corrected, result.missing) == (None, [word]), query
    assert shop.search("fether gloves").corrected == "feather gloves"


def test_a_word_that_fits_its_neighbours_badly_is_mended(shop):
    shop.add("concrete paint red", "concrete paint blue", "pain relief")
    assert shop.search("concrete pain").corrected == "concrete paint"
    assert shop.search("pain").corrected is None


def test_a_rare_spelling_that_finds_little_gets_a_question(shop, monkeypatch):
    monkeypatch.setattr(relaxing, "enough_for", lambda size: 10)
    shop.add("chifon", *(f"chiffon {number}" for number in range(25)))
    result = shop.search("chifon")
    assert (result.total, result.corrected, result.did_you_mean) == (1, None, "chiffon")


def test_relaxing_says_so_and_keeps_phrases_and_exclusions(stocked):
    result = stocked.search("mulberry silk sofa")
    assert (result.total, result.relaxed) == (3, True)
    assert stocked.ids("mulberry silk sofa -paper") == ["Mulberry silk pillowcase", "桑蚕丝被"]
    assert stocked.ids('"paper" silk sofa') == ["Silk and mulberry paper"]
    assert stocked.search("mulberry silk sofa", exact=True).total == 0
    assert stocked.ids("长裙晚会演出舞台礼服定制") == ["长裙"]


def test_a_big_collection_tries_harder_before_finding_nothing(shop, monkeypatch):
    shop.add("婚宴用请柬", "宴会厅")
    assert shop.ids("高档寿宴请帖定制") == []
    monkeypatch.setattr(relaxing, "enough_for", lambda size: 10)
    result = shop.search("高档寿宴请帖定制")
    assert ([hit.record.id for hit in result.hits], result.relaxed) == (["婚宴用请柬"], True)


def test_filters_never_cause_relaxing(shop):
    shop.add("silk scarf", Record("tie", name="silk tie", fields={"colour": ["red"]}))
    for query, filters in [("silk scarf", {"colour": ["red"]}), ("silk scarf colour:red", {})]:
        result = shop.search(query, filters=filters)
        assert (result.total, result.relaxed) == (0, False)


def test_names_outweigh_specs_and_specs_outweigh_text(shop):
    shop.add(
        Record("text", name="cloth one", text="It is like habotai, though heavier."),
        Record("spec", name="cloth two", specs={"weave": "habotai"}),
        Record("name", name="habotai cloth"),
        Record("essay", name="cloth three", text="habotai " * 200),
    )
    assert shop.ids("habotai") == ["name", "essay", "spec", "text"]


def test_words_together_and_as_typed_come_first(shop):
    shop.add(
        "red tie blue scarf", "blue tie red scarf", "真丝围巾", "silk scarf", "light", "lighting"
    )
    assert shop.ids("red scarf") == ["blue tie red scarf", "red tie blue scarf"]
    assert shop.ids("lighting") == ["lighting", "light"]
    shop.add("charmeuse", "素绉缎")
    assert shop.ids("素绉缎") == ["素绉缎", "charmeuse"]
    assert shop.ids("charmeuse") == ["charmeuse", "素绉缎"]


def test_words_are_found_in_running_text(shop):
    text = "前言。" * 200 + "这床桑蚕丝被用的是20/22D生丝，重19 mm。" + "结语。" * 200
    shop.add(Record("a", name="指南", text=text), Record("b", name="b", text="生产蕾丝，被子"))
    for query in ("蚕丝被", "20/22D", "生丝", "19mm", '"蚕丝被用的"'):
        assert shop.ids(query, exact=True) == ["a"], query
    snippet = shop.search("蚕丝被 生丝").hits[0].snippet
    assert [text for text, matches in snippet.pieces() if matches] == ["蚕丝被", "生丝"]
    assert snippet.text[0] == snippet.text[-1] == "…"


def test_a_phrase_does_not_run_from_one_part_into_the_next(shop):
    shop.add(Record("a", name="red silk", specs={"a": "scarf", "b": "long"}, text="wool"))
    assert [shop.search(f'"{q}"').total for q in ("red silk", "silk scarf", "long wool")] == [
        1,
        0,
        0,
    ]


def test_highlights_cover_the_text_as_written(shop):
    shop.add("😀ﬁne ＳＩＬＫ Scarves, not silkworm: 真絲圍巾 grey 18-Volt 180")
    name = shop.search("silk scarf 真丝 gray 18v").hits[0].name
    marked = [text for text, matches in name.pieces() if matches]
    assert marked == ["ＳＩＬＫ", "Scarves", "真絲圍巾", "grey", "18", "Volt"]
    assert "".join(text for text, _ in name.pieces()) == name.text


def test_suggestions(stocked, monkeypatch):
    suggest = stocked.collection.suggest
    assert set(suggest("真")) == {"真丝", "真皮"}
    assert suggest("Mulberry pi") == ["Mulberry pillowcase"]
    assert suggest("真丝围") == suggest("真丝wei") == ["真丝围巾"]
    assert "丝绸" in suggest("sich")
    assert suggest("water pi") == suggest("") == []
    past = ["真丝 围巾", "真丝 nothing"]
    monkeypatch.setattr(stocked.collection.signals, "past_queries", lambda limit: past)
    assert suggest("真丝") == suggest("zhensi") == ["真丝 围巾", "真丝"]


PIECES = [
    *NAMES,
    *'"-:|* \\\0\ud800',
    " OR ",
    "NOT",
    "site:",
    "width:",
    "..",
    "1",
    "the",
    "si",
    "的",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=10))
def test_no_query_is_an_error(stocked, pieces):
    query = "".join(pieces)
    result = stocked.search(query, explain=True)
    assert result.total == len(result.hits) >= stocked.search(query, exact=True).total
    for hit in result.hits:
        assert sum(hit.explanation.values()) == pytest.approx(hit.score)
    assert all(stocked.search(text).total for text in stocked.collection.suggest(query))
