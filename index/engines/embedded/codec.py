"""Whoosh's term dictionary, postings and stored fields, written and read a whole list at a time.

Whoosh's codec makes several Python calls for each posting, and dozens for each term. The files made
here are ordinary ones of its W3 format, which its own readers understand.
"""

import pickle
import struct
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import IO

from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC
from whoosh.columns import VarBytesColumn
from whoosh.fields import KEYWORD, STORED, Schema
from whoosh.filedb.filetables import OrderedHashReader, OrderedHashWriter
from whoosh.filedb.structfile import BufferFile, StructFile

from index.engines.protocol import MAX_IMPACT, Damaged

FIELD = "terms"
SCHEMA = Schema(**{FIELD: KEYWORD(lowercase=True)}, id=STORED, name=STORED)

_FIELD_NUMBER = b"\0\0"
# W3TermInfo: flags, weight, documents, two lengths, top weight, first and last document, extent.
_TERM_INFO = struct.Struct("!BfIBBfIIqi")
_BLOCK_HEADER = struct.Struct("!4si")
_PROTOCOL = 4
# A block's summary is one pickle frame: 11 bytes, of which the fourth has the length of the rest.
_FRAME_BYTES, _FRAME_LENGTH = _BLOCK_HEADER.size + 11, _BLOCK_HEADER.size + 3
# A shorter list is smaller and quicker to load as a list than as an array.
_SHORT = 24

# The gaps between a term's document numbers, and its impact in each document.
Block = tuple[Sequence[int], bytes]


def write_postings(
    terms_path: Path, postings_path: Path, postings: Iterable[tuple[str, "array[int]", bytes, int]]
) -> None:
    """Write each term, in sorted order, with its gaps, impacts and last document."""
    memory = BytesIO()  # Whoosh asks for the position at each term, a system call on a real file.
    file = StructFile(memory, onclose=lambda _: terms_path.write_bytes(memory.getvalue()))
    terms = OrderedHashWriter(file)
    terms.extras["fieldmap"] = {FIELD: 0}
    offset = 0
    with postings_path.open("wb") as blocks:
        for term, gaps, impacts, last in postings:
            count = len(impacts)
            body = pickle.dumps((count, last, MAX_IMPACT, 0, 0, 0), _PROTOCOL) + pickle.dumps(
                (gaps.tolist() if count < _SHORT else gaps, impacts, None), _PROTOCOL
            )
            # A negative length marks a term's last block.
            size = blocks.write(_BLOCK_HEADER.pack(WHOOSH3_HEADER_MAGIC, -len(body)) + body)
            info = _TERM_INFO.pack(0, count, count, 0, 0, MAX_IMPACT, gaps[0], last, offset, size)
            terms.add(_FIELD_NUMBER + term.encode(), info)
            offset += size
    terms.close()


def pack_stored(fields: dict[str, str]) -> bytes:
    """Whoosh expects a zlib stream. So little text would not shrink, so it is only wrapped."""
    return zlib.compress(pickle.dumps(fields, _PROTOCOL), level=0, wbits=9)


def write_stored(path: Path, packed: Sequence[bytes]) -> None:
    with path.open("wb") as file:
        column = VarBytesColumn().writer(StructFile(file))
        for number, fields in enumerate(packed):
            column.add(number, fields)
        column.finish(len(packed))


def read_stored(path: Path, count: int) -> list[bytes]:
    """Each document's stored fields, still packed."""
    try:
        data = path.read_bytes()
        return list(VarBytesColumn().reader(BufferFile(data), 0, len(data), count))
    except (OSError, ValueError, TypeError, struct.error) as error:
        raise Damaged("engine.overwritten") from error


class TermReader:
    """Gives each term's block. One thread may use it at a time."""

    def __init__(self, terms_path: Path, postings: IO[bytes]) -> None:
        # Held in memory, since Whoosh would make several system calls for each look-up.
        dictionary = terms_path.read_bytes()
        self._terms = OrderedHashReader(BufferFile(dictionary), len(dictionary))
        self._postings = postings

    def get(self, term: str) -> Block | None:
        info = self._terms.get(_FIELD_NUMBER + term.encode())
        return None if info is None else _read_block(self._postings, info)

    def __iter__(self) -> Iterator[tuple[str, Sequence[int], bytes]]:
        self._postings.seek(0)
        blocks = BytesIO(self._postings.read())
        for key, info in self._terms.items():
            yield key[len(_FIELD_NUMBER) :].decode(), *_read_block(blocks, info)


def _read_block(file: IO[bytes], info: bytes) -> Block:
    offset, size = _TERM_INFO.unpack(info)[-2:]
    file.seek(offset)
    block = file.read(size)
    if len(block) != size or not block.startswith(WHOOSH3_HEADER_MAGIC):
        raise Damaged("engine.overwritten")
    gaps, impacts, _ = pickle.loads(block[_FRAME_BYTES + block[_FRAME_LENGTH] :])
    return gaps, impacts
