"""Do prices stay true? Ninety daily crawls of made-up shops, checked after each one.

python -m benchmarks.months [--products 60] [--seeds 1 2 3]
"""

import argparse
import json
import random
import tempfile
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from sqlalchemy import func, select

from benchmarks.months_shops import HABITS
from benchmarks.offline import OfflineCrawler
from index.catalog.records import Records
from index.catalog.tables import metadata
from index.offers import offers_of
from tussah_core.topic.home import Home

DAY = 24 * 3600


@dataclass
class ShopDay:
    """One shop's records after one day's crawl. Only those that are confirmed count as shown."""

    right: int = 0
    wrong: int = 0  # With a price that has changed, or a second record of one product.
    dead: int = 0  # No longer sold.
    unconfirmed: int = 0
    missing: int = 0  # On sale, and not in search at all.
    requests: int = 0


@dataclass
class Months:
    root: Path
    products: int
    seed: int = 0
    habits: tuple = tuple(HABITS)
    days: list[dict[str, ShopDay]] = field(default_factory=list)

    def __post_init__(self):
        events = random.Random(self.seed)
        names = [f"{habit.__name__.lower()}.example" for habit in self.habits]
        self.shops = {
            host: habit(host, self.products, self.seed, events.randrange(10, 45))
            for host, habit in zip(names, self.habits, strict=True)
        }
        self.home = Home(self.root)
        (self.root / "topics").mkdir(exist_ok=True)
        topic = {"keywords": ["silk", "丝绸"], "seeds": [f"http://{host}/" for host in names]}
        self.home.topic_path("silk").write_text(json.dumps(topic), encoding="utf-8")
        self.crawler = OfflineCrawler(self.home, "silk", self.answer)
        self._start = self.crawler.now

    def answer(self, url, headers):
        return self.shops[url.split("/")[2]].answer(url, headers)

    def database(self):
        return closing(self.crawler.database)

    def begin_day(self):
        self.crawler.now = max(self.crawler.now, self._start + len(self.days) * DAY)
        for shop in self.shops.values() if self.days else ():
            shop.next_day()

    def run(self, days):
        for _ in range(days):
            self.begin_day()
            self.crawler.crawl()
            self.days.append(self.check())
        return self

    def records(self):
        with self.database() as database:
            return list(Records(database).where())

    def check(self):
        found = {host: ShopDay(requests=self.crawler.requests[host]) for host in self.shops}
        unseen = {(host, i.name): i for host, shop in self.shops.items() for i in shop.on_sale()}
        on_sale = dict(unseen)
        for record in self.records():
            day, key = found[record.site], (record.site, record.name)
            item = unseen.pop(key, None)
            if record.unconfirmed:
                day.unconfirmed += 1
            elif key not in on_sale:
                day.dead += record.kind == "product" or "Silk " in record.name
            elif item and {offer.price for offer in offers_of(record).values()} == set(item.prices):
                day.right += 1
            else:
                day.wrong += 1
        for host, _ in unseen:
            found[host].missing += 1
        return found

    def totals(self, name):
        return [sum(getattr(shop, name) for shop in day.values()) for day in self.days]

    def shares_right(self):
        counts = zip(*map(self.totals, ("right", "wrong", "dead")), strict=True)
        return [right / (right + wrong + dead) for right, wrong, dead in counts]

    def rows(self):
        names = ("records", "pages", "prices", "cards")
        with self.database() as database, database.read() as connection:
            count = select(func.count())
            return {n: connection.scalar(count.select_from(metadata.tables[n])) for n in names}


def _report(months, first, verbose):
    shares, made = months.shares_right(), sum(len(shop.items) for shop in months.shops.values())
    print(f"seed {months.seed}: right {mean(shares):.4f} a day, {min(shares):.4f} on the worst day")
    for name in ("right", "missing", "dead", "unconfirmed", "requests"):
        totals = months.totals(name)
        print(f"  {name:12}{mean(totals[1:]):8.1f} a day, {totals[-1]:5} on the last")
    print(f"  rows: {first} -> {months.rows()}, for {made} products ever sold")
    for host in months.shops if verbose else ():
        sums = {n: sum(getattr(day[host], n) for day in months.days) for n in vars(ShopDay())}
        print(f"  {host:28}{sums}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=60, help="in each shop")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("-v", "--verbose", action="store_true", help="add up each shop's days")
    arguments = parser.parse_args()
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as folder:
            months = Months(Path(folder), arguments.products, seed).run(1)
            first = months.rows()
            _report(months.run(89), first, arguments.verbose)


if __name__ == "__main__":
    main()
