"""nDCG@10 before and after SIMULATED clicks, through the real log and the real search.

    python -m benchmarks.clicks DATA_FOLDER

The folder holds products.jsonl.gz (id, name) and queries.jsonl.gz (text, relevant: id to gain).
Simulated visitors ask every second query and see today's top 20. They look at position p with
probability 1/p, and click what they look at with a probability that runs from 0.1 (irrelevant or
unjudged) to 0.9 (best). The other queries get no clicks, and show what feedback does to bystanders.
"blind" visitors click 3 in 10 of what they look at, whatever it is. "hot terms" makes a random half
of the queries this week's fashion, and has no clicks.
"""

import argparse
import gzip
import json
import math
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from index.catalog.database import Database
from index.collection import Collection
from index.indexer import catch_up
from index.record import Record
from index.search.request import SearchRequest
from index.usage.log import LoggedSearch, today
from index.writing.records import put_records
from tussah_core.topic.home import Home

Query = dict[str, Any]

SHOWN = 20
ROUNDS = 10
VISITORS = 5  # For each query in each round.
REPORTED = (1, 4, 10)


def read_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def fill(home: Home, products: list[dict[str, Any]]) -> None:
    home.topic_path("trial").parent.mkdir(parents=True)
    home.topic_path("trial").write_text("keywords: [product]\n")
    random.Random(0).shuffle(products)  # The file's order gives away which were judged.
    with closing(Database.open(home, "trial")) as database, database.write() as connection:
        put_records(connection, [Record(p["id"], name=p["name"]) for p in products], "imported")
    catch_up(home, "trial")


@contextmanager
def without_history(home: Home) -> Iterator[Collection]:
    for path in home.data("trial").glob("usage.db*"):
        path.unlink()
    with closing(Collection(home, "trial")) as collection:
        yield collection


def results(collection: Collection, query: Query) -> list[str]:
    return [
        hit.record.id for hit in collection.search(SearchRequest(query["text"], size=SHOWN)).hits
    ]


def dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(place + 2) for place, gain in enumerate(list(gains)[:10]))


def ndcg(collection: Collection, queries: list[Query]) -> float:
    scores = [
        dcg(query["relevant"].get(id, 0) for id in results(collection, query))
        / dcg(sorted(query["relevant"].values(), reverse=True))
        for query in queries
    ]
    return round(mean(scores), 4)


def report(collection: Collection, queries: list[Query], **labels: object) -> None:
    collection.signals.refresh()
    asked, others = ndcg(collection, queries[::2]), ndcg(collection, queries[1::2])
    print(json.dumps(labels | {"asked": asked, "others": others}), flush=True)


def visit(
    collection: Collection, query: Query, appeal: Callable[[float], float], chance: random.Random
) -> None:
    shown, words = results(collection, query), collection.words(query["text"])
    for _ in range(VISITORS):
        visitor = str(chance.random())
        for position, id in enumerate(shown, 1):
            if chance.random() < appeal(query["relevant"].get(id, 0)) / position:
                collection.signals.clicked(words, id, position, visitor)


def simulate(home: Home, queries: list[Query]) -> None:
    best = max(gain for query in queries for gain in query["relevant"].values())
    appeals: dict[str, Callable[[float], float]] = {
        "noisy": lambda gain: 0.1 + 0.8 * gain / best,
        "blind": lambda gain: 0.3,
    }
    chance = random.Random(0)
    with without_history(home) as collection:
        report(collection, queries, simulated="nothing")
        for query in queries:
            words, weeks_ago = collection.words(query["text"]), chance.choice([0, 3])
            day, text = today() - 7 * weeks_ago, query["text"]
            collection.signals.log.add(
                [LoggedSearch(f"{text}{n}", day, words, text, 1) for n in range(20)]
            )
        report(collection, queries, simulated="hot terms")
    for name, appeal in appeals.items():
        with without_history(home) as collection:
            for number in range(1, ROUNDS + 1):
                for query in queries[::2]:
                    visit(collection, query, appeal, chance)
                collection.signals.refresh()
                if number in REPORTED:
                    report(collection, queries, simulated=name, visitors=number * VISITORS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        fill(home, read_lines(folder / "products.jsonl.gz"))
        simulate(home, read_lines(folder / "queries.jsonl.gz"))


if __name__ == "__main__":
    main()
