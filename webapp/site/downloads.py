"""A search's results as a file."""

import io
import tempfile
import threading
from collections.abc import Iterator
from typing import IO

from flask import Response, abort, request, send_file

from index.catalog.database import chunks
from index.catalog.records import Records
from index.exchange.exporting import write_csv, write_records, write_xlsx
from index.record import Record
from webapp.site.context import SiteContext
from webapp.site.searching import read_search
from webapp.site.sheet import sheet

MAX_EXPORT = 10_000
# A large export takes seconds, and searches need the server's other threads.
_exporting = threading.Semaphore(2)
_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def export(topic: str, form: str) -> Response:
    site = SiteContext(topic)
    matches = site.collection.matches(read_search(site))
    site.prices.compare_on(matches.basis)
    if not _exporting.acquire(blocking=False):
        abort(429)
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
        records = _in_order(site.collection.records, matches.keys[:MAX_EXPORT].tolist())
        found = map(matches.picker.pick, records)
        if for_reading() and form != "jsonl":
            (write_csv if form == "csv" else write_xlsx)(sheet(site, found), file)
        else:
            write_records(found, site.topic, form, file, found=True)
    finally:
        _exporting.release()
    return download(file, topic, form)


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
