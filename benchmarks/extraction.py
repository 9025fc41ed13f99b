"""Quality and time of extraction, beside extruct's.

    python -m benchmarks.extraction DATA_FOLDER [--rounds 3]

The folder holds truth.json and html/ID.html.gz, or sub-folders that do. A value among the
accepted ones is right; any other is wrong, and also a miss where the page has one. Times are CPU
milliseconds a page, from bytes to record, in the best round. extruct runs with its default
syntaxes and with only the three that shops use; where markup has no name, the first <h1> is it.

A third of the sites, chosen by a hash of the host's name, are held out: their mistakes are not to
be read while working on extraction. They are reported apart from the development sites.
"""

import argparse
import gzip
import json
import logging
import time
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import extruct
from selectolax.lexbor import LexborHTMLParser

from crawler.extract.extractor import Extractor
from crawler.page.reading import read_page
from index.record import decimal_text
from tussah_core.topic.schema import Topic
from tussah_core.trade.prices import parse_price
from tussah_core.urls import clean_url

Found = dict[str, Any]

SHOP_SYNTAXES = ["json-ld", "microdata", "opengraph"]


class Saved(NamedTuple):
    url: str
    body: bytes
    charset: str
    truth: Found


def load(folder: Path) -> list[Saved]:
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    return [
        Saved(
            clean_url(true["url"]) or true["url"],
            gzip.decompress((folder / "html" / f"{name}.html.gz").read_bytes()),
            true["charset"],
            true,
        )
        for name, true in truth.items()
    ]


def is_held_out(url: str) -> bool:
    return zlib.crc32((urlsplit(url).hostname or "").removeprefix("www.").encode()) % 3 == 0


def tussah(extractor: Extractor, saved: Saved) -> Found:
    page = read_page(saved.url, saved.body, f"text/html; charset={saved.charset}")
    return extractor.extract(page).records[0].to_json()


def parse_only(saved: Saved) -> Found:
    read_page(saved.url, saved.body, f"text/html; charset={saved.charset}")
    return {}


def with_extruct(syntaxes: list[str], saved: Saved) -> Found:
    text = saved.body.decode(saved.charset, "replace")
    data = extruct.extract(
        text.encode(), saved.url, syntaxes=syntaxes, uniform=True, errors="ignore"
    )
    items = [item for name in SHOP_SYNTAXES for item in dicts_in(data.get(name))]
    product = next((item for item in items if "product" in str(item.get("@type")).lower()), {})
    offer = next((one for one in dicts_in(product) if "price" in one or "lowPrice" in one), {})
    social = next((item for item in items if "og:title" in item), {})
    price = offer.get("price") or offer.get("lowPrice") or social.get("product:price:amount")
    stock = str(offer.get("availability", ""))
    return {
        "kind": "product" if product else "other",
        "name": product.get("name"),
        "price": decimal_text(parse_price(str(price or social.get("og:price:amount"))).amount),
        "currency": offer.get("priceCurrency") or social.get("product:price:currency"),
        "sku": product.get("sku"),
        "availability": stock and ("InStock" if "InStock" in stock else "OutOfStock"),
    }


def dicts_in(value: object) -> Iterator[Found]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from dicts_in(inner)


def first_heading(saved: Saved) -> str | None:
    heading = LexborHTMLParser(saved.body.decode(saved.charset, "replace")).css_first("h1")
    return heading.text() if heading else None


def plain(value: object) -> str:
    return "".join(unicodedata.normalize("NFKC", str(value)).split()).casefold()


def f1(cases: list[tuple[Any, list[Any]]]) -> float:
    """Each case is a value found, or None, and the values accepted."""
    right = sum(value in accepted for value, accepted in cases)
    given = sum(value is not None for value, _ in cases)
    wanted = sum(bool(accepted) for _, accepted in cases)
    return 2 * right / max(given + wanted, 1)


def score(pages: list[Saved], records: list[Found]) -> dict[str, float]:
    pairs = [(page.truth, record) for page, record in zip(pages, records, strict=True)]
    keys: dict[str, Callable[[Any], Any]] = {
        "price": Decimal,
        "currency": str,
        "name": plain,
        "sku": str,
        "availability": str,
    }
    figures = {}
    for field, key in keys.items():
        if cases := [
            (key(found[field]) if found.get(field) else None, [key(one) for one in true[field]])
            for true, found in pairs
            if field in true
        ]:
            figures[field] = f1(cases)
    if specs := [
        (plain(label), plain(value))
        in {(plain(k), plain(v)) for k, v in found.get("specs", {}).items()}
        for true, found in pairs
        for label, value in true.get("specs", {}).items()
    ]:
        figures["spec_recall"] = sum(specs) / len(specs)
    figures["is_product"] = f1(
        [
            (found["kind"] == "product" or None, [True] if true["kind"] == "product" else [])
            for true, found in pairs
        ]
    )
    return figures


def timed(
    method: Callable[[Saved], Found], pages: list[Saved], rounds: int
) -> tuple[float, list[Found]]:
    times = []
    for _ in range(rounds):
        began = time.process_time()
        records = [method(page) for page in pages]
        times.append(time.process_time() - began)
    return 1000 * min(times) / len(pages), records


def report(methods: dict[str, Callable[[Saved], Found]], pages: list[Saved], rounds: int) -> None:
    for name, method in methods.items():
        milliseconds, records = timed(method, pages, rounds)
        for page, record in zip(pages, records, strict=True):
            record["name"] = record["name"] or first_heading(page)
        figures = "  ".join(f"{key} {value:.3f}" for key, value in score(pages, records).items())
        print(f"  {name:26}{milliseconds:7.1f} ms  {figures}", flush=True)
    shared = timed(parse_only, pages, rounds)[0]
    print(f"  {'tussah, shared parse only':26}{shared:7.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    logging.disable()  # extruct's RDFa reader complains of most real pages.
    methods: dict[str, Callable[[Saved], Found]] = {
        "tussah": partial(tussah, Extractor(Topic(keywords={}))),
        "extruct, default": partial(with_extruct, extruct.SYNTAXES),
        "extruct, three syntaxes": partial(with_extruct, SHOP_SYNTAXES),
    }
    for truth in sorted(arguments.folder.glob("**/truth.json")):
        pages = load(truth.parent)
        for part, held_out in (("development", False), ("held-out", True)):
            if chosen := [page for page in pages if is_held_out(page.url) == held_out]:
                print(f"{truth.parent.name}, {part} sites: {len(chosen)} pages")
                report(methods, chosen, arguments.rounds)


if __name__ == "__main__":
    main()
