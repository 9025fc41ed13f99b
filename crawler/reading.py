"""Turns a fetched body into a Page, whether it is HTML or a document."""

from crawler.page import Page, parse_page
from topics.errors import TussahError


class Unreadable(TussahError):
    """A page or document that is broken, too big or in a format that we cannot read."""


def read_page(url: str, body: bytes, content_type: str) -> Page:
    return parse_page(url, body, content_type)
