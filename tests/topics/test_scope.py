from pathlib import Path

import pytest

from crawler.sample import with_sample_web
from tussah_core.topic.loading import parse_topic
from tussah_core.topic.sample import SAMPLE_HOSTS
from tussah_core.topic.schema import Scope, Topic
from tussah_core.topic.scope import ScopeRules, typed_hosts
from tussah_core.urls import clean_url


def refusal(url, **scope):
    topic = Topic(keywords={"x": 1}, scope=Scope(**scope))
    rule = ScopeRules(topic).refusal(clean_url(f"http://{url}"))
    return rule and str(rule)


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("*.example/*", "example a.b.example/x?y", "a.test/b.example/ a.test/?.example/ aexample"),
        ("shop.example", "shop.example/a m.shop.example:81", "myshop.example shop.example.test"),
        ("www.shop.example", "shop.example www.shop.example/a", "m.shop.example"),
        ("https://s.example/silk/*", "s.example/silk www.s.example/Silk/a", "s.example/silky"),
        ("s.example/silk", "s.example/silk?p=2 s.example/silk/a", "s.example/a/silk"),
        ("s.example/silk*", "s.example/silky/a", "s.example/a"),
        ("s.example/*.html", "s.example/a/b.html?c", "s.example/a.htmlx s.example/a"),
        ("s.example/list?cat=1", "s.example/list?cat=1&p=2", "s.example/list?cat=12"),
        ("s.example:8080/*", "s.example:8080/a", "s.example/a s.example:80801/ s.example:808/"),
        ("s.example:80", "s.example/a", "s.example:81"),
        ("shop*.example", "shop2.example", "shop.test/a.example"),
        ("丝绸.中国/真丝/*", "丝绸.中国/真丝/1", "丝绸.中国/棉/1"),
        ("s.example/%B3%F1/*", "s.example/%b3%f1/1", "s.example/%B3%F2/1"),
        ("*/silk", "a.test/silk a.test/en/silk/1", "silk/ a.test/silky"),
        ("/silk/", "a.test/silk/1", "a.test/en/silk/"),
        ("*print*", "a.test/?do=print&x print.test", "a.test/pri"),
        ("*?sort=*", "a.test/a?sort=1", "a.test/sort"),
        ("sort=*", "a.test/a?p=1&sort=1", "a.test/sort"),
        ("*.php", "a.test/a.php?b", "a.test/a"),
        ("[::1]:81", "[::1]:81/a", "[::1]:82"),
    ],
)
def test_patterns(pattern, inside, outside):
    for url in inside.split():
        assert refusal(url, allow=[pattern]) is None, url
        assert refusal(url, deny=["other.test", pattern]) == f"scope.deny: {pattern}"
    for url in filter(lambda url: clean_url(f"http://{url}"), outside.split()):
        assert refusal(url, allow=[pattern]).startswith("scope.allow"), url
        assert refusal(url, deny=[pattern]) is None


def test_many_stars_do_not_backtrack():
    assert refusal("a.test/" + "a" * 1900, deny=["*/" + "*a" * 30 + "*b"]) is None


def test_file_types_come_first():
    assert refusal("a.test/a.JPG?w=1", deny=["a.test"]) == "file type: .jpg is a picture"
    assert refusal("a.test/a.xls") == "file type: xlsx is not in scope.types"
    assert refusal("a.test/a.xls", types=["xlsx"]) is None
    assert [refusal(url) for url in ("a.zip", "a.test/js", "a.test/v.php?f=a.jpg")] == [None] * 3


def test_only_literal_hosts_are_typed():
    text = """
keywords: x
seeds: [http://a.test:81/, "https://[::1]/"]
examples: {off_topic: http://b.test}
sources: {engines: "http://c.test:82/?q={query}"}
scope: {allow: ["*.d.test", "10.0.0.*", "e.test:*", "https://f.test/*", /g], deny: h.test}
sites: {"i.test:83": {}}
"""
    assert typed_hosts(parse_topic(text, Path("t.yaml"))) == {
        ("a.test", 81),
        ("::1", 443),
        ("b.test", 80),
        ("c.test", 82),
        ("f.test", 443),
        ("i.test", 83),
    }


def test_the_sample_counts_as_typed():
    hosts = typed_hosts(with_sample_web(Topic(keywords={"x": 1}, seeds=["sample"])))
    assert {f"{host}:{port}" for host, port in hosts} == set(SAMPLE_HOSTS)
