"""Whole shops that were saved, to be served again on loopback.

DATA/shops/software and DATA/shops/mirrors each hold topics.jsonl and a SHOP.jsonl.xz for each shop
that it names. A shop's first line describes it, and each other line is one saved answer.
"""

import json
import lzma
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from benchmarks.loopback import Pages

_ORIGIN = "http://shop.invalid"  # Stands for the shop's own address in the saved answers.


class SavedShop:
    def __init__(self, file: Path) -> None:
        with lzma.open(file, "rt", encoding="utf-8") as lines:
            about, *rows = map(json.loads, lines)
        self._product = re.compile(about.get("product_url", r"/products/([^/?]+)(?:$|\?)"))
        self._rows = {key: row for row in reversed(rows) for key in self._keys(row["path"])}

    def _keys(self, path: str) -> list[object]:
        """A product is shown under any of its addresses."""
        url, product = urlsplit(path), self._product.search(unquote(path))
        exact = unquote(url.path), frozenset(parse_qsl(url.query, keep_blank_values=True))
        return [exact, product[1]] if product else [exact]

    def answer(self, path: str, address: str, hops: int = 3) -> tuple[int, bytes]:
        row = next(filter(None, map(self._rows.get, self._keys(path))), None)
        if not row or not hops or re.search(r"sitemap|\.atom$|/feed/?$", path):
            return 404, b""
        if "location" in row:
            return self.answer(row["location"].removeprefix(_ORIGIN), address, hops - 1)
        return row.get("status", 200), row["body"].replace(_ORIGIN, address).encode(
            errors="replace"
        )


def pages_of(files: Iterable[Path]) -> Pages:
    shops = list(map(SavedShop, files))
    return lambda urls, site, path: shops[site].answer(path, urls[site])


def shop_topics(folder: Path) -> list[dict[str, Any]]:
    """Each has the `files` of its shops."""
    topics = list(map(json.loads, (folder / "topics.jsonl").read_text("utf-8").splitlines()))
    return [t | {"files": [folder / f"{shop}.jsonl.xz" for shop in t["shops"]]} for t in topics]
