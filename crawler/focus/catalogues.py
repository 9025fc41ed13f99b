"""Whether a shop's own list of products can stand in for its other listings."""

import numpy as np

from crawler.focus.features import Role
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.shops import Shops, has_role
from crawler.focus.table import Array

_UNLISTED_SHARE = 0.05
_DEAD_SHARE, _FEW = 0.25, 3


class Catalogues:
    """A list is trusted until pages show that it is cut short or wrong, and while it is awaited."""

    def __init__(self, graph: Graph, shops: Shops) -> None:
        self._graph, self._shops = graph, shops
        self._trusted, self._listed = np.zeros(1, bool), np.zeros(1, bool)

    def are_trusted(self, nodes: Array) -> Array:
        """Whether the list of each URL's shop is."""
        return _at(self._trusted, self._shops.nodes["shop"][nodes])

    def are_listed(self, nodes: Array) -> Array:
        return _at(self._listed, self._shops.copies.products_of(nodes))

    def refresh(self, queued: Array) -> None:
        """`queued` marks the URLs that will be handed out."""
        shops, nodes = self._shops, np.flatnonzero(self._shops.nodes["shop"])
        rows, states = shops.nodes.at(nodes), self._graph.nodes["state"][nodes]
        is_list, products = has_role(rows, Role.CATALOGUE), shops.are_products(nodes)
        self._listed = np.zeros(len(shops.nodes), bool)
        for page in nodes[is_list].tolist():
            self._listed[shops.shown_on(page)] = True

        def count(chosen: Array) -> Array:
            return np.bincount(rows["shop"], chosen, len(shops.hosts))

        fetched, failed = states == UrlState.FETCHED.value, states == UrlState.FAILED.value
        size = count(self._listed[nodes])
        # What a sitemap adds to the list is known by name too, so no listing is needed for it.
        is_find = products & (self._graph.nodes["parent"][nodes] == NONE)
        self._listed[shops.copies.products_of(nodes[is_find])] = True
        listed = products & self.are_listed(nodes)
        unlisted = products & ~listed & ~has_role(rows, Role.VARIANT)
        # Listings keep cards of products that are gone, so only those that answer count.
        alive = count(unlisted & fetched) / np.maximum(count(unlisted & (fetched | failed)), 1)
        missing = alive * count(unlisted & (shops.copies.products_of(nodes) == nodes))
        works = count(listed & failed) <= _DEAD_SHARE * (count(listed & (fetched | failed)) + _FEW)
        awaited = count(is_list & (queued[nodes] | (states == UrlState.TAKEN.value))) > 0
        works &= count(is_list & (failed | rows["repeated"])) == 0
        self._trusted = awaited | ((size > 0) & (missing <= _UNLISTED_SHARE * size) & works)


def _at(flags: Array, places: Array) -> Array:
    """False for what has turned up since the flags were set."""
    found: Array = flags.take(places, mode="clip") & (places < len(flags))
    return found
