"""The one HTTP client. The crawl, the browser and single fetches all go through it."""

import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import aiohttp
import certifi
from aiohttp.abc import AbstractResolver
from multidict import CIMultiDict
from yarl import URL

from crawler.download.addresses import PublicResolver, Refused
from crawler.download.identity import MAX_BYTES, TIMEOUT, user_agent
from crawler.download.sites import SiteExtras
from tussah_core.errors import TussahError
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import typed_hosts
from tussah_core.urls import clean_url

MAX_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
_MAX_HEADER_BYTES = 1 << 16


class Unreachable(TussahError):
    """A request that failed in a way that may pass."""


@dataclass(frozen=True, slots=True)
class Answer:
    url: str
    status: int
    headers: CIMultiDict[str]
    body: bytes

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    @property
    def robots(self) -> str:
        return "\n".join(self.headers.getall("X-Robots-Tag", []))

    @property
    def location(self) -> str | None:
        return self.headers.get("Location") if self.status in REDIRECTS else None


@cache
def _verified_tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS comes with no authorities.
    return context


class Client:
    def __init__(
        self,
        topic: Topic,
        *,
        agent: str | None = None,
        max_bytes: int = MAX_BYTES,
        timeout: float = TIMEOUT,
        resolver: AbstractResolver | None = None,
    ) -> None:
        self._extras = SiteExtras(topic)
        self._max_bytes = max_bytes
        self._timeout = timeout
        resolver = resolver or aiohttp.ThreadedResolver()
        self._guard = PublicResolver(resolver, typed_hosts(topic))
        cookies = aiohttp.CookieJar()

        def session(resolver: AbstractResolver) -> aiohttp.ClientSession:
            return aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(resolver=resolver, limit=0, ttl_dns_cache=300),
                headers={"User-Agent": agent or user_agent(topic.crawl.contact)},
                cookie_jar=cookies,
                timeout=aiohttp.ClientTimeout(total=timeout),
                max_line_size=_MAX_HEADER_BYTES,
                max_field_size=_MAX_HEADER_BYTES,
            )

        self._direct = session(self._guard)
        # Only a site that the editor typed can have a proxy, and the proxy may well be private.
        self._proxied = session(resolver)

    async def request(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        method: str = "GET",
        body: bytes | None = None,
        wanted: Callable[[str], bool] | None = None,
    ) -> Answer:
        """One request, with no redirect followed. `wanted` may refuse a content type unread."""
        target = URL(url, encoded=True)
        if target.scheme not in ("http", "https") or not target.raw_host or target.port is None:
            raise Refused("only http and https addresses are fetched")
        self._guard.check_literal(target.raw_host, target.port)
        extras = self._extras.of(url)
        try:
            async with (self._proxied if extras.proxy else self._direct).request(
                method,
                target,
                data=body,
                headers={**(headers or {}), **extras.headers},
                cookies=extras.cookies or None,
                proxy=extras.proxy,
                ssl=_verified_tls() if target.scheme == "https" or extras.proxy else True,
                allow_redirects=False,
            ) as response:
                answer_headers = CIMultiDict((k, _text(v)) for k, v in response.headers.items())
                content_type = answer_headers.get("Content-Type", "")
                if wanted and response.status == 200 and not wanted(content_type):
                    raise Refused(f"its type is {content_type.partition(';')[0]}")
                return Answer(url, response.status, answer_headers, await self._read(response))
        except TimeoutError:
            raise Unreachable(f"no whole answer in {self._timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # An error about the proxy may quote its password.
            detail = "by proxy" if extras.proxy else _text(str(error))[:200]
            raise Unreachable(f"{type(error).__name__}: {detail}") from None

    async def follow(self, url: str) -> Answer:
        """The answer at the end of any redirects, each of which is checked like a new request."""
        for _ in range(MAX_REDIRECTS):
            answer = await self.request(url)
            if not answer.location:
                return answer
            if not (target := clean_url(answer.location, url)):
                raise Refused("it redirects to an address that is not http or https")
            url = target
        raise Refused(f"it redirects more than {MAX_REDIRECTS} times")

    async def _read(self, response: aiohttp.ClientResponse) -> bytes:
        too_large = Refused(f"it is larger than {self._max_bytes / (1 << 20):g} MB")
        if (response.content_length or 0) > self._max_bytes:
            raise too_large
        body = bytearray()
        async for piece in response.content.iter_any():
            body += piece
            if len(body) > self._max_bytes:
                raise too_large
        return bytes(body)

    async def close(self) -> None:
        for session in (self._direct, self._proxied):
            await session.close()


def _text(header: str) -> str:
    """A header that can be stored: bytes that were not UTF-8 become percent escapes."""
    if header.isascii():
        return header
    return "".join(f"%{ord(c) - 0xDC00:02X}" if "\udc80" <= c <= "\udcff" else c for c in header)
