"""Chooses the fewest listings that together show every product."""

from collections.abc import Mapping

import numpy as np

_SECONDS = 1  # The best choice found by then is good enough.
_PREFERENCE = 0.001  # So that a score only ever decides a tie.


def fewest_covering(shown: Mapping[str, set[str]], scores: Mapping[str, float]) -> list[str]:
    """Greedy choice took two fifths more listings on a real shop, so it is solved outright."""
    if len(shown) < 2:
        return list(shown)
    from scipy.optimize import LinearConstraint, milp  # Slow to load.
    from scipy.sparse import coo_array

    rows: dict[str, int] = {}
    cells = [
        (rows.setdefault(product, len(rows)), column)
        for column, products in enumerate(shown.values())
        for product in sorted(products)
    ]
    shows = coo_array((np.ones(len(cells)), tuple(np.transpose(cells))))
    costs = [1 - _PREFERENCE * scores[listing] for listing in shown]
    options = {"time_limit": _SECONDS}
    every_product = LinearConstraint(shows, lb=1)
    best = milp(costs, integrality=1, bounds=(0, 1), constraints=every_product, options=options).x
    return [listing for n, listing in enumerate(shown) if best is None or best[n] > 0.5]
