"""Kills crawls of the sample web at random moments, and compares the end with an unbroken crawl."""

import argparse
import json
import random
import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.loopback import make_home, start_crawl
from crawler.store.runs import latest_runs
from index.catalog.database import Database
from index.catalog.records import ALIVE, Records
from index.collection import Collection
from index.search.request import SearchRequest
from tussah.commands.init import EXAMPLES
from tussah_core.topic.home import Home


def silk_home(root: Path) -> Home:
    home = make_home(root, keywords=["unused"])
    shutil.copy(str(EXAMPLES / "silk.yaml"), home.topic_path("silk"))
    return home


def ending(home: Home) -> tuple[dict[str, object], int]:
    """Every record, duplicates too, without its times; and how many search finds."""
    with closing(Collection(home, "silk")) as collection:
        varying = dict.fromkeys(["first_seen", "last_seen", "similar"])
        records = {r.id: r.to_json() | varying for r in Records(collection.database).where(ALIVE)}
        return records, collection.search(SearchRequest("")).total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        whole, broken = silk_home(Path(folder, "whole")), silk_home(Path(folder, "broken"))
        start_crawl(whole, "silk").wait()
        stored = []
        with closing(Database.open(broken, "silk")) as database:
            for _ in range(args.kills):
                # Two kills in five fall during start-up. The rest wait for the first commit.
                earlier, crawl = len(latest_runs(database, 100)), start_crawl(broken, "silk")
                early = chance.random() < 0.4
                while not early and crawl.poll() is None:
                    runs = latest_runs(database, 100)
                    if len(runs) > earlier and runs[0].tally.pages:
                        break
                    time.sleep(0.01)
                time.sleep(chance.uniform(0, 2 if early else 0.03))
                crawl.kill()
                crawl.wait()
                stored.append(sum(run.tally.pages for run in latest_runs(database, 100)))
        start_crawl(broken, "silk").wait()
        expected, found = ending(whole), ending(broken)
    same = expected == found
    print(json.dumps({"pages_at_each_kill": stored, "records": len(found[0]), "same": same}))
    sys.exit(not same)


if __name__ == "__main__":
    main()
