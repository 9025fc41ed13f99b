"""Turns a fetched body into a Page, whether it is HTML or a document."""

import re

from crawler.page import Page, Unreadable
from crawler.page.documents import document_type, read_document
from crawler.page.parsing import parse_page

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body|title|div|p|a|h1|table)[\s>]", re.I)
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff)(?:[^\0-\x08]*[\0-\x08]){4}")


def read_page(url: str, body: bytes, content_type: str, *, routes: bool = False) -> Page:
    """With `routes`, links to its own site keep fragments such as `#/goods/2`."""
    if filetype := document_type(body):
        return read_document(url, body, filetype)
    media_type = content_type.partition(";")[0].strip().lower()
    start = body[:1024]
    # Servers send HTML as plain text or with no type, and pictures as HTML.
    unlabelled = not media_type.endswith(("xml", "json", "javascript"))
    if unlabelled and _HTML_START.search(start):
        return parse_page(url, body, content_type, routes=routes)
    if media_type not in _HTML_TYPES:
        code = "page.other_format" if media_type else "page.unknown_format"
        raise Unreadable(code, media_type=media_type)
    if _BINARY.match(start):
        raise Unreadable("page.binary")
    return parse_page(url, body, content_type, routes=routes)
