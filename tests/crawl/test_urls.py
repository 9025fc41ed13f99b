import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.page.parsing import parse_page
from tussah_core.actions.addresses import action_refusal
from tussah_core.topic.patterns import Pattern
from tussah_core.urls import clean_url, host_of, routed_url

BASE = "https://shop.example/a/b"


@pytest.mark.parametrize(
    ("link", "cleaned"),
    [
        ("../c?utm_source=x&id=1&id=1#top", "https://shop.example/c?id=1"),
        ("/c;jsessionid=AB12?PHPSESSID=9", "https://shop.example/c"),
        ("HTTP://user:word@Shop.Example:80", "http://shop.example/"),
        ("?sid=7", "https://shop.example/a/b?sid=7"),
        ("http://[bad", None),
        ("javascript:void(0)", None),
        pytest.param("/" + "x" * 3000, None, id="long"),
    ],
)
def test_one_spelling_for_each_url(link, cleaned):
    assert clean_url(link, BASE) == cleaned


@given(st.text("ab/:?&=#@;%.[]\\ 丝", max_size=20))
def test_cleaning_twice_changes_nothing(link):
    if url := clean_url(link, BASE):
        assert clean_url(url) == url and host_of(url) and url.isascii()
    if url := routed_url(link, BASE):
        assert routed_url(url) == url and url.isascii()


def links_in(html, charset="utf-8", **options):
    page = parse_page(BASE, html.encode(charset), f"text/html; charset={charset}", **options)
    return [link.url.removeprefix(BASE) for block in page.blocks for link in block.links]


def test_routes_are_pages_only_on_a_site_that_is_crawled_with_a_browser():
    targets = ["#/goods/2", "#!丝?p=1", "b#/x", "#top", "#!", "#/", "//other.example/#/x"]
    html = "".join(f'<a href="{target}">a</a>' for target in targets)
    other = "https://other.example/"
    assert links_in(html, routes=True) == ["#/goods/2", "#!%E4%B8%9D?p=1", "#/x", other]
    assert links_in(html) == ["", other]


def test_rules_read_a_route_as_a_path():
    assert action_refusal(f"{BASE}#/cart/add") and not action_refusal(f"{BASE}#/goods/2")
    denied = re.compile(Pattern.parse("shop.example/#/help").regex)
    assert denied.match("shop.example/#/help/1") and not denied.match("shop.example/#/goods/1")
    assert re.match(Pattern.parse("shop.example/m").regex, "shop.example/m#/goods/1")


@pytest.mark.parametrize(
    ("html", "links"),
    [
        ("<script>window.location.href = '?to=1';</script>", ["?to=1"]),
        ('<p>Wait</p><script>location.replace("?to=1")</script>', ["?to=1"]),
        ("<script>location = '?to=' + id</script>", []),
        ("<a href='?own'>a</a><script>location = '?to=1'</script>", ["?own"]),
    ],
)
def test_a_page_without_links_leads_where_its_script_does(html, links):
    assert links_in(html) == links


def test_a_query_is_encoded_in_its_pages_charset():
    page = parse_page(
        BASE, '<a href="/丝?c=真丝&p=1">a</a>'.encode("gbk"), "text/html; charset=gbk"
    )
    assert page.blocks[0].links[0].url == "https://shop.example/%E4%B8%9D?c=%D5%E6%CB%BF&p=1"
    head = '<link rel="next" href="?c=真丝"><meta http-equiv="refresh" content="0;url=?r=真丝">'
    assert links_in(head, "gbk") == ["?c=%D5%E6%CB%BF", "?r=%D5%E6%CB%BF"]
