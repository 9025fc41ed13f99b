"""A shop's tunnels: one for each kind of link that it has, with an allowance of its own.

Every page of a shop is a link or two from every other, so distance cannot tell when a shop is
exhausted. Instead, a page that brings nothing new spends its kind's allowance, and one that does
adds to it. A card that names the topic, or that is in its category, needs no allowance.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from crawler.focus.catalogues import Catalogues
from crawler.focus.classifier import ON_TOPIC
from crawler.focus.features import Role
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.shops import Shops, are_promising, has_role
from crawler.focus.table import Array, Table

# A tunnel may waste `_START` pages, and `_RENEWAL` more for each page that brings something new.
_START = _RENEWAL = 3
# A whole shop may use `_PATIENCE` pages, and `_PATIENCE_RENEWAL` more for each one on topic.
_PATIENCE, _PATIENCE_RENEWAL = 200, 20
_PAGEFUL = 10  # The fewest products that a page of a long listing is taken to hold.
_KEPT_YIELD = 3  # What a kept page counts for, where a listing of only new products counts for 1.


class Tunnel(IntEnum):
    """A kind of link. A shop has one tunnel for each, or from `FORM` on, one per form of URL."""

    FREE = 0  # Never cut off.
    CARDS = 1
    HINTED_CARDS = 2
    LATE = 3  # Links that were added to a page since it was first read.
    PAGING = 4  # Next pages of listings that have shown nothing new.
    VIEWS = 5  # Sorted, filtered and tagged views of a listing.
    NAMED_VIEWS = 6
    UNLISTED = 7  # Promising cards that the shop's own list lacks.
    FORM = 8
    NAMED_FORM = 9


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
        self._catalogues = Catalogues(graph, shops)
        self._by_shop = Table(mostly_articles=np.bool_, patience=np.int32, products=np.int32)

    def governs(self, host: str) -> bool:
        """Whether a host is crawled as a shop. A wiki or blog that sells a few things is not."""
        shop = self._shops.hosts.get(host, 0)
        return shop > 0 and not self._of_shops("mostly_articles")[shop]

    def _of_shops(self, column: str) -> Array:
        self._by_shop.grow(len(self._shops.hosts) - len(self._by_shop))
        return self._by_shop[column]

    def kinds(self, nodes: Array) -> Array:
        shops, graph = self._shops, self._graph.nodes
        rows, parents = shops.nodes.at(nodes), graph["parent"][nodes]
        named, products = rows["named"], shops.are_products(nodes)
        product = shops.nodes.at(shops.copies.products_of(nodes))
        completes = has_role(rows, Role.VARIANT) & (graph["score"][parents] >= ON_TOPIC)
        goes_on = has_role(rows, Role.NEXT)
        promising = products & (named | are_promising(product))
        has_list = self._catalogues.are_trusted(nodes)
        cases = [
            ((rows["shop"] == 0) | graph["seed"][nodes], Tunnel.FREE),
            (~products & self._of_shops("mostly_articles")[rows["shop"]], Tunnel.FREE),
            ((products & completes) | has_role(rows, Role.CATALOGUE), Tunnel.FREE),
            (promising & has_list & ~self._catalogues.are_listed(nodes), Tunnel.UNLISTED),
            (promising, Tunnel.FREE),
            (products & rows["is_late"], Tunnel.LATE),
            (products & rows["hinted"], Tunnel.HINTED_CARDS),
            (products, Tunnel.CARDS),
            (goes_on & (shops.nodes["novel"][parents] > 0) & (named | ~has_list), Tunnel.FREE),
            (goes_on & ~rows["narrows"], Tunnel.PAGING),
            (has_role(rows, Role.OTHER_PAGE) | (rows["narrows"] & ~named), Tunnel.VIEWS),
            (rows["narrows"], Tunnel.NAMED_VIEWS),
            (rows["is_late"], Tunnel.LATE),
            (named, Tunnel.NAMED_FORM),
        ]
        return _first_of(cases, Tunnel.FORM)

    def tunnels(self, nodes: Array) -> Array:
        kinds, rows = self.kinds(nodes), self._shops.nodes.at(nodes)
        owners = np.where(kinds >= Tunnel.FORM, rows["form"], rows["shop"])
        return self._fitting(_KINDS * owners + kinds)

    def are_spent(self, nodes: Array) -> Array:
        tunnels, rows = self.tunnels(nodes), self._shops.nodes.at(nodes)
        kinds, gained, width = tunnels % _KINDS, self._gained[tunnels], self._width[tunnels]
        # Views multiply without end, so that their number says little of what they hold.
        start = _START + np.where(_are_views(kinds), np.log2(width + 1), np.sqrt(width) / 2)
        # New products may follow pages of known ones, which can fill only so many pages.
        parents = self._shops.nodes.at(self._graph.nodes["parent"][nodes])
        known = self._of_shops("products")[rows["shop"]] / np.maximum(parents["shown"], _PAGEFUL)
        start = np.where(kinds == Tunnel.PAGING, _START + known, start)
        # If a shop's own list has all its products, only its categories and articles can add
        # anything. Its other links get just enough pages to check that the list is complete.
        briefs = [
            ((kinds == Tunnel.CARDS) & ~self._catalogues.are_listed(nodes), _START),
            ((kinds == Tunnel.FORM) & (width > _START), 1),
            ((kinds == Tunnel.CARDS) | (kinds == Tunnel.FORM) | _are_views(kinds), 0),
            ((kinds == Tunnel.PAGING) & ~rows["named"], 0),
        ]
        brief = _first_of(briefs, _START)
        start = np.where(self._catalogues.are_trusted(nodes), brief, start)
        spent = self._tried[tunnels] - gained >= start + _RENEWAL * gained
        bored = self._of_shops("patience")[rows["shop"]] < 0
        bored &= ~self._shops.are_products(nodes) & ~rows["named"]
        is_stuck = parents["repeated"] & has_role(parents, Role.CATALOGUE)
        cut = (spent | bored) & (kinds != Tunnel.FREE)
        are_spent: Array = np.where(has_role(rows, Role.CATALOGUE), is_stuck, cut)
        return are_spent

    def promise(self, nodes: Array) -> Array:
        """How often links of the same kind have brought something, hopeful while there are few."""
        tunnels, rows = self.tunnels(nodes), self._shops.nodes.at(nodes)
        kinds = tunnels % _KINDS
        rates = (self._gained[tunnels] + 1) / (self._tried[tunnels] + 2)
        # Views, and cards that say nothing of the topic, wait until the categories have been read.
        rates -= 2 * _are_views(kinds) + self._shops.are_products(nodes)
        # One view of each form comes first, since a sort order may show what no filter does.
        rates += _are_views(kinds) / (1 + self._shops.forms.counts["tried"][rows["form"]])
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
            self._tried[tunnels] -= self._are_hubs(nodes, tunnels)

    def _are_hubs(self, nodes: Array, tunnels: Array) -> Array:
        """A page of categories costs nothing, since only the pages below it can tell."""
        is_hub = self._shops.nodes["is_hub"][nodes] & ~self._graph.nodes["kept"][nodes]
        hubs: Array = is_hub & (tunnels % _KINDS >= Tunnel.FORM)
        return hubs

    def _brought(self, nodes: Array) -> Array:
        rows, pages = self._shops.nodes.at(nodes), self._graph.nodes.at(nodes)
        is_first = (
            self._shops.copies.nodes["fetched"][self._shops.copies.products_of(nodes)] == nodes
        )
        is_kept = (
            (pages["score"] >= ON_TOPIC)
            & pages["kept"]
            & ~rows["repeated"]
            & (is_first | ~rows["is_product"])
        )
        brought: Array = np.maximum(_KEPT_YIELD * is_kept, rows["novelty"] * ~rows["is_product"])
        return brought

    def refresh(self, queued: Array) -> None:
        graph, shops = self._graph.nodes, self._shops
        if len(shops.hosts) == 1:
            return
        self._catalogues.refresh(queued)
        nodes = np.flatnonzero(shops.nodes["shop"])
        states, shop = graph["state"][nodes], shops.nodes["shop"][nodes]
        count, products = len(shops.hosts), shops.are_products(nodes)
        distinct = products & (shops.copies.products_of(nodes) == nodes)
        self._of_shops("products")[:] = np.bincount(shop, distinct, count)
        articles = np.bincount(shop, graph["kept"][nodes] & ~products, count)
        self._of_shops("mostly_articles")[:] = articles > np.bincount(shop, products, count)
        tunnels = self.tunnels(nodes)
        tried = (states != UrlState.NEW.value) & (states != UrlState.REDIRECTED.value)
        brought = np.zeros(len(graph))
        brought[nodes] = self._brought(nodes) * (states == UrlState.FETCHED.value)
        # A page of categories shows no product itself, and is as good as what it leads to.
        found = np.flatnonzero(brought * ~shops.nodes["is_product"] * (graph["parent"] != NONE))
        found = found[~shops.nodes["lists"][graph["parent"][found]]]
        np.maximum.at(brought, graph["parent"][found], brought[found])
        size = len(self._tried)
        forms = shops.forms.counts
        forms["tried"][:] = np.bincount(shops.nodes["form"][nodes], tried, len(forms))
        self._tried[:] = np.bincount(tunnels, tried & ~self._are_hubs(nodes, tunnels), size)
        self._gained[:] = np.bincount(tunnels, brought[nodes], size)
        self._width[:] = np.bincount(tunnels, ~shops.copies.are_needless(nodes), size)

        on_topic = np.bincount(
            shop, (graph["score"][nodes] >= ON_TOPIC) & ~graph["listing"][nodes], count
        )
        self._of_shops("patience")[:] = (
            _PATIENCE + _PATIENCE_RENEWAL * on_topic - np.bincount(shop, tried, count)
        )

    def useful_listings(self) -> Array:
        """A shop's own list if that is whole, and else the listings that are more than a view."""
        nodes = np.flatnonzero(self._graph.having(UrlState.FETCHED))
        kinds, rows = self.tunnels(nodes) % _KINDS, self._shops.nodes.at(nodes)
        is_listing = ~rows["is_product"] & (rows["shown"] > 0)
        is_useful = is_listing & ((rows["novel"] > 0) | ~_are_views(kinds))
        is_own = has_role(rows, Role.CATALOGUE)
        useful: Array = nodes[np.where(self._catalogues.are_trusted(nodes), is_own, is_useful)]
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
        """Make room for these tunnels."""
        if (more := int(tunnels.max(initial=0)) + 1 - len(self._tried)) > 0:
            self._tried, self._gained, self._width = np.pad(
                [self._tried, self._gained, self._width], ((0, 0), (0, more))
            )
        return tunnels


def _first_of(cases: Sequence[tuple[Array, int]], otherwise: int) -> Array:
    """As `np.select`, which takes several times as long for a few links."""
    held = np.array([*(case for case, _ in cases), np.ones(len(cases[0][0]), bool)])
    values = np.array([*(int(value) for _, value in cases), int(otherwise)])
    first: Array = values.take(held.argmax(0))
    return first


def _are_views(kinds: Array) -> Array:
    views: Array = (kinds == Tunnel.VIEWS) | (kinds == Tunnel.NAMED_VIEWS)
    return views
