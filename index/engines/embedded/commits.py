"""Durable commits. Whoosh neither syncs its files nor notices damage, so a manifest does both.

The manifest names the table of contents that counts and has a checksum for every file in it.
Replacing the manifest is the commit, so a crash at any moment leaves the last one whole.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from whoosh.index import TOC, clean_files
from xxhash import xxh3_64

from index.engines.embedded.codec import SCHEMA
from index.engines.embedded.segment import INDEX_NAME
from index.engines.protocol import Damaged, State
from tussah_core.files import replace_file

MANIFEST = "manifest.json"
_FORMAT = 4  # An index in any other is rebuilt.


@dataclass(frozen=True)
class Commit:
    state: State
    entries: list[Any]  # Whoosh's segment objects, which hold the deletions.
    checksums: dict[str, str]


def _checksum(path: Path) -> str:
    digest = xxh3_64()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    return digest.hexdigest()


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def read_commit(storage: Any, verified: dict[str, str]) -> Commit:
    """The latest commit. Files with the checksums in `verified` are not read again."""
    folder = Path(storage.folder)
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != _FORMAT:
            raise Damaged("engine.other_format")
        for name, checksum in manifest["checksums"].items():
            if verified.get(name) != checksum and _checksum(folder / name) != checksum:
                raise Damaged("engine.changed_file", name=name)
        entries = TOC.read(storage, INDEX_NAME, manifest["generation"], SCHEMA).segments
        return Commit(State(*manifest["state"]), entries, manifest["checksums"])
    except (FileNotFoundError, ValueError, LookupError, TypeError) as error:
        raise Damaged("engine.damaged") from error


def write_commit(storage: Any, state: State, entries: list[Any], known: dict[str, str]) -> None:
    """Publish the segments. Files with a checksum in `known` are already safely on disk."""
    folder = Path(storage.folder)
    tables = (path.stem.rpartition("_")[2] for path in folder.glob("*.toc"))
    generation = max((int(number) for number in tables if number.isdecimal()), default=0) + 1
    TOC(SCHEMA, entries, generation).write(storage, INDEX_NAME)
    table = f"_{INDEX_NAME}_{generation}.toc"
    checksums = {}
    for name in [table, *(name for entry in entries for name in entry.list_files(storage))]:
        if name in known and name != table:
            checksums[name] = known[name]
        else:
            _sync(folder / name)
            checksums[name] = _checksum(folder / name)
    manifest = {
        "format": _FORMAT,
        "generation": generation,
        "state": list(state),
        "checksums": checksums,
    }
    draft = folder / f"{MANIFEST}.new"
    draft.write_bytes(orjson.dumps(manifest))
    _sync(draft)
    replace_file(draft, folder / MANIFEST)
    clean_files(storage, INDEX_NAME, generation, entries)
