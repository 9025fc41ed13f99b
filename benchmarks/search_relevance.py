"""nDCG@10 on judged queries, beside tantivy's BM25 on the same tokens and Meilisearch.

The folder holds products.jsonl.gz (id, name) and queries.jsonl.gz (text, and relevant: id to gain).
Gain is linear, and an unjudged product counts as irrelevant.
"""

import argparse
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.search_data import (
    HITS,
    TOPIC,
    import_products,
    measure,
    read_lines,
    read_products,
    report,
)
from benchmarks.search_peers import Tantivy, meilisearch
from index.collection import Collection
from index.search.request import SearchRequest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--meilisearch", default=shutil.which("meilisearch"), metavar="PROGRAM")
    parser.add_argument("--translated", action="store_true", help="ask queries-translated.jsonl.gz")
    options = parser.parse_args()
    products = read_products(options.folder, ["id", "name"])
    asked = "queries-translated" if options.translated else "queries"
    queries = read_lines(options.folder / f"{asked}.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch:
        home, _ = import_products(Path(scratch) / "home", products)
        with closing(Collection(home, TOPIC)) as collection:

            def search(text: str) -> tuple[int, list[Any]]:
                result = collection.search(SearchRequest(text, size=HITS))
                return result.total, [hit.to_json() for hit in result.hits]

            report("tussah", measure(search, queries))
        tantivy = Tantivy(Path(scratch) / "tantivy", products)
        report("tantivy", measure(lambda text: tantivy.search(text, faceted=False), queries))
        if options.meilisearch:
            with meilisearch(options.meilisearch, Path(scratch) / "meilisearch", products) as peer:
                report("meilisearch", measure(lambda q: peer.search(q, faceted=False), queries))


if __name__ == "__main__":
    main()
