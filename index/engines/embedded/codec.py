"""Whoosh's own postings format, written and read a whole list at a time.

Whoosh handles one posting per Python call, which is many times slower. The blocks made here are
ordinary W3 blocks, which Whoosh's readers understand.
"""

import pickle
import struct
from array import array
from collections.abc import Iterable
from typing import IO, Any

from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC, W3Codec, W3TermInfo
from whoosh.fields import KEYWORD, Schema

from index.engines.protocol import MAX_IMPACT, Damaged

FIELD = "terms"
SCHEMA = Schema(**{FIELD: KEYWORD()})

_HEADER = struct.Struct("!4si")
_PROTOCOL = 4
# A shorter list is smaller and quicker to load as a list than as an array.
_SHORT = 24

# The gaps between a term's document numbers, and its impact in each document.
Block = tuple["array[int] | list[int]", bytes]


class _BlockWriter:
    """Stands in for W3PostingsWriter, taking all of a term's postings in one call."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._offset = 0

    def start_postings(self, _format: object, info: Any) -> None:
        self._info = info

    def add_posting(self, gaps: "array[int]", impacts: bytes, last: int, _length: None) -> None:
        count = len(impacts)
        summary = pickle.dumps((count, last, MAX_IMPACT, 0, 0, 0), _PROTOCOL)
        data = pickle.dumps((gaps.tolist() if count < _SHORT else gaps, impacts, None), _PROTOCOL)
        # A negative length marks a term's last block.
        block = _HEADER.pack(WHOOSH3_HEADER_MAGIC, -len(summary) - len(data)) + summary + data
        self._file.write(block)
        self._info = W3TermInfo(count, count, maxweight=MAX_IMPACT, minid=gaps[0], maxid=last)
        self._info.set_extent(self._offset, len(block))
        self._offset += len(block)

    def finish_postings(self) -> Any:
        return self._info


class _BlockCodec(W3Codec):  # type: ignore[misc]
    def postings_writer(self, file: Any, byteids: bool = False) -> _BlockWriter:
        return _BlockWriter(file)


def write_postings(
    storage: Any, segment: Any, postings: Iterable[tuple[str, "array[int]", bytes, int]]
) -> None:
    """Write each term, in sorted order, with its gaps, impacts and last document."""
    writer = _BlockCodec().field_writer(storage, segment)
    writer.start_field(FIELD, SCHEMA[FIELD])
    for term, gaps, impacts, last in postings:
        writer.start_term(term.encode())
        writer.add(gaps, impacts, last, None)
        writer.finish_term()
    writer.finish_field()
    writer.close()


def read_block(file: IO[bytes], info: Any) -> Block:
    offset, (length,) = info.extent()  # Whoosh forgets to unpack the length that it reads.
    file.seek(offset)
    block = file.read(length)
    if len(block) != length or not block.startswith(WHOOSH3_HEADER_MAGIC):
        raise Damaged("The index was overwritten while in use.")
    # The summary is one pickle frame: 11 bytes of marks and length, and then that many more.
    summary = _HEADER.size + 11 + block[_HEADER.size + 3]
    gaps, impacts, _ = pickle.loads(block[summary:])
    return gaps, impacts
