"""OpenSearch beside the embedded engine: agreement, nDCG@10, indexing and search times.

A timed search has facets, a price histogram and, if the products have prices, a price filter.
The folder is that of search_relevance. TUSSAH_OPENSEARCH_URL names a cluster to try, which is left
with one index more; without it, the benchmark starts a server as the scale tests do.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.search_data import (
    FACETS,
    HITS,
    PRICE_MAX,
    PRICE_MIN,
    TOPIC,
    broad_words,
    import_products,
    measure,
    race,
    read_lines,
    read_products,
    report,
)
from index.collection import Collection
from index.engines.opening import VARIABLE
from index.engines.opensearch.engine import SHARDS_VARIABLE
from index.indexer import reindex
from index.search.request import SearchRequest
from index.search.result import SearchResult
from tests.scale import servers
from tussah_core.topic.home import Home


def _indexed(home: Home, engine: str) -> Collection:
    began = time.perf_counter()
    records = reindex(home, TOPIC)
    report(f"{engine} records/s", round(records / (time.perf_counter() - began)))
    collection = Collection(home, TOPIC)
    collection.warm()
    return collection


def _ids(result: SearchResult) -> list[str]:
    return [hit.record.id for hit in result.hits]


def _ndcg(results: dict[str, SearchResult], queries: list[Any]) -> Any:
    return measure(lambda q: (results[q].total, [{"id": id} for id in _ids(results[q])]), queries)


def _runner(collection: Collection, like: SearchRequest) -> Callable[[str], int]:
    return lambda text: collection.search(replace(like, query=text)).total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shards", default="3")
    options = parser.parse_args()
    products = read_products(options.folder, ["id", "name", "price", *FACETS])
    queries = read_lines(options.folder / "queries.jsonl.gz")
    texts = [query["text"] for query in queries]
    url = os.environ.pop(VARIABLE, None)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home, _ = import_products(scratch / "home", products)
        engines = {"whoosh": stack.enter_context(closing(_indexed(home, "whoosh")))}
        os.environ[VARIABLE] = url or stack.enter_context(servers.opensearch(tuned=True)).wait()
        os.environ[SHARDS_VARIABLE] = options.shards
        engines["opensearch"] = stack.enter_context(closing(_indexed(home, "opensearch")))

        answers = []
        for name, collection in engines.items():
            answers.append({q: collection.search(SearchRequest(q, size=HITS)) for q in texts})
            report(name, _ndcg(answers[-1], queries))
        pairs = [(answers[0][text], answers[1][text]) for text in texts]
        agreement = {
            "queries": len(pairs),
            "same_total": sum(ours.total == theirs.total for ours, theirs in pairs),
            "same_facets": sum(ours.facets == theirs.facets for ours, theirs in pairs),
            "same_top_ten": sum(_ids(ours) == _ids(theirs) for ours, theirs in pairs),
        }
        report("agreement", agreement)
        page = SearchRequest(size=HITS, histogram=True)
        if any("price" in product for product in products):
            page = replace(page, price_min=PRICE_MIN, price_max=PRICE_MAX)
        runners = {name: _runner(collection, page) for name, collection in engines.items()}
        report("judged queries again", race(runners, texts))
        report("broad words", race(runners, broad_words(products, 100)))


if __name__ == "__main__":
    main()
