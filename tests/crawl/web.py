"""Small sites on loopback, and real crawls of them."""

import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from textwrap import dedent

from crawler.store.pages import page_state
from index.catalog.database import Database
from index.catalog.records import Records
from tussah_core.topic.home import Home


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    path: str
    time: float
    headers: object


def redirect(to, status=302):
    return Reply(status=status, headers={"Location": to})


def links(*urls):
    return "".join(f'<li><a href="{url}">silk fabric {n}</a></li>' for n, url in enumerate(urls))


def hub(*urls, title="Silk fabric shop", head=""):
    return f"<html><head><title>{title}</title>{head}</head><h1>{title}</h1><ul>{links(*urls)}</ul>"


def product(name, price=88, *urls, head=""):
    name = f"Silk fabric {name}"
    offer = {"@type": "Offer", "price": str(price), "priceCurrency": "CNY"}
    data = json.dumps({"@type": "Product", "name": name, "sku": f"S-{name[12:]}", "offers": offer})
    return (
        f'<html><head><title>{name}</title>{head}<script type="application/ld+json">{data}</script>'
        f"</head><h1>{name}</h1><p>Price: ¥{price}</p><p>Pure mulberry silk, woven as {name}.</p>"
        f"<table><tr><td>Width</td><td>1.14 m</td></tr></table><nav>{links(*urls)}</nav>"
    )


def product_in_tree(path, count, name="", host=""):
    """The page at /p/N, in a binary tree of products: each is linked from one other only."""
    n = int(path[3:])
    later = (f"{host}/p/{m}" for m in (2 * n + 1, 2 * n + 2) if m < count)
    return product(f"{name}n{n}", n + 1, *later)


def fetches(sites):
    return Counter(s.url + path for s in sites for path in s.paths if path != "/robots.txt")


class Site:
    """Answers from `pages`: path to text, Reply, or a function of the Hit. "*" takes the rest."""

    def __init__(self, pages=None, tls=None):
        self.pages, self.hits = pages or {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                hit = Hit(self.path, time.time(), self.headers)
                site.hits.append(hit)
                reply = site.pages.get(self.path, site.pages.get("*"))
                reply = (reply(hit) if callable(reply) else reply) or Reply(status=404)
                reply = reply if isinstance(reply, Reply) else Reply(reply)
                body = reply.body.encode() if isinstance(reply.body, str) else reply.body
                self.send_response(reply.status)
                headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def handle(self):
                with suppress(OSError):  # The crawler hangs up on what it refuses.
                    super().handle()

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(64)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    @property
    def gaps(self):
        return [second.time - first.time for first, second in pairwise(self.hits)]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class Project:
    """A home with the one topic `trial`."""

    def __init__(self, root):
        (root / "topics").mkdir(parents=True, exist_ok=True)
        (root / "scrapy.cfg").write_text("[settings]\ndefault = crawler.settings\n")
        self.home, self.settings, self.env, self._sites = Home(root), {}, {}, []
        self.set(keywords=["silk", "mulberry"], crawl={"delay": 0})

    def site(self, pages=None, tls=None):
        self._sites.append(Site(pages, tls))
        return self._sites[-1]

    def set(self, **settings):
        self.settings |= settings
        self.home.topic_path("trial").write_text(json.dumps(self.settings), encoding="utf-8")

    def extend(self, code):
        """Gives the home settings of its own, which `code` ends."""
        (self.home.root / "scrapy.cfg").write_text("[settings]\ndefault = own\n")
        text = f"from crawler.settings import *\n{dedent(code)}"
        (self.home.root / "own.py").write_text(text, encoding="utf-8")
        self.env["PYTHONDONTWRITEBYTECODE"] = "1"  # A test may rewrite it within the second.

    def start(self, *command, **options):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", *command],
            cwd=self.home.root,
            env=os.environ | self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def run(self, *command, code=0, tracebacks=False):
        with self.start(*command) as process:
            try:
                output = process.communicate(timeout=180)[0]
            finally:
                process.kill()
        assert process.returncode == code, output
        assert tracebacks or "Traceback" not in output, output
        return output

    def crawl(self, *arguments, **expected):
        for site in self._sites:
            site.hits.clear()
        return self.run("scrapy", "crawl", "trial", *arguments, **expected)

    def database(self):
        return closing(Database.open(self.home, "trial"))

    def records(self):
        """The searchable records, by the last word of their names."""
        with self.database() as database:
            found = list(Records(database).where())
        by_name = {record.name.split()[-1]: record for record in found}
        assert len(by_name) == len(found), sorted(record.url for record in found)
        return by_name

    def products(self):
        return {name for name, record in self.records().items() if record.kind == "product"}

    def state(self, url):
        with self.database() as database:
            return page_state(database, url)

    def close(self):
        for site in self._sites:
            site.close()


def wait_for(condition, seconds=90):
    deadline = time.time() + seconds
    while not condition():
        assert time.time() < deadline, "It never happened."
        time.sleep(0.02)
