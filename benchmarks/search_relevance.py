"""nDCG@10 on judged queries, beside tantivy's BM25 on the same tokens and Meilisearch.

The folder holds products.jsonl.gz (id, name) and queries.jsonl.gz (text, and relevant: id to gain).
Gain is linear, and an unjudged product counts as irrelevant.
"""

import argparse
import math
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.search_data import HITS, TOPIC, import_products, read_lines, read_products, report
from benchmarks.search_peers import Tantivy, meilisearch
from index.collection import Collection
from index.search.request import SearchRequest


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains))


def measure(search: Callable[[str], tuple[int, list[Any]]], queries: Sequence[Any]) -> Any:
    scores, totals = [], []
    for query in queries:
        total, hits = search(query["text"])
        relevant = query["relevant"]
        best = _dcg(sorted(relevant.values(), reverse=True)[:HITS])
        scores.append(_dcg(relevant.get(hit["id"], 0) for hit in hits) / best)
        totals.append(total)
    return {
        "ndcg": round(mean(scores), 3),
        "no_results": round(totals.count(0) / len(totals), 3),
        "median_total": median(totals),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--meilisearch", default=shutil.which("meilisearch"), metavar="PROGRAM")
    options = parser.parse_args()
    products = read_products(options.folder, ["id", "name"])
    queries = read_lines(options.folder / "queries.jsonl.gz")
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
