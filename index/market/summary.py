"""Prices summed up over the matches of a search, in one currency and unit."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from time import localtime
from typing import NamedTuple

import numpy as np

from index.catalog.records import Records
from index.choices import variant_key
from index.engines.protocol import Bucket
from index.offers import tier_key
from index.search.matches import Matches
from index.tiers import tier_for
from tussah_core.topic.rates import Rates, rounded

DAY = 86400
BARS = 16
TREND_RECORDS = 2000
TREND_POINTS = 30


@dataclass(frozen=True, slots=True)
class Spread:
    count: int
    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float


class TrendPoint(NamedTuple):
    time: int
    median: float
    products: int


def spread(prices: Sequence[float | None]) -> Spread | None:
    priced = [price for price in prices if price is not None]
    if not priced:
        return None
    low, *quartiles, high = np.quantile(priced, [0, 0.25, 0.5, 0.75, 1]).tolist()
    # A quartile between two prices is rounded. One that a seller states stays as it is.
    lower, median, upper = (each if each in priced else rounded(each) for each in quartiles)
    return Spread(len(priced), low, lower, median, upper, high)


def round_step(rough: float) -> float:
    """The least of 1, 2, 5, 10, 20... or their tenths that is no smaller."""
    power = 10.0 ** math.floor(math.log10(rough))
    return power * next(size for size in (1, 2, 5, 10) if size * power >= rough)


def distribution(prices: Sequence[float | None]) -> list[Bucket]:
    """Bars of one width, each without its upper end. The last takes in the dearest few."""
    priced = np.array([price for price in prices if price is not None])
    if not priced.size:
        return []
    low, usual, high = np.quantile(priced, [0, 0.95, 1]).tolist()
    step = round_step(max((usual - low or high - low) / BARS, 0.001))
    starts = np.arange(math.floor(low / step), math.floor(usual / step) + 1) * step
    edges = [round(edge, 6) for edge in starts.tolist()]
    counts = np.bincount(np.searchsorted(edges[1:], priced, "right"), minlength=len(edges))
    return list(map(Bucket, edges, [*edges[1:], high], counts.tolist()))


def spread_by(matches: Matches, field: str, limit: int) -> dict[str, Spread]:
    """The spread for each of a field's commonest values, the commonest first.

    Under each value, a product counts once, by its cheapest variant that has the value.
    """
    groups = defaultdict(list)
    for key, values, price in zip(matches.keys, matches.fields[field], matches.prices, strict=True):
        if price is not None:
            lowest = dict.fromkeys(values, price)
            for fields, its_price in matches.others.get(key, ()):
                if its_price is not None:
                    lowest = dict.fromkeys(fields[field], its_price) | lowest
            for value, amount in lowest.items():
                groups[value].append(amount)
    commonest = sorted(groups, key=lambda value: (-len(groups[value]), value))[:limit]
    return {value: found for value in commonest if (found := spread(groups[value]))}


def trend(matches: Matches, records: Records, rates: Rates) -> list[TrendPoint]:
    """Day by day, the median of the latest prices known then. A large search is sampled evenly."""
    pairs = zip(matches.keys, matches.prices, strict=True)
    keys = sorted(key for key, price in pairs if price is not None)
    if not keys or matches.basis is None:
        return []
    sample = records.by_keys(keys[:: math.ceil(len(keys) / TREND_RECORDS)]).values()
    histories = records.price_histories([record.id for record in sample])
    terms = matches.basis.terms
    shown = []
    for record in sample:
        one = matches.picker.pick(record, cheapest=True)
        tier = tier_for(one, rates.ordered(one.unit, terms))
        known = tier and (one.id, tier_key(tier)) in histories
        shown.append((one.id, tier_key(tier) if tier and known else variant_key(one)))
    events = sorted(
        (point.seen, order, record_id, price)
        for record_id, variant in shown
        for order, point in enumerate(histories.get((record_id, variant), ()))
        if (price := rates.convert(point.price, point.currency, point.unit, terms)) is not None
    )
    if not events:
        return []
    end = max(events[-1][0], *(record.last_seen or 0 for record in sample))
    midnight = end - (end + localtime(end).tm_gmtoff) % DAY
    days = math.ceil((midnight - events[0][0]) / DAY)
    latest: dict[str, float] = {}
    points, done = [], 0
    for back in np.unique(np.linspace(0, days, TREND_POINTS).round())[::-1]:
        time = min(end, midnight + (1 - int(back)) * DAY - 1)
        while done < len(events) and events[done][0] <= time:
            _, _, record_id, latest_price = events[done]
            latest[record_id] = latest_price
            done += 1
        median = rounded(float(np.median(list(latest.values()))))
        points.append(TrendPoint(time, median, len(latest)))
    return points
