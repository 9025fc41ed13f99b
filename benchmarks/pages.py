"""The result page's speed beside the API's, over HTTP, with three facets and a price filter.

The folder is the one that `benchmarks.search_speed` takes. No query is asked twice.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.search_data import (
    FACETS,
    PRICE_MAX,
    PRICE_MIN,
    TOPIC,
    import_products,
    race,
    read_lines,
    read_products,
    report,
    tussah,
)


def _asker(address: str, path: str, side: int) -> Callable[[tuple[str, str]], int]:
    """Asks for one query of each pair, so that neither side warms the caches for the other."""
    connection = HTTPConnection(urlsplit(address).netloc)

    def ask(pair: tuple[str, str]) -> int:
        params = {"q": pair[side], "price_min": PRICE_MIN, "price_max": PRICE_MAX}
        connection.request("GET", f"{path}?{urlencode(params)}", headers={"Accept-Language": "zh"})
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status} to {pair[side]!r}.")
        return len(response.read())

    return ask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--queries", type=int, default=4000)
    options = parser.parse_args()
    products = read_products(options.folder, ["id", "name", "price", "currency", *FACETS])
    logged = read_lines(options.folder / "query-log.jsonl.gz")
    log = list(dict.fromkeys(query["text"] for query in logged))[: options.queries]

    with tempfile.TemporaryDirectory() as scratch:
        home, _ = import_products(Path(scratch) / "home", products)
        command = tussah("serve", "--port", "0")
        with subprocess.Popen(command, cwd=home.root, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(
                    w for line in server.stdout or () for w in line.split() if "://" in w
                )
                sides = {
                    "api": _asker(address, f"/api/{TOPIC}/search", 0),
                    "page": _asker(address, f"/{TOPIC}/", 1),
                }
                figures = race(sides, list(zip(log[::2], log[1::2], strict=False)))
            finally:
                server.terminate()
    for side, found in figures.items():
        report(side, {name: found[name] for name in ("p50_ms", "p95_ms")})


if __name__ == "__main__":
    main()
