"""Fills a site's own search form, to reach pages that no link reaches."""

import re
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import resolve_encoding

from crawler.analysis.results import RawPage
from crawler.page.decoding import decode_html
from crawler.sources.found import Found
from tussah_core.errors import TussahError
from tussah_core.urls import clean_url

_SEARCHY = re.compile(r"search|query|keyword|搜|查|关键|\b(q|s|k|kw|wd|key)\b", re.IGNORECASE)


def fill_search_form(raw: RawPage, queries: list[str]) -> list[Found]:
    """The results page of each query. Only a GET form is used, since a POST may change things."""
    charset, html = decode_html(raw.url, raw.body, raw.content_type)
    tree = LexborHTMLParser(html)
    boxes = [
        (form, box)
        for form in tree.css("form")
        if _get(form, "method").lower() in ("", "get") and not form.css("input[type=password]")
        for box in form.css("input[name]")
        if _get(box, "type").lower() in ("", "text", "search")
    ]
    if not boxes:
        raise TussahError("fetch.no_form")
    form, box = max(boxes, key=lambda pair: _searchiness(*pair))
    base = tree.css_first("base[href]")
    base_url = clean_url(_get(base, "href"), raw.url) if base else None
    action = _get(form, "action")
    target = clean_url(action, base_url or raw.url) if action else raw.url
    if not target:
        raise TussahError("fetch.scripted_form")
    accepted = map(resolve_encoding, _get(form, "accept-charset").replace(",", " ").split())
    charset = next(filter(None, accepted), charset)
    found = []
    for words in queries:
        values = [pair for pair in _defaults(form) if pair[0] != _get(box, "name")]
        values.append((_get(box, "name"), words))
        query = urlencode(values, encoding=charset, errors="xmlcharrefreplace")
        if url := clean_url(f"{target.partition('?')[0]}?{query}"):
            found.append(Found(url, words))
    return found


def _get(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


def _searchiness(form: LexborNode, box: LexborNode) -> int:
    return sum(
        weight
        for node, weight in ((box, 2), (form, 1))
        for value in node.attributes.values()
        if _SEARCHY.search(value or "")
    )


def _defaults(form: LexborNode) -> list[tuple[str, str]]:
    """What a browser would send for the controls that the visitor leaves alone."""
    values = []
    for control in form.css("input[name], select[name]"):
        if "disabled" in control.attributes:
            continue
        if control.tag == "select":
            if option := control.css_first("option[selected]") or control.css_first("option"):
                has_value = "value" in option.attributes
                value = _get(option, "value") if has_value else option.text(strip=True)
                values.append((_get(control, "name"), value))
        elif _get(control, "type").lower() == "hidden" or "checked" in control.attributes:
            values.append((_get(control, "name"), _get(control, "value")))
    return values
