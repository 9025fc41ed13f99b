"""Applies editors' changes to the stored pages, in a process that outlives the site.

Each request is an empty file, removed once it is met. So requests that arrive together cost
one pass, and none is lost to a restart.
"""

import os
import secrets
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

from index.catalog.database import Database
from index.locking import Busy, is_crawling
from tussah_core.topic.home import Home
from webapp.console import effects

# Both read the pages again if the topic's words changed. Only the first refills imported records.
Work = Literal["reprocess", "retrain"]
_POLL_SECONDS = 1


def ask(home: Home, name: str, work: Work) -> None:
    (home.data(name) / f"{work}-{secrets.token_hex(4)}.wanted").touch()


def wanted(home: Home, name: str) -> list[Path]:
    return list((home.root / "data" / name).glob("*.wanted"))  # Makes no folder for a deleted one.


def apply(home: Home, name: str) -> None:
    """For a `Job`. It meets the requests that there are once the topic is free."""
    with FileLock(home.data(name) / "apply.lock"):
        while is_crawling(home, name):
            time.sleep(_POLL_SECONDS)
        if requests := wanted(home, name):
            from crawler.jobs.reprocess import reprocess  # Not before: the wait may be hours.

            os.chdir(home.root)
            everything = any(path.name.startswith("reprocess") for path in requests)
            with suppress(Busy):
                reprocess(home, name, everything=everything)
                # First, since the console stops looking for news when no request is left.
                if set(wanted(home, name)) <= set(requests):
                    with closing(Database.open(home, name)) as database:
                        effects.conclude(database)
                for path in requests:
                    path.unlink(missing_ok=True)
