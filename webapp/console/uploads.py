"""Uploaded price lists, from their first preview until they are imported or dropped.

A child process reads each one, so that a huge or hostile file cannot hold up the site.
"""

import re
import secrets
import shutil
import time
from concurrent.futures import wait
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from werkzeug.datastructures import FileStorage

from index.collection import Collection
from index.exchange.importing import ImportOptions, Unread, import_file
from index.exchange.reading import Column
from index.lists.report import ImportReport
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.processes import Job, Limits
from tussah_core.topic.home import Home

_KEPT_SECONDS = 24 * 3600
_LIMITS = Limits(seconds=3600)


@dataclass(frozen=True, slots=True)
class UploadResult:
    columns: list[Column]
    report: ImportReport | None = None
    problem: Message | None = None


class Upload:
    def __init__(self, home: Home, topic: str, path: Path, options: ImportOptions) -> None:
        self._home, self.topic, self.path = home, topic, path
        self.start(options)

    def start(self, options: ImportOptions) -> None:
        self.options = options
        self.job = Job(
            partial(_import, self._home, self.topic, self.path, options),
            limits=_LIMITS,
            log=self._home.data(self.topic) / "import.log",
        )

    def outcome(self, patience: float = 0) -> UploadResult | None:
        """None while the file is still being read or stored."""
        job = self.job
        if not wait([job.result], patience).done:
            return None
        return UploadResult([], problem=job.failure) if job.failure else job.result.result()


class Uploads:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._held: dict[str, Upload] = {}

    def add(self, topic: str, file: FileStorage, options: ImportOptions) -> str:
        """Saves the file, starts its preview, and returns the token that `get` takes."""
        token = secrets.token_hex(16)
        folder = self._home.data(topic) / "uploads" / token
        folder.mkdir(parents=True)
        # Its name appears in messages, and says which earlier file it follows.
        name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", file.filename or "")[-60:].strip(". ")
        file.save(path := folder / (name or "file"))
        self._held[token] = Upload(self._home, topic, path, options)
        return token

    def get(self, topic: str, token: str) -> Upload | None:
        upload = self._held.get(token)
        return upload if upload and upload.topic == topic else None

    def drop(self, token: str) -> None:
        if upload := self._held.pop(token, None):
            shutil.rmtree(upload.path.parent, ignore_errors=True)

    def drop_old(self, topic: str) -> None:
        oldest = time.time() - _KEPT_SECONDS
        for token, upload in list(self._held.items()):
            if upload.job.started < oldest:
                self.drop(token)
        for folder in self._home.data(topic).glob("uploads/*"):  # From before a restart.
            with suppress(OSError):
                if folder.name not in self._held and folder.stat().st_mtime < oldest:
                    shutil.rmtree(folder)


def _import(home: Home, topic: str, path: Path, options: ImportOptions) -> UploadResult:
    try:
        with closing(Collection(home, topic)) as collection:
            report = import_file(collection, path, options)
    except TussahError as error:
        return UploadResult(
            error.columns if isinstance(error, Unread) else [], problem=error.message
        )
    if not options.dry_run:
        shutil.rmtree(path.parent, ignore_errors=True)
    return UploadResult(report.columns, report)
