"""Whoosh's ordered hash file, written many keys at a time."""

import struct
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import IO
from zlib import crc32

import numpy as np
from whoosh.filedb.filetables import HashWriter
from whoosh.filedb.structfile import StructFile

_CRC32 = 1  # Its number among Whoosh's hash functions.
_TABLES = 256
_LENGTHS = struct.Struct("!ii")
_SLOT = np.dtype([("hash", ">u4"), ("position", ">i8")])


class TermTableWriter(HashWriter):  # type: ignore[misc]
    """Makes what `OrderedHashWriter` would, for values of one size."""

    def __init__(self, file: IO[bytes], value_size: int) -> None:
        super().__init__(StructFile(file), hashtype=_CRC32)
        self._value_size = value_size
        self._hashes, self._positions = array("I"), array("q")

    def extend(self, keys: Sequence[bytes], values: Iterable[bytes]) -> None:
        """The keys rise, from call to call too."""
        lengths = list(map(len, keys))
        sizes = np.array(lengths, np.int64) + _LENGTHS.size + self._value_size
        self._positions.frombytes((self.tell() + sizes.cumsum() - sizes).tobytes())
        self._hashes.extend(map(crc32, keys))
        heads = map(_LENGTHS.pack, lengths, repeat(self._value_size))
        self.dbfile.write(b"".join(chain.from_iterable(zip(heads, keys, values, strict=True))))

    def _write_hashes(self) -> None:
        """A hash's low byte chooses the table. The key takes its slot, or the next free one."""
        hashes, positions = np.asarray(self._hashes), np.asarray(self._positions)
        tables = (hashes % _TABLES).astype(np.uint8)
        sizes = 2 * np.bincount(tables, minlength=_TABLES)
        starts = sizes.cumsum() - sizes
        offsets = self.tell() + starts * _SLOT.itemsize
        self.directory = list(zip(offsets.tolist(), sizes.tolist(), strict=True))
        slots = starts[tables] + (hashes >> 8) % sizes[tables]
        order = slots.argsort()
        tables = tables[order]
        # The step between tables keeps one table's overflow out of the next.
        shifts = tables.astype(np.int64) * len(order) - np.arange(len(order))
        slots = np.maximum.accumulate(slots[order] + shifts) - shifts
        fits = slots < (starts + sizes)[tables]
        owners = np.full(2 * len(order), -1, np.int32)
        owners[slots[fits]] = order[fits]
        for key, slot in zip(order[~fits].tolist(), starts[tables[~fits]].tolist(), strict=True):
            while owners[slot] >= 0:  # The search goes round to the table's start.
                slot += 1
            owners[slot] = key
        written = np.zeros(len(owners), _SLOT)
        taken = owners >= 0
        written["hash"][taken] = hashes[owners[taken]]
        written["position"][taken] = positions[owners[taken]]
        self.dbfile.write(written.data)

    def _write_extras(self) -> None:
        self.extras |= {"indextype": "I", "indexlen": len(self._positions)}
        super()._write_extras()
        self.dbfile.write(np.asarray(self._positions).astype(">u4").data)
