"""Memory use, read from /proc, so Linux only."""

from contextlib import suppress
from pathlib import Path


def megabytes(pid: int) -> float:
    """The memory of a process and its children, with shared pages counted once."""
    total = 0.0
    with suppress(OSError, IndexError):
        total = (
            int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        )
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(megabytes, map(int, children.read_text().split())))
    return total
