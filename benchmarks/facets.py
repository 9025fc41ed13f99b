"""Scores the facets that Tussah finds for topics that have keywords alone.

    python -m benchmarks.facets DATA [--homes FOLDER]

Every topic of DATA/shops is crawled on loopback. The silk topics of `software` become one, with
the keywords of topics/silk.yaml, and its facets are compared with that file's fields. facets.toml
says which facets are junk.
"""

import argparse
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.loopback import TOPIC, make_home, serving, start_crawl
from benchmarks.saved_shops import pages_of, shop_topics
from index.collection import Collection
from index.facets.labels import meaning_of
from index.fields import fill_fields
from index.record import Record
from index.search.field_values import FieldValues
from tussah_core.topic.home import Home

SILK = Home(Path(__file__).parent.parent).topic("silk")


def topics(data: Path) -> Iterator[tuple[str, Any, list[Path]]]:
    """Each one's name, keywords and shops."""
    for kind in ("software", "mirrors"):
        folder = data / "shops" / kind
        for topic in shop_topics(folder):
            if not topic["name"].startswith("silk-"):
                yield f"{kind}-{topic['name']}", topic["keywords"], topic["files"]
        if kind == "software":
            yield "software-silk", SILK.keywords, sorted(folder.glob("*.jsonl.xz"))


def crawl(root: Path, keywords: Any, files: list[Path]) -> None:
    with serving(pages_of(files), len(files)) as web:
        scope = {"allow": [url.removeprefix("http://") for url in web.urls]}
        home = make_home(root, keywords=keywords, seeds=web.urls, scope=scope, crawl={"delay": 0})
        if start_crawl(home).wait():
            raise SystemExit(f"The crawl in {root} failed.")


def values_by_product(values: FieldValues, products: list[Record], name: str) -> list[set[str]]:
    return [{v for row in values.rows(p) for v in row.fields.get(name, ())} for p in products]


def compare_with_silk(found: FieldValues, products: list[Record]) -> None:
    """`Covered` is how many of the products that the field gives a value also get one."""
    own, filled = FieldValues(SILK), [Record.from_json(each.to_json()) for each in products]
    for record in filled:
        fill_fields(own.filler, record)
    print("  field     found as   covered  values, found and in silk.yaml")
    for name, field in SILK.fields.items():
        meanings = set(map(meaning_of, field.labels))
        same = (n for n, f in found.found.items() if meanings & set(map(meaning_of, f.labels)))
        facet = next(same, "")
        ours = values_by_product(found, products, facet)
        theirs = values_by_product(own, filled, name)
        both = sum(bool(a and b) for a, b in zip(ours, theirs, strict=True))
        counts = " and ".join(str(len(set().union(*each))) for each in (ours, theirs))
        print(f"  {name:9} {facet or '-':10} {both:3}/{sum(map(bool, theirs)):<4} {counts}")


def score(name: str, home: Home) -> None:
    verdicts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).get(name, {})
    with closing(Collection(home, TOPIC)) as collection:
        collection.update()
        products = [record for record in collection.records.where() if record.kind == "product"]
        found = collection.field_values.found.items()
        # The site leaves out a facet with one value.
        shown = {n: f for n, f in found if f.facet and len(collection.commonest(n, 2)) > 1}
        junk = sum(each in verdicts.get("junk", ()) for each in shown)
        print(f"{name}: {len(products)} products, {len(shown)} facets, {junk} junk")
        for each, field in shown.items():
            verdict = next((v for v in verdicts if each in verdicts[v]), "unlabelled")
            values = "; ".join(f"{value} {n}" for value, n in collection.commonest(each, 10))
            print(f"  {verdict:10} {each} {field.unit or ''}: {values}")
        if name == "software-silk":
            compare_with_silk(collection.field_values, products)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--homes", type=Path, help="keep the crawls here, and reuse those it has")
    parser.add_argument("--only", nargs="+", help="topics' names, such as software-silk")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, keywords, files in topics(args.data):
            if not args.only or name in args.only:
                if not (root := (args.homes or Path(scratch)) / name).exists():
                    crawl(root, keywords, files)
                score(name, Home(root))


if __name__ == "__main__":
    main()
