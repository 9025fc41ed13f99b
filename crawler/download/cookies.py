"""Keeps cookies, and sends each value back exactly as it came.

Scrapy's cookie middleware is not used, because it may download a list of domain suffixes.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from http.cookiejar import DefaultCookiePolicy
from string import punctuation
from urllib.parse import quote, unquote

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.http.request import VerboseCookie
from scrapy.utils.httpobj import urlparse_cached

from tussah_core.domains import registered_domain

MAX_SENT = 180  # Browsers keep as many for a site, which may set another with every page.
MAX_BYTES = 4096  # Of a name and value. Browsers ignore a longer cookie.
_UNESCAPED = f" {punctuation}".replace("%", "")  # The jar takes only text, and cookies are bytes.

# A cookie that names no domain is not for subdomains.
_POLICY = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
_ATTRIBUTE = re.compile(
    r"secure|path\s*=\s*/.*|max-age\s*=\s*-?\d{1,12}|domain\s*=\s*\.?(?P<domain>[^.].*)|"
    r"expires\s*=.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*",
    re.IGNORECASE | re.ASCII,
)


class Cookies:
    def __init__(self, keep: bool) -> None:
        self._keep = keep
        self._jars: defaultdict[Hashable, CookieJar] = defaultdict(lambda: CookieJar(_POLICY))

    def jar(self, request: Request) -> CookieJar | None:
        if not self._keep or request.meta.get("dont_merge_cookies"):
            return None
        return self._jars[request.meta.get("cookiejar")]

    def keep(self, request: Request, response: Response) -> None:
        if "Set-Cookie" in response.headers and (jar := self.jar(request)) is not None:
            bare = _for_jar(request)
            host = urlparse_cached(bare).hostname or ""
            sent = response.headers.getlist("Set-Cookie")
            lines = [line for each in sent if (line := _tidied(each, host))]
            jar.extract_cookies(Response(bare.url, headers={"Set-Cookie": lines}), bare)

    def header(self, request: Request, written: str, given: dict[str, str]) -> str:
        """Kept cookies give way to a `written` header, the request's own and `given` ones."""
        own = {_name(pair): pair for pair in _pairs(written)}
        own |= {name: f"{name}={value}" for name, value in (_of(request) | given).items()}
        kept = [pair for pair in self._kept(request) if _name(pair) not in own]
        return "; ".join([*kept[-MAX_SENT:], *own.values()])

    def _kept(self, request: Request) -> list[str]:
        if (jar := self.jar(request)) is None or not jar._cookies:
            return []
        bare = _for_jar(request)
        jar.add_cookie_header(bare)
        return _pairs(unquote(bare.headers.get("Cookie") or "", errors="surrogateescape"))


def as_text(value: object) -> str:
    """Bytes that are not UTF-8 become surrogates, which the connector turns back."""
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def _for_jar(request: Request) -> Request:
    """Python's jar cannot match an IPv6 address, so a name stands for one."""
    url = urlparse_cached(request)
    host = f"{url.hostname}.ipv6".replace(":", "-") if "[" in url.netloc else url.hostname
    return Request(f"{url.scheme}://{host}{url.path}", meta={"verbatim_url": True})


def _tidied(line: bytes, host: str) -> str | None:
    """The line for Python's jar, or None if a browser would refuse the cookie.

    Browsers ignore an attribute that makes no sense, where the jar would drop the cookie.
    """
    pair, *attributes = map(bytes.strip, line.split(b";"))
    matches = [match for each in attributes if (match := _ATTRIBUTE.fullmatch(as_text(each)))]
    kept = [quote(pair, _UNESCAPED)]
    kept += [quote(m[0], f"{_UNESCAPED}%", errors="replace") for m in matches if not m["domain"]]
    if domain := next((m["domain"].lower() for m in reversed(matches) if m["domain"]), None):
        if not f".{host}".endswith(f".{domain}"):
            return None
        if registered_domain(domain):
            kept.append(f"Domain={domain}")
        elif domain != host:
            return None
    return "; ".join(kept) if len(pair) <= MAX_BYTES else None


def _pairs(header: str) -> list[str]:
    return [pair for each in header.split(";") if (pair := each.strip(" \t"))]


def _name(pair: str) -> str:
    return pair.partition("=")[0]


def _of(request: Request) -> dict[str, str]:
    given = request.cookies
    if not isinstance(given, list):
        return {as_text(name): as_text(value) for name, value in given.items()}
    return {as_text(c["name"]): as_text(c["value"]) for c in given if _is_meant_for(request, c)}


def _is_meant_for(request: Request, cookie: VerboseCookie) -> bool:
    url, domain = urlparse_cached(request), as_text(cookie.get("domain") or "").lstrip(".")
    return (
        (not domain or f".{url.hostname}".endswith(f".{domain.lower()}"))
        and (url.path or "/").startswith(as_text(cookie.get("path") or "/"))
        and (url.scheme == "https" or not cookie.get("secure"))
    )
