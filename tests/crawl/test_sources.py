"""Pages that no link reaches."""

import gzip
import json
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from tests.crawl.web import Reply, hub, product

SITEMAP = '<?xml version="1.0"?><{0} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{1}</{0}>'
RSS = "<rss version='2.0'><channel><item><title>silk</title><link>{}</link></item></channel></rss>"
ATOM = (
    "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>silk</title><link href='{}'/></entry>"
    "</feed>"
)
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
        "/map.txt": page("plain") + "\n",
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
            "/web?q=silk": hub("/about", page("listed"), f"/out?to={quote(page('wrapped'))}"),
            "*": hub(),
        }
    )
    sources = {
        "sitemaps": [shop.url + "/map.txt", shop.url + "/junk.xml"],
        "feeds": [shop.url + "/rss", shop.url + "/atom"],
        "engines": [engine.url + "/search?q={query}&format=json", engine.url + "/web?q={query}"],
        "forms": [shop.url],
    }
    shared.set(keywords=["silk", "真丝"], seeds=[shop.url], sources=sources)
    log = shared.crawl()
    return SimpleNamespace(
        shop=shop, log=log, found=shared.products(), stray=untyped.paths, asked=engine.paths
    )


def test_every_source_gives_pages(web):
    assert web.found == {"mapped", "plain", "rss", "atom", "hidden", "searx", "listed", "wrapped"}


def test_a_source_cannot_lead_to_a_private_address(web):
    assert web.stray == []


def test_an_engine_is_not_crawled(web):
    assert "/about" not in web.asked


def test_a_useless_source_is_named(web):
    assert f"{web.shop.url}/junk.xml: It is not a sitemap" in web.log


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
