"""Reads the pages in a WARC file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from warcio.archiveiterator import ArchiveIterator


class Archived(NamedTuple):
    url: str
    body: bytes
    content_type: str
    status: int


def is_warc(path: Path) -> bool:
    return path.name.lower().endswith((".warc", ".warc.gz"))


def read_warc(path: Path) -> Iterator[Archived]:
    with path.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response" and record.http_headers:
                yield Archived(
                    record.rec_headers["WARC-Target-URI"],
                    record.content_stream().read(),
                    record.http_headers.get("Content-Type", ""),
                    int(record.http_headers.get_statuscode()),
                )
