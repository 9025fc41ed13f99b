"""Answers that break HTTP's rules, and that browsers read all the same."""

import gzip
import time
import zlib
from socketserver import StreamRequestHandler

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request
from scrapy.http import Response

from crawler.analysis.analyzer import PageAnalyzer
from crawler.analysis.results import RawPage
from crawler.download.cookies import Cookies
from crawler.download.errors import Unreachable
from crawler.download.heads import mend_head
from crawler.download.responses import is_firewalls, is_passing_trouble, is_turned_away, location
from crawler.page.refresh import read_refresh
from tests.crawl.network import Server, get, topic
from tests.crawl.web import Reply, product

PAGE = b"<html>silk</html>"
LONG = b"<html>" + b"silk " * 200_000 + b"</html>"
OK, LENGTH = b"HTTP/1.1 200 OK\r\n", b"Content-Length: 17\r\n"
PARTIAL = b"HTTP/1.1 206 Partial Content\r\n"
CHUNKED, CHUNKS = b"Transfer-Encoding: chunked\r\n", b"11\r\n" + PAGE + b"\r\n0\r\n\r\n"


def answer(headers, body=PAGE, start=OK):
    return start + headers + b"X-Last: kept\r\n\r\n" + body


def packed(coding, body):
    return answer(b"Content-Encoding: %s\r\nContent-Length: %d\r\n" % (coding, len(body)), body)


def ranged(span):
    return answer(b"Content-Range: %s\r\n" % span + LENGTH, start=PARTIAL)


READABLE = {
    "space-before-colon": answer(b"Cache-Control : x\r\nContent-Length : 17\r\n"),
    "no-colon": answer(b"some words\r\n" + LENGTH),
    "odd-names": answer("名 字: x\r\n: y\r\n".encode() + LENGTH),
    "controls": answer(b"A: b\0c\x01\r\nD: e\rf\r\n" + LENGTH),
    "folded": answer(b"A: b\r\n c\r\n" + LENGTH),
    "bare-newlines": answer(LENGTH).replace(b"\r", b""),
    "many-headers": answer(b"A: b\r\n" * 2000 + LENGTH),
    "long-header": answer(b"A: " + b"b" * 100_000 + b"\r\n" + LENGTH),
    "repeated": answer(b"Content-Type: text/html\r\nServer: x\r\n" * 2 + LENGTH * 2),
    "listed-length": answer(b"Content-Length: 17, 17\r\n"),
    "bad-length": answer(b"Content-Length: -1\r\n"),
    "overstated-length": answer(b"Content-Length: 99\r\n"),
    "length-and-chunks": answer(b"Content-Length: 3\r\n" + CHUNKED * 2, CHUNKS),
    "no-last-chunk": answer(CHUNKED, CHUNKS[:-5]),
    "odd-transfer": answer(b"Transfer-Encoding: binary\r\n" + LENGTH),
    "after-body": answer(LENGTH, PAGE + b"<!-- 0.1 s -->"),
    "after-chunks": answer(CHUNKED, CHUNKS + b"<!-- 0.1 s -->"),
    "before-status": b"\r\n\r\n\xef\xbb\xbf" + answer(LENGTH),
    "odd-status": answer(LENGTH, start=b"http/1.1  200\r\n"),
    "early-hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + answer(LENGTH),
    "upgrade": answer(b"Upgrade: h2,h2c\r\nConnection: Upgrade\r\n" + LENGTH),
    "x-gzip": packed(b"X-Gzip", gzip.compress(PAGE)),
    "after-gzip": packed(b"gzip", gzip.compress(PAGE) + b"\n<!-- cached -->"),
    "packed-twice": packed(b"gzip, br", brotli.compress(gzip.compress(PAGE))),
    "raw-deflate": packed(b"deflate", zlib.compress(PAGE, wbits=-15)),
    "not-a-coding": packed(b"UTF-8", PAGE),
}
BROKEN = {
    "half": (answer(LENGTH, PAGE[:9]), "broke before"),
    "half-chunks": (answer(CHUNKED, CHUNKS[:12]), "broke before"),
    "first-part": (ranged(b"bytes 0-16/99"), "only a part"),
    "last-part": (ranged(b"bytes 82-98/99"), "only a part"),
    "part-of-unknown": (ranged(b"bytes 0-16/*"), "only a part"),
    "unnamed-part": (answer(LENGTH, start=PARTIAL), "only a part"),
    "two-lengths": (answer(LENGTH + b"Content-Length: 5\r\n"), "not valid HTTP"),
    "endless-head": (OK + b"A: b\r\n" * 50_000, "not valid HTTP"),
    "not-gzip": (packed(b"gzip", PAGE), "not valid HTTP"),
}
ANSWERS = READABLE | {name: sent for name, (sent, _) in BROKEN.items()}
ANSWERS["whole-range"] = ranged(b"bytes 0-16/17")
ANSWERS["long"] = answer(b"Content-Length: %d\r\n" % len(LONG), LONG + b"more")


class Raw(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        name, _, in_pieces = self.request.recv(9999).split()[1][1:].decode().partition("?")
        sent = ANSWERS[name]
        step = len(sent) // 7 if in_pieces else len(sent)
        for start in range(0, len(sent), step):
            self.wfile.write(sent[start : start + step])
            time.sleep(0.001)


@pytest.fixture(scope="module")
def ask():
    with Server(Raw) as server:
        url = f"http://{server.host}/"
        yield lambda *names: get(topic(seeds=[url]), *(url + name for name in names))


@pytest.mark.parametrize("name", READABLE)
def test_it_is_read_whole_or_in_pieces(ask, name):
    for response in (ask(name), ask(f"{name}?pieces")):
        assert (response.status, response.body) == (200, PAGE)
        assert response.headers["X-Last"] == b"kept"


def test_bytes_after_a_long_body_spoil_neither_it_nor_the_next_answer(ask):
    assert ask("long").body == LONG
    assert ask("long", "after-body?pieces", "folded").body == PAGE


def test_a_range_is_read_if_it_is_the_whole_page_or_was_asked_for(ask):
    whole = ask("whole-range")
    assert whole.body == PAGE
    url = whole.url.replace("whole-range", "first-part")
    assert get(topic(seeds=[url]), url, headers={"Range": "bytes=0-16"}).body == PAGE


@pytest.mark.parametrize("name", BROKEN)
def test_what_cannot_be_read_has_a_cause(ask, name):
    with pytest.raises(Unreachable, match=BROKEN[name][1]):
        ask(name)


@given(st.lists(st.binary(max_size=12) | st.sampled_from([OK, LENGTH, CHUNKED, b":", b"\r\n"])))
def test_a_mended_head_needs_no_more_mending(pieces):
    status, head = mend_head(OK + b"".join(pieces))
    assert status == 200 and head.index(b"\r\n\r\n") == len(head) - 4
    assert mend_head(head) == (status, head)


@pytest.mark.parametrize("value", ["YWJj/ZA==", '"a b"', '{"a":[1,2]}', "a,b c\\d", "丝绸", ""])
@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "shop.example"])
def test_cookies_go_back_as_they_came(shared, name, value):
    on_wire = value.encode().decode("latin-1")
    site = shared.site({"*": Reply(headers={"Set-Cookie": f"v[0]={on_wire}; Version=1"})})
    url, host = f"http://{name}:{site.port}/", f"{name}:{site.port}"
    get(topic(sites={host: {"cookies": {"typed": value}}}), url, url)
    assert site.hits[1].headers["Cookie"] == f"v[0]={on_wire}; typed={on_wire}"


def test_cookies_that_are_not_utf8_go_back_as_they_came(shared):
    on_wire = ("城市=杭州%41".encode("gbk") + b"\x81\xa0").decode("latin-1")
    site = shared.site({"*": Reply(headers={"Set-Cookie": f"{on_wire}; Path=/; Expires=\xff"})})
    get(topic(sites={site.host: {"cookies": {"typed": "丝"}}}), site.url, site.url)
    assert site.hits[1].headers["Cookie"] == f"{on_wire}; typed={'丝'.encode().decode('latin-1')}"


@pytest.mark.parametrize(
    ("host", "attributes", "other", "shared_with_it"),
    [
        ("www.a.com.cn", "Domain=.A.com.cn", "m.a.com.cn", True),
        ("a.com.cn", "Domain=com.cn", "b.com.cn", False),
        ("a.com.cn.", "Domain=.COM.cn.", "b.com.cn.", False),
        ("a.co.uk", "Domain=a.co.uk; Domain=co.uk", "b.co.uk", False),
        ("a.co.uk", "Domain=co.uk; Domain=a.co.uk", "b.co.uk", False),
        ("a.xn--55qx5d.cn", "Domain=xn--55qx5d.cn", "b.xn--55qx5d.cn", False),
        ("a.myshopify.com", "Domain=myshopify.com", "b.myshopify.com", False),
        ("github.io", "Domain=github.io", "b.github.io", False),
        ("nas", "Domain=local", "printer.local", False),
    ],
)
def test_a_cookie_is_not_shared_with_strangers(host, attributes, other, shared_with_it):
    cookies, request = Cookies(keep=True), Request(f"http://{host}/")
    lines = [f"a=1; {attributes}", f"long={'x' * 5000}; {attributes}"]
    cookies.keep(request, Response(request.url, headers={"Set-Cookie": lines}))
    assert cookies.header(Request(f"http://{other}/"), "", {}) == "a=1" * shared_with_it


@pytest.mark.parametrize("host", ["[::1]:81", "127.0.0.1", "localhost:81", "shop.example"])
def test_a_senseless_attribute_does_not_lose_the_cookie(host):
    attributes = ["Max-Age=", "Domain=", "Path", "Path=x", "Version=2", "Port=1"]
    attributes += ["Expires=Thu, 01 Foo 2099 00:00:00 GMT"]
    attributes += [] if "[" in host else [f"Domain={host.removesuffix(':81')}"]
    lines = [f"c{n}=1; {attribute}" for n, attribute in enumerate(attributes)]
    cookies, request = Cookies(keep=True), Request(f"http://{host}/")
    cookies.keep(request, Response(request.url, headers={"Set-Cookie": lines}))
    assert cookies.header(request, "", {}) == "; ".join(line[:4] for line in lines)


def test_cookies_keep_to_their_domain_path_and_lifetime(shared):
    cookies = [
        "own=1",
        "wide=1; Domain=shop.example",
        "deep=1; Path=/a",
        "alien=1; Domain=b.example",
    ]
    cookies += ["safe=1; Secure", "old=1", "old=; Expires=Thu, 01-Jan-1970 00:00:01 GMT"]
    site = shared.site(
        {f"/{n}": Reply(headers={"Set-Cookie": each}) for n, each in enumerate(cookies)}
    )
    hosts = [f"http://{name}.example:{site.port}/" for name in ("shop", "m.shop", "b")]
    get(topic(seeds=hosts), *(hosts[0] + path[1:] for path in site.pages), *hosts)
    assert [hit.headers["Cookie"] for hit in site.hits[-3:]] == ["own=1; wide=1", "wide=1", None]


@pytest.mark.parametrize(
    ("status", "headers", "passing", "walled", "firewall"),
    [
        (430, {}, True, True, True),
        (405, {}, False, True, True),
        (405, {"Allow": "POST"}, False, True, False),
        (403, {}, False, True, False),
        (202, {}, False, True, True),
        (999, {}, False, True, True),
        (400, {"Retry-After": "9"}, True, True, True),
        (400, {}, False, False, False),
        (404, {"Retry-After": "9"}, False, False, False),
    ],
)
def test_which_statuses_count_against_a_host(status, headers, passing, walled, firewall):
    response = Response("http://a.example/", status, headers)
    assert (is_passing_trouble(response), is_turned_away(response)) == (passing, walled)
    assert is_firewalls(response) == firewall


REFRESH = '<meta http-equiv="refresh" content="{}">'.format


@pytest.mark.parametrize(
    ("html", "target"),
    [
        (REFRESH("3; url=/b") + '<p>We have moved <a href="/b">here</a>.', "b"),
        ('<base href="/x/">' + REFRESH("0"), "a"),
        ("<script>location.replace('/b')</script>", "b"),
        (REFRESH("600; url=/b"), None),
        (f"<head><noscript>{REFRESH('0; url=/b')}</noscript></head>", None),
        (REFRESH("3; url=/b") + "<h1>Page not found</h1>", None),
        (REFRESH("0; url=/b") + "<p>" + "How silk is woven. " * 30, None),
        (product("scarf", head=REFRESH("0; url=/b")), None),
        ("<script>if (phone) location = '/m'; else location = '/b'</script>", None),
        ("<div id=app></div><script>if (!token) location = '/b'</script>", None),
    ],
)
def test_which_pages_only_send_the_visitor_on(html, target):
    analysis = PageAnalyzer(topic())(RawPage("http://a.example/a", html.encode(), "text/html"))
    assert analysis.moves_to == (target and f"http://a.example/{target}")


@pytest.mark.parametrize(
    ("content", "read"),
    [
        ("0 url=/a", (0, "/a")),
        (" 3.5; URL = '/a b'x", (3, "/a b")),
        ("0,/it's", (0, "/it's")),
        ("300", (300, "")),
        ("soon; url=/a", None),
        ("0url=/a", None),
    ],
)
def test_refresh(content, read):
    assert read_refresh(content) == read


@pytest.mark.parametrize(
    ("header", "link"),
    [("2; url=/b", "/b"), ("0", "http://a.example/"), ("5", None), ("1800; url=/expired", None)],
)
def test_a_refresh_is_a_redirect_unless_the_page_is_meant_to_be_read(header, link):
    assert location(Response("http://a.example/", headers={"Refresh": header})) == link
