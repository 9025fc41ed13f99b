"""Real PostgreSQL and OpenSearch servers on loopback, each in a temporary folder."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

# Where .ci/install-servers puts OpenSearch.
CACHE = Path(os.environ.get("TUSSAH_SERVERS", "/var/tmp/tussah-servers"))
START_SECONDS = 240


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def find(program, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    if found := shutil.which(program, path=path):
        return Path(found).resolve()
    raise RuntimeError(f"{program} is not on PATH. Run .ci/install-servers.")


def ordinary_user():
    """Arguments for `subprocess`. Both servers refuse to run as root."""
    if os.geteuid():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def hand_over(folder):
    if user := ordinary_user():
        for path in [folder, *folder.rglob("*")]:
            os.chown(path, user["user"], user["group"])


class Server:
    def __init__(self, process, log, url, probe):
        self.process, self.log, self.url, self.probe = process, log, url, probe

    def wait(self):
        """The server's address, once it answers."""
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.probe(self.url).close()
            except (OSError, psycopg.OperationalError):
                time.sleep(0.2)
            else:
                return self.url
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()[-4000:]}")


@contextmanager
def running(command, folder, url, probe, stop, env=None):
    log = folder / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdout=output, stderr=output, **ordinary_user()
        )
    try:
        yield Server(process, log, url, probe)
    finally:
        process.send_signal(stop)
        process.wait()


@contextmanager
def postgres():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, port = find("initdb", *debian), free_port()
    with tempfile.TemporaryDirectory(prefix="tussah-postgres-") as name:
        folder = Path(name)
        hand_over(folder)
        options = ["--username=tussah", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        # Most real servers do not sort text by code point, as SQLite does.
        options += ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        subprocess.run(
            [initdb, *options, "data"],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **ordinary_user(),
        )
        command = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port)]
        command += ["-k", "", "-c", "fsync=off"]
        url = f"postgresql://tussah@127.0.0.1:{port}/postgres"
        with running(command, folder, url, psycopg.connect, signal.SIGQUIT) as server:
            yield server


@contextmanager
def opensearch(tuned=False):
    """Untuned, it starts sooner: a short run never earns back the optimising compiler's time."""
    program, port = find("opensearch", CACHE / "opensearch/bin"), free_port()
    installed = program.parents[1]
    with tempfile.TemporaryDirectory(prefix="tussah-opensearch-") as name:
        folder = Path(name)
        config = shutil.copytree(installed / "config", folder / "config")
        # The stock options write logs and dumps into the installation.
        stock = (config / "jvm.options").read_text().splitlines()
        kept = [line for line in stock if "logs/" not in line and "HeapDump" not in line]
        (config / "jvm.options").write_text("\n".join(kept))
        (config / "opensearch.yml").write_text(
            "discovery.type: single-node\n"
            "network.host: 127.0.0.1\n"
            f"http.port: {port}\n"
            f"transport.port: {free_port()}\n"
            f"path.data: {folder / 'data'}\n"
            f"path.logs: {folder / 'logs'}\n"
            "cluster.routing.allocation.disk.threshold_enabled: false\n"
        )
        (folder / "tmp").mkdir()
        hand_over(folder)
        env = os.environ | {
            "OPENSEARCH_PATH_CONF": str(config),
            "OPENSEARCH_TMPDIR": str(folder / "tmp"),
            "OPENSEARCH_JAVA_OPTS": "-Xms1g -Xmx1g" + ("" if tuned else " -XX:TieredStopAtLevel=1"),
        }
        if (conda_java := installed.parents[1] / "lib/jvm").is_dir():
            env["OPENSEARCH_JAVA_HOME"] = str(conda_java)

        def probe(url):
            return urllib.request.urlopen(f"{url}/_cluster/health?wait_for_status=yellow")

        url = f"http://127.0.0.1:{port}"
        with running([program], folder, url, probe, signal.SIGKILL, env) as server:
            yield server


@contextmanager
def database(server):
    """The address of a new, empty database, as an owner who has no other rights."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN")
        connection.execute(f"CREATE DATABASE {name} OWNER {name}")
        try:
            yield f"postgresql://{name}@{urlsplit(server).hostname}:{urlsplit(server).port}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def drop_indexes(url):
    urllib.request.urlopen(urllib.request.Request(f"{url}/tussah-*", method="DELETE")).close()
