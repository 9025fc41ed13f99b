"""Runs the application on waitress, with the indexer, the schedule and the sample web beside it."""

import gc
import logging
import re
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from flask import Flask
from waitress import create_server
from waitress.channel import HTTPChannel

from crawler.sample import serving_sample_web
from index.indexer import following
from tussah_core.errors import TussahError, os_cause
from tussah_core.processes import interrupt_on_terminate
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from webapp.app import create_app
from webapp.console.password import Password
from webapp.console.schedule import crawling_on_schedule
from webapp.language import LANGUAGES
from webapp.security import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

THREADS = 8


class _Channel(HTTPChannel):  # type: ignore[misc]
    """Leaves sending to the thread that answers, which wakes the main loop when it is done.

    Otherwise the loop spins on that thread's output, and takes the interpreter from it.
    """

    def writable(self) -> bool:
        if self.requests and self.total_outbufs_len < self.adj.outbuf_high_watermark:
            return bool(self.will_close)
        return bool(super().writable())


def run_server(
    home: Home,
    host: str,
    port: int,
    prefix: str,
    proxy: str | None,
    say: Callable[[str], None],
    *,
    crawls: bool,
) -> None:
    """Serves until Ctrl-C or SIGTERM. The port opens once searches are at full speed."""
    if not re.fullmatch(r"/?([\w.~-]+(/|$))*", prefix, re.ASCII):
        raise TussahError("process.bad_prefix", prefix=prefix)
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    interrupt_on_terminate()  # So that the indexer stops too and the search log is written.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no fault.

    app = create_app(home)
    collections = app.extensions["collections"]
    with ExitStack() as stack:
        stack.callback(collections.close)
        stack.enter_context(following(home))
        stack.enter_context(serving_sample_web(_check_topics(home, say)))
        collections.warm()
        _warm_pages(app)
        gc.freeze()  # What is loaded stays, so later collections need not walk it.
        server = _listen(app, host, port, prefix, proxy)
        stack.callback(server.close)
        addresses = getattr(server, "effective_listen", None)
        port = addresses[0][1] if addresses else server.effective_port
        shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host) or _in_url(host)
        if not Password(home).hashed():  # Its own page is public, so it names no command.
            say("The console at /admin/ is closed until you run `tussah password`.")
        say(f"Serving at http://{shown}:{port}{prefix}/ until Ctrl-C.")
        if crawls:
            stack.enter_context(crawling_on_schedule(app, say))
        server.run()


def _check_topics(home: Home, say: Callable[[str], None]) -> list[Topic]:
    """Reports broken topic files, and returns the others' topics."""
    topics = []
    for name in home.names():
        try:
            topics.append(home.topic(name))
            if topics[-1].uses_sample:
                say(f"{name} shows sample data until its topic file has real seeds.")
        except TussahError as error:
            say(f"{name} is unavailable until its topic file is mended: {error}")
    return topics


def _warm_pages(app: Flask) -> None:
    for name in app.jinja_env.list_templates():
        if not name.startswith("console/"):
            app.jinja_env.get_template(name)
    for code in LANGUAGES:
        app.test_client().get("/", query_string={"lang": code})


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _listen(app: Flask, host: str, port: int, prefix: str, proxy: str | None) -> Any:
    # Without these, waitress drops every forwarded header.
    forwarded = {
        "trusted_proxy": proxy,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto x-forwarded-host",
    }
    sockets: dict[int, Any] = {}
    try:
        if sys.platform == "win32":  # There, waitress would share a port that is in use.
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host.strip("[]"), port), family=family).close()
        server = create_server(
            app,
            map=sockets,
            listen=f"{_in_url(host)}:{port}",
            url_prefix=prefix,
            threads=THREADS,
            connection_limit=400,
            channel_timeout=30,
            max_request_body_size=MAX_UPLOAD_BYTES + MAX_BODY_BYTES,
            ident="Tussah",
            **(forwarded if proxy else {}),
        )
    except (OSError, ValueError) as error:
        cause = os_cause(error) if isinstance(error, OSError) else str(error)
        raise TussahError("process.cannot_listen", host=host, port=port, cause=cause) from error
    for listener in sockets.values():
        listener.channel_class = _Channel
    return server
