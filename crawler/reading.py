"""Turns a fetched body into a Page, whether it is HTML or a document."""

from crawler.page import Page, Unreadable, parse_page

__all__ = ["Unreadable", "read_page"]


def read_page(url: str, body: bytes, content_type: str) -> Page:
    return parse_page(url, body, content_type)
