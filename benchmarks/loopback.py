"""Sites on loopback for the crawl benchmarks, served by a process of their own."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tussah_core.topic.home import Home

# Given every site's address, the number of the one asked, and the path. Gives status and body.
Pages = Callable[[list[str], int, str], tuple[int, bytes]]
TOPIC = "bench"


@dataclass
class Web:
    urls: list[str]
    # (site, path, time) of each request, filled in when the block ends.
    hits: list[tuple[int, str, float]] = field(default_factory=list)


async def _serve(pages: Pages, count: int, latency: float, pipe: Connection) -> None:
    urls: list[str] = []
    hits = []

    async def answer(site: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)[1].decode()
                hits.append((site, path, time.time()))
                status, body = (404, b"") if path == "/robots.txt" else pages(urls, site, path)
                if latency:
                    await asyncio.sleep(latency)
                head = f"HTTP/1.1 {status} -\r\nContent-Length: {len(body)}\r\n"
                writer.write(
                    f"{head}Content-Type: text/html; charset=utf-8\r\n\r\n".encode() + body
                )
        except (asyncio.IncompleteReadError, asyncio.CancelledError, OSError):
            writer.close()

    for site in range(count):
        server = await asyncio.start_server(lambda r, w, n=site: answer(n, r, w), "127.0.0.1", 0)
        urls.append(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    pipe.send(urls)
    await asyncio.to_thread(pipe.recv)
    pipe.send(hits)


@contextmanager
def serving(pages: Pages, count: int = 1, latency: float = 0) -> Iterator[Web]:
    context = get_context("fork")
    ours, theirs = context.Pipe()
    server = context.Process(target=lambda: asyncio.run(_serve(pages, count, latency, theirs)))
    server.start()
    try:
        web = Web(ours.recv())
        yield web
        ours.send(None)
        web.hits = ours.recv()
    finally:
        server.kill()


def make_home(root: Path, **topic: Any) -> Home:
    (root / "topics").mkdir(parents=True)
    (root / "scrapy.cfg").write_text("[settings]\ndefault = crawler.settings\n")
    (root / "topics" / f"{TOPIC}.yaml").write_text(json.dumps(topic))
    return Home(root)


def start_crawl(home: Home, name: str = TOPIC) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "scrapy", "crawl", name, "-L", "ERROR"]
    return subprocess.Popen(command, cwd=home.root)


def shop_page(urls: list[str], site: int, path: str) -> tuple[int, bytes]:
    """Endless shops. Each product links to ten more, one of them on the next site."""
    n = int(path.rpartition("/")[2] or 0)
    # Letters, because pages that differ only in their numbers are rightly taken for a trap.
    name = "".join(chr(97 + int(digit)) for digit in f"{site}0{n}")
    targets = [f"/p/{3 * n + step}" for step in range(1, 4)]
    targets += [f"/p/{n * step // 7}" for step in range(6)] + [f"{urls[site - 1]}/p/{n}"]
    links = "".join(f'<li><a href="{url}">Silk fabric {url[-3:]}</a>' for url in targets)
    offer = {"@type": "Offer", "price": str(20 + n % 300), "priceCurrency": "CNY"}
    data = json.dumps({"@type": "Product", "name": f"Silk {name}", "sku": name, "offers": offer})
    return 200, (
        f'<title>Silk {name}</title><script type="application/ld+json">{data}</script>'
        f"<h1>Silk {name}</h1><p>Price: ¥{offer['price']}</p><p>Mulberry silk, style {name}.</p>"
        f"<table><tr><td>Width<td>{90 + n % 60} cm</table><nav><ul>{links}</ul></nav>"
    ).encode()
