"""Many clients at once, by wrk. Cores and memory are read from /proc, so Linux only."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.memory import megabytes
from benchmarks.search_peers import Client

CLIENTS = 32
# The requests are formatted beforehand, so that wrk takes next to nothing of the cores.
_SCRIPT = """
local requests, place = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    local method, path, body = line:match("(%S+) (%S+) (.*)")
    local headers = {["Content-Type"] = "application/json"}
    requests[#requests + 1] = wrk.format(method, path, headers, body ~= "" and body or nil)
  end
end
function request()
  place = place % #requests + 1
  return requests[place]
end
"""

Request = tuple[str, str, Any]  # What `Client.ask` takes.


def _cpu_seconds(pid: int) -> float:
    """Of a process and its children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    own = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(_cpu_seconds, children))


def under_load(server: Client, requests: Sequence[Request], seconds: int) -> dict[str, float]:
    """The requests are sent in order, and again if the time outlasts them."""
    with tempfile.TemporaryDirectory() as scratch:
        script, listed = Path(scratch, "load.lua"), Path(scratch, "requests")
        script.write_text(_SCRIPT)
        lines = (
            f"{how} {path} {json.dumps(body) if body else ''}\n" for how, path, body in requests
        )
        listed.write_text("".join(lines))
        command = ["wrk", "-t1", f"-c{CLIENTS}", f"-d{seconds}", "--timeout=30", f"-s{script}"]
        command += [f"http://127.0.0.1:{server.port}", "--", str(listed)]
        began, used = time.perf_counter(), _cpu_seconds(server.pid)
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        cores = (_cpu_seconds(server.pid) - used) / (time.perf_counter() - began)
    if "Non-2xx" in said or "Socket errors" in said:
        raise RuntimeError(said)
    rate = float(re.findall(r"Requests/sec:\s*(\S+)", said)[0])
    return {"per_s": round(rate), "cores": round(cores, 2), "mb": round(megabytes(server.pid))}
