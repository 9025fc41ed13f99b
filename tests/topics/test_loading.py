import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tussah_core.errors import TussahError
from tussah_core.topic.file.problems import TopicError
from tussah_core.topic.loading import load_topic, parse_topic, read_seeds, require_start

PATH = Path("tea.yaml")
CLEAN = """\
title: 茶叶 | Tea
keywords: [茶叶, 绿茶, green tea]
seeds:
  - https://shop.example/
  - https://b.example/
crawl:
  delay: 2
  max_pages: 5000
"""


def parse(text):
    return parse_topic(text, PATH)


def problems(text):
    with pytest.raises(TopicError) as caught:
        parse(text)
    return caught.value.problems


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / PATH
    path.write_bytes(CLEAN.replace("\n", newline).encode(encoding))
    assert load_topic(path) == parse(CLEAN)


@pytest.mark.parametrize(
    ("word", "encoding"), [("crêpe", "cp1252"), ("créée", "cp1252"), ("絲綢, 真絲, 蠶絲", "big5")]
)
def test_another_encoding_is_refused_rather_than_misread(tmp_path, word, encoding):
    path = tmp_path / PATH
    path.write_bytes(f"title: a\nkeywords: [{word}]".encode(encoding))
    with pytest.raises(TopicError, match=r"tea.yaml:2: .*UTF-8"):
        load_topic(path)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("  ", "\t"),
        ("  delay", "\tdelay"),
        ("  ", "\u3000"),
        (" ", "\u00a0"),
        (": ", "："),
        (":\n", "：\n"),
        (": ", ":"),
        (": ", ":\t"),
        ("- ", "-"),
        ("- ", "• "),
        (", ", "，"),
        (", ", "、"),
        (", ", "; "),
        ("[茶叶, 绿茶, green tea]", "茶叶，绿茶、green tea；"),
        ("[茶叶, 绿茶, green tea]", "茶叶 绿茶,green tea"),
        ("[茶叶, 绿茶, green tea]", "【茶叶，绿茶，green tea】"),
        ("[茶叶, 绿茶, green tea]", "[“茶叶”，“绿茶”，“green tea”]"),
        ("[茶叶, 绿茶, green tea]", '["茶叶"，"绿茶"，\n  "green tea"]'),
        ("[茶叶, 绿茶, green tea]", "\n  茶叶\n  绿茶\n  green tea"),
        ("[茶叶, 绿茶, green tea]", "\n  - 茶叶\n    - 绿茶\n  - green tea\n  -\n  - 茶叶"),
        ("[茶叶, 绿茶, green tea]", "{茶叶：1，绿茶: , green tea: 1.0}"),
        ("https://", ""),
        ("https://", "https：//"),
        ("https://shop.example/", "https://shop.example：443/"),
        ("\n  - https://shop.example/\n  - ", " shop.example,"),
        ("\n  - https://shop.example/\n  - ", " sample， https://shop.example/;"),
        ("max_pages: 5000", "Max-Pages: 5,000"),
        ("delay: 2", "delay: ２\n  contact:\n  strategy: Focused"),
        ("crawl:", "exclude:\nscope: ~\nfields: []\nprices: {}\n＃ 注\ncrawl:"),
        (CLEAN, f"```yaml\n{CLEAN}```"),
        ("title", "---\n\u200btitle"),
    ],
)
def test_a_file_however_it_was_typed(clean, typed):
    assert parse(CLEAN.replace(clean, typed)) == parse(CLEAN)


@pytest.mark.parametrize("options", [{}, {"indent": "\t", "ensure_ascii": False}])
def test_json_is_a_topic_file(options):
    topic = parse(CLEAN + 'exclude: ["a, b", "x：y", 𠀀]')
    assert topic.exclude == ["a, b", "x：y", "𠀀"]
    assert parse(json.dumps(topic.model_dump(exclude={"name"}), **options)) == topic


def test_words_stay_words():
    words = ["no", "010", "20:22", "null", "1e3", "20/22D", "100%", "1,4-dioxane", "C#", "@home"]
    assert list(parse("keywords:\n" + "".join(f"- {w}\n" for w in words)).keywords) == words
    assert list(parse("keywords: [no, 010, 20:22]").keywords) == words[:3]


@pytest.mark.parametrize("typed", ["{a: 3, b: 1}", "[a: 3, b]", "\n - a：3\n - b", "a=3，b"])
def test_weights(typed):
    assert parse(f"keywords: {typed}").keywords == {"a": 3, "b": 1}


@pytest.mark.parametrize(
    "typed",
    ["[[a, b]]", "[a, b]", "a，b", "\n - a = b", "\n - - a\n   - b", "{a: b}", "\n  a: [b]"],
)
def test_synonyms(typed):
    assert parse(f"keywords: x\nsynonyms: {typed}").synonyms == [["a", "b"]]


def test_punctuation_that_yaml_would_act_on(monkeypatch):
    monkeypatch.setenv("TOKEN", "never read")
    topic = parse("""
title: 【新】茶
keywords: x
seeds: [127.0.0.1:8000, https://a.example/?utm_source=x&id=1#top, 丝绸.中国/真丝]
scope:
  allow: [*.example/*, shop.example]
  deny:
    - *.pdf
    - */cart
  types: .PDF、xls
sources:
  engines: [https://s.example/?q={query}&n=1, s.example/{query}]
  feeds: https://a.example/?ids=1,2
prices: {currency: 人民币, rates: {usd: 7.1}, unit: 米, units: {卷: 50}}
fields:
  colour: {labels: 颜色, values: [红, 绿], facet: 是}
sites:
  https://Shop.example/: &shop
    headers: {Authorization: Bearer ${TOKEN}}
    proxy: ${PROXY}
    rules:
      colour: //td[@class="c"]
  localhost:8080: *shop
  b.example:
    <<: *shop
    proxy: user:${PASS}@proxy.example:3128
""")
    assert topic.title == "【新】茶"
    assert topic.seeds == [
        "http://127.0.0.1:8000/",
        "https://a.example/?id=1",
        "https://xn--yhqy40j.xn--fiqs8s/%E7%9C%9F%E4%B8%9D",
    ]
    assert topic.scope.allow == ["*.example/*", "shop.example"]
    assert (topic.scope.deny, topic.scope.types) == (["*.pdf", "*/cart"], ["pdf", "xlsx"])
    assert topic.sources.engines == [
        "https://s.example/?q={query}&n=1",
        "https://s.example/{query}",
    ]
    assert topic.sources.feeds == ["https://a.example/?ids=1,2"]
    assert (topic.prices.currency, topic.prices.rates) == ("CNY", {"USD": Decimal("7.1")})
    assert (topic.prices.unit, topic.prices.units) == ("m", {"roll": 50})
    assert topic.fields["colour"].values == {"红": [], "绿": []}
    assert topic.fields["colour"].facet
    assert topic.site("www.shop.example").headers == {"Authorization": "Bearer ${TOKEN}"}
    assert topic.site("localhost:8080").proxy == "${PROXY}"
    assert topic.site("b.example").rules == {"colour": '//td[@class="c"]'}
    assert topic.site("b.example").proxy == "http://user:${PASS}@proxy.example:3128"


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("seed: a.example", 2, "Did you mean `seeds`?"),
        ("crawl:\ndelay: 2", 3, "belongs under `crawl`"),
        ("crawl:\n  seeds: a.example", 3, "at the start of a line"),
        ("name: Tea", 2, "use `title`"),
        ("keywords: y", 2, "first on line 1"),
        ("seeds:\n - a.example\n - htp://b.example", 4, "not a web address"),
        ("seeds: [file:///x]", 2, "not a web address"),
        ("seeds: tea", 2, "not a web address"),
        ("seeds: https//a.example", 2, "not a web address"),
        ("seeds: *.example", 2, "not a web address"),
        ("seeds: https://me:hunter2@a.example", 2, "Authorization header"),
        ("scope: {deny: ['^/a\\d']}", 2, "not an address pattern"),
        ("scope: {types: zip}", 2, "Choose from html"),
        ("scope: a.example", 2, "`allow: ...`"),
        ("sources: {engines: s.example/?q=}", 2, "{query}"),
        ("crawl:\n  delay: -1", 3, "greater than or equal to 0"),
        ("crawl:\n  delay: 1,5", 3, "not a number"),
        ("crawl:\n  delay: nan", 3, "not a number"),
        ("crawl:\n  max_pages: 5.000", 3, "not a whole number"),
        ("crawl:\n  strategy: focussed", 3, "Did you mean `focused`?"),
        ("prices: {currency: coins, rates: {USD: 7}}", 2, "such as CNY"),
        ("prices:\n  rates: {USD: 7}", 3, "need a currency"),
        ("prices:\n  currency: CNY\n  rates: {USD: 0}", 4, "greater than 0"),
        ("fields:\n  site: {}", 3, "product_site"),
        ("fields:\n  a.b: {}", 3, "field's name"),
        ("fields:\n  a: {facet: maybe}", 3, "true or false"),
        ("fields:\n  a: {unit: '5'}", 3, "not a unit"),
        ("fields:\n  a:\n    unit: cm\n\tfacet: true", 5, "indented with a tab"),
        ("exclude: X", 1, "also in `exclude`"),
        ("synonyms:\n - [a, b]\n - c", 4, "is alone"),
        ("sites:\n  a.example:\n    rules:\n      price: #price", 5, "starts with #"),
        ("sites:\n  a.example:\n    rules:\n      price: [itemprop=price]", 5, "single quotes"),
        ("sites:\n  a.example:\n    rules:\n      price: 'p..'", 5, "CSS"),
        ("sites:\n  a.example:\n    rules:\n      price: //p[", 5, "XPath"),
        ("sites:\n  a.example:\n    rules:\n      prise: p", 5, "Did you mean `price`?"),
        ("sites:\n  a.example:\n    proxy: ftp://me:hunter2@p:1", 4, "http://host:port"),
        ("sites:\n  a.example:\n    cookies:\n      a: hunter2${", 5, "${NAME}"),
        ("sites:\n  a.example/shop: {}", 3, "just a.example"),
        ("sites:\n  *.example: {}", 3, "no wildcard"),
        ("exclude: [a, b\ntitle: c", 2, "needs its ]"),
        ("title: 'a\nexclude: b", 2, "not closed"),
        ("title: a: b", 2, "single quotes"),
        ("title: !a b", 2, "single quotes"),
        ('title: "C:\\data"', 2, "backslash"),
        ("title\nexclude: b", 2, "needs a colon"),
        ("crawl:\n    delay: 1\n  epsilon: 0", 4, "Indent"),
        ("title: a\x00", 2, "control character"),
        ("---\ntitle: a", 3, "one topic"),
        ("exclude: " + "[" * 5000, 2, "nested"),
        ("exclude: &a [*a]", 2, "must come after"),
    ],
)
def test_a_mistake_has_its_line_and_remedy(text, line, remedy):
    (problem,) = problems(f"keywords: x\n{text}\n")
    assert (problem.line, remedy in str(problem.message)) == (line, True), problem
    assert "hunter2" not in str(problem.message)


@pytest.mark.parametrize("text", ["", "# nothing", "title: a", "keywords:", "keywords: [ ]"])
def test_keywords_are_required(text):
    assert [(p.line, "needs keywords" in str(p.message)) for p in problems(text)] == [(1, True)]


def test_all_mistakes_come_at_once():
    text = "keyword: a\nseeds:\n - one\n - two\ncrawl:\n  delay: -1\n  max_pages: many\n"
    assert [problem.line for problem in problems(text)] == [1, 3, 4, 6, 7]
    with pytest.raises(TussahError, match=r"tea\.yaml:6: crawl\.delay: "):
        parse(text)


def test_limits():
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    assert "50,000 values" in str(problems(bomb)[0].message)
    assert "300 kB" in str(problems("keywords: x\n" + "#" * 300_000)[0].message)


@pytest.mark.parametrize("name", ["admin", "API", "static", "nul", "my tea", "a.b", "-x"])
def test_names_that_cannot_be_a_url_or_folder(name):
    with pytest.raises(TopicError, match="name"):
        parse_topic("keywords: x", Path(f"{name}.yaml"))


def test_the_sample_is_used_only_when_alone():
    assert parse("keywords: x\nseeds: Sample").uses_sample
    assert not parse("keywords: x\nseeds: sample\nsources: {feeds: a.example/feed}").seeds
    assert read_seeds("sample，a.example,b.example") == ["https://a.example/", "https://b.example/"]
    with pytest.raises(TussahError, match="not a web address"):
        read_seeds("tea")


def test_a_crawl_needs_seeds_or_sources(tmp_path):
    path = tmp_path / PATH
    path.write_text("keywords: x\n\nseeds:\n")
    with pytest.raises(TopicError, match=r"tea\.yaml:3: seeds: A crawl needs"):
        require_start(path, load_topic(path))
    require_start(path, parse("keywords: x\nsources: {feeds: a.example/feed}"))


PIECES = "keywords seeds scope allow fields sites synonyms crawl delay a 丝 1 a.example &a *a <<"
PIECES = [*PIECES.split(), *"\n\n \t:：,，-[]{}【'\"#*!|>%?\\", ": ", "- ", "\n  "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_topic_or_located_mistakes(text):
    try:
        assert parse(text).keywords
    except TopicError as error:
        assert error.problems
        assert all(1 <= problem.line <= text.count("\n") + 1 for problem in error.problems)
