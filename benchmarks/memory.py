"""Memory use, read from /proc, so Linux only."""

from contextlib import suppress
from pathlib import Path


def megabytes(pid: int) -> float:
    """The memory of a process and its children, with shared pages counted once."""
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        return int(own) / 1024 + megabytes_of_children(pid)
    return 0.0


def megabytes_of_children(pid: int) -> float:
    total = 0.0
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            total += sum(map(megabytes, map(int, children.read_text().split())))
    return total
