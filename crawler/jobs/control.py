"""Starts crawls as processes of their own, for the console and for `tussah watch`."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from tussah_core.topic.home import Home


def start_crawl(
    home: Home, name: str, arguments: Sequence[str] = (), log: IO[bytes] | None = None
) -> subprocess.Popen[bytes]:
    """With a `log`, the crawl is detached: it outlives this process, and its Ctrl-C."""
    settings = {"TUSSAH_HOME": os.fspath(home.root), "SCRAPY_SETTINGS_MODULE": "crawler.settings"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "scrapy", "crawl", name, *arguments],
        env=os.environ | settings | {"PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        start_new_session=log is not None,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0) if log else 0,
    )


def log_path(home: Home, name: str) -> Path:
    """Where the latest detached crawl writes."""
    return home.data(name) / "crawl.log"


def start_detached(home: Home, name: str, arguments: Sequence[str] = ()) -> subprocess.Popen[bytes]:
    with log_path(home, name).open("wb") as log:
        return start_crawl(home, name, arguments, log)
