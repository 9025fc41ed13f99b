"""Runs a page's scripts in Chromium, for sites that the editor marked `javascript`.

The browser has no network of its own. Whatever the page asks for is fetched by the guarded client
and handed back, so the rules on addresses, sizes and secrets hold for it too.
"""

import asyncio
import contextlib
import logging
import sys
import threading
from collections.abc import Coroutine
from functools import partial
from typing import Any, TypeVar

from playwright.async_api import BrowserContext, Cookie, Error, Page, Route, async_playwright
from playwright.async_api import Request as Wanted
from scrapy import Request
from scrapy.http import HtmlResponse, Response

from crawler.download.browser_cookies import SharedCookies
from crawler.download.chromium import find_chromium
from crawler.download.client import Client, sent_like
from crawler.download.errors import Refused, Unreachable
from crawler.download.redirects import follow
from crawler.download.responses import first_header
from crawler.download.robots import RobotsGuard
from tussah_core.actions.addresses import action_refusal
from tussah_core.domains import owner_of
from tussah_core.errors import TussahError
from tussah_core.urls import absolute_url, origin_of

logger = logging.getLogger(__name__)

T = TypeVar("T")
Answer = dict[str, Any]  # The arguments of `Route.fulfill`.

MAX_REQUESTS = 100
MAX_PAGES = 4
LOAD_SECONDS = 32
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
_NOT_RETURNED = {"content-length", "transfer-encoding", "set-cookie"}
# The markup is kept in UTF-8, but a link's query is encoded in the page's own charset.
_SPELL_OUT_LINKS = """
if (document.characterSet != "UTF-8")
    for (const link of document.querySelectorAll("a[href], area[href], link[href]"))
        if (/[^ -~]/.test(link.getAttribute("href"))) link.href = link.href;
"""


class Browser:
    """Playwright has a thread and a loop of its own, since on Windows Scrapy's loop cannot start a
    process. The client and its cookies are only ever used on Scrapy's.
    """

    def __init__(
        self, agent: str, client: Client, robots: RobotsGuard, cookies: SharedCookies
    ) -> None:
        self._agent, self._client, self._robots = agent, client, robots
        self._cookies = cookies
        self._turns, self._launching = asyncio.Semaphore(MAX_PAGES), asyncio.Lock()
        self._running = contextlib.AsyncExitStack()
        self._context: BrowserContext | None = None
        self._crawl_loop = asyncio.get_running_loop()
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    async def render(self, request: Request, shell: Response) -> Response:
        """The page as its scripts left it, or a redirect to where they sent the visitor."""
        return await _run_on(self._loop, self._render(request, shell))

    async def _render(self, request: Request, shell: Response) -> Response:
        try:
            async with self._turns, await self._new_page() as page, asyncio.timeout(RENDER_SECONDS):
                html, target = await self._show(page, request, shell)
                await _run_on(self._crawl_loop, self._keep(request, await page.context.cookies()))
        except TimeoutError:
            raise Unreachable("browser.slow", seconds=RENDER_SECONDS) from None
        except Error as error:
            logger.warning("%s", str(error).partition("\n")[0])
            raise Unreachable("fetch.browser") from None
        if target:  # With a fragment, lest it inherit this page's route.
            return Response(shell.url, 302, {"Location": target if "#" in target else f"{target}#"})
        headers = shell.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        return HtmlResponse(shell.url, headers=headers, body=html.encode(errors="replace"))

    async def _show(self, page: Page, request: Request, shell: Response) -> tuple[str, str]:
        """The page's markup, or else the address that it left for."""
        asked, html, target = 0, "", ""

        async def serve(route: Route) -> None:
            nonlocal asked, target
            asked += 1
            wanted, answer = route.request, None
            with contextlib.suppress(Error):  # The page may have closed meanwhile.
                if asked == 1:
                    answer = await _run_on(self._crawl_loop, self._answer(shell))
                elif wanted.is_navigation_request() and wanted.frame == page.main_frame:
                    # That page must win its own turn. An aborted step would leave this one hanging.
                    is_link = wanted.method == "GET"
                    target = wanted.url if is_link else target
                    answer = {"status": 200 if is_link else 204, "content_type": "text/html"}
                elif asked <= MAX_REQUESTS and wanted.resource_type in _NEEDED:
                    fetching = self._fetch(wanted, request, await page.context.cookies())
                    answer = await _run_on(self._crawl_loop, fetching)
                await (route.fulfill(**answer) if answer else route.abort("aborted"))

        await page.route("**", serve)
        try:
            await page.goto(shell.url, wait_until="commit")
            with contextlib.suppress(Error):  # A page that never goes quiet is read as it is.
                await page.wait_for_load_state("load", timeout=LOAD_SECONDS * 1000)
                await page.wait_for_load_state("networkidle", timeout=SETTLE_SECONDS * 1000)
            await page.evaluate(_SPELL_OUT_LINKS)
            html = await page.content()
        except Error:
            if not target:
                raise
        if not target:
            return html, ""
        # Only the page's own address has the route.
        return "", page.url if absolute_url(page.url) == absolute_url(target) else target

    async def _new_page(self) -> Page:
        async with self._launching:
            if not (
                self._context and self._context.browser and self._context.browser.is_connected()
            ):
                await self._quit()
                playwright = await self._running.enter_async_context(async_playwright())
                browser = await playwright.chromium.launch(
                    executable_path=find_chromium(), args=_CUT_OFF
                )
                await self._running.enter_async_context(browser)
                self._context = await browser.new_context(
                    service_workers="block", accept_downloads=False, user_agent=self._agent
                )
        return await self._context.new_page()

    async def _keep(self, page: Request, cookies: list[Cookie]) -> None:
        self._cookies.take(page, cookies)

    async def _fetch(self, wanted: Wanted, page: Request, cookies: list[Cookie]) -> Answer | None:
        if not (url := absolute_url(wanted.url)):
            return None
        self._cookies.take(page, cookies)
        request = sent_like(page, url).replace(method=wanted.method, body=wanted.post_data_buffer)
        request.headers.update({k: v for k, v in wanted.headers.items() if k not in _NOT_SENT})
        try:
            response = await follow(partial(self._download, page), request)
        except TussahError:
            return None
        if wanted.resource_type == "script" or _may_read(page, response):
            return await self._answer(response, url)
        return None

    async def _download(self, page: Request, request: Request) -> Response:
        if refusal := self._robots.refusal(request.url) or action_refusal(request.url):
            raise Refused(refusal)
        is_own = owner_of(request.url) == owner_of(page.url)
        response = await self._client.download(request, secrets=is_own)
        self._cookies.hear(response)
        return response

    async def _answer(self, response: Response, asked_for: str = "") -> Answer:
        names = {name.decode("latin-1").lower() for name in response.headers} - _NOT_RETURNED
        headers = {name: first_header(response, name) for name in names}
        if cookies := self._cookies.for_browser(asked_for or response.url):
            headers["set-cookie"] = cookies
        return {"status": response.status, "headers": headers, "body": response.body}

    async def _quit(self) -> None:
        with contextlib.suppress(Exception):  # Ctrl-C reaches the browser too.
            await self._running.aclose()

    async def close(self) -> None:
        await _run_on(self._loop, self._quit())
        self._loop.call_soon_threadsafe(self._loop.stop)


def _may_read(page: Request, response: Response) -> bool:
    """The same-origin rule, which Playwright lifts for the answers that it is handed."""
    origin = origin_of(absolute_url(page.url) or page.url)
    allowed = first_header(response, "Access-Control-Allow-Origin")
    return origin_of(response.url) == origin or allowed in ("*", origin)


async def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
