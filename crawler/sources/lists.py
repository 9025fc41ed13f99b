"""Sitemaps (XML or text, gzipped or not, and their indexes) and RSS, Atom or Merchant feeds."""

import calendar
import html
import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

import feedparser

from crawler.analysis.results import RawPage, Sighting
from crawler.extract.catalogue import cards_of
from crawler.page.compression import Garbled, TooLarge, unpacked
from crawler.page.decoding import decode_html
from crawler.sources.found import MAX_LIST_BYTES, Found
from index.exchange.platforms import merchant
from tussah_core.errors import TussahError
from tussah_core.urls import clean_url, routed_url

MAX_ENTRIES = 500_000  # Ten times the protocol's limit, which generators do not all keep.

_ROOT = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss|feed|RDF)[\s>]")
_CDATA = r"<!\[CDATA\[(.*?)]]>"
_ELEMENT = re.compile(
    rf"<!--.*?-->|<(\w+:)?(url|sitemap|loc|lastmod|title)(?:\s[^<>]*)?>\s*(?:{_CDATA}|([^<]*+)(?=<))",
    re.DOTALL,
)
# Only with its semicolon, or `&copy=1` in an address would become a sign.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|amp|lt|gt|quot|apos);")
_BARE_AMPERSAND = re.compile(rf"{_CDATA}|&(?!#?\w+;)", re.DOTALL)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_ADDRESS_LINE = re.compile(r"(?<![^\r\n])[ \t]*(https?://\S+)")


def read_list(raw: RawPage) -> list[Found]:
    body = raw.body
    if body.startswith(b"\x1f\x8b"):
        try:
            body = unpacked(body, "gzip", MAX_LIST_BYTES)
        except TooLarge:
            raise TussahError("fetch.too_large", megabytes=MAX_LIST_BYTES >> 20) from None
        except Garbled:
            raise TussahError("fetch.not_a_list") from None
    text = decode_html(raw.url, body, raw.content_type)[1]
    # A server's notices may come first, and anything may come after.
    if root := _ROOT.search(text):
        if root[2] in ("urlset", "sitemapindex"):
            entries = _sitemap(text[root.start() :], root[1] or "", raw.url)
        else:
            entries = _feed(_well_formed(text[root.start() :], root), raw.url)
    elif merchant.is_feed(body):
        entries = _products(body)
    elif "<html" not in text[:2000].lower() and (lines := _ADDRESS_LINE.findall(text)):
        entries = (Found(url) for url in map(routed_url, lines) if url)
    else:
        raise TussahError("fetch.not_a_list")
    return list(islice(entries, MAX_ENTRIES))


def _sitemap(text: str, prefix: str, base: str) -> Iterator[Found]:
    """An XML parser that recovers from one mistake drops every `&amp;` after it."""
    for entry in _entries(text, prefix):
        if (link := entry.get("loc")) and (url := routed_url(link, base)):
            changed = _moment(entry.get("lastmod", ""))
            yield Found(url, entry.get("title", "")[:300], changed, is_source="sitemap" in entry)


def _entries(text: str, prefix: str) -> Iterator[dict[str, str]]:
    entry: dict[str, str] = {}
    for element in _ELEMENT.finditer(text):
        its_prefix, name, quoted, plain = element.groups("")
        # Image and news sitemaps give titles, under prefixes of their own.
        if name == "title" or (name and its_prefix == prefix):
            if name in ("url", "sitemap"):
                yield entry
                entry = {}
            value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), quoted or plain)
            entry.setdefault(name, value.strip())
    yield entry


def _moment(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _well_formed(text: str, root: re.Match[str]) -> bytes:
    """In UTF-8, without the commonest mistakes of feeds that are printed by templates."""
    end = f"</{root[1] or ''}{root[2]}>"
    text = _NOT_IN_XML.sub("", text.rpartition(end)[0] or text) + end
    return _BARE_AMPERSAND.sub(lambda m: "&amp;" if m[0] == "&" else m[0], text).encode()


def _feed(body: bytes, base: str) -> Iterator[Found]:
    if merchant.is_feed(body):
        yield from _products(body)
        return
    # A stream, because feedparser would take bytes for a file name.
    for entry in feedparser.parse(io.BytesIO(body)).entries:
        if entry.get("link") and (url := clean_url(entry.link, base)):
            stamp = dict(entry).get("updated_parsed") or entry.get("published_parsed")
            changed = calendar.timegm(stamp) if stamp else None
            yield Found(url, entry.get("title", "")[:300], changed)


def _products(body: bytes) -> Iterator[Found]:
    for card in cards_of(merchant.read_feed(body)):
        yield Found(
            card.url, " ".join([card.name, *card.categories[-1:]]), sighting=Sighting.of(card)
        )
