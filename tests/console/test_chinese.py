"""A reader of Chinese meets no English sentence, on the site or in the console."""

import json
import re
from decimal import Decimal
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest

from index.record import Record
from index.writing.records import put_records
from tests.console.editor import Editor, html
from tests.console.test_messages import MISTAKES
from tests.crawl.web import Reply

CONSOLE = "/admin/topics/silk/"
SILK = """<meta charset="utf-8"><title>真丝素绉缎</title><h1>真丝素绉缎</h1>
<p>价格：¥88.00/米</p><p>品牌：吴越</p><p>门幅：114厘米</p><p>现货</p><button>加入购物车</button>"""
# Two English words in a row, or a message's code in place of its wording.
ENGLISH = re.compile(
    r"(?<![\w./:-])(?:[A-Za-z][a-z]+,? [a-z]{2,}|[a-z_]+\.[a-z]+_[a-z_]+)\b(?![./]\w)", re.ASCII
)
# What is typed as it stands, and the examples of English keywords.
LITERAL = re.compile(r"`[^`]*`|tussah \w+|(green|black) tea")


def english(response):
    page = html(response)
    page.strip_tags(["script", "style", "code", "pre", "textarea"])
    shown = page.root.text(separator="\n").splitlines()
    for name in ("title", "alt", "aria-label", "placeholder"):
        shown += [node.attributes[name] or "" for node in page.css(f"[{name}]")]
    return {line.strip() for line in shown if ENGLISH.search(LITERAL.sub("", line))}


def write_topic(home, **settings):
    width = {"title": "门幅", "labels": ["门幅"], "unit": "cm", "facet": True}
    usual = {"title": "丝绸", "keywords": ["真丝"], "crawl": {"delay": 0}, "fields": {"w": width}}
    home.topic_path("silk").write_text(json.dumps(usual | settings))


@pytest.fixture
def reader(editor, home):
    write_topic(home)
    editor.get("/admin/", lang="zh")  # The choice is remembered.
    return editor


def walk(reader, *starts):
    """Each kind of page that links lead to. Addresses differ in kind by their parameters' names."""
    waiting, seen = list(starts), set()
    while waiting:
        parts = urlsplit(address := waiting.pop())
        names = frozenset(parse_qs(parts.query))
        kind = (parts.path, parts.query if "url" in names else names)
        if parts.netloc or "lang" in names or len(names) > 2 or kind in seen:
            continue
        seen.add(kind)
        with reader.get(address) as page:
            if page.mimetype == "text/html":
                yield page
                links = html(page).css("a[href]")
                waiting += [urljoin(address, link.attributes["href"]) for link in links]


def test_english_is_noticed(editor):
    assert english(editor.get("/admin/"))
    assert english(editor.get("/none/"))


def test_every_page_that_links_lead_to(reader, home):
    collection = reader.app.extensions["collections"].get("silk")
    priced = {"currency": "CNY", "unit": "m", "availability": "InStock", "fields": {"w": ["114"]}}
    records = [
        Record(f"{n}", f"https://a.example/{n}", name=f"真丝{n}号", price=Decimal(n), **priced)
        for n in range(1, 30)
    ]
    records.append(Record("a", "https://b.example/", "article", "真丝的保养", "不要暴晒。"))
    with collection.database.write() as connection:
        put_records(connection, records, "crawled")
    collection.update()
    home.topic_path("broken").write_text("keyword: [真丝]\nseeds: 丝\ncrawl: {epsilon: 2}")
    starts = ["/", "/admin/", "/silk/?q=真丝", "/silk/?q=棉花", "/silk/compare?id=1&id=2"]
    pages = list(walk(reader, *starts, f"{CONSOLE}records?q=真丝"))
    reached = {page.request.path for page in pages}
    assert {
        "/silk/item",
        "/silk/market",
        f"{CONSOLE}record",
        "/admin/topics/broken/mend",
    } <= reached
    assert set().union(*map(english, pages)) == set()


def test_error_pages(reader, home):
    home.topic_path("binary").write_bytes(b"keywords: cr\xeape")
    wrong = "page=0 page=x page=99999 size=999 sort=x price_min=x exact=x basis=x f.x=1 min.x=1"
    paths = [f"/silk/?{query}" for query in (*wrong.split(), "q=" + "丝" * 301)]
    paths += ["/none/", "/silk/item?id=x", "/binary/", "/admin/topics/binary/mend"]
    pages = [*map(reader.get, paths), reader.get(f"{CONSOLE}why", url="丝")]
    token = html(reader.get(CONSOLE)).css_first("[name=csrf_token]").attributes["value"]
    pages += [
        reader.client.post("/silk/"),
        reader.client.post(f"{CONSOLE}start"),
        reader.client.post(f"{CONSOLE}change", data={"csrf_token": token}),
        reader.client.post(f"{CONSOLE}settings", data={"title": "x" * 3_000_000}),
    ]
    stranger = Editor(reader.app)
    pages.append(
        stranger.press(stranger.get("/admin/sign-in", lang="zh"), "登录", {"password": "x"})
    )
    assert {page.status_code for page in pages} == {400, 403, 404, 405, 413, 503}
    for view, sent in [
        ("mark", {}),
        ("accept", {}),
        ("seed", {"url": "丝"}),
        ("block", {"site": "*"}),
        ("change", {"do": "pin", "id": "x"}),
    ]:
        data = sent | {"csrf_token": token}
        pages.append(reader.client.post(CONSOLE + view, data=data, follow_redirects=True))
    pages.append(reader.get(f"{CONSOLE}records", q="丝" * 301))
    form = reader.get("/admin/new")
    usual = {"name": "tea", "keywords": "tea"}
    pages += [reader.press(form, "创建主题", usual | typed) for typed, _ in MISTAKES]
    assert set().union(*map(english, pages)) == set()


@pytest.mark.slow
def test_what_a_crawl_and_a_trial_met(reader, home, site):
    met = {
        "/silk": Reply(SILK),
        "/lost": Reply(status=404),
        "/closed": Reply(status=403),
        "/private": Reply(SILK),
        "/unlisted": Reply(f'<meta name="robots" content="noindex">{SILK}'),
        "/cart": Reply(SILK),
        "/a.zip": Reply(""),
    }
    site.pages |= met | {"/robots.txt": Reply("User-agent: *\nDisallow: /private")}
    seeds = [site.url + path for path in met]
    write_topic(home, seeds=seeds, scope={"deny": ["*/cart"]})
    reader.press(CONSOLE, "开始抓取")
    reader.wait_until_idle("silk")
    assert reader.found("silk")
    pages = [reader.get(CONSOLE), reader.get(f"{CONSOLE}review")]
    pages += [reader.get(f"{CONSOLE}why", url=seed) for seed in seeds]
    form = reader.get(f"{CONSOLE}settings")
    pages += [reader.press(form, "试读", {"url": seed}) for seed in seeds[:5]]
    assert set().union(*map(english, pages)) == set()


def test_the_language_asked_for_reaches_the_sign_in_page(editor):
    assert "登录" in Editor(editor.app).get("/admin/", lang="zh").text
