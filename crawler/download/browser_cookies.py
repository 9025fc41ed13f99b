"""Keeps the client's cookies and the browser's alike. Only the client's are ever sent."""

import time
from collections import defaultdict, deque
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import Response

from crawler.download.cookies import MAX_SENT, Cookies
from tussah_core.urls import host_of

if TYPE_CHECKING:
    from playwright.async_api import Cookie


class SharedCookies:
    def __init__(self, cookies: Cookies) -> None:
        self._cookies = cookies
        self._untold: defaultdict[str, deque[bytes]] = defaultdict(lambda: deque(maxlen=MAX_SENT))
        self._known: dict[tuple[str, str, str], Cookie] = {}

    def hear(self, response: Response) -> None:
        """Also of redirects and robots.txt, which the browser never sees."""
        if lines := response.headers.getlist("Set-Cookie"):
            self._untold[host_of(f"{response.url}/")].extend(lines)

    def for_browser(self, url: str) -> str:
        """The Set-Cookie header, a cookie to a line, for the next answer from this host."""
        return b"\n".join(self._untold.pop(host_of(f"{url}/"), ())).decode(errors="replace")

    def take(self, page: Request, held: "list[Cookie]") -> None:
        """Give the client what scripts have set or removed since the last call."""
        before = self._known
        self._known = {(c["domain"], c["path"], c["name"]): c for c in held if not c["httpOnly"]}
        for key in before.keys() - self._known.keys():
            self._set(page, before[key], seconds=0)
        for key, cookie in self._known.items():
            if cookie != before.get(key):
                expires = cookie["expires"]
                self._set(page, cookie, round(expires - time.time()) if expires > 0 else None)

    def _set(self, page: Request, cookie: "Cookie", seconds: int | None) -> None:
        domain = cookie["domain"]
        parts = [f"{cookie['name']}={cookie['value']}", f"Path={cookie['path']}"]
        parts += [f"Domain={domain}"] if domain.startswith(".") else []
        parts += ["Secure"] if cookie["secure"] else []
        parts += [] if seconds is None else [f"Max-Age={seconds}"]
        request = page.replace(url=f"https://{domain.lstrip('.')}/")
        self._cookies.keep(request, Response(request.url, headers={"Set-Cookie": "; ".join(parts)}))
