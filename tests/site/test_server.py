import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from flask import session

from webapp.app import create_app

FORWARDED = {"X-Forwarded-Host": "portal.example", "X-Forwarded-Proto": "https"}
SERVE = [sys.executable, "-m", "tussah", "serve"]


@pytest.fixture
def home(home):
    (home.root / "topics" / "tea.yaml").write_text("keywords: [tea]")
    return home


@contextmanager
def serving(*options):
    """Yields the server's address, and what it printed before that."""
    command = [*SERVE, "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while (line := server.stdout.readline()) and not line.startswith("Serving"):
                said += line
            yield re.search(r"http://\S+", line)[0], said
        finally:
            server.terminate()
    assert server.returncode == 0 or os.name == "nt"


def fetch(url, headers=FORWARDED):
    with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
        return response.read().decode(), response.headers


def test_it_serves_the_good_topics_and_the_sample_web_and_ignores_forwarded_headers(home):
    from tussah_core.topic.sample import SAMPLE_START

    (home.root / "topics" / "demo.yaml").write_text("keywords: [silk]\nseeds: [sample]")
    (home.root / "topics" / "broken.yaml").write_text("keywrds: [tea]")
    with serving() as (address, said):
        assert address.startswith("http://127.0.0.1:")
        assert "broken is unavailable" in said
        assert "sample data" in said and "tussah password" in said
        assert f"{address}tea/?q=" in fetch(f"{address}tea/opensearch.xml")[0]
        assert '"total":0' in fetch(f"{address}api/tea/search")[0]
        assert "<html" in fetch(SAMPLE_START)[0]


def test_it_works_under_a_prefix_behind_a_named_proxy(home):
    with serving("--prefix", "find/", "--proxy", "127.0.0.1") as (address, _):
        page, headers = fetch(f"{address}tea/?lang=zh")
        links = re.findall(r'(?:href|src|action|data-suggest)="(/[^"]*)', page)
        assert len(links) > 8
        assert all(link.startswith("/find/") for link in links)
        assert {"Secure", "HttpOnly", "Path=/find"} <= set(headers["Set-Cookie"].split("; "))
        # The proxy may pass the prefix on, or take it off.
        for root in (address, address.removesuffix("find/")):
            assert "https://portal.example/find/tea/?q=" in fetch(f"{root}tea/opensearch.xml")[0]


def test_a_taken_port_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*SERVE, "--port", port], capture_output=True, text=True, timeout=60)
    assert f"Error: Cannot listen on 127.0.0.1, port {port}" in done.stderr


def test_the_secret_key_is_private_and_kept_and_the_session_cookie_is_safe(home):
    app = create_app(home)
    assert len(app.secret_key) == 64
    assert create_app(home).secret_key == app.secret_key
    assert os.name == "nt" or (home.root / "data" / "secret.key").stat().st_mode & 0o077 == 0
    app.add_url_rule("/remember", "remember", lambda: session.setdefault("a", "b"))
    cookie = app.test_client().get("/remember", "https://localhost/find").headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/find"} <= set(cookie.split("; "))
