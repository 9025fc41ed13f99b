"""Runs a page's scripts in Chromium, for sites that the editor marked `javascript`.

The browser has no network of its own. Whatever the page asks for is fetched by the guarded client
and handed back, so the rules on addresses, sizes and secrets hold for it too.
"""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from playwright.async_api import Error, Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from crawler.download.chromium import find_chromium
from crawler.download.client import MAX_REDIRECTS, Answer, Client, Unreachable
from tussah_core.errors import TussahError
from tussah_core.urls import absolute_url

MAX_REQUESTS = 100
MAX_PAGES = 4
SETTLE_SECONDS = 10
RENDER_SECONDS = 45
_NEEDED = ("script", "xhr", "fetch")
_CUT_OFF = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-quic",
]
# The client sets these itself, or has already acted on them.
_NOT_SENT = ("host", "user-agent", "accept-encoding", "content-length", "cookie")
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding")


class Browser:
    def __init__(self, crawler: Crawler, disallows: Callable[[str], bool]) -> None:
        self._disallows = disallows
        self._agent = crawler.settings["USER_AGENT"]
        self._turns = asyncio.Semaphore(MAX_PAGES)
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._handler.config.launch_options = {"executable_path": find_chromium(), "args": _CUT_OFF}

    async def render(self, answer: Answer, client: Client) -> Answer:
        """The answer with the page as its scripts left it."""
        opened: list[Page] = []
        asked = 0

        async def serve(route: Route) -> None:
            nonlocal asked
            asked += 1
            with contextlib.suppress(Error):  # The page may have closed meanwhile.
                found = answer if asked == 1 else None
                if 1 < asked <= MAX_REQUESTS and route.request.resource_type in _NEEDED:
                    found = await self._fetch(route, client)
                if found is None:
                    await route.abort("aborted")
                    return
                headers = {k: v for k, v in found.headers.items() if k.lower() not in _NOT_RETURNED}
                await route.fulfill(status=found.status, headers=headers, body=found.body)

        async def prepare(page: Page, _: Request) -> None:
            opened.append(page)
            await page.route("**", serve)

        meta: dict[str, Any] = {
            "playwright": True,
            "playwright_context_kwargs": {
                "service_workers": "block",
                "accept_downloads": False,
                "user_agent": self._agent,
            },
            "playwright_page_init_callback": prepare,
            "playwright_page_methods": [PageMethod(_settle)],
        }
        try:
            async with self._turns, asyncio.timeout(RENDER_SECONDS):
                response = await self._handler.download_request(Request(answer.url, meta=meta))
        except (Error, TimeoutError) as error:
            for page in opened:
                await page.close()
            cause = str(error).partition("\n")[0] or f"not done in {RENDER_SECONDS} s"
            raise Unreachable(f"the browser failed: {cause}") from None
        headers = answer.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        return replace(answer, headers=headers, body=response.text.encode())

    async def _fetch(self, route: Route, client: Client) -> Answer | None:
        request = route.request
        headers = {k: v for k, v in request.headers.items() if k not in _NOT_SENT}
        url, method, body = absolute_url(request.url), request.method, request.post_data_buffer
        for _ in range(MAX_REDIRECTS):
            if not url or self._disallows(url):
                break
            try:
                answer = await client.request(url, headers, method=method, body=body)
            except TussahError:
                break
            if not answer.location:
                return answer
            url, method, body, headers = absolute_url(answer.location, url), "GET", None, {}
        return None

    async def close(self) -> None:
        await self._handler.close()


async def _settle(page: Page) -> None:
    with contextlib.suppress(Error):  # A page that never goes quiet is read as it stands.
        await page.wait_for_load_state("networkidle", timeout=SETTLE_SECONDS * 1000)
