"""Finds the page that a pasted address means, however it was spelled on its way to the editor."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from sqlalchemy import Connection, select, union

from index.catalog.tables import pages, records, variant_pages
from tussah_core.urls import host_of, site_of

_MAX_REDIRECTS = 10
_SCRIPT = re.compile(r"^$|\.(php|aspx?|jsp|cgi|do)$")
_CHOOSING = re.compile(r"p|page\w*|offset|start|\w*id", re.IGNORECASE)


def _place(url: str) -> tuple[str, str, str]:
    parts = urlsplit(url)
    return site_of(url), unquote(parts.path).rstrip("/"), parts.fragment


def _parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))


def same_page(url: str, known: Iterable[str]) -> str | None:
    """The known address that differs from a cleaned one only in what does not choose a page.

    That is the scheme, `www.`, a last slash, and parameters that no known address there has.
    """
    place, given = _place(url), _parameters(url)
    there = {
        each: _parameters(each) for each in known if place[0] in each and _place(each) == place
    }
    if url in there:
        return url
    used = {name for its in there.values() for name in its}
    kept = {name: value for name, value in given.items() if name in used}
    # A number may choose the page though no known address has one: ?page=9, or /?p=123.
    is_script = bool(_SCRIPT.search(place[1]))
    for name in given.keys() - used:
        if given[name].isdecimal() and ((is_script and not kept) or _CHOOSING.fullmatch(name)):
            return None
    return min((each for each, its in there.items() if its == kept), default=None)


def stored_addresses(connection: Connection, url: str) -> list[str]:
    """Those of the pages and records on an address's site."""
    hosts = {host_of(url), site_of(url), f"www.{site_of(url)}"}
    tried = select(pages.c.url).where(pages.c.host.in_(hosts))
    return list(
        connection.scalars(union(tried, select(records.c.url).where(records.c.site.in_(hosts))))
    )


def product_page(connection: Connection, url: str) -> str | None:
    """For a variant's page, the page whose record has that variant."""
    product = select(variant_pages.c.product).where(variant_pages.c.url == url)
    found: str | None = connection.scalar(product.where(variant_pages.c.product != url))
    return found


def leads_to(connection: Connection, url: str) -> list[str]:
    """The stored address for a pasted one, and then each that it passes the reader on to."""
    found = [same_page(url, stored_addresses(connection, url)) or url]
    for _ in range(_MAX_REDIRECTS):
        moved = select(pages.c.detail).where(
            pages.c.url == found[-1], pages.c.outcome == "redirect"
        )
        target = connection.scalar(moved) or product_page(connection, found[-1])
        if not target or target in found:
            break
        found.append(target)
    return found
