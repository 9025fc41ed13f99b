"""The command line, and the Python API: `with tussah.open("silk") as silk: silk.search("真丝")`."""

import os
from typing import TYPE_CHECKING

from tussah_core.errors import TussahError

if TYPE_CHECKING:
    from tussah.library import Library

__all__ = ["TussahError", "open"]


def open(topic: str, home: str | os.PathLike[str] | None = None) -> "Library":
    """Open a topic for searching. The home is found as the commands find it, unless given."""
    # Imported here, because every command imports this package and most need no search.
    from tussah.library import Library

    return Library(topic, home)
