"""The one HTTP client. The crawl, the browser and single fetches all go through it."""

import ssl
import time
from collections.abc import Callable
from functools import cached_property, partial

import aiohttp
from aiohttp.abc import AbstractResolver
from multidict import CIMultiDict
from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from yarl import URL

from crawler.download.addresses import PublicResolver
from crawler.download.bodies import is_partial, read_body
from crawler.download.causes import NETWORK_ERRORS, cause_of, proxy_name
from crawler.download.connector import Connector
from crawler.download.cookies import Cookies, as_text
from crawler.download.errors import Refused, Unreachable
from crawler.download.identity import MAX_BYTES, TIMEOUT, user_agent
from crawler.download.proxies import Proxies, parse_proxy
from crawler.download.redirects import follow
from crawler.download.responses import has_content, status_of
from crawler.download.sites import Extras, SiteExtras
from crawler.download.tls import Trust
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import typed_hosts
from tussah_core.urls import absolute_url

Wanted = Callable[[str], bool]

_FOR_ISSUER = {"download_maxsize": 64 << 10, "download_timeout": 10, "dont_merge_cookies": True}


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
        self._extras, self._proxies = SiteExtras(topic), Proxies(topic)
        self._agent = user_agent(topic.crawl.contact)
        self._max_bytes, self._timeout = max_bytes, timeout
        self.cookies = Cookies(keep_cookies)
        self._resolver = resolver or aiohttp.ThreadedResolver()
        self._guard = PublicResolver(self._resolver, typed_hosts(topic))
        # By whether a proxy is used, and which one if it speaks SOCKS.
        self._sessions: dict[tuple[bool, URL | None], aiohttp.ClientSession] = {}

    @cached_property
    def _trust(self) -> Trust:
        return Trust()

    async def download(
        self, request: Request, wanted: Wanted | None = None, *, secrets: bool = True
    ) -> Response:
        """One request, with no redirect followed. `wanted` may refuse a content type unread.

        `secrets` are the headers and cookies that the topic file has for the site.
        """
        try:
            return await self._exchange(request, wanted, secrets)
        except ssl.SSLCertVerificationError as error:
            await self._trust.complete(error, partial(self._fetch_issuer, request))
        return await self._exchange_once(request, wanted, secrets)

    async def _fetch_issuer(self, page: Request, link: str) -> bytes:
        """Under the address rule like any request, but with nobody's secrets."""
        if not (url := absolute_url(link)):
            raise Refused("fetch.scheme")
        request = sent_like(page, url)
        request.meta.update(_FOR_ISSUER)
        response = await follow(partial(self._exchange_once, wanted=None, secrets=False), request)
        if not has_content(response.status):
            raise Unreachable(status_of(response))
        return response.body

    async def _exchange_once(
        self, request: Request, wanted: Wanted | None, secrets: bool
    ) -> Response:
        try:
            return await self._exchange(request, wanted, secrets)
        except ssl.SSLCertVerificationError as error:
            raise Unreachable(self._trust.cause(error)) from None

    async def _exchange(self, request: Request, wanted: Wanted | None, secrets: bool) -> Response:
        if not (url := absolute_url(request.url)):
            raise Refused("fetch.scheme")
        target, meta = URL(url, encoded=True), request.meta
        assert target.raw_host and target.port is not None
        proxy = (
            parse_proxy(meta["proxy"], 'meta["proxy"]')
            if "proxy" in meta
            else self._proxies.of(url)
        )
        await self._guard.check(target.raw_host, target.port, proxied=bool(proxy))
        socks = proxy if proxy and proxy.scheme.startswith("socks") else None
        http_proxy = None if socks else proxy
        headers = self._headers(request, self._extras.of(url) if secrets else Extras())
        login = (
            {"Proxy-Authorization": key} if (key := headers.pop("Proxy-Authorization", "")) else {}
        )
        if http_proxy and target.scheme == "http":
            headers.update(login)  # Without TLS, the proxy reads the request itself.
        uses_tls = "https" in (target.scheme, proxy and proxy.scheme)
        timeout, began = meta.get("download_timeout", self._timeout), time.monotonic()
        try:
            async with self._session(bool(proxy), socks).request(
                request.method,
                target,
                data=request.body or None,
                headers=headers,
                proxy=http_proxy,
                proxy_headers=login if http_proxy else None,
                ssl=self._trust.context if uses_tls else True,
                timeout=aiohttp.ClientTimeout(total=timeout or None),
                allow_redirects=False,
            ) as answer:
                meta["download_latency"] = time.monotonic() - began
                if http_proxy and answer.status == 407:
                    raise Unreachable("fetch.proxy_login", proxy=proxy_name(http_proxy))
                if is_partial(answer) and "Range" not in request.headers:
                    raise Unreachable("fetch.partial")
                content_type = answer.headers.get("Content-Type", "")
                if wanted and has_content(answer.status) and not wanted(content_type):
                    raise Refused(
                        "fetch.type", type=answer.content_type.encode(errors="replace").decode()
                    )
                body = await read_body(answer, meta.get("download_maxsize", self._max_bytes))
        except TimeoutError:
            raise Unreachable("fetch.timeout", seconds=timeout) from None
        except aiohttp.ClientConnectorCertificateError as error:
            raise error.certificate_error from None
        except NETWORK_ERRORS as error:
            raise Unreachable(cause_of(error, proxy)) from None
        received = Headers(answer.raw_headers)
        if received.pop("Content-Encoding", None):  # The body is unpacked already.
            received.pop("Content-Length", None)
        kind = responsetypes.from_args(received, url, body=body)
        response = kind(request.url, answer.status, received, body)
        self.cookies.keep(request, response)
        return response

    def _headers(self, request: Request, extras: Extras) -> CIMultiDict[str]:
        headers = CIMultiDict(
            (as_text(k), as_text(b", ".join(v))) for k, v in request.headers.items() if v
        )
        headers.setdefault("User-Agent", self._agent)
        headers.update(extras.headers)
        if cookies := self.cookies.header(request, headers.pop("Cookie", ""), extras.cookies):
            headers["Cookie"] = cookies
        return headers

    def _session(self, proxied: bool, socks: URL | None) -> aiohttp.ClientSession:
        if not (session := self._sessions.get((proxied, socks))):
            session = self._sessions[proxied, socks] = aiohttp.ClientSession(
                # With a proxy, only its own name is resolved here, and that may well be private.
                connector=Connector(self._resolver if proxied else self._guard, socks),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
            )
        return session

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()


def sent_like(request: Request, url: str) -> Request:
    """A request that leaves by the same proxy and under the same name as another."""
    meta = {key: request.meta[key] for key in ("proxy", "cookiejar") if key in request.meta}
    names = (name for name in ("User-Agent", "Proxy-Authorization") if name in request.headers)
    headers = {name: request.headers[name] for name in names}
    return Request(url, headers=headers, meta=meta | {"verbatim_url": True})
