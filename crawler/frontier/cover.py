"""Chooses the fewest listings that together show every product."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from crawler.frontier.stored_shop import StoredShop
from crawler.store.pages import AT_ONCE, PageState

_FAILING_LISTINGS = 2  # The most failing listings that are tried before a shop's products.
_SECONDS = 1  # The solver's time limit. The best choice found by then is good enough.
_PREFERENCE = 0.001  # So that a score only ever decides a tie.


def listings_to_read(shop: StoredShop) -> list[PageState]:
    """The fewest listings that show the products that are due, and a few that have failed."""
    owed = sorted(
        (url for url in shop.listings if _is_owed(shop, url)), key=shop.changes.__getitem__
    )
    # The others wait until the products have been fetched, or they might end the host's turn.
    later = set([url for url in owed if shop.is_failing(url)][_FAILING_LISTINGS:])
    shown: defaultdict[str, set[str]] = defaultdict(set)
    for url, product in shop.products.items():
        if shop.needs_confirming(product.state):
            for listing, card in product.cards:
                is_usable = listing not in later and _is_usable(shop, listing)
                if is_usable and product.is_borne_out_by(card):
                    shown[listing].add(url)
    chosen = [url for url in owed if url not in later]
    # A feed is read in every crawl anyway.
    free = [url for url in shown if url not in shop.states or shop.is_fresh(url)]
    done = set().union(*(shown[url] for url in free + chosen))
    left = {url: its - done for url, its in shown.items() if not its <= done}
    # A category of the topic also shows what is new in it, so it wins a tie.
    chosen += fewest_covering(left, {url: shop.states[url].score or 0 for url in left})
    # So that they take turns if `crawl.max_pages` does not reach to them all.
    chosen.sort(key=shop.changes.__getitem__)
    return [shop.states[url] for url in chosen]


def _is_usable(shop: StoredShop, listing: str) -> bool:
    if listing not in shop.states:  # A feed, unless the topic no longer has it.
        return shop.now - shop.listings[listing].seen < 2 * shop.round.every
    return not shop.is_refused(listing) and shop.states[listing].due is not None


def _is_owed(shop: StoredShop, listing: str) -> bool:
    state = shop.states.get(listing)
    return state is not None and state.due == AT_ONCE and _is_usable(shop, listing)


def fewest_covering(shown: Mapping[str, set[str]], scores: Mapping[str, float]) -> list[str]:
    """Set cover, solved outright because a greedy choice takes many more listings."""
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
