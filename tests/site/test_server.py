"""`tussah serve` as a process. Its limits on single requests are in test_gateway.py."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from filelock import FileLock
from flask import session
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from index.usage.log import UsageLog
from tests.console.editor import PASSWORD
from tests.crawl.web import wait_for
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from webapp.app import create_app
from webapp.console.attempts import PER_VISITOR
from webapp.console.password import Password
from webapp.server import capacity
from webapp.server.port import Port

FORWARDED = {"X-Forwarded-Host": "portal.example", "X-Forwarded-Proto": "https"}
SERVE = [sys.executable, "-m", "tussah", "serve"]
linux = pytest.mark.skipif(not capacity.CAN_FORK, reason="Only Linux has several workers.")


@pytest.fixture
def home(home):
    (home.root / "topics" / "tea.yaml").write_text("keywords: [tea]")
    return home


@contextmanager
def serving(home, *options):
    """Yields the server's process, with its address and what it printed before that."""
    command = [*SERVE, "--port", "0", *options]
    with subprocess.Popen(
        command, cwd=home.root, stdout=subprocess.PIPE, encoding="utf-8", start_new_session=True
    ) as server:
        try:
            server.said, server.home = "", home
            while (line := server.stdout.readline()) and not line.startswith("Serving"):
                server.said += line
            server.address = re.search(r"http://\S+", line)[0]
            yield server
        finally:
            server.terminate()


def fetch(url, headers=FORWARDED):
    with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
        return response.read().decode(), response.headers


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def family(pid):
    return [each for child in children(pid) for each in (child, *family(child))]


def is_running(pid):
    with suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text()
        return "(zombie)" not in status or "Threads:\t1\n" not in status
    return False


class Visitor:
    """Makes a new connection for each request, so that they reach all the workers."""

    def __init__(self, server, address="192.0.2.1"):
        self.port, self.cookies = urlsplit(server.address).port, SimpleCookie()
        self.headers = {"X-Forwarded-For": address}

    def ask(self, path, body=None, kind="application/x-www-form-urlencoded"):
        cookie = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        headers = self.headers | {"Cookie": cookie, "Content-Type": kind}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
        self.cookies.load(response.getheader("Set-Cookie", ""))
        return response

    def token(self, path):
        return re.search(r'name="csrf_token" value="(.*?)"', self.ask(path).text)[1]

    def post(self, path, page, **form):
        return self.ask(path, urlencode(form | {"csrf_token": self.token(page)}))

    def sign_in(self, password=PASSWORD):
        return self.post("/admin/sign-in", "/admin/sign-in", password=password)

    def counted(self, view):
        pattern = rf'_count{{status="200",view="{view}"}} (.*)'
        found = re.findall(pattern, self.ask("/_metrics").text)
        return sum(map(float, found))


def test_it_serves_the_good_topics_and_the_sample_web_and_ignores_forwarded_headers(home):
    from tussah_core.topic.sample import SAMPLE_START

    (home.root / "topics" / "demo.yaml").write_text("keywords: [silk]\nseeds: [sample]")
    (home.root / "topics" / "broken.yaml").write_text("keywrds: [tea]")
    with serving(home) as server:
        address, said = server.address, server.said
        assert address.startswith("http://127.0.0.1:")
        assert "broken is unavailable" in said
        assert "sample data" in said and "tussah password" in said
        assert f"{address}tea/?q=" in fetch(f"{address}tea/opensearch.xml")[0]
        assert '"total":0' in fetch(f"{address}api/tea/search")[0]
        assert "<html" in fetch(SAMPLE_START)[0]
        if capacity.CAN_FORK:  # Ctrl-C goes to the whole group.
            started = family(server.pid)
            os.killpg(server.pid, signal.SIGINT)
            assert server.wait(60) == 0
            assert not any(map(is_running, started))


def test_one_worker_serves_under_a_prefix_behind_a_named_proxy(home):
    with serving(home, "--prefix", "find/", "--proxy", "127.0.0.1", "--workers", "1") as server:
        address = server.address
        page, headers = fetch(f"{address}tea/?lang=zh&q=green")
        links = re.findall(r'(?:href|src|action|data-suggest)="(/[^"]*)', page)
        assert len(links) > 8
        assert all(link.startswith("/find/") for link in links)
        assert {"Secure", "HttpOnly", "Path=/find"} <= set(headers["Set-Cookie"].split("; "))
        # The proxy may pass the prefix on, or take it off.
        for root in (address, address.removesuffix("find/")):
            assert "https://portal.example/find/tea/?q=" in fetch(f"{root}tea/opensearch.xml")[0]
    if os.name != "nt":
        assert server.returncode == 0
        with closing(UsageLog(home.data("tea"))) as log:
            assert [each.query for each in log.top_searches()] == ["green"]


def test_a_taken_port_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*SERVE, "--port", port], capture_output=True, text=True, timeout=60)
    assert f"Error: Cannot listen on 127.0.0.1, port {port}" in done.stderr


@linux
def test_a_signal_during_a_fork_stops_the_server(home):
    script = (
        "import os, signal; from tussah.cli import main; "
        "os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM)); main()"
    )
    command = [sys.executable, "-c", script, "serve", "--port", "0", "--workers", "2"]
    done = subprocess.run(command, cwd=home.root, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@linux
def test_the_port_opens_late_and_is_not_shared_with_another_server():
    with closing(Port("127.0.0.1", 0, 2)) as first:
        assert first.sockets[0][0].getsockname()[1] == 0
        number = urlsplit(first.open()).port
        assert {sockets[0].getsockname()[1] for sockets in first.sockets} == {number}
        with closing(Port("127.0.0.1", number, 2)) as second, pytest.raises(TussahError) as raised:
            second.open()
    assert raised.value.code == "process.cannot_listen"


@linux
def test_the_number_of_workers_follows_cores_quotas_and_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(capacity, "_control_groups", lambda: [tmp_path])
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 9})
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": 4096, "SC_PHYS_PAGES": 1 << 30}.get)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert capacity.usual_workers(1) == 3
    with monkeypatch.context() as large:
        large.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
        large.setenv("TUSSAH_DATABASE_URL", "postgresql:///tussah")
        assert [capacity.usual_workers(topics) for topics in (1, 3, 20)] == [8, 2, 1]
    (tmp_path / "cpu.max").write_text("150000 100000\n")
    assert capacity.usual_workers(1) == 2
    (tmp_path / "memory.max").write_text("50000000\n")
    assert capacity.usual_workers(1) == 1


@pytest.fixture(scope="module")
def several(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    (home.root / "topics").mkdir()
    (home.root / "scrapy.cfg").touch()
    for name in ("tea", "old"):
        home.topic_path(name).write_text("keywords: [tea]")
    Password(home).set(PASSWORD)
    with serving(home, "--workers", "3", "--proxy", "127.0.0.1") as server:
        yield server


@linux
class TestSeveralWorkers:
    """They share one server, which the last of them kills."""

    def test_metrics_and_the_log_count_every_worker_and_one_indexer_runs(self, several):
        assert len(children(several.pid)) == 3 and len(family(several.pid)) == 4
        visitors = [Visitor(several, f"192.0.2.{n % 2}") for n in range(30)]
        assert {each.ask("/api/tea/search?q=green").status for each in visitors} == {200}
        assert {each.counted("api.search") for each in visitors} == {30}
        assert visitors[0].ask("/_metrics").text.count("process_cpu_seconds_total{") == 3
        assert json.loads(visitors[0].ask("/_health").text)["status"] == "ok"
        with closing(UsageLog(several.home.data("tea"))) as log:
            wait_for(lambda: [each.searches for each in log.top_searches()] == [30])

    def test_wrong_passwords_are_counted_once_for_all(self, several):
        guesser = Visitor(several, "192.0.2.9")
        statuses = [guesser.sign_in("wrong").status for _ in range(PER_VISITOR + 8)]
        assert statuses == [403] * PER_VISITOR + [429] * 8

    def test_two_exports_at_once_is_a_limit_for_all(self, several):
        buyer, data = Visitor(several), several.home.root / "data"
        with FileLock(data / "export.0.lock"):
            with FileLock(data / "export.1.lock"):
                assert {buyer.ask("/tea/export.csv").status for _ in range(8)} == {429}
            assert buyer.ask("/tea/export.csv").status == 200

    def test_an_upload_is_found_from_every_worker_and_reaches_every_search(self, several, tmp_path):
        editor, lists = Visitor(several), "/admin/topics/tea/lists"
        assert editor.sign_in().status == 303
        (tmp_path / "a.csv").write_text("name,price,currency\nGreen tea,5,USD\n")
        with (tmp_path / "a.csv").open("rb") as file:
            form = {"csrf_token": editor.token(lists), "list": "Spring", "confirm": "1"}
            boundary, body = encode_multipart(form | {"file": FileStorage(file, "a.csv")})
        kind = f"multipart/form-data; boundary={boundary}"
        preview = editor.ask("/admin/topics/tea/upload", body, kind).getheader("Location")
        wait_for(lambda: "Green tea" in editor.ask(preview).text)
        assert all("Green tea" in editor.ask(preview).text for _ in range(8))
        assert editor.ask(preview, urlencode(form)).status == 303
        wait_for(lambda: '"total":1' in editor.ask("/api/tea/search").text)
        assert all('"total":1' in editor.ask("/api/tea/search").text for _ in range(12))

    def test_every_worker_follows_a_topic_that_is_hidden_and_then_deleted(self, several):
        editor, buyer, page = Visitor(several), Visitor(several), "/admin/topics/old/manage"
        editor.sign_in()
        editor.post("/admin/topics/old/hide", page)
        assert {buyer.ask("/old/").status for _ in range(12)} == {404}
        assert {editor.ask("/old/").status for _ in range(12)} == {200}
        assert editor.post("/admin/topics/old/delete", page, confirm="old").status == 303
        assert {editor.ask("/old/").status for _ in range(12)} == {404}

        def is_held(worker):
            files = map(os.path.realpath, Path(f"/proc/{worker}/fd").iterdir())
            return any("/old" in name for name in files)

        wait_for(lambda: not any(map(is_held, children(several.pid))))

    def test_the_workers_outlast_more_connections_than_they_have_files_for(self, several):
        import resource

        workers, visitor = children(several.pid), Visitor(several)
        with ExitStack() as stack:
            for worker in workers:
                limits = resource.prlimit(worker, resource.RLIMIT_NOFILE)
                resource.prlimit(worker, resource.RLIMIT_NOFILE, (80, limits[1]))
                stack.callback(resource.prlimit, worker, resource.RLIMIT_NOFILE, limits)
            for _ in range(300):
                stack.enter_context(socket.create_connection(("127.0.0.1", visitor.port)))
            time.sleep(0.6)
        assert {visitor.ask("/api/tea/search").status for _ in range(8)} == {200}
        assert children(several.pid) == workers

    def test_dead_workers_are_replaced_and_no_new_request_or_count_is_lost(self, several):
        visitor, started = Visitor(several), family(several.pid)
        visitor.ask("/api/tea/search")
        before = visitor.counted("api.search")
        for worker in children(several.pid):
            os.kill(worker, signal.SIGKILL)
        wait_for(lambda: not any(map(is_running, started)))
        assert {visitor.ask("/api/tea/search").status for _ in range(20)} == {200}
        assert {visitor.ask("/admin/sign-in").status for _ in range(8)} == {200}
        assert visitor.counted("api.search") == before + 20
        wait_for(lambda: len(family(several.pid)) == 4)

    def test_nothing_outlives_a_killed_parent(self, several):
        started = family(several.pid)
        Visitor(several).ask("/api/tea/search?q=last")
        several.kill()
        wait_for(lambda: not any(map(is_running, started)))
        with pytest.raises(ConnectionRefusedError):
            Visitor(several).ask("/")
        with closing(UsageLog(several.home.data("tea"))) as log:
            assert "last" in [each.query for each in log.top_searches()]


def test_the_secret_key_is_private_and_kept_and_the_session_cookie_is_safe(home):
    app = create_app(home)
    assert len(app.secret_key) == 64
    assert create_app(home).secret_key == app.secret_key
    assert os.name == "nt" or (home.root / "data" / "secret.key").stat().st_mode & 0o077 == 0
    app.add_url_rule("/remember", "remember", lambda: session.setdefault("a", "b"))
    cookie = app.test_client().get("/remember", "https://localhost/find").headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/find"} <= set(cookie.split("; "))
