"""nDCG@10 on passages of Chinese news, beside plain BM25 on characters and half-weighted words.

The file has one article on a line, with `title` and `body`, as JSON compressed with xz. A headline
is the query, whole or cut to its first words, and its article's passages are the relevant ones. The
first passage is left out, since it mostly repeats the headline.
"""

import argparse
import json
import lzma
import math
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.search_data import ANALYZER, HITS, TOPIC, Product, import_products, measure, report
from index.collection import Collection
from index.search.request import SearchRequest
from index.search.terms import all_units

LEAST_LENGTH = 120
FIRST_WORDS = 4
K1, B = 1.2, 0.75
Found = tuple[int, list[Any]]


def read_passages(path: Path, articles: int) -> tuple[list[Product], list[Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        by_title = {article["title"]: article["body"] for article in map(json.loads, file)}
    passages, queries = [], []
    for title in random.Random(0).sample(sorted(by_title), articles):
        texts = [""]
        for line in by_title[title].split():
            texts[-1:] = [texts[-1] + line] if len(texts[-1]) < LEAST_LENGTH else [texts[-1], line]
        its = [{"id": f"{len(queries)}-{n}", "text": text} for n, text in enumerate(texts[1:4])]
        passages += its
        words = re.sub(r"\W+", " ", title)  # Quotation marks would be operators.
        queries += [{"text": words, "relevant": {p["id"]: 1 for p in its}}] if its else []
    return passages, queries


def shortened(query: Any) -> Any:
    return query | {"text": "".join(ANALYZER.written_words(query["text"])[:FIRST_WORDS])}


def bm25(passages: Sequence[Product]) -> Callable[[str], Found]:
    def terms(text: str) -> list[tuple[float, str]]:
        words = ANALYZER.written_words(text)
        return [(1, unit) for unit in all_units(words)] + [(0.5, word) for word in words]

    counts = {passage["id"]: Counter(terms(passage["text"])) for passage in passages}
    usual = sum(its.total() for its in counts.values()) / len(counts)
    postings = defaultdict(list)
    for key, its in counts.items():
        damping = K1 * (1 - B + B * its.total() / usual)
        for term, count in its.items():
            postings[term].append((key, count / (count + damping)))

    def search(text: str) -> Found:
        scores: dict[str, float] = defaultdict(float)
        for term in set(terms(text)):
            having = len(postings[term])
            idf = math.log(1 + (len(counts) - having + 0.5) / (having + 0.5))
            for key, impact in postings[term]:
                scores[key] += term[0] * idf * impact
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:HITS]
        return len(scores), [{"id": key} for key in best]

    return search


def _search(collection: Collection, text: str) -> Found:
    result = collection.search(SearchRequest(text, size=HITS))
    return result.total, [{"id": hit.record.id} for hit in result.hits]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--articles", type=int, default=300)
    options = parser.parse_args()
    passages, queries = read_passages(options.file, options.articles)
    report("sizes", {"passages": len(passages), "queries": len(queries)})
    lengths = {"headlines": queries, "first words": list(map(shortened, queries))}

    def score(label: str, search: Callable[[str], Found]) -> None:
        report(label, {name: measure(search, asked) for name, asked in lengths.items()})

    score("bm25", bm25(passages))
    layouts = {
        "as names": [{"id": p["id"], "name": p["text"]} for p in passages],
        "as texts": [p | {"name": f"第{n}段"} for n, p in enumerate(passages)],
    }
    for label, rows in layouts.items():
        with tempfile.TemporaryDirectory() as scratch:
            home, _ = import_products(Path(scratch) / "home", rows)
            with closing(Collection(home, TOPIC)) as collection:
                score(label, partial(_search, collection))


if __name__ == "__main__":
    main()
