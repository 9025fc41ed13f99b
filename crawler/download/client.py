"""The one HTTP client. The crawl, the browser and single fetches all go through it."""

import ssl
import time
from collections.abc import Callable, Hashable
from functools import cache

import aiohttp
import certifi
from aiohttp.abc import AbstractResolver
from multidict import CIMultiDict
from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.http.request import VerboseCookie
from scrapy.responsetypes import responsetypes
from scrapy.utils.httpobj import urlparse_cached
from yarl import URL

from crawler.download.addresses import PublicResolver
from crawler.download.errors import Refused, Unreachable
from crawler.download.identity import MAX_BYTES, TIMEOUT, user_agent
from crawler.download.responses import has_content
from crawler.download.sites import SiteExtras
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import typed_hosts
from tussah_core.urls import absolute_url

_MAX_HEADER_BYTES = 1 << 16


@cache
def _verified_tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS comes with no authorities.
    return context


class Client:
    """Reads these keys of a request's meta: `proxy`, `cookiejar`, `dont_merge_cookies`,
    `download_maxsize` and `download_timeout`. A limit of 0 is no limit.
    """

    def __init__(
        self,
        topic: Topic,
        *,
        max_bytes: int = MAX_BYTES,
        timeout: float = TIMEOUT,
        keep_cookies: bool = True,
        resolver: AbstractResolver | None = None,
    ) -> None:
        self._extras, self._agent = SiteExtras(topic), user_agent(topic.crawl.contact)
        self._max_bytes, self._timeout, self._keep_cookies = max_bytes, timeout, keep_cookies
        resolver = resolver or aiohttp.ThreadedResolver()
        self._guard = PublicResolver(resolver, typed_hosts(topic))
        # By whether a proxy is used. A proxy may well be private.
        self._connectors = {
            proxied: aiohttp.TCPConnector(resolver=each, limit=0, ttl_dns_cache=300)
            for proxied, each in ((False, self._guard), (True, resolver))
        }
        self._jars: dict[Hashable, aiohttp.CookieJar] = {}
        self._sessions: dict[Hashable, aiohttp.ClientSession] = {}

    async def download(
        self, request: Request, wanted: Callable[[str], bool] | None = None
    ) -> Response:
        """One request, with no redirect followed. `wanted` may refuse a content type unread."""
        if not (url := absolute_url(request.url)):
            raise Refused("fetch.scheme")
        target, meta, extras = URL(url, encoded=True), request.meta, self._extras.of(url)
        assert target.raw_host and target.port is not None
        self._guard.check_literal(target.raw_host, target.port)
        if proxy := meta.get("proxy", extras.proxy):
            proxy = proxy if "://" in proxy else f"http://{proxy}"
            await self._guard.check_for_proxy(target.raw_host, target.port)
        headers = CIMultiDict(
            (_text(k), _text(b", ".join(v))) for k, v in request.headers.items() if v
        )
        headers.setdefault("User-Agent", self._agent)
        headers.update(extras.headers)
        login = (
            {"Proxy-Authorization": key} if (key := headers.pop("Proxy-Authorization", "")) else {}
        )
        if proxy and target.scheme == "http":
            headers.update(login)  # Without TLS, the proxy reads the request itself.
        timeout, began = meta.get("download_timeout", self._timeout), time.monotonic()
        try:
            async with self._session(request, bool(proxy)).request(
                request.method,
                target,
                data=request.body or None,
                headers=headers,
                cookies=(_cookies(request) | extras.cookies) or None,
                proxy=proxy or None,
                proxy_headers=login if proxy else None,
                ssl=_verified_tls() if target.scheme == "https" or proxy else True,
                timeout=aiohttp.ClientTimeout(total=timeout or None),
                allow_redirects=False,
            ) as answer:
                meta["download_latency"] = time.monotonic() - began
                content_type = answer.headers.get("Content-Type", "")
                if wanted and has_content(answer.status) and not wanted(content_type):
                    raise Refused(
                        "fetch.type", type=answer.content_type.encode(errors="replace").decode()
                    )
                body = await _read(answer, meta.get("download_maxsize", self._max_bytes))
        except TimeoutError:
            raise Unreachable("fetch.timeout", seconds=timeout) from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise Unreachable(_cause(error)) from None
        received = Headers(answer.raw_headers)
        if received.pop("Content-Encoding", None):  # The body is unpacked already.
            received.pop("Content-Length", None)
        kind = responsetypes.from_args(received, url, body=body)
        return kind(request.url, answer.status, received, body)

    def _session(self, request: Request, proxied: bool) -> aiohttp.ClientSession:
        jar = request.meta.get("cookiejar")
        keep = self._keep_cookies and not request.meta.get("dont_merge_cookies")
        if not (session := self._sessions.get((proxied, keep, jar))):
            session = self._sessions[proxied, keep, jar] = aiohttp.ClientSession(
                connector=self._connectors[proxied],
                connector_owner=False,
                cookie_jar=(
                    self._jars.setdefault(jar, aiohttp.CookieJar())
                    if keep
                    else aiohttp.DummyCookieJar()
                ),
                max_line_size=_MAX_HEADER_BYTES,
                max_field_size=_MAX_HEADER_BYTES,
            )
        return session

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()
        for connector in self._connectors.values():
            await connector.close()


def sent_like(request: Request, url: str) -> Request:
    """A request that leaves by the same proxy and under the same name as another."""
    meta = {key: request.meta[key] for key in ("proxy", "cookiejar") if key in request.meta}
    names = (name for name in ("User-Agent", "Proxy-Authorization") if name in request.headers)
    headers = {name: request.headers[name] for name in names}
    return Request(url, headers=headers, meta=meta | {"verbatim_url": True})


def _cookies(request: Request) -> dict[str, str]:
    given = request.cookies
    if not isinstance(given, list):
        return {_text(name): _text(value) for name, value in given.items()}
    return {_text(c["name"]): _text(c["value"]) for c in given if _is_meant_for(request, c)}


def _is_meant_for(request: Request, cookie: VerboseCookie) -> bool:
    url, domain = urlparse_cached(request), _text(cookie.get("domain") or "").lstrip(".")
    return (
        (not domain or f".{url.hostname}".endswith(f".{domain.lower()}"))
        and (url.path or "/").startswith(_text(cookie.get("path") or "/"))
        and (url.scheme == "https" or not cookie.get("secure"))
    )


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


async def _read(answer: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    body = bytearray()
    announced = answer.content_length or 0
    while not 0 < max_bytes < max(announced, len(body)):
        if not (piece := await answer.content.readany()):
            return bytes(body)
        body += piece
    raise Refused("fetch.too_large", megabytes=max_bytes / (1 << 20))


def _cause(error: Exception) -> Message:
    """Never the error's own text, which may quote a proxy's password."""
    match error:
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return Message("fetch.proxy")
        case aiohttp.ClientConnectorCertificateError():
            return Message("fetch.certificate")
        case aiohttp.ClientSSLError():
            return Message("fetch.tls")
        case aiohttp.ClientConnectorDNSError():
            return Message("fetch.no_such_host")
        case aiohttp.ClientConnectorError():
            return Message("fetch.no_connection")
    return Message("fetch.broken", kind=type(error).__name__)
