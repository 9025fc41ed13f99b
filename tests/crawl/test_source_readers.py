"""robots.txt, sitemaps, feeds and results pages as servers really send them."""

import base64
import gzip
from html import escape
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import Response

from crawler.analysis.results import RawPage
from crawler.download.robots import Rules
from crawler.sources.engines import read_results
from crawler.sources.lists import read_list
from tussah_core.errors import TussahError

SHOP = "https://shop.example"
NOTICE = "<br />\n<b>Notice</b>: Undefined index in <b>/var/www/map.php</b> on line <b>3</b><br />"
LINKS = [f"{SHOP}/?a=1&copy=2", f"{SHOP}/?b=1&c=2"]
FOOTER = '<div><a href="https://gov.example/">Licence</a> <a href="https://corp.example/">Jobs</a>'


@pytest.mark.parametrize(
    ("text", "refused", "delay"),
    [
        ("User-agent: Tussah/0.1\nDisallow: /a\nUser-agent: *\nDisallow: /b", "a", 0),
        ("user agent Mozilla/5.0 (compatible; TUSSAH)\rDissalow: /a", "a", 0),
        ("User-agent: Tus\nUser-agent: Tussah-news\nDisallow: /a", "", 0),
        ("User-agent: Tussah\nCrawl-delay: 2\nUser-agent: other\nDisallow: /a", "a", 2),
        ("User-agent: other\nCrawl-delay: 9\nNoindex: /b\nUser-agent: *\nDisallow: /a", "a", 0),
        ("User-agent: *\nCrawl-delay: 2\n\nUser-agent: other\nDisallow: /", "ab", 2),
        ("User-agent: *\nCrawl-delay: 2\nDisallow:\nUser-agent: other\nDisallow: /", "", 2),
        ("User-agent: Tussah\nDisallow:\nUser-agent: *\nDisallow: /", "", 0),
        ("User-agent: *\nDisallow: /\nUser-agent: Tussah", "", 0),
        ("User-agent: tussah\nDisallow: /a\n\nUser-agent: Tussah/2 # new\nDisallow: /b", "ab", 0),
        ("Disallow: /a\nUser-agent: *bot\nDisallow: /b", "", 0),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_robots_groups(text, refused, delay, encoding):
    body = f"Sitemap: {SHOP}/map\n{text}".encode(encoding)
    rules = Rules.of(Response(f"{SHOP}/robots.txt", body=body))
    assert "".join(path for path in "ab" if rules.refuses(f"{SHOP}/{path}")) == refused
    assert (rules.crawl_delay, rules.sitemaps) == (delay, [f"{SHOP}/map"])


def listed(body):
    body = body.encode() if isinstance(body, str) else body
    return [found.url for found in read_list(RawPage(f"{SHOP}/map", body, "text/xml", ""))]


def xml(root, entry, start=""):
    """The first link has a bare ampersand."""
    entries = entry.format(LINKS[0]) + entry.format(escape(LINKS[1]))
    return f'<?xml version="1.0"?>\n<{root}{start}>{entries}</{root}>'


SITEMAP = xml("urlset", "<url><loc>{}</loc></url>")
FORMATS = {
    "sitemap": SITEMAP,
    "prefixed": xml("s:urlset", "<s:url><i:loc>/a.jpg</i:loc><s:loc>\n{}\n</s:loc></s:url>"),
    "cdata": xml("urlset", "<!-- <url><loc>/x</loc></url> --><url><loc><![CDATA[{}]]></loc></url>"),
    "stray tags": xml("urlset", "<url>\x0b<br><loc>{}</loc><title>a < b</title></url>"),
    "rss": xml("rss", "<item><title>A & B</title><link>{}</link></item>", ' version="2.0"'),
    "atom": xml("feed", '<entry><link href="{}"/></entry>', ' xmlns="http://www.w3.org/2005/Atom"'),
    "merchant": xml(
        "rss",
        "<item><title>A & B</title><link>{}</link><g:price>5 USD</g:price></item>",
        ' xmlns:g="http://base.google.com/ns/1.0"',
    ),
    "text": "\r\n".join(LINKS),
    "old text": "\r".join(LINKS),
}


@pytest.mark.parametrize("text", FORMATS.values(), ids=FORMATS)
def test_sloppy_lists_give_all_their_entries(text):
    assert listed(text) == LINKS
    assert listed(f"{NOTICE * 50}\n{text}\n<script>count()</script>") == LINKS
    assert listed(text.encode("utf-16")) == LINKS
    assert listed(gzip.compress(text.encode())[:-4]) == LINKS


def test_half_an_address_is_not_taken_from_a_cut_sitemap():
    assert listed(SITEMAP[: SITEMAP.index("c=2")]) == LINKS[:1]


@pytest.mark.parametrize("body", ["", NOTICE, f"<html><p>\n{SHOP}/", b"\x1f\x8bjunk"])
def test_what_is_no_list_says_so(body):
    with pytest.raises(TussahError, match="not a sitemap"):
        listed(body)


@given(st.lists(st.text("ab&;=<'丝", max_size=8), max_size=5), st.text("&<>a\0", max_size=9))
def test_junk_between_entries_spoils_none(queries, junk):
    entries = [f"<url><loc>{SHOP}/?q={escape(query)}</loc></url>" for query in queries]
    assert listed(f"<urlset>{junk.join(entries)}") == listed(f"<urlset>{''.join(entries)}")
    assert len(listed(f"<urlset>{junk.join(entries)}")) == len(queries)


def results(html):
    raw = RawPage("https://www.engine.example/s?q=silk", html.encode(), "text/html", "")
    return [found.url for found in read_results(raw, "Silk")]


@pytest.mark.parametrize(
    "result",
    [
        '<li><h2><a href="/ck/a?!&&p=9f&u=a1{encoded}&ntb=1">Crepe</a></h2></li>',
        '<li><h2><a href="//r.engine.example/_y=1/RU={escaped}/RK=2">Crepe</a></h2></li>',
        '<div><a href="/url?q={escaped}"><h3>Crepe</h3></a></div>',
        '<div><h3><a href="/link?url=hedJ{n}">Crepe</a></h3><i data-url="{url}"></i></div>',
        '<div mu="{url}"><div><h3><a href="/link?url=hedJ{n}">Crepe</a></h3></div></div>',
        '<div><h3><a href="{url}">Crepe</a></h3><a href="//archive.example/{n}">cached</a></div>',
        '<article><header><h3><a href="{url}">Silk crepe</a></h3></header></article>',
    ],
)
def test_results_are_told_from_the_engines_other_links(result):
    urls = [f"{SHOP}/p?id={n}" for n in range(3)]
    body = "".join(
        result.format(
            n=n,
            url=url,
            escaped=quote(url, ""),
            encoded=base64.urlsafe_b64encode(url.encode()).decode().rstrip("="),
        )
        for n, url in enumerate(urls)
    )
    tabs = '<a href="//pic.engine.example/?q=silk">Pictures</a><h2><a href="/s?q=tea">tea</a></h2>'
    assert results(tabs + body + FOOTER) == urls


def test_a_page_without_results_gives_no_seeds():
    assert results(f"<p>Nothing was found for silk.</p>{FOOTER}") == []
    with pytest.raises(TussahError, match="captcha"):
        results(f"<title>Verify you are human</title><img src=/captcha.png>{FOOTER}")
