import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tussah.commands.init import EXAMPLES
from tussah_core.errors import TussahError
from tussah_core.topic.editing import (
    EditConflict,
    create_topic,
    open_topic,
    preview,
    save_changes,
    save_text,
)
from tussah_core.topic.file.problems import TopicError

TEXT = """\
# About tea
keywords：茶叶，tea  # both languages

# Where to start
seeds:
\t- a.example  # the big shop
\t- b.example

# Be gentle
crawl:
\tdelay: 3  # they asked
\tmax_pages: 5000
# The end
"""


@pytest.fixture
def path(home):
    path = home.topic_path("tea")
    path.write_text(TEXT, encoding="utf-8")
    return path


def change(home, changes):
    return save_changes(home, "tea", changes, open_topic(home, "tea").version)


def test_only_the_changed_lines_change(home, path):
    changes = {
        "keywords": "茶叶，tea",
        "seeds": "a.example\r\nc.example",
        "crawl.delay": "0.5",
        ("sites", "a.example", "rules"): {"price": "#price"},
    }
    assert change(home, changes) == home.topic("tea")
    expected = TEXT.replace("\t", "  ").replace("b.example", "https://c.example/")
    added = '5000\n\nsites:\n  a.example:\n    rules:\n      price: "#price"\n'
    assert path.read_text("utf-8") == expected.replace(": 3", ": 0.5").replace("5000\n", added)


def test_saving_the_same_settings_writes_nothing(home, path):
    change(home, home.topic("tea").model_dump(exclude={"name"}))
    assert path.read_text("utf-8") == TEXT


def test_removing_settings_keeps_comments(home, path):
    topic = change(home, {"seeds": "", "crawl.delay": None, "keywords": "a: 2\nb"})
    assert (topic.seeds, topic.crawl.delay, topic.keywords) == ([], 1, {"a": 2, "b": 1})
    assert path.read_text("utf-8").count("#") == TEXT.count("#")


def test_the_shipped_topic_takes_real_seeds(home, path):
    shipped = EXAMPLES.joinpath("silk.yaml").read_text("utf-8")
    path.write_text(shipped, encoding="utf-8")
    change(home, {"seeds": "sample\nb.example", "keywords.silk": 5, "fields.width.facet": False})
    before, after = shipped.splitlines(), path.read_text("utf-8").splitlines()
    assert set(after) - set(before) == {"  - https://b.example/", "  silk: 5"}
    assert len(after) == len(before) - 1


def test_a_json_file_can_be_changed(home, path):
    path.write_text('{"keywords": ["a"],\n "title": "A"}')
    change(home, {"exclude": ["no"]})
    assert path.read_text() == 'title: A\nkeywords: [a]\nexclude: ["no"]\n'


def test_mistakes_name_their_setting_and_write_nothing(home, path):
    with pytest.raises(TopicError) as caught:
        change(home, {"seeds": "nowhere", "crawl.delay": -1})
    assert [each.setting for each in caught.value.problems] == [("seeds",), ("crawl", "delay")]
    with pytest.raises(TopicError):
        save_text(home, "tea", "title: a", open_topic(home, "tea").version)
    assert preview(home, "tea", {"title": "Tea"}).title == "Tea"
    assert path.read_text("utf-8") == TEXT


def test_a_shared_value_is_not_changed_behind_the_editor(home, path):
    path.write_text("keywords: x\nexclude: &words\n - a\ndictionary: *words\n")
    with pytest.raises(TussahError, match="shares values"):
        change(home, {"exclude": ["a", "b"]})


def test_of_several_editors_only_the_first_saves(home, path):
    version = open_topic(home, "tea").version

    def save(title):
        try:
            return save_changes(home, "tea", {"title": title}, version).title
        except EditConflict:
            return None

    with ThreadPoolExecutor(6) as pool:
        assert list(filter(None, pool.map(save, "abcdef"))) == [home.topic("tea").title]
    with pytest.raises(EditConflict):
        save_text(home, "tea", "keywords: x", version)


def test_a_failed_write_leaves_the_file(home, path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TussahError, match="No space"):
        change(home, {"title": "a"})
    assert [each.read_text("utf-8") for each in path.parent.iterdir()] == [TEXT]


def test_a_broken_file_can_be_mended_and_stays_private(home, path):
    path.write_text("keywords: [")
    path.chmod(0o600)
    mode = path.stat().st_mode
    save_text(home, "tea", "keywords: x\r\n", open_topic(home, "tea").version)
    assert (home.topic("tea").keywords, path.stat().st_mode) == ({"x": 1}, mode)


@pytest.mark.parametrize("name", ["tea", "TEA", "../out", "admin", ""])
def test_a_new_topic_needs_a_free_safe_name(home, path, name):
    with pytest.raises(TussahError):
        create_topic(home, name, {"keywords": "x"})
    assert list(home.root.rglob("*.yaml")) == [path]


TYPED = st.text("a丝 1\n\t:：,，-[]{}【】'\"“”#*&!|%@$\\=\u3000\u200b", max_size=8)
WORDS = st.lists(TYPED.map("a{}".format) | TYPED.map("{}丝".format), min_size=1, max_size=3)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TYPED, WORDS, st.sampled_from([1, 2.5]))
def test_whatever_a_form_holds_is_saved_as_previewed(home, path, title, words, weight):
    path.write_text(TEXT, encoding="utf-8")
    changes = {
        "title": title,
        "keywords": {words[0]: weight},
        "dictionary": words,
        "fields.a.values": {words[0]: words},
    }
    expected = preview(home, "tea", changes)
    change(home, changes)
    assert home.topic("tea") == expected
