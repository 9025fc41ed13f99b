"""Runs a page's scripts in Chromium, for sites that the editor marked `javascript`.

The browser has no network of its own. Whatever the page asks for is fetched by the guarded client
and handed back, so the rules on addresses, sizes and secrets hold for it too.
"""

import asyncio
import contextlib
import logging

from playwright.async_api import BrowserContext, Error, Page, Route, async_playwright
from scrapy import Request
from scrapy.http import HtmlResponse, Response

from crawler.download.chromium import find_chromium
from crawler.download.client import Client, sent_like
from crawler.download.errors import Refused, Unreachable
from crawler.download.redirects import follow
from crawler.download.responses import first_header
from crawler.download.robots import RobotsGuard
from tussah_core.actions.addresses import action_refusal
from tussah_core.errors import TussahError
from tussah_core.urls import absolute_url

logger = logging.getLogger(__name__)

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
_NOT_RETURNED = {"content-length", "transfer-encoding"}


class Browser:
    def __init__(self, agent: str, client: Client, robots: RobotsGuard) -> None:
        self._agent, self._client, self._robots = agent, client, robots
        self._turns, self._launching = asyncio.Semaphore(MAX_PAGES), asyncio.Lock()
        self._running = contextlib.AsyncExitStack()
        self._context: BrowserContext | None = None

    async def render(self, request: Request, shell: Response) -> Response:
        """The response with the page as its scripts left it."""
        asked = 0

        async def serve(route: Route) -> None:
            nonlocal asked
            asked += 1
            with contextlib.suppress(Error):  # The page may have closed meanwhile.
                found = shell if asked == 1 else None
                if 1 < asked <= MAX_REQUESTS and route.request.resource_type in _NEEDED:
                    found = await self._fetch(route, request)
                if found is None:
                    await route.abort("aborted")
                    return
                names = {name.decode("latin-1").lower() for name in found.headers} - _NOT_RETURNED
                headers = {name: first_header(found, name) for name in names}
                await route.fulfill(status=found.status, headers=headers, body=found.body)

        try:
            async with self._turns, await self._new_page() as page, asyncio.timeout(RENDER_SECONDS):
                await page.route("**", serve)
                await page.goto(shell.url)
                with contextlib.suppress(Error):  # A page that never goes quiet is read as it is.
                    await page.wait_for_load_state("networkidle", timeout=SETTLE_SECONDS * 1000)
                html = await page.content()
        except TimeoutError:
            raise Unreachable("fetch.timeout", seconds=RENDER_SECONDS) from None
        except Error as error:
            logger.warning("%s", str(error).partition("\n")[0])
            raise Unreachable("fetch.browser") from None
        headers = shell.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        return HtmlResponse(shell.url, headers=headers, body=html.encode(errors="replace"))

    async def _new_page(self) -> Page:
        async with self._launching:
            if not (
                self._context and self._context.browser and self._context.browser.is_connected()
            ):
                await self.close()
                playwright = await self._running.enter_async_context(async_playwright())
                browser = await playwright.chromium.launch(
                    executable_path=find_chromium(), args=_CUT_OFF
                )
                await self._running.enter_async_context(browser)
                self._context = await browser.new_context(
                    service_workers="block", accept_downloads=False, user_agent=self._agent
                )
        return await self._context.new_page()

    async def _fetch(self, route: Route, page: Request) -> Response | None:
        wanted = route.request
        if not (url := absolute_url(wanted.url)):
            return None
        request = sent_like(page, url).replace(method=wanted.method, body=wanted.post_data_buffer)
        request.headers.update({k: v for k, v in wanted.headers.items() if k not in _NOT_SENT})
        try:
            return await follow(self._download, request)
        except TussahError:
            return None

    async def _download(self, request: Request) -> Response:
        if refusal := self._robots.refusal(request.url) or action_refusal(request.url):
            raise Refused(refusal)
        return await self._client.download(request)

    async def close(self) -> None:
        with contextlib.suppress(Exception):  # Ctrl-C reaches the browser too.
            await self._running.aclose()
