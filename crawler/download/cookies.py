"""Keeps cookies, and sends each value back exactly as it came."""

import re
from collections import defaultdict
from collections.abc import Hashable
from http.cookiejar import DefaultCookiePolicy

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.http.request import VerboseCookie
from scrapy.utils.httpobj import urlparse_cached

MAX_SENT = 180  # Browsers keep as many for a site, which may set another with every page.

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
            host = urlparse_cached(bare).hostname
            lines = [
                _tidied(as_text(line), host) for line in response.headers.getlist("Set-Cookie")
            ]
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
        return _pairs(as_text(bare.headers.get("Cookie") or ""))


def as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _for_jar(request: Request) -> Request:
    """Python's jar cannot match an IPv6 address, so a name stands for one."""
    url = urlparse_cached(request)
    host = f"{url.hostname}.ipv6".replace(":", "-") if "[" in url.netloc else url.hostname
    return Request(f"{url.scheme}://{host}{url.path}", meta={"verbatim_url": True})


def _tidied(line: str, host: str | None) -> str:
    """Browsers ignore an attribute that makes no sense. Python's jar would drop the cookie."""
    pair, *attributes = map(str.strip, line.split(";"))
    kept = [match for each in attributes if (match := _ATTRIBUTE.fullmatch(each))]
    # It also wants a dot in every domain, even in that of a host with none.
    dotless = host if host and "." not in host else ""
    return "; ".join([pair, *(each[0] for each in kept if each["domain"] != dotless)])


def _pairs(header: str) -> list[str]:
    return [pair for pair in map(str.strip, header.split(";")) if pair]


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
