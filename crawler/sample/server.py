"""Serves the sample web. Any number of processes may do so at once, sharing its ports."""

import selectors
import socket
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from crawler.sample.web import build_web
from tussah_core.errors import TussahError
from tussah_core.topic.sample import SAMPLE_HOSTS

_SERVER_NAME = "TussahSample"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Headers and body leave together.
    wbufsize = -1
    timeout = 300

    def do_HEAD(self) -> bytes:
        address, port = self.connection.getsockname()
        page = build_web().files.get(f"http://{address}:{port}{self.path}")
        body = page.body if page else b"Not found"
        tag = f'"{zlib.crc32(body):08x}"'
        unchanged = page and self.headers["If-None-Match"] == tag
        found = HTTPStatus.OK if page else HTTPStatus.NOT_FOUND
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else found)
        self.send_header("ETag", tag)
        if not unchanged:
            self.send_header("Content-Type", page.content_type if page else "text/plain")
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return b"" if unchanged else body

    def do_GET(self) -> None:
        self.wfile.write(self.do_HEAD())

    def version_string(self) -> str:
        return _SERVER_NAME

    def log_message(self, format: str, *args: Any) -> None:
        """Requests to the sample web are not worth a line."""


class _Server(ThreadingTCPServer):
    # Windows has no SO_REUSEPORT, but there SO_REUSEADDR shares a port.
    allow_reuse_address = True
    allow_reuse_port = True
    daemon_threads = True
    request_queue_size = 128
    timeout = 0

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def _is_foreign(address: str, port: int) -> bool:
    """Whether something other than a sample web listens on the port."""
    # Windows takes seconds to refuse a connection.
    with closing(HTTPConnection(address, port, timeout=0.05)) as connection:
        try:
            connection.connect()
        except OSError:
            return False
        try:
            connection.sock.settimeout(5)
            connection.request("HEAD", "/robots.txt")
            return connection.getresponse().getheader("Server") != _SERVER_NAME
        except ConnectionError:
            # Most likely a Tussah process that is just exiting. If not, binding fails.
            return False
        except (OSError, HTTPException):
            return True


def _listen(host: str) -> _Server:
    address, port = host.split(":")
    if not _is_foreign(address, int(port)):
        with suppress(OSError):
            return _Server((address, int(port)), _Handler)
    raise TussahError("crawl.sample_port", port=port)


def _accept(servers: list[_Server], stop: socket.socket) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(stop, selectors.EVENT_READ)
        for server in servers:
            selector.register(server, selectors.EVENT_READ, server)
        while True:
            for key, _ in selector.select():
                if key.fileobj is stop:
                    return
                key.data.handle_request()


@contextmanager
def serve_sample() -> Iterator[None]:
    """Serves the sample web from background threads until the block ends."""
    build_web()
    with ExitStack() as stack:
        servers = [stack.enter_context(_listen(host)) for host in SAMPLE_HOSTS]
        stop, stopper = map(stack.enter_context, socket.socketpair())
        thread = threading.Thread(target=_accept, args=(servers, stop), daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stopper.send, b".")
        yield
