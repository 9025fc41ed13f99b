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
from itertools import chain, repeat
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC
from whoosh.columns import VarBytesColumn
from whoosh.fields import KEYWORD, STORED, Schema
from whoosh.filedb.filetables import OrderedHashReader
from whoosh.filedb.structfile import BufferFile

from index.engines.embedded.term_table import TermTableWriter
from index.engines.protocol import MAX_IMPACT, Damaged

FIELD = "terms"
SCHEMA = Schema(**{FIELD: KEYWORD(lowercase=True)}, id=STORED, name=STORED)

_FIELD_NUMBER = b"\0\0"
# W3TermInfo: flags, weight, documents, two lengths, top weight, first and last document, extent.
# The flags and the lengths are zero.
_TERM_INFO = struct.Struct("!xfIxxfIIqi")
_BLOCK_HEADER = struct.Struct("!4si")
_PROTOCOL = 4
# A block's summary is one pickle frame: 11 bytes, of which the fourth has the length of the rest.
_FRAME_BYTES, _FRAME_LENGTH = _BLOCK_HEADER.size + 11, _BLOCK_HEADER.size + 3
# It holds (documents, last document, MAX_IMPACT, 0, 0, 0), and is filled in, not pickled.
_OPENING, _CLOSING = b"\x80\x04\x95\x15\0\0\0\0\0\0\0(J", b"K%cK\0K\0K\0t." % MAX_IMPACT
_SUMMARY = struct.Struct(f"<{len(_OPENING)}sici{len(_CLOSING)}s")
# A shorter list is smaller and quicker to load as a list than as an array.
_SHORT = 24

# The gaps between a term's document numbers, and its impact in each document.
Block = tuple[Sequence[int], bytes]


class Inverted(NamedTuple):
    """Some terms in sorted order, and their postings one after another."""

    terms: list[bytes]
    starts: NDArray[np.intp]  # Where each term's postings begin.
    documents: NDArray[Any]
    impacts: bytes


def write_postings(terms_path: Path, postings_path: Path, pieces: Iterable[Inverted]) -> None:
    with terms_path.open("wb") as file, postings_path.open("wb") as blocks:
        table = TermTableWriter(file, _TERM_INFO.size)
        table.extras["fieldmap"] = {FIELD: 0}
        for piece in pieces:
            ends = np.append(piece.starts[1:], len(piece.documents))
            counts = (ends - piece.starts).tolist()
            firsts, lasts = (piece.documents[at].tolist() for at in (piece.starts, ends - 1))
            bodies = [
                _SUMMARY.pack(_OPENING, count, b"J", last, _CLOSING) + body
                for count, last, body in zip(counts, lasts, _pickled(piece, ends), strict=True)
            ]
            sizes = np.fromiter(map(len, bodies), np.int64) + _BLOCK_HEADER.size
            offsets = (blocks.tell() + sizes.cumsum() - sizes).tolist()
            # A negative length marks a term's last block.
            lengths = (_BLOCK_HEADER.size - sizes).tolist()
            heads = map(_BLOCK_HEADER.pack, repeat(WHOOSH3_HEADER_MAGIC), lengths)
            blocks.write(b"".join(chain.from_iterable(zip(heads, bodies, strict=True))))
            top, extents = repeat(MAX_IMPACT), (offsets, sizes.tolist())
            infos = map(_TERM_INFO.pack, counts, counts, top, firsts, lasts, *extents)
            table.extend([_FIELD_NUMBER + term for term in piece.terms], infos)
        table.close()


def _pickled(piece: Inverted, ends: NDArray[np.intp]) -> list[bytes]:
    """Each term's gaps and impacts."""
    steps = np.diff(piece.documents, prepend=np.uint32(0))
    steps[piece.starts] = piece.documents[piece.starts]
    gaps, impacts = array("I", steps.tobytes()), piece.impacts
    return [
        pickle.dumps(
            (gaps[a:b].tolist() if b - a < _SHORT else gaps[a:b], impacts[a:b], None), _PROTOCOL
        )
        for a, b in zip(piece.starts.tolist(), ends.tolist(), strict=True)
    ]


def pack_stored(fields: dict[str, str]) -> bytes:
    """Whoosh expects a zlib stream. So little text would not shrink, so it is only wrapped."""
    return zlib.compress(pickle.dumps(fields, _PROTOCOL), level=0, wbits=9)


class Pieces:
    """Many short strings of bytes, end to end."""

    def __init__(self) -> None:
        self.data, self.lengths = bytearray(), array("I")

    def append(self, piece: bytes) -> None:
        self.data += piece
        self.lengths.append(len(piece))


def write_stored(path: Path, packed: Pieces) -> None:
    """A `VarBytesColumn`: the values, their lengths, and the type code of those."""
    with path.open("wb") as file:
        file.writelines([packed.data, np.array(packed.lengths, ">u4").tobytes(), b"I"])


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
