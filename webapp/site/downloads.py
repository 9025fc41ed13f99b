"""A search's results as a file."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from flask import Response, request, send_file
from werkzeug.exceptions import TooManyRequests

from index.catalog.database import chunks
from index.catalog.records import Records
from index.exchange.exporting import write_csv, write_records
from index.exchange.xlsx import write_xlsx
from index.record import Record
from webapp.site.context import SiteContext
from webapp.site.searching import read_search
from webapp.site.sheet import sheet

MAX_EXPORT = 10_000
# A large export takes seconds, and searches need the server's other threads.
EXPORTS_AT_ONCE = 2
_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def export(topic: str, form: str) -> Response:
    site = SiteContext(topic)
    matches = site.collection.matches(read_search(site))
    site.prices.compare_on(matches.basis)
    with _turn(site.collection.home.root / "data"):
        file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
        records = _in_order(site.collection.records, matches.keys[:MAX_EXPORT].tolist())
        found = map(matches.picker.pick, records)
        if for_reading() and form != "jsonl":
            (write_csv if form == "csv" else write_xlsx)(sheet(site, found), file)
        else:
            write_records(found, site.topic, form, file, found=True)
    return download(file, topic, form)


def _turn(folder: Path) -> AbstractContextManager[object]:
    """These locks hold across the server's workers, and one that dies frees its own."""
    for number in range(EXPORTS_AT_ONCE):
        with suppress(Timeout):
            return FileLock(folder / f"export.{number}.lock").acquire(blocking=False)
    raise TooManyRequests


def for_reading() -> bool:
    """A file in a language is for people. Without one, its columns are those that programs read."""
    return bool(request.args.get("lang"))


def download(file: IO[bytes], name: str, form: str) -> Response:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    response = send_file(
        file, _TYPES[form], as_attachment=True, download_name=f"{name}.{form}", max_age=0
    )
    response.content_length = size
    return response


def _in_order(records: Records, keys: list[int]) -> Iterator[Record]:
    for piece in chunks(keys):
        found = records.by_keys(piece)
        yield from (found[key] for key in piece if key in found)
