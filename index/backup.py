"""A consistent copy of a home. Indexes are left out, since they are rebuilt from the catalogs."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from index.catalog.copying import copy_catalog
from index.catalog.database import Database, embedded_topics
from index.catalog.postgres import database_url
from tussah_core.errors import TussahError
from tussah_core.topic.home import SETTINGS_MODULE, Home

_UNFINISHED, _LOCK = ".unfinished-", "backup.lock"


def back_up(home: Home, folder: Path) -> list[str]:
    """Returns the topics whose data was copied. The folder appears whole, or not at all."""
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()):
        raise TussahError("home.backup_not_empty", folder=str(folder))
    names = home.names() if database_url() else embedded_topics(home)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_for(folder) as scratch:
        copy = Home(scratch / "home")
        topic_files = (home.topic_path(name) for name in home.names())
        for path in (
            home.root / "scrapy.cfg",
            *topic_files,
            *_own_code(home),
            *home.root.glob("data/*"),
        ):
            if path.is_file():
                target = copy.root / path.relative_to(home.root)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, target)
        for name in names:
            with (
                closing(Database.open(home, name)) as source,
                closing(Database.embedded(copy, name)) as target_catalog,
            ):
                copy_catalog(source, target_catalog)
            if (usage := home.data(name) / "usage.db").exists():
                with (
                    closing(sqlite3.connect(usage)) as old,
                    closing(sqlite3.connect(copy.data(name) / usage.name)) as new,
                ):
                    old.backup(new)
        if folder.exists():
            folder.rmdir()
        copy.root.rename(folder)
    return names


@contextmanager
def _scratch_for(folder: Path) -> Iterator[Path]:
    """A hidden folder beside the backup's. Those of killed backups are cleared away first."""
    for left in folder.parent.glob(f"{_UNFINISHED}*/{_LOCK}"):
        with suppress(OSError):  # Which includes the timeout of a backup that is still running.
            with FileLock(left, timeout=0):
                pass
            shutil.rmtree(left.parent)
    with (
        tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=folder.parent) as scratch,
        FileLock(Path(scratch, _LOCK)),
    ):
        yield Path(scratch)


def _own_code(home: Home) -> list[Path]:
    """A home's own Scrapy settings and components, without which its copy could not crawl."""
    if (module := home.settings_module()) == SETTINGS_MODULE:
        return []
    package = home.root / module.partition(".")[0]
    return [*home.root.glob("*.py"), *package.rglob("*.py")]
