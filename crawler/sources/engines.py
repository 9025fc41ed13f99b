"""Meta-search: the results of SearXNG's JSON API, or of any engine's results page."""

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

import orjson

from crawler.analysis.results import RawPage
from crawler.page.reading import read_page
from crawler.sources.found import Found
from tussah_core.errors import TussahError
from tussah_core.urls import clean_url, host_of

MAX_RESULTS = 20


def read_results(raw: RawPage) -> list[Found]:
    results = _json(raw) if raw.body.lstrip().startswith(b"{") else _page(raw)
    first: dict[str, Found] = {}
    for found in results:
        first.setdefault(found.url, found)
    return list(first.values())[:MAX_RESULTS]


def _json(raw: RawPage) -> Iterator[Found]:
    results = orjson.loads(raw.body).get("results")
    if not isinstance(results, list):
        raise TussahError("fetch.no_results_list")
    for result in results:
        if isinstance(result, dict) and (url := clean_url(str(result.get("url")))):
            yield Found(url, f"{result.get('title') or ''} {result.get('content') or ''}"[:300])


def _page(raw: RawPage) -> Iterator[Found]:
    engine = host_of(raw.url)
    blocks = read_page(raw.url, raw.body, raw.content_type).blocks
    # A list of results can look like a menu, so menus are put last rather than left out.
    for block in sorted(blocks, key=lambda block: block.boilerplate):
        for link in block.links:
            url = _unwrapped(link.url) if host_of(link.url) == engine else link.url
            if url and host_of(url) != engine:
                yield Found(url, link.anchor[:300])


def _unwrapped(url: str) -> str | None:
    """The target of an engine's click-counting link."""
    values = (value for _, value in parse_qsl(urlsplit(url).query))
    return next((clean_url(value) for value in values if value.startswith("http")), None)
