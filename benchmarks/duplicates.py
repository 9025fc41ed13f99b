"""Precision, recall and speed of each way to find copies, and how the cost grows.

    python -m benchmarks.duplicates DATA_FOLDER [--scale 100000]

The folder holds news-zh.jsonl.xz (id, title, body) and pairs.json (a, b, label). Half of the
articles get one generated repost. Each method judges the same candidates, which come from MinHash
bands; "tussah" is the whole write path, into a SQLite catalog. A merge of two different source
articles counts as wrong, unless the pair is labelled the same story or unsure. That is strict,
since the collection holds real copies that nobody labelled.
"""

import argparse
import json
import lzma
import random
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any, Protocol, TypeVar

import opencc
from sqlalchemy import select

from benchmarks.duplicates_baselines import SCAM, FeatureSentence, PunctuationCodes
from index.catalog.database import Database, chunks
from index.catalog.tables import records
from index.duplicates.fingerprint import fingerprint
from index.duplicates.methods import KCC, MinHash, ReverseSignature
from index.duplicates.text import HashedText
from index.record import Record
from index.writing.records import put_records
from tussah_core.topic.home import Home

Pair = frozenset[str]

Code = TypeVar("Code")


class Method(Protocol[Code]):
    def encode(self, text: HashedText) -> Code:
        """What the method keeps of a text."""

    def same(self, one: Code, other: Code) -> bool:
        """Whether two encoded texts are copies."""


METHODS: dict[str, Method[Any]] = {
    "reverse signature": ReverseSignature(),
    "MinHash": MinHash(),
    "K-CC": KCC(),
    "punctuation codes": PunctuationCodes(),
    "feature sentence": FeatureSentence(),
    "SCAM": SCAM(),
}
NOTES = [
    "本文转载自网络，版权归原作者所有，如有侵权请联系删除。",
    "免责声明：文章内容仅供参考，不代表本站观点，本站不对其真实性负责。",
    "更多精彩内容，请关注我们的公众号，每天早上8点为您推送。",
    "来源：综合报道 发布时间：2020-04-05 10:21 浏览：1024",
    "编者按：这篇报道近日引起不少读者关注，现全文转发，供大家参考。",
]
_TRADITIONAL = opencc.OpenCC("s2t")


def add_notes(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    for note in chance.sample(NOTES, chance.randint(1, 3)):
        lines.insert(chance.choice([0, len(lines), chance.randrange(len(lines))]), note)
    return "\n".join(lines)


def change_punctuation(text: str, chance: random.Random) -> str:
    marks = chance.choice([',.;:""!?,', "  ，：「」！？，", "，．，:''!? "])
    return text.translate(str.maketrans("，。；：“”！？、", marks))


def cut_paragraphs(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    cut = chance.sample(range(len(lines)), min(len(lines) - 1, max(1, len(lines) // 4)))
    return "\n".join(line for number, line in enumerate(lines) if number not in cut)


def move_paragraphs(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    for _ in range(2):
        line = lines.pop(chance.randrange(len(lines)))
        lines.insert(chance.randint(0, len(lines)), line)
    return "\n".join(lines)


def to_traditional(text: str, chance: random.Random) -> str:
    return str(_TRADITIONAL.convert(text))


EDITS: list[Callable[[str, random.Random], str]] = [
    add_notes,
    change_punctuation,
    cut_paragraphs,
    move_paragraphs,
    to_traditional,
]


def article(id: str, site: str, name: str, text: str) -> Record:
    return Record(id, f"http://{site}.example/{id}", "article", name, text)


def repost(source: Record, headlines: list[str], chance: random.Random) -> Record:
    """One to three edits. One in five has another headline, and one in four the same site."""
    name, text = source.name, source.text
    name = chance.choice(
        [name, name, f"【转载】{name}", f"{name}_行业资讯", chance.choice(headlines)]
    )
    for edit in chance.sample(EDITS, chance.randint(1, 3)):
        text = edit(text, chance)
        name = edit(name, chance) if edit is to_traditional else name
    return article(f"{source.id}+", chance.choice(["news", "one", "two", "three"]), name, text)


@contextmanager
def scratch_catalog() -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder:
        database = Database.open(Home(Path(folder)), "trial")
        try:
            yield database
        finally:
            database.close()


def store(database: Database, pages: list[Record]) -> None:
    for batch in chunks(pages, 100):
        with database.write() as connection:
            put_records(connection, batch, "crawled")


def by_tussah(pages: list[Record]) -> set[Pair]:
    groups = defaultdict(list)
    with scratch_catalog() as database:
        store(database, pages)
        with database.read() as connection:
            for row in connection.execute(select(*records.c["id", "key", "duplicate_of"])):
                groups[row.duplicate_of or row.key].append(row.id)
    return {frozenset(pair) for group in groups.values() for pair in combinations(group, 2)}


def candidates(pages: list[Record]) -> set[Pair]:
    members = defaultdict(list)
    for page in pages:
        found = fingerprint(page)
        for bucket in (*found.codes, *found.bands):
            members[bucket].append(page.id)
    return {frozenset(pair) for ids in members.values() for pair in combinations(set(ids), 2)}


def by_method(method: Method[Any], pages: list[Record], pairs: set[Pair]) -> set[Pair]:
    codes = {page.id: method.encode(HashedText.of(f"{page.name}\n{page.text}")) for page in pages}
    return {pair for pair in pairs if method.same(*(codes[id] for id in sorted(pair)))}


def score(merged: set[Pair], reposts: set[Pair], labels: dict[Pair, str]) -> dict[str, float]:
    sources = {frozenset(id.removesuffix("+") for id in pair) for pair in merged}
    wrong = sum(len(s) == 2 and labels.get(s) not in ("same_story", "unsure") for s in sources)
    right = len(merged & reposts)
    precision, recall = right / max(right + wrong, 1), right / len(reposts)
    caught = [labels[pair] for pair in merged & labels.keys()]
    return {
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "f1": round(2 * right / (right + wrong + len(reposts)), 3),
        "same_story": caught.count("same_story"),
        "different_merged": caught.count("different_same_template"),
    }


def growth(articles: list[Record], total: int, chance: random.Random) -> None:
    """Store new articles made of real clauses, a tenth of them reposts, and time each stretch."""
    clauses = [clause for page in articles for clause in re.split("[，。]", page.text)]
    stretch = total // 10
    with scratch_catalog() as database:
        for start in range(0, total, stretch):
            pages = []
            for number in range(start, start + stretch):
                if number % 10 == 9:
                    pages.append(repost(pages[chance.randrange(len(pages))], ["快讯"], chance))
                    continue
                lines = ["，".join(chance.choices(clauses, k=6)) + "。" for _ in range(7)]
                pages.append(article(str(number), "news", lines[0][:20], "\n".join(lines)))
            began = time.process_time()
            store(database, pages)
            cost = 1000 * (time.process_time() - began) / stretch
            print(json.dumps({"stored": start + stretch, "cpu_ms_per_page": round(cost, 2)}))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=int, help="time storing this many pages instead")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    with lzma.open(args.folder / "news-zh.jsonl.xz") as lines:
        articles = [article(a["id"], "news", a["title"], a["body"]) for a in map(json.loads, lines)]
    if args.scale:
        growth(articles, args.scale, chance)
        return

    pairs = json.loads((args.folder / "pairs.json").read_bytes())
    labels = {frozenset((pair["a"], pair["b"])): pair["label"] for pair in pairs}
    headlines = [page.name for page in articles]
    sources = chance.sample(articles, len(articles) // 2)
    pages = articles + [repost(source, headlines, chance) for source in sources]
    chance.shuffle(pages)
    reposts = {frozenset((source.id, f"{source.id}+")) for source in sources}
    nominated = candidates(pages) | labels.keys()
    for name in ("tussah", *METHODS):
        began = time.process_time()
        merged = by_method(METHODS[name], pages, nominated) if name in METHODS else by_tussah(pages)
        speed = round(len(pages) / (time.process_time() - began))
        print(json.dumps({"method": name, **score(merged, reposts, labels), "pages_per_s": speed}))


if __name__ == "__main__":
    main()
