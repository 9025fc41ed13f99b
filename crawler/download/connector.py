"""aiohttp's connections, with two things that it lacks: a browser's leniency, and SOCKS.

It has no public hooks for these, so requirements.txt holds it to one minor version.
"""

import re
import sys
from functools import partial
from typing import Any

import aiohttp
from aiohttp import http_writer
from aiohttp.abc import AbstractResolver
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError
from multidict import CIMultiDict
from python_socks import ProxyConnectionError, ProxyType
from python_socks.async_.asyncio import Proxy
from yarl import URL

from crawler.download.heads import MAX_HEAD_BYTES, mend_head

_BLANK_LINE = re.compile(rb"\n\r?\n")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_write_utf8 = http_writer._serialize_headers


def _write_head(status_line: str, headers: CIMultiDict[str]) -> bytes:
    """aiohttp writes only UTF-8, but older sites set cookies in their own charset."""
    if not _NOT_UTF8.search(headers.get("Cookie", "")):
        return _write_utf8(status_line, headers)
    bytewise = CIMultiDict(
        (name, value.encode(errors="surrogateescape").decode("latin-1"))
        for name, value in headers.items()
    )
    return _write_utf8(status_line, bytewise).decode().encode("latin-1")


http_writer._serialize_headers = _write_head


class _LenientHandler(ResponseHandler):
    """Holds back each answer's head until it is whole, and gives the parser a mended one."""

    _head: bytearray | None = None  # None while no head is due.
    _room = 0

    def set_response_params(self, **params: Any) -> None:
        self._head, self._room = bytearray(), MAX_HEAD_BYTES
        params |= dict.fromkeys(["max_line_size", "max_field_size", "max_headers"], MAX_HEAD_BYTES)
        super().set_response_params(**params)

    def data_received(self, data: bytes) -> None:
        while (head := self._head) is not None:
            start = max(0, len(head) - 2)
            head += data
            end = _BLANK_LINE.search(head, start)
            if (size := end.end() if end else len(head)) > self._room:
                self.set_exception(HttpProcessingError())
                return
            if not end:
                return
            self._room -= size
            mended, data = mend_head(bytes(head[:size])), bytes(head[size:])
            head.clear()
            if mended and mended[0] >= 200:
                self._head = None
                # By itself, so that the answer stands if the parser then trips after the body.
                super().data_received(mended[1])
        super().data_received(data)


class Connector(aiohttp.TCPConnector):
    def __init__(self, resolver: AbstractResolver, socks: URL | None = None) -> None:
        # Scrapy's loop on Windows fails past 512 sockets, which idle ones would soon reach.
        closes = sys.platform == "win32"
        super().__init__(resolver=resolver, limit=0, ttl_dns_cache=300, force_close=closes)
        handler: type[ResponseHandler] = _LenientHandler
        self._factory = partial(handler, loop=self._loop)
        self._socks = socks

    async def _create_connection(
        self, req: aiohttp.ClientRequest, traces: list[Any], timeout: aiohttp.ClientTimeout
    ) -> ResponseHandler:
        if not (socks := self._socks):
            return await super()._create_connection(req, traces, timeout)
        assert socks.raw_host and req.port is not None
        kind = ProxyType.SOCKS4 if socks.scheme.startswith("socks4") else ProxyType.SOCKS5
        # The proxy resolves names, since this machine's answers may be wrong or missing.
        proxy = Proxy(kind, socks.raw_host, socks.port or 1080, socks.user, socks.password, True)
        try:
            sock = await proxy.connect(req.host, req.port, timeout=timeout.total)
        except ProxyConnectionError as error:
            raise aiohttp.ClientProxyConnectionError(req.connection_key, error) from error
        tls = self._get_ssl_context(req)
        _, handler = await self._wrap_existing_connection(
            self._factory,
            sock=sock,
            ssl=tls,
            server_hostname=req.host.rstrip(".") if tls else None,
            req=req,
            timeout=timeout,
        )
        return handler
