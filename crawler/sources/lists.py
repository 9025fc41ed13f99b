"""Sitemaps (XML or text, gzipped or not, and their indexes) and RSS, Atom or Merchant feeds."""

import calendar
import gzip
import io
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

import feedparser
from lxml import etree

from crawler.analysis.results import RawPage
from crawler.extract.catalogue import cards_of
from crawler.sources.found import Found
from index.exchange.platforms import merchant
from tussah_core.errors import TussahError
from tussah_core.urls import clean_url

# The sitemap protocol's own limits.
MAX_ENTRIES = 50_000
MAX_BYTES = 50 << 20


def read_list(raw: RawPage) -> list[Found]:
    body = raw.body
    if body.startswith(b"\x1f\x8b"):
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
        if len(body) > MAX_BYTES:
            raise TussahError("fetch.too_large", megabytes=MAX_BYTES >> 20)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):
        lines = body.decode(errors="replace").split()
        entries = (Found(url) for url in map(clean_url, lines) if url)
        return list(islice(entries, MAX_ENTRIES))
    if merchant.is_feed(body):
        cards = cards_of(merchant.read_feed(body)[:MAX_ENTRIES])
        return [Found(card.url, " ".join([card.name, *card.categories[-1:]])) for card in cards]
    is_sitemap = b"urlset" in body[:2000] or b"sitemapindex" in body[:2000]
    return list(islice((_sitemap if is_sitemap else _feed)(body, raw), MAX_ENTRIES))


def _sitemap(body: bytes, raw: RawPage) -> Iterator[Found]:
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    for entry in etree.fromstring(body, parser).iterchildren("{*}url", "{*}sitemap"):
        link = (entry.findtext("{*}loc") or "").strip()
        if link and (url := clean_url(link, raw.url)):
            title = entry.findtext(".//{*}title") or ""  # Image and news sitemaps have one.
            changed = _moment(entry.findtext("{*}lastmod") or "")
            yield Found(url, title[:300], changed, is_list=str(entry.tag).endswith("sitemap"))


def _moment(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _feed(body: bytes, raw: RawPage) -> Iterator[Found]:
    # A stream, because feedparser would take bytes for a file name.
    feed = feedparser.parse(io.BytesIO(body), response_headers={"content-type": raw.content_type})
    if not feed.get("version"):
        raise TussahError("fetch.not_a_list")
    for entry in feed.entries:
        if entry.get("link") and (url := clean_url(entry.link, raw.url)):
            stamp = dict(entry).get("updated_parsed") or entry.get("published_parsed")
            changed = calendar.timegm(stamp) if stamp else None
            yield Found(url, entry.get("title", "")[:300], changed)
