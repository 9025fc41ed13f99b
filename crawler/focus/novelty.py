"""A shop's tunnels: one for each kind of link that it has, with an allowance of its own.

Every page of a shop is a link or two from every other, so distance cannot tell when a shop is
exhausted. Instead, a page that brings nothing new spends its kind's allowance, and one that does
adds to it. A card that names the topic, or that is in its category, needs no allowance.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from crawler.focus.classifier import ON_TOPIC
from crawler.focus.features import Role
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.shops import Shops, are_promising, has_role
from crawler.focus.table import Array

# Pages that a tunnel may waste before it has brought anything, and for each page that has.
_START = _RENEWAL = 3
_PATIENCE, _PATIENCE_RENEWAL = 200, 20  # Pages of a whole shop, and more for each one on topic.
_KEPT_WORTH = 3  # A page that is kept, against a listing that shows only new products.
_UNLISTED_SHARE = 0.05


class Tunnel(IntEnum):
    """A shop has one tunnel of each kind, but of the last two it has one for each form of URL."""

    FREE = 0  # Never cut off.
    CARDS = 1
    HINTED_CARDS = 2
    LATE = 3  # Links that were added to a page since it was first read.
    PAGING = 4  # Next pages of listings that have shown nothing new.
    VIEWS = 5  # Sorted, filtered and tagged views of a listing.
    NAMED_VIEWS = 6
    FORM = 7
    NAMED_FORM = 8


_KINDS = len(Tunnel)


class ShopSummary(NamedTuple):
    seen: int  # Distinct products, as cards or as pages.
    unfetched: int  # Those left out on their card alone.
    copies: int  # Addresses skipped because their product was fetched under another.
    repeats: int  # Links skipped because pages like them showed nothing new.


class Novelty:
    def __init__(self, graph: Graph, shops: Shops) -> None:
        self._graph, self._shops = graph, shops
        # By tunnel: the pages tried, those that brought something, and all its links.
        self._tried, self._gained, self._width = np.zeros((3, 1))
        self._catalogued, self._patience = np.zeros(1, bool), np.zeros(1)

    def kinds(self, nodes: Array) -> Array:
        shops, graph = self._shops, self._graph.nodes
        rows, parents = shops.nodes.rows[nodes], graph["parent"][nodes]
        named, products = rows["named"], shops.are_products(nodes)
        product = shops.nodes.rows[shops.copies.products_of(nodes)]
        completes = has_role(rows, Role.VARIANT) & (graph["score"][parents] >= ON_TOPIC)
        goes_on = has_role(rows, Role.NEXT | Role.CATALOGUE)
        cases = [
            ((rows["shop"] == 0) | graph["seed"][nodes], Tunnel.FREE),
            (products & (named | are_promising(product) | completes), Tunnel.FREE),
            (products & rows["is_late"], Tunnel.LATE),
            (products & rows["hinted"], Tunnel.HINTED_CARDS),
            (products, Tunnel.CARDS),
            (goes_on & (shops.nodes["novel"][parents] > 0), Tunnel.FREE),
            (goes_on, Tunnel.PAGING),
            (has_role(rows, Role.OTHER_PAGE) | (rows["narrows"] & ~named), Tunnel.VIEWS),
            (rows["narrows"], Tunnel.NAMED_VIEWS),
            (rows["is_late"], Tunnel.LATE),
            (named, Tunnel.NAMED_FORM),
        ]
        return np.select([case for case, _ in cases], [kind for _, kind in cases], Tunnel.FORM)

    def tunnels(self, nodes: Array) -> Array:
        kinds, rows = self.kinds(nodes), self._shops.nodes.rows[nodes]
        owners = np.where(kinds >= Tunnel.FORM, rows["form"], rows["shop"])
        return self._fitting(_KINDS * owners + kinds)

    def are_spent(self, nodes: Array) -> Array:
        tunnels, rows = self.tunnels(nodes), self._shops.nodes.rows[nodes]
        kinds, gained, width = tunnels % _KINDS, self._gained[tunnels], self._width[tunnels]
        # Views multiply without end, so that their number says little of what they hold.
        start = _START + np.where(_are_views(kinds), np.log2(width + 1), np.sqrt(width) / 2)
        # A shop whose own list is whole has no more to show, but for its categories and articles.
        brief = np.where(
            rows["named"] | rows["hinted"], _START, (kinds == Tunnel.FORM) & (width > _START)
        )
        start = np.where(self._catalogued[rows["shop"]], brief, start)
        spent = self._tried[tunnels] - gained >= start + _RENEWAL * gained
        bored = (
            (self._patience[rows["shop"]] < 0) & ~self._shops.are_products(nodes) & ~rows["named"]
        )
        cut: Array = (spent & (kinds != Tunnel.FREE)) | (bored & (rows["shop"] > 0))
        return cut & ~has_role(rows, Role.CATALOGUE)

    def promise(self, nodes: Array) -> Array:
        """How often links of the same kind have brought something, hopeful while there are few."""
        tunnels, rows = self.tunnels(nodes), self._shops.nodes.rows[nodes]
        kinds = tunnels % _KINDS
        rates = (self._gained[tunnels] + 1) / (self._tried[tunnels] + 2)
        # Views, and cards that say nothing of the topic, wait until the categories have been read.
        rates -= 2 * _are_views(kinds) + self._shops.are_products(nodes)
        # One view of each form comes first, since a sort order may show what no filter does.
        rates += _are_views(kinds) / (1 + self._shops.forms["tried"][rows["form"]])
        rates = np.where(kinds == Tunnel.FREE, 1, rates) + has_role(rows, Role.CATALOGUE)
        return np.where(rows["shop"], rates - 0.5, 0)

    def take(self, node: int) -> None:
        """Counted when it is chosen, so that pages on their way do not overspend."""
        if self._shops.nodes["shop"][node]:
            tunnels = self.tunnels(np.array([node]))
            self._tried[tunnels] += 1

    def observe(self, node: int) -> None:
        if self._shops.nodes["shop"][node]:
            tunnels = self.tunnels(nodes := np.array([node]))
            self._gained[tunnels] += self._brought(nodes)

    def _brought(self, nodes: Array) -> Array:
        rows, pages = self._shops.nodes.rows[nodes], self._graph.nodes.rows[nodes]
        is_first = (
            self._shops.copies.nodes["fetched"][self._shops.copies.products_of(nodes)] == nodes
        )
        is_kept = (
            (pages["score"] >= ON_TOPIC)
            & ~pages["listing"]
            & ~rows["repeated"]
            & (is_first | ~rows["is_product"])
            & self._graph.nodes["kept"][nodes]
        )
        brought: Array = np.maximum(_KEPT_WORTH * is_kept, rows["worth"] * ~rows["is_product"])
        return brought

    def refresh(self) -> None:
        graph, shops = self._graph.nodes, self._shops
        self._fitting(np.zeros(1, int))
        if len(shops.hosts) == 1:
            return
        nodes = np.flatnonzero(shops.nodes["shop"])
        states, shop = graph["state"][nodes], shops.nodes["shop"][nodes]
        tunnels = self.tunnels(nodes)
        tried = (states != UrlState.NEW.value) & (states != UrlState.REDIRECTED.value)
        brought = np.zeros(len(graph))
        brought[nodes] = self._brought(nodes) * (states == UrlState.FETCHED.value)
        # A page of categories shows no product itself, and is as good as what it leads to.
        found = np.flatnonzero(brought * ~shops.nodes["is_product"] * (graph["parent"] != NONE))
        found = found[shops.nodes["shown"][graph["parent"][found]] == 0]
        np.maximum.at(brought, graph["parent"][found], brought[found])
        size = len(self._tried)
        shops.forms["tried"][:] = np.bincount(shops.nodes["form"][nodes], tried, len(shops.forms))
        self._tried[:] = np.bincount(tunnels, tried, size)
        self._gained[:] = np.bincount(tunnels, brought[nodes], size)
        self._width[:] = np.bincount(tunnels, ~shops.copies.are_needless(nodes), size)

        count, products = len(shops.hosts), shops.are_products(nodes)
        on_topic = np.bincount(
            shop, (graph["score"][nodes] >= ON_TOPIC) & ~graph["listing"][nodes], count
        )
        self._patience[:] = (
            _PATIENCE + _PATIENCE_RENEWAL * on_topic - np.bincount(shop, tried, count)
        )
        self._catalogued = self._are_catalogued(nodes, shop, products)

    def _are_catalogued(self, nodes: Array, shop: Array, products: Array) -> Array:
        """Whether each shop's own list has nearly all that its pages show, and leads to pages."""
        shops, count = self._shops, len(self._shops.hosts)
        lists = nodes[has_role(shops.nodes.rows[nodes], Role.CATALOGUE)]
        listed = np.zeros(len(shops.nodes), bool)
        for page in lists.tolist():
            cards = self._graph.links.get(page, lists[:0])
            listed[shops.copies.products_of(cards[shops.are_products(cards)])] = True
        distinct = products & (shops.copies.products_of(nodes) == nodes)
        states = self._graph.nodes["state"][nodes]
        failed = states == UrlState.FAILED.value
        unlisted = np.bincount(shop, distinct & ~listed[nodes], count)
        wrong = np.bincount(shop, products & failed, count)
        fetched = np.bincount(shop, products & (states == UrlState.FETCHED.value), count)
        size = np.bincount(shop, listed[nodes], count)
        whole: Array = (
            (size > 0) & (unlisted <= _UNLISTED_SHARE * size) & (4 * wrong <= fetched + _START)
        )
        return whole

    def useful_listings(self) -> Array:
        """A shop's own list if that is whole, and else the listings that are more than a view."""
        nodes = np.flatnonzero(self._graph.having(UrlState.FETCHED))
        kinds, rows = self.tunnels(nodes) % _KINDS, self._shops.nodes.rows[nodes]
        is_listing = ~rows["is_product"] & (rows["shown"] > 0)
        is_useful = is_listing & ((rows["novel"] > 0) | ~_are_views(kinds))
        is_own = has_role(rows, Role.CATALOGUE)
        useful: Array = nodes[np.where(self._catalogued[rows["shop"]], is_own, is_useful)]
        return useful

    def summaries(self) -> dict[str, ShopSummary]:
        shops, count = self._shops, len(self._shops.hosts)
        nodes = np.flatnonzero(shops.nodes["shop"])
        waiting = self._graph.nodes["state"][nodes] == UrlState.NEW.value
        products, spent = shops.are_products(nodes), waiting & self.are_spent(nodes)
        distinct = products & (shops.copies.products_of(nodes) == nodes)
        unfetched = distinct & spent & (shops.copies.nodes["fetched"][nodes] == NONE)
        kinds = distinct, unfetched, waiting & shops.copies.are_needless(nodes), spent & ~products
        counts = [np.bincount(shops.nodes["shop"][nodes[each]], minlength=count) for each in kinds]
        return {
            host: ShopSummary(*(int(each[number]) for each in counts))
            for host, number in shops.hosts.items()
            if number
        }

    def _fitting(self, tunnels: Array) -> Array:
        """Make room for these tunnels, and for every shop."""
        if (more := int(tunnels.max(initial=0)) + 1 - len(self._tried)) > 0:
            self._tried, self._gained, self._width = np.pad(
                [self._tried, self._gained, self._width], ((0, 0), (0, more))
            )
        if (more := len(self._shops.hosts) - len(self._patience)) > 0:
            self._patience, self._catalogued = (
                np.pad(self._patience, (0, more)),
                np.pad(self._catalogued, (0, more)),
            )
        return tunnels


def _are_views(kinds: Array) -> Array:
    views: Array = (kinds == Tunnel.VIEWS) | (kinds == Tunnel.NAMED_VIEWS)
    return views
