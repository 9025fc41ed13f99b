import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from tussah.cli import main
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from tussah_core.topic.loading import parse_topic
from tussah_core.topic.schema import setting_names
from tussah_core.topic.titles import field_title, topic_title, value_title

MANUAL = Path(__file__).parents[2] / "docs" / "topic-file.md"


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_init_makes_a_home_that_checks_and_never_overwrites(tmp_path, monkeypatch):
    root = tmp_path / "a" / "b"
    assert run("init", str(root)).exit_code == 0
    monkeypatch.chdir(root / "data")
    result = run("check")
    assert (result.exit_code, result.output.count(": OK")) == (0, 2)
    assert "no seeds yet" in result.output
    assert Home.find().topic("silk").uses_sample
    (root / "topics" / "silk.yaml").write_text("mine")
    assert "Nothing was changed" in run("init", str(root)).output
    assert (root / "topics" / "silk.yaml").read_text() == "mine"


def test_init_leaves_another_scrapy_project_alone(tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = other.settings\n")
    assert "another Scrapy project" in run("init", str(tmp_path)).output
    assert len(list(tmp_path.iterdir())) == 1


def test_check_reports_every_file(home):
    files = {
        "bad.yaml": "keywords: x\nseed: a.example",
        "good.yml": "keywords: x\nseeds: a.example\nscope: {allow: b.example}",
        "saved.yaml.txt": "keywords: x",
        "._good.yaml": "\0",
    }
    for name, text in files.items():
        (home.root / "topics" / name).write_text(text)
    result = run("check")
    assert result.exit_code == 1
    for expected in (
        "bad.yaml:2: seed:",
        "good: OK",
        "out of scope",
        "Rename topics/saved.yaml.txt",
    ):
        assert expected in result.output
    assert json.loads(run("check", "topics/good.yml", "--json").stdout)["keywords"] == {"x": 1}
    assert "Did you mean `good`?" in run("check", "god").output
    (home.root / "topics" / "good.yaml").write_text("keywords: y")
    with pytest.raises(TussahError, match="Remove one"):
        home.topic("good")


def test_new_writes_a_file_whose_comments_work(home):
    result = run("new", "茶", "茶叶，no", "green tea", "node.js", "https://a.example", "b.example")
    assert "scrapy crawl 茶" in result.output
    topic = home.topic("茶")
    assert list(topic.keywords) == ["茶叶", "no", "green tea", "node.js"]
    assert topic.seeds == ["https://a.example/", "https://b.example/"]
    path = home.topic_path("茶")
    uncommented = re.sub(r"(?m)^# (?=[a-z]+:|  )", "", path.read_text("utf-8"))
    assert parse_topic(uncommented, path).fields["weight"].unit == "g"
    assert "already" in run("new", "茶", "x").output
    assert "not a web address" in run("new", "other", "x", "ftp://a.example").output
    assert home.names() == ["茶"]


def test_titles_follow_the_reader():
    topic = parse_topic(
        """
title: 茶叶 | Tea
keywords: x
fields:
  net_weight: {labels: [净含量]}
  type: {title: 茶类｜Kind, values: {绿茶: [青叶, green tea], 白茶: []}}
""",
        Path("tea.yaml"),
    )
    for language, expected in {
        "zh": ["茶叶", "净含量", "茶类", "绿茶", "白茶"],
        "en": ["Tea", "Net weight", "Kind", "Green tea", "白茶"],
    }.items():
        assert [
            topic_title(topic, language),
            *(field_title(topic, name, language) for name in topic.fields),
            *(value_title(topic, "type", value, language) for value in ("绿茶", "白茶")),
        ] == expected


def test_the_manual_lists_exactly_the_settings():
    names = setting_names()
    leaves = {name for name in names if not any(each.startswith(f"{name}.") for each in names)}
    documented = re.findall(r"(?m)^\| `([\w.]+)` \|.*\|.*\|$", MANUAL.read_text("utf-8"))
    assert {re.sub("NAME|HOST", "*", name) for name in documented} == leaves


def test_the_manuals_examples_load():
    examples = re.findall(r"(?s)```yaml\n(.*?)```", MANUAL.read_text("utf-8"))
    assert examples
    for text in examples:
        assert parse_topic(text if "keywords:" in text else f"keywords: x\n{text}", Path("t.yaml"))
