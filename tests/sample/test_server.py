import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from crawler.sample import server
from crawler.sample.server import serve_sample
from crawler.sample.web import build_web
from tussah_core.errors import TussahError
from tussah_core.topic.sample import SAMPLE_HOSTS, SAMPLE_START

SERVE_UNTIL_TOLD = """
import sys
from crawler.sample import server
server.SAMPLE_HOSTS = sys.argv[1:]
with server.serve_sample():
    print("up", flush=True)
    sys.stdin.read()
"""


def ask(connection, path, method="GET", **headers):
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    return response, response.read()


def server_name(host):
    with closing(HTTPConnection(host, timeout=10)) as connection:
        return ask(connection, "/")[0].getheader("Server")


@pytest.fixture
def own_host(monkeypatch):
    """A port that no other sample web on this computer shares."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    monkeypatch.setattr(server, "SAMPLE_HOSTS", [host])
    return host


def test_pages_robots_and_etags_over_one_connection():
    with serve_sample(), closing(HTTPConnection(SAMPLE_HOSTS[0], timeout=10)) as connection:
        response, body = ask(connection, "/")
        first = connection.sock
        assert body == build_web().files[SAMPLE_START].body
        assert ask(connection, "/", **{"If-None-Match": response.headers["ETag"]})[0].status == 304
        assert ask(connection, "/", "HEAD")[1] == b""
        assert ask(connection, "/missing")[0].status == 404
        assert b"Disallow: /account/" in ask(connection, "/robots.txt")[1]
        assert connection.sock is first


@pytest.mark.parametrize("other_leaves_first", [True, False])
def test_processes_share_the_ports_and_leave_in_any_order(own_host, other_leaves_first):
    command = [sys.executable, "-c", SERVE_UNTIL_TOLD, own_host]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline().strip() == b"up"
        with ExitStack() as ours:
            ours.enter_context(serve_sample())
            if other_leaves_first:
                other.communicate()
            else:
                ours.close()
            assert {server_name(own_host) for _ in range(10)} == {"TussahSample"}
    with pytest.raises(ConnectionError):
        server_name(own_host)


def test_another_program_on_a_port_is_named(own_host):
    port = int(own_host.split(":")[1])
    with HTTPServer(("127.0.0.1", port), BaseHTTPRequestHandler) as foreign:
        threading.Thread(target=foreign.handle_request, daemon=True).start()
        with pytest.raises(TussahError, match=f"port {port}, but another program"), serve_sample():
            pass
