"""Meta-search: the results of SearXNG's JSON API, or of any engine's results page."""

import base64
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import parse_qsl, unquote, urlsplit

import orjson

from crawler.analysis.results import RawPage
from crawler.extract.page_kind.obstacles import obstacle
from crawler.page.model import HEADINGS, Block, Link, Page
from crawler.page.reading import read_page
from crawler.sources.found import Found
from tussah_core.domains import owner_of
from tussah_core.errors import TussahError
from tussah_core.urls import clean_url, site_of

MAX_RESULTS = 20

_ENCODED = re.compile(r"aHR0c[\w+/-]+")  # "http" in Base64.
_IN_PATH = re.compile(r"=(https?%3a[^/]+)", re.IGNORECASE)
_COUNTS_CLICKS = re.compile(r"/(?:link|url|redirect|click|jump|out|go|ck|[lr])(?:\.\w+)?[?/]")
_TARGET_ATTRIBUTE = re.compile(r"mu|data-\w*(?:url|href)")


def read_results(raw: RawPage, query: str) -> list[Found]:
    if raw.body.lstrip().startswith(b"{"):
        return _first(_json(raw.body))
    page = read_page(raw.url, raw.body, raw.content_type)
    if not (found := _first(_ResultsPage(page, query).results())):
        if (instead := obstacle(page)) in ("captcha", "login"):
            raise TussahError("fetch.wall")
        if instead == "javascript":
            raise TussahError("fetch.javascript")
    return found


def read_target(raw: RawPage) -> list[Found]:
    """Where the page that counts a click sends the visitor."""
    blocks = read_page(raw.url, raw.body, raw.content_type).blocks
    urls = (link.url for block in blocks if block.tag == "link" for link in block.links)
    return [Found(url) for url in urls if site_of(url) != site_of(raw.url)][:1]


def _first(results: Iterable[Found]) -> list[Found]:
    first: dict[str, Found] = {}
    for found in results:
        first.setdefault(found.url, found)
    return list(first.values())[:MAX_RESULTS]


def _json(body: bytes) -> Iterator[Found]:
    try:
        answer = orjson.loads(body)
    except orjson.JSONDecodeError:
        answer = {}
    if not isinstance(results := answer.get("results"), list):
        raise TussahError("fetch.no_results_list")
    if not results and isinstance(failed := answer.get("unresponsive_engines"), list) and failed:
        said = (": ".join(map(str, e)) if isinstance(e, list) else str(e) for e in failed[:10])
        raise TussahError("sources.engines_failed", engines=[text[:80] for text in said])
    for result in results:
        if isinstance(result, dict) and (url := clean_url(str(result.get("url")))):
            yield Found(url, f"{result.get('title') or ''} {result.get('content') or ''}"[:300])


class _ResultsPage:
    def __init__(self, page: Page, query: str) -> None:
        self._page, self._query, self._engine = page, query.casefold(), site_of(page.url)

    def results(self) -> list[Found]:
        """Engines make each result a heading, among links to copies, translations and themselves.

        Other links are taken only if the query is mentioned among them, as it is not in a footer.
        """
        blocks = self._page.blocks
        linked = [
            (place, block, found)
            for place, block in enumerate(blocks)
            for link in block.links
            if (found := self._result(block, link))
        ]
        headed = [each for each in linked if each[1].tag in HEADINGS]
        if results := [found for _, block, found in headed if not block.aside]:
            return results
        for chosen in filter(None, (headed, [each for each in linked if not each[1].aside])):
            results = [found for _, _, found in chosen]
            among = [block.text for block in blocks[chosen[0][0] : chosen[-1][0] + 2]]
            text = " ".join([*among, *(unquote(found.url) for found in results)]).casefold()
            if any(word in text for word in self._query.split()):
                return results
        return []

    def _result(self, block: Block, link: Link) -> Found | None:
        words = (link.anchor if len(block.links) > 1 else block.text or link.anchor)[:300]
        # Clicks may be counted on another of the engine's hosts.
        is_related = owner_of(link.url) == owner_of(self._page.url)
        if is_related and (target := _unwrapped(link.url)) and self._is_outside(target):
            return Found(target, words)
        if self._is_outside(link.url):
            return Found(link.url, words)
        if _COUNTS_CLICKS.search(link.url):
            target = self._stated_target(block)
            return Found(target or link.url, words, is_source=not target)
        return None

    def _is_outside(self, url: str) -> bool:
        return not f".{site_of(url)}".endswith(f".{self._engine}")

    def _stated_target(self, block: Block) -> str | None:
        """An address that the result's own markup keeps for the engine's scripts."""
        boxes = block.box.lineage() if block.box and block.tag in HEADINGS else ()
        for box in boxes:
            inside = self._page.blocks[box.start : box.end]
            if not box.parent or sum(b.tag in HEADINGS and bool(b.links) for b in inside) > 1:
                break
            for node in box.node.traverse():
                for name, value in node.attributes.items():
                    url = clean_url(value or "") if _TARGET_ATTRIBUTE.fullmatch(name) else None
                    if url and self._is_outside(url):
                        return url
        return None


def _unwrapped(url: str) -> str | None:
    """The target that a click-counting link holds, escaped or in Base64."""
    parts = urlsplit(url)
    values = [value for _, value in parse_qsl(parts.query)]
    values += map(unquote, _IN_PATH.findall(parts.path))
    for encoded in _ENCODED.findall(unquote(parts.query)):
        with suppress(ValueError):
            values.append(base64.urlsafe_b64decode(encoded + "==").decode())
    return next(filter(None, map(clean_url, values)), None)
