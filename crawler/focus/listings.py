"""What the links on a shop's page say: the products that it shows, their category, and how many
of them are new.
"""

import re

import numpy as np

from crawler.focus.features import Features, Role
from crawler.focus.goods import MIXED
from crawler.focus.graph import NONE, Graph
from crawler.focus.shops import Shops, are_promising, has_role
from crawler.focus.table import Array

_HUB_LINKS = 2
_PIECES = re.compile(r"[^/?&=.]+")


class Listings:
    """Fills the columns of `Shops.nodes` that come from links."""

    def __init__(self, graph: Graph, shops: Shops) -> None:
        self._graph, self._shops = graph, shops

    def add_links(
        self,
        page: int,
        features: Features,
        wanted: Array,
        targets: Array,
        anchors: Array,
        named: Array,
        hinted: Array,
    ) -> None:
        """For a shop's page. `wanted` picks the `targets` out of the page's links."""
        shops, facts, urls = self._shops, features.shop, self._graph.urls
        nodes, copies = shops.nodes, shops.copies
        roles = (
            np.array(facts.roles, np.uint8)[wanted] if facts else np.zeros(len(targets), np.uint8)
        )
        in_content = (roles & (Role.MENU | Role.OTHER_PAGE).value) == 0
        turns = (roles & Role.NEXT.value) > 0
        is_listing = not nodes["is_product"][page]
        category = facts.category if facts and is_listing else 0
        # A home page, and any other that is called after the shop, is no category.
        if category and self._is_called_after_shop(page):
            category = 0

        first = targets[self._graph.nodes["parent"][targets] == page]
        nodes["is_late"][first] = len(targets) < len(self._graph.links[page])
        nodes["roles"][targets] |= roles
        nodes["in_content"][targets] |= in_content & ~turns
        nodes["named"][targets] |= named | (turns & bool(category))
        cards = (roles & Role.CARD.value) > 0
        nodes["hinted"][targets] |= hinted & cards
        copies.nodes["label"][targets[cards]] = anchors[cards]
        are_products = shops.are_products(targets)
        for node in targets[are_products].tolist():
            copies.meet(node, is_product=True)
        others = first[~shops.are_products(first) & (nodes["shop"][first] > 0)]
        for node in others.tolist():
            copies.meet(node, is_product=False)
        if is_listing:
            nodes["lists"][page] |= are_products[in_content].any()
            lists = nodes["lists"][page]
            nodes["narrows"][others] = [_narrows(urls[page], urls[n], lists) for n in others]
            nodes["narrows"][targets[turns]] = nodes["narrows"][page]
            below = nodes["in_content"][others] & ~nodes["narrows"][others]
            is_hub = nodes["is_hub"][page] or below.sum() >= _HUB_LINKS
            nodes["is_hub"][page] = is_hub and not lists

        stated = np.where(
            roles & Role.SOLE_CATEGORY.value, 1, np.where(roles & Role.CATEGORY.value, MIXED, 0)
        )
        surety = np.maximum(stated, category * (in_content & ~turns))
        products = copies.products_of(targets)
        for each in (targets, products):
            np.maximum.at(nodes["category"], each, surety)
        nodes["named"][products[are_products]] |= named[are_products]
        shown = products[in_content | cards]
        nodes["shown_by"][shown[nodes["shown_by"][shown] == NONE]] = page
        filed = products[surety > 0]
        nodes["filed_by"][filed[nodes["filed_by"][filed] == NONE]] = page
        self._count_novel(page)

    def _is_called_after_shop(self, page: int) -> bool:
        names, shops = self._shops.nodes["name"], self._shops.nodes["shop"]
        seeds = self._graph.nodes["seed"] & (shops == shops[page])
        homes = (n for n in np.flatnonzero(seeds) if self._graph.urls[n].split("/", 3)[3] == "")
        return any(names[self._graph.nodes["redirect_target"][n]] == names[page] for n in homes)

    def _count_novel(self, page: int) -> None:
        nodes, products = self._shops.nodes, self._shops.shown_on(page)
        rows = nodes.rows[products]
        is_novel = (rows["shown_by"] == page) | (rows["filed_by"] == page)
        novel, promising = is_novel.sum(), (is_novel & are_promising(rows)).any()
        nodes["novel"][page], nodes["shown"][page] = novel, len(products)
        nodes["novelty"][page] = max(promising, novel / max(len(products), 1))
        repeated = nodes["lists"][page] and not novel and not self._graph.nodes["kept"][page]
        if repeated and has_role(nodes.rows[page], Role.CATALOGUE):
            # A shop's own list may repeat its listings. It is stuck only if it repeats itself.
            parent = self._graph.nodes["parent"][page]
            repeated = np.array_equal(products, self._shops.shown_on(parent))
            repeated &= has_role(nodes.rows[parent], Role.CATALOGUE)
        nodes["repeated"][page] = repeated

    def refresh(self) -> None:
        """Count again what each listing was first to show, now that more copies are known."""
        if len(self._shops.hosts) == 1:
            return
        nodes, copies = self._shops.nodes, self._shops.copies
        everything = np.arange(len(nodes))
        are_products = self._shops.are_products(everything)
        distinct = nodes.rows[are_products & (copies.products_of(everything) == everything)]
        firsts = np.append(
            distinct["shown_by"], distinct["filed_by"][distinct["filed_by"] != distinct["shown_by"]]
        )
        nodes["novel"][:] = np.bincount(firsts[firsts != NONE], minlength=len(nodes))
        nodes["novelty"][:] = np.minimum(nodes["novel"] / np.maximum(nodes["shown"], 1), 1)
        promising = distinct[are_promising(distinct)]
        firsts = np.append(promising["shown_by"], promising["filed_by"])
        nodes["novelty"][firsts[firsts != NONE]] = 1
        nodes["repeated"][:] &= nodes["novel"] == 0


def _narrows(listing: str, url: str, shows_products: bool) -> bool:
    """Whether an address adds to a listing's, as a filter or a tag does."""
    own, pieces = (set(_PIECES.findall(each)) for each in (listing, url))
    if not listing.split("/", 3)[3]:  # Every address adds to the home page's.
        start, _, query = url.partition("?")
        return shows_products and start == listing and "/" not in query
    # Below a page without products, an address with one more step is a subcategory.
    return own < pieces and (shows_products or len(pieces - own) > 1)
