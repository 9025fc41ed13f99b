import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.page.parsing import parse_page
from tussah_core.urls import clean_url, host_of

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


def test_a_query_is_encoded_in_its_pages_charset():
    page = parse_page(
        BASE, '<a href="/丝?c=真丝&p=1">a</a>'.encode("gbk"), "text/html; charset=gbk"
    )
    assert page.blocks[0].links[0].url == "https://shop.example/%E4%B8%9D?c=%D5%E6%CB%BF&p=1"
