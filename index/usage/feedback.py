"""Ant-colony click feedback and hot terms. docs/methods/ranking.md has the formulas."""

import math
from collections.abc import Iterable, Mapping
from typing import TypeVar

Page = TypeVar("Page")

HALF_LIFE_DAYS = 30
# Few visitors read far down the list, so a click there says more, up to this position.
DEEPEST = 10
TRAILS = 50  # Pages kept for a term.
_DOUBT = 5  # Pheromone that a term's trails must outweigh to count for much.

_HOT_RANGE = 0.2
_HOT_DOUBT = 20  # Searches.


def deposit(position: int, age_days: int) -> float:
    """What is left of the pheromone that one click laid."""
    return math.sqrt(min(position, DEEPEST)) * math.pow(0.5, max(age_days, 0) / HALF_LIFE_DAYS)


def pheromone(deposits: Iterable[float]) -> float:
    """The sum of different visitors' deposits but the largest, so that one alone does nothing."""
    return sum(sorted(deposits)[:-1])


def trail_strengths(pheromones: Mapping[Page, float]) -> list[tuple[Page, float]]:
    """From 0 to 1 for a term's pages. A term that leads everywhere says little of any one."""
    whole = math.hypot(*pheromones.values()) + _DOUBT
    strongest = sorted(pheromones.items(), key=lambda trail: -trail[1])[:TRAILS]
    return [(page, amount / whole) for page, amount in strongest if amount > 0]


def hot_weight(recent: int, all_time: int, recent_share: float) -> float:
    """A factor near 1, from the gap between a term's recent searches and its usual number.

    `recent_share` is the recent part of all terms' searches, so a busy week makes no term hot.
    """
    usual = all_time * recent_share
    return 1 + _HOT_RANGE * (recent - usual) / (recent + usual + _HOT_DOUBT)
