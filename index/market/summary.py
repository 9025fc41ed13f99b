"""Prices summed up over the matches of a search, in one currency and unit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import localtime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.catalog.records import Records
from index.choices import variant_key
from index.engines.protocol import Bucket
from index.offers import tier_key
from index.search.matches import Matches
from index.search.picking import VariantPicker
from index.tiers import tier_for
from tussah_core.topic.rates import Rates, Terms, rounded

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


def spread(prices: NDArray[np.float64]) -> Spread | None:
    rising = _rising(prices)
    if not rising.size:
        return None
    low, lower, median, upper, high = (
        # A quartile between two prices is rounded. One that a seller states stays as it is.
        price if rising[rising.searchsorted(price)] == price else rounded(price)
        for price in _quantiles(rising, 0, 0.25, 0.5, 0.75, 1)
    )
    return Spread(len(rising), low, lower, median, upper, high)


def _rising(prices: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sort(prices[~np.isnan(prices)])


def _quantiles(rising: NDArray[np.float64], *shares: float) -> list[float]:
    """`np.quantile` takes longer to start than a small group does to sum up, and sorts again."""
    found = []
    for share in shares:
        place = share * (len(rising) - 1)
        below, above = float(rising[math.floor(place)]), float(rising[math.ceil(place)])
        found.append(below + (above - below) * (place % 1))
    return found


def round_step(rough: float) -> float:
    """The least of 1, 2, 5, 10, 20... or their tenths that is no smaller."""
    power = 10.0 ** math.floor(math.log10(rough))
    return power * next(size for size in (1, 2, 5, 10) if size * power >= rough)


def distribution(prices: NDArray[np.float64]) -> list[Bucket]:
    """Bars of one width, each without its upper end. The last takes in the dearest few."""
    rising = _rising(prices)
    if not rising.size:
        return []
    low, usual, high = _quantiles(rising, 0, 0.95, 1)
    step = round_step(max((usual - low or high - low) / BARS, 0.001))
    starts = np.arange(math.floor(low / step), math.floor(usual / step) + 1) * step
    edges = [round(edge, 6) for edge in starts.tolist()]
    counts = np.diff(rising.searchsorted(edges[1:]), prepend=0, append=len(rising))
    return list(map(Bucket, edges, [*edges[1:], high], counts.tolist()))


def spread_by(matches: Matches, field: str, limit: int) -> dict[str, Spread]:
    """The spread for each of a field's commonest values, the commonest first.

    Under each value, a product counts once, by its cheapest variant that has the value.
    """
    rows, (values, places) = matches.rows, matches.rows.fields[field]
    held = places.T.ravel()
    kept = ((held < len(values)) & ~np.isnan(rows.prices).repeat(len(places))).nonzero()[0]
    held, at = held.take(kept), kept // max(len(places), 1)
    if len(rows.keys) > len(matches.keys):
        firsts = np.unique(rows.keys.take(at) * len(values) + held, return_index=True)[1]
        held, at = held.take(firsts), at.take(firsts)
    counts = np.bincount(held)
    # NumPy sorts small integers in one pass.
    by_value = held.astype(np.min_scalar_type(len(values))).argsort(kind="stable")
    prices, ends = rows.prices.take(at.take(by_value)), counts.cumsum()
    return {
        matches.spellings[field](values[place]): found
        for place in (-counts).argsort(kind="stable")[:limit]
        if (found := spread(prices[ends[place] - counts[place] : ends[place]]))
    }


def trend(matches: Matches, records: Records, rates: Rates) -> list[TrendPoint]:
    """Day by day, the median of the latest prices known then. A large search is sampled evenly."""
    priced = (~np.isnan(matches.prices)).nonzero()[0]
    if not priced.size or matches.basis is None:
        return []
    priced = priced[matches.keys[priced].argsort()][:: math.ceil(len(priced) / TREND_RECORDS)]
    now = dict(zip(matches.keys[priced].tolist(), matches.prices[priced].tolist(), strict=True))
    spans = records.price_spans(list(now))
    # A record whose prices were all seen at once still has them, and need not be read.
    events = [(first, 0, key, now[key]) for key, first, last, _ in spans if first == last]
    moved = [key for key, first, last, _ in spans if first != last]
    events += _moves(moved, matches.picker, records, rates, matches.basis.terms)
    events.sort()
    if not events:
        return []
    end = max(events[-1][0], *(confirmed for *_, confirmed in spans))
    midnight = end - (end + localtime(end).tm_gmtoff) % DAY
    days = math.ceil((midnight - events[0][0]) / DAY)
    latest: dict[int, float] = {}
    points, done = [], 0
    for back in sorted(set(np.linspace(0, days, TREND_POINTS).round()), reverse=True):
        time = min(end, midnight + (1 - int(back)) * DAY - 1)
        while done < len(events) and events[done][0] <= time:
            _, _, key, latest_price = events[done]
            latest[key] = latest_price
            done += 1
        median = rounded(_quantiles(np.sort(list(latest.values())), 0.5)[0])
        points.append(TrendPoint(time, median, len(latest)))
    return points


def _moves(
    keys: Sequence[int], picker: VariantPicker, records: Records, rates: Rates, terms: Terms
) -> Iterator[tuple[int, int, int, float]]:
    """Each price that records' shown variants or tiers have had, after its time, turn and key."""
    found = records.by_keys(keys)
    histories = records.price_histories([record.id for record in found.values()])
    for key, record in found.items():
        one = picker.pick(record, cheapest=True)
        tier = tier_for(one, rates.ordered(one.unit, terms))
        known = tier and histories.get((one.id, tier_key(tier)))
        for turn, point in enumerate(known or histories.get((one.id, variant_key(one)), ())):
            if (price := rates.convert(point.price, point.currency, point.unit, terms)) is not None:
                yield point.seen, turn, key, price
