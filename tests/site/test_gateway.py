"""The real HTTP server's limits, in this process and with a small application behind it."""

import copy
import hashlib
import inspect
import json
import socket
import sys
import threading
import time
import tracemalloc
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPResponse
from unittest.mock import ANY
from urllib.parse import urlsplit

import pytest
from flask import Blueprint, Flask, request
from flask.logging import default_handler
from granian.net import SocketHolder
from werkzeug.test import create_environ

from tests.crawl.web import wait_for
from webapp.server import gateway, port
from webapp.server.capacity import CAN_FORK
from webapp.server.dispatch import Dispatcher
from webapp.server.port import Port
from webapp.server.turns import AT_ONCE

LARGE = 400  # Pieces of 100 kB: more than the system holds for a client that does not read.


@pytest.fixture
def app():
    app, console = Flask(__name__), Blueprint("console", __name__, url_prefix="/admin")
    app.bodies, app.waiting, app.ended, app.go = [], [], [], threading.Event()

    @app.get("/slow")
    @console.get("/slow")
    def slow():
        app.waiting.append(True)
        app.go.wait(30)
        return "done"

    @app.get("/large")
    def large():
        def pieces():
            try:
                yield from (bytes([n % 256]) * 100_000 for n in range(LARGE))
            finally:
                app.ended.append(True)

        return pieces()

    @app.route("/<path:_>", methods=["GET", "POST"])
    def echo(_):
        app.bodies.append(request.get_data())
        said = {"client": request.remote_addr, "url": request.url, "path": request.path}
        return said | {"cookies": request.cookies}

    app.register_blueprint(console)
    return app


@contextmanager
def serving(app, host="127.0.0.1", prefix="", proxy=None):
    """Yields a function that sends bytes over a new connection."""
    with closing(Port(host, 0, 1)) as listening, ExitStack() as stack:
        address = urlsplit(listening.open())
        server = gateway.Gateway(Dispatcher(app, 1), prefix, proxy)
        stack.enter_context(server.serving(listening.sockets[0]))

        def send(data):
            client = socket.create_connection((address.hostname, address.port), 10)
            stack.enter_context(client).sendall(data)
            return client

        yield send


def head(path="/a", *headers, method="GET"):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: here", *headers, "", ""]).encode()


def post(*headers):
    return head("/a", *headers, method="POST")


def answer(client):
    response = HTTPResponse(client)
    response.begin()
    return response.status, response.read()


def echoed(client):
    return json.loads(answer(client)[1])


@pytest.mark.parametrize(
    ("proxy", "sent", "client", "url"),
    [
        (None, "192.0.2.1", "127.0.0.1", "http://here/a"),
        ("192.0.2.7", "192.0.2.1", "127.0.0.1", "http://here/a"),
        ("127.0.0.1", "192.0.2.66, 192.0.2.1:5000", "192.0.2.1", "https://portal.example/a"),
        ("*", "[2001:db8::1]:5000", "2001:db8::1", "https://portal.example/a"),
        ("*", "2001:db8::1", "2001:db8::1", "https://portal.example/a"),
    ],
)
def test_only_the_named_proxys_own_headers_are_believed(app, proxy, sent, client, url):
    headers = [f"X-Forwarded-For: {sent}", "X_Forwarded_For: 192.0.2.66"]
    headers += ["X-Forwarded-Proto: https", "X-Forwarded-Host: portal.example"]
    with serving(app, proxy=proxy) as send:
        said = echoed(send(head("/a", *headers)))
    assert (said["client"], said["url"]) == (client, url)


def test_paths_and_cookies_arrive_as_they_were_meant(app):
    paths = {"/find/a": "/a", "/finder": "/finder", "//find/%E4%B8%9D": "/丝", "/%FF": "/\ufffd"}
    with serving(app, prefix="/find") as send:
        assert {path: echoed(send(head(path)))["path"] for path in paths} == paths
        said = echoed(send(head("/a?q=丝", "Cookie: a=1", "Cookie: city=北京; b=2", "X-Odd: 丝")))
        assert said["url"] == "http://here/find/a?q=丝"
        assert said["cookies"] == {"a": "1", "city": ANY, "b": "2"}


def test_the_applications_errors_reach_the_log(app, monkeypatch, capsys):
    app.add_url_rule("/fault", "fault", lambda: 1 / 0)
    monkeypatch.setattr(app.logger, "handlers", [default_handler])  # As outside pytest.
    with serving(app) as send:
        assert answer(send(head("/fault")))[0] == 500
    logged = capsys.readouterr().err
    assert "Exception on /fault" in logged and "Logging error" not in logged


@pytest.mark.parametrize(
    ("system", "names"),
    [
        ("linux", "fd uds backlog"),
        ("freebsd14", "fd uds backlog"),
        ("darwin", "fd uds"),
        ("win32", "fd"),
    ],
)
def test_granian_is_given_a_socket_as_its_build_for_each_system_takes_it(system, names):
    assert 1 + len(gateway._holder_arguments(system)) == len(names.split())
    if system == sys.platform:
        assert list(inspect.signature(SocketHolder).parameters) == names.split()


def test_it_listens_on_ipv6(app):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This machine has no IPv6.")
    with serving(app, "::1") as send:
        assert echoed(send(head()))["client"] == "::1"


def test_a_body_reaches_the_application_whole_or_not_at_all(app, monkeypatch):
    monkeypatch.setattr(gateway, "_LARGEST_BODY", 1_000_000)
    chunked, large = post("Transfer-Encoding: chunked"), b"x" * 1_000_000
    with serving(app) as send:
        assert answer(send(chunked + b"2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"))[0] == 200
        assert answer(send(post("Content-Length: 0")))[0] == 200
        asking = send(post(f"Content-Length: {len(large)}", "Expect: 100-continue"))
        assert asking.recv(100).startswith(b"HTTP/1.1 100")
        asking.sendall(large)
        assert answer(asking)[0] == 200
        assert answer(send(post("Content-Length: 1000001")))[0] == 413
        assert answer(send(chunked + b"F4241\r\nx" + large))[0] == 413
        for cut in (chunked + b"2\r\nab\r\n", post("Content-Length: 9") + b"ab"):
            (client := send(cut)).shutdown(socket.SHUT_WR)
            assert answer(client)[0] == 400
        assert answer(send(b"not HTTP\r\n\r\n"))[0] == 400
    assert app.bodies == [b"abc", b"", large]


def test_clients_that_fall_silent_are_let_go(app, monkeypatch):
    monkeypatch.setattr(gateway, "PATIENCE_SECONDS", 0.5)
    with serving(app) as send:
        idle, halfway, kept_alive = send(b""), send(b"GET /a HT"), send(head())
        uploading, not_reading = send(post("Content-Length: 9") + b"ab"), send(head("/large"))
        assert (answer(kept_alive)[0], answer(uploading)[0]) == (200, 408)
        assert [each.recv(1) for each in (idle, halfway, kept_alive, uploading)] == [b""] * 4
        wait_for(lambda: app.ended)
        with pytest.raises(Exception, match=r"IncompleteRead|reset"):
            answer(not_reading)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has these options.")
def test_the_connection_of_a_client_that_has_stopped_reading_is_dropped(app, monkeypatch):
    monkeypatch.setattr(port, "PATIENCE_SECONDS", 0.25)
    with serving(app) as send:
        client = send(head("/large"))
        wait_for(lambda: app.ended)
        with pytest.raises(ConnectionResetError):
            answer(client)


def test_a_large_download_is_made_as_it_is_read(app):
    with serving(app) as send:
        client = send(head("/large"))
        time.sleep(0.2)
        assert not app.ended
        assert answer(client)[1] == b"".join(bytes([n % 256]) * 100_000 for n in range(LARGE))


def test_slow_clients_and_a_slow_console_hold_up_no_search(app, monkeypatch):
    monkeypatch.setattr(gateway, "TRANSFERS", many := AT_ONCE + 2)
    with serving(app) as send:
        for _ in range(100):
            send(b"GET /a HT")
        editors = [send(head("/admin/slow")) for _ in range(many)]
        wait_for(lambda: len(app.waiting) == AT_ONCE)
        for _ in range(many):
            assert send(head("/large")).recv(12) == b"HTTP/1.1 200"
            assert send(post("Content-Length: 9", "Expect: 100-continue")).recv(12).endswith(b"100")
        assert answer(send(head("/large")))[0] == 503
        assert answer(send(post("Content-Length: 1") + b"a"))[0] == 503
        assert answer(send(head()))[0] == 200
        assert len(app.waiting) == AT_ONCE
        app.go.set()
        assert {answer(editor) for editor in editors} == {(200, b"done")}


@pytest.mark.skipif(not CAN_FORK, reason="Only Linux has several workers.")
def test_a_body_goes_to_the_consoles_worker_without_being_held_in_memory(app, tmp_path):
    @app.post("/admin/digest")
    def digest():
        return hashlib.file_digest(request.stream, "sha256").hexdigest()

    (path := tmp_path / "body").write_bytes(body := bytes(range(256)) * 40_000)
    dispatcher = Dispatcher(app, 2)
    first = copy.copy(dispatcher)
    first.become(0)
    dispatcher.become(1)
    with path.open("rb") as file, ExitStack() as stack:
        environ = create_environ("/admin/digest", method="POST", input_stream=file)
        del environ["wsgi.errors"]
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        assert dispatcher(environ).body == [hashlib.sha256(body).hexdigest().encode()]
        assert tracemalloc.get_traced_memory()[1] < len(body) / 4


def test_slow_searches_let_others_by_until_too_many_run(app):
    with serving(app) as send:
        slow = [send(head("/slow")) for _ in range(AT_ONCE - 1)]
        wait_for(lambda: len(app.waiting) == AT_ONCE - 1)
        assert answer(send(head()))[0] == 200
        slow += [send(head("/slow")) for _ in range(2)]
        wait_for(lambda: len(app.waiting) == AT_ONCE)
        time.sleep(0.2)
        assert len(app.waiting) == AT_ONCE
        app.go.set()
        assert {answer(each) for each in slow} == {(200, b"done")}
