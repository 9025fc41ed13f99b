"""Pages that no link reaches."""

import gzip
import json
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from crawler.frontier.sitemaps import MAX_PER_HOST
from crawler.report.facts import report
from tests.crawl.web import Reply, hub, product, redirect

SITEMAP = '<?xml version="1.0"?><{0} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{1}</{0}>'
RSS = "<rss version='2.0'><channel><item><title>silk</title><link>{}</link></item></channel></rss>"
ATOM = (
    "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>silk</title><link href='{}'/></entry>"
    "</feed>"
)
DOWN = {"results": [], "unresponsive_engines": [["bing", "timeout"], ["google", "CAPTCHA"]]}
FORMS = (
    '<form method="post" action="/order"><input name="q"></form>'
    '<form action="/news"><input name="email"></form>'
    '<form action="/find?old=1"><input type="hidden" name="in" value="all">'
    '<input name="kw" placeholder="搜索"><input type="checkbox" name="used"></form>'
)


def sitemap(*urls, changed="2020-01-01"):
    entries = (f"<url><loc> {url} </loc><lastmod>{changed}</lastmod></url>" for url in urls)
    return SITEMAP.format("urlset", "".join(entries))


def search_for(words):
    return f"/find?in=all&kw={quote(words, encoding='gbk')}"


@pytest.fixture(scope="module")
def web(shared):
    untyped = shared.site({"*": product("untyped")})
    shop = shared.site({"*": lambda hit: product(hit.path[3:]) if hit.path[:3] == "/p/" else None})
    page = f"{shop.url}/p/{{}}".format
    index = f"<sitemap><loc>{shop.url}/map.xml.gz</loc></sitemap>"
    gbk = {"Content-Type": "text/html; charset=gbk"}
    shop.pages |= {
        "/": Reply((hub() + FORMS).encode("gbk"), headers=gbk),
        "/robots.txt": f"Sitemap: {shop.url}/index.xml",
        "/index.xml": SITEMAP.format("sitemapindex", index),
        "/map.xml.gz": gzip.compress(sitemap(page("mapped"), untyped.url + "/a").encode()),
        "/map.txt": page("plain") + "\n" + " " * (25 << 20),
        "/rss": RSS.format(page("rss")),
        "/atom": ATOM.format("/p/atom"),
        "/junk.xml": "<html>Hello</html>",
        search_for("真丝"): hub(page("hidden")),
        search_for("双绉"): hub(page("demanded")),
    }
    results = {"results": [{"url": page("searx"), "title": "silk"}, {"url": untyped.url + "/b"}]}
    engine = shared.site(
        {
            "/robots.txt": "User-agent: *\nDisallow: /search",
            "/search?q=silk&format=json": json.dumps(results),
            "/search?q=%E7%9C%9F%E4%B8%9D&format=json": json.dumps({"results": []}),
            "/web?q=silk": hub("/about", page("listed"), f"/out?to={quote(page('wrapped'))}"),
            "/hiding?q=silk": hub("/link?url=1", "/link?url=2", "/link?url=3"),
            "/link?url=1": redirect(page("redirected")),
            "/link?url=2": f"<script>location.replace('{page('scripted')}')</script>",
            "/link?url=3": redirect(untyped.url + "/c"),
            "/down?q=silk&format=json": json.dumps(DOWN),
            "/down?q=%E7%9C%9F%E4%B8%9D&format=json": json.dumps(DOWN),
            "*": lambda hit: Reply(status=403) if hit.path.startswith("/default") else hub(),
        }
    )
    limiter = shared.site({"*": Reply(status=429, headers={"Retry-After": 3600})})
    paths = ["/search?q={query}&format=json", "/web?q={query}", "/hiding?q={query}"]
    paths += ["/default?q={query}&format=json", "/down?q={query}&format=json"]
    paths += ["/search?q={query}", "/empty?q={query}"]
    sources = {
        "sitemaps": [shop.url + "/map.txt", shop.url + "/junk.xml"],
        "feeds": [shop.url + "/rss", shop.url + "/atom"],
        "engines": [*(engine.url + path for path in paths), limiter.url + paths[0]],
        "forms": [shop.url],
    }
    shared.set(keywords=["silk", "真丝"], seeds=[shop.url], sources=sources)
    log = shared.crawl()
    return SimpleNamespace(
        shop=shop,
        log=log,
        found=shared.products(),
        stray=untyped.paths,
        asked=engine.paths,
        limited=limiter.paths,
    )


def test_every_source_gives_pages(web):
    assert web.found == {
        *("mapped", "plain", "rss", "atom", "hidden"),
        *("searx", "listed", "wrapped", "redirected", "scripted"),
    }


def test_a_source_cannot_lead_to_a_private_address(web):
    assert web.stray == []


def test_an_engine_is_not_crawled(web):
    assert "/about" not in web.asked


def test_an_engine_that_says_no_is_asked_no_more(web):
    assert len([path for path in web.asked if path.startswith("/default")]) == 1
    assert len(web.limited) == 1


def test_each_useless_source_is_named_with_its_remedy(shared, web):
    expected = [
        ("/junk.xml: It is not a sitemap", "correct or remove it"),
        ("/default?", "`json` to `search.formats`"),
        ("/down?", "(bing: timeout, google: CAPTCHA)"),
        ("/search?q={query}:", "add `&format=json`"),
        ("/empty?", "no results"),
        ("status 429", "server.limiter: false"),
    ]
    with shared.database() as database:
        reported = list(map(str, report(database, []).source_problems))
    assert len(reported) == len(expected)
    for source, remedy in expected:
        (problem,) = [line for line in reported if source in line]
        assert remedy in problem and problem in web.log.partition("Done")[2]


def test_a_sitemap_says_what_has_changed(shared, web):
    web.shop.pages["/map.xml.gz"] = sitemap(web.shop.url + "/p/mapped", changed="2099-01-01")
    web.shop.pages["/p/mapped"] = product("mapped", 5)
    shared.crawl()
    assert [path for path in web.shop.paths if path.startswith("/p/")] == ["/p/mapped"]
    assert shared.records()["mapped"].price == 5


def test_a_crawl_on_demand_uses_the_seeds_own_forms(shared, web):
    shared.set(sources={})
    shared.crawl("-a", "query=双绉")
    assert "demanded" in shared.products()
    with shared.database() as database:
        assert report(database, []).source_problems == []


def test_crawls_come_round_to_every_sitemap_of_the_site_that_a_seed_leads_to(project):
    shop, count = project.site(), MAX_PER_HOST + 10
    children = "".join(f"<sitemap><loc>/{n}.xml</loc></sitemap>" for n in range(count))
    shop.pages |= {f"/{n}.xml": sitemap() for n in range(count)} | {
        "/": hub(),
        "/robots.txt": f"Sitemap: {shop.url}/index.xml",
        "/index.xml": SITEMAP.format("sitemapindex", children),
        "/0.xml": sitemap("/first"),
        f"/{count - 1}.xml": sitemap("/last"),
        "*": lambda hit: product(hit.path[1:]),
    }
    old = project.site({"/": redirect(shop.url, 301)})
    project.set(seeds=[old.url], scope={"allow": [old.host, shop.host]})
    assert "go on with the other 11" in project.crawl()
    assert project.products() == {"first"}
    project.crawl()
    assert project.products() == {"first", "last"}
    assert len([path for path in shop.paths if path.endswith(".xml")]) == MAX_PER_HOST
