"""Rows in one growing NumPy array, so that a million of them are small and are scored at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Table:
    def __init__(self, **columns: Any) -> None:
        self._rows = np.zeros(64, np.dtype(list(columns.items()), align=True))
        self._size = 0
        self._columns: dict[str, Array] = {}  # Making a view costs more than most uses of one.

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, column: str) -> Array:
        """A writable view of a column, good until the table next grows."""
        view = self._columns.get(column)
        if view is None:
            view = self._columns[column] = self._rows[column][: self._size]
        return view

    @property
    def rows(self) -> Array:
        return self._rows[: self._size]

    def at(self, places: Array) -> Array:
        """Copies of some rows. Indexing `rows` would copy them column by column."""
        return self.rows.take(places)

    def grow(self, count: int) -> slice:
        """Add rows of zeros, and say where they are."""
        start = self._size
        self._size += count
        if count:
            self._columns.clear()
        if self._size > len(self._rows):
            larger = np.zeros(self._size * 3 // 2, self._rows.dtype)
            larger[:start] = self._rows[:start]
            self._rows = larger
        return slice(start, self._size)

    def append(self, count: int, **values: Any) -> None:
        added = self.grow(count)
        for column, value in values.items():
            self._rows[column][added] = value

    def restore(self, rows: Array) -> None:
        # Copied, since a file's own layout prints differently and would fail the next checkpoint.
        self._rows, self._size = rows.astype(self._rows.dtype), len(rows)
        self._columns.clear()


def pack(lines: list[str]) -> Array:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack(array: Array) -> list[str]:
    return array.tobytes().decode().splitlines()
