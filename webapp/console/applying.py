"""Applies editors' changes to the stored pages, in a process that outlives the site.

Each request is an empty file, removed once it is met. So requests that arrive together cost
one pass, and none is lost to a restart.
"""

import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

from crawler.jobs.locking import Busy, is_crawling
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home

# Both read the pages again if the topic's words changed. Only the first refills imported records.
Work = Literal["reprocess", "retrain"]
_POLL_SECONDS = 1


def ask(home: Home, name: str, work: Work) -> None:
    (home.data(name) / f"{work}-{secrets.token_hex(4)}.wanted").touch()


def wanted(home: Home, name: str) -> list[Path]:
    return list(home.data(name).glob("*.wanted"))


def _apply(home: Home, name: str) -> None:
    with FileLock(home.data(name) / "apply.lock"):
        while requests := wanted(home, name):
            if is_crawling(home, name):
                time.sleep(_POLL_SECONDS)
                continue
            from crawler.jobs import (
                reprocess as offline,  # Not before, since the wait may be hours.
            )

            thorough = any(path.name.startswith("reprocess") for path in requests)
            with suppress(Busy):
                (offline.reprocess if thorough else offline.retrain)(home, name)
                for path in requests:
                    path.unlink(missing_ok=True)


if __name__ == "__main__":
    try:
        _apply(Home(Path(sys.argv[1])), sys.argv[2])
    except TussahError as error:
        sys.exit(f"Error: {error}")
