"""How many workers a machine has room for."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

from index.catalog.postgres import database_url

# Windows cannot fork, and macOS gives all the connections of a shared port to one process.
CAN_FORK = sys.platform == "linux"
# A worker keeps up to five connections for each topic, and nine while it is busy. PostgreSQL
# usually allows a hundred, and the console and the crawls need some.
_POSTGRES_POOLS = 8


def usual_workers(topics: int) -> int:
    """One for each core, as long as copies of this process would fit in half of the memory."""
    if not CAN_FORK:
        return 1
    page = os.sysconf("SC_PAGE_SIZE")
    cores, memory = len(os.sched_getaffinity(0)), os.sysconf("SC_PHYS_PAGES") * page
    for folder in _control_groups():  # A container or a service may be given less.
        with suppress(OSError, ValueError):  # "max" is no limit.
            quota, period = map(int, (folder / "cpu.max").read_text().split())
            cores = min(cores, math.ceil(quota / period))
        with suppress(OSError, ValueError):
            memory = min(memory, int((folder / "memory.max").read_text()))
    used = int(Path("/proc/self/statm").read_text().split()[1]) * page
    pools = _POSTGRES_POOLS // max(topics, 1) if database_url() else cores
    return max(min(cores, memory // 2 // used, pools), 1)


def _control_groups() -> list[Path]:
    with suppress(OSError):
        own = Path(Path("/proc/self/cgroup").read_text().partition("0::/")[2].strip())
        return ["/sys/fs/cgroup" / each for each in (own, *own.parents)]
    return []
