"""Which hosts are shops, and what is known of each of their URLs."""

import numpy as np

from crawler.focus.copies import Copies
from crawler.focus.features import Features, Role
from crawler.focus.graph import NO_NODES, NONE, Graph, UrlState
from crawler.focus.table import Array, Table
from crawler.focus.url_forms import UrlForms
from index.record import Kind
from tussah_core.urls import host_of

_SEVERAL = 2  # Cards that make a site a shop.


class Shops:
    """A host is a shop once it has shown cards or a product. Other hosts' URLs are left alone."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.copies = Copies(graph)
        self.is_stale = False  # Something has changed that bears on many links.
        self.hosts: dict[str, int] = {"": 0}  # Shops are numbered from 1.
        self.nodes = Table(
            shop=np.int32,
            form=np.int32,
            roles=np.uint8,  # The `Role` flags of all the links to it.
            in_content=np.bool_,  # Linked from outside a menu, or found in a sitemap.
            is_late=np.bool_,  # It was added to a page that had been read before.
            narrows=np.bool_,  # Its first link was from a listing whose address it adds to.
            named=np.bool_,  # A link to it names the topic,
            hinted=np.bool_,  # or its card's other words do.
            category=np.float32,  # How surely a listing that shows it is of the topic.
            shown_by=np.int32,  # The first page that showed it,
            filed_by=np.int32,  # and the first listing of the topic that did.
            # The rest is known once the page is fetched.
            is_product=np.bool_,
            lists=np.bool_,  # It shows products outside its menus and sidebars.
            is_hub=np.bool_,  # It shows none, and was the first to link to several other pages.
            name=np.uint32,
            novel=np.int32,  # The products that it was first to show, or to put under the topic.
            shown=np.int32,
            novelty=np.float32,  # The novel share of those shown, or 1 if one may be on topic.
            repeated=np.bool_,  # It lists products, and none of them is novel.
        )
        self.forms = UrlForms(graph, self.nodes)

    def extend(self, hosts: list[str]) -> None:
        first, shops = len(self.nodes), [self.hosts.get(host, 0) for host in hosts]
        self.nodes.append(len(hosts), shop=shops, shown_by=NONE, filed_by=NONE)
        self.copies.extend(len(hosts))
        for node, host in enumerate(hosts, first):
            self.forms.add(host, node)

    def are_products(self, nodes: Array) -> Array:
        """By their card, their page, or what pages with such an address have turned out to be."""
        rows = self.nodes.at(nodes)
        by_form = self.forms.are_of_products(rows["form"])
        told = has_role(rows, Role.CARD | Role.VARIANT)
        expected = told | (by_form & rows["in_content"]) | self.copies.are_proven(nodes)
        is_fetched = self._graph.nodes["state"][nodes] == UrlState.FETCHED.value
        return np.where(is_fetched, rows["is_product"], expected & (rows["shop"] > 0))

    def are_wanted(self, nodes: Array) -> Array:
        """Products and next pages, which are worth a look however far off the topic they are."""
        leading = has_role(self.nodes.at(nodes), Role.NEXT | Role.CATALOGUE)
        wanted: Array = leading | self.are_products(nodes)
        return wanted

    def category_of(self, nodes: Array) -> Array:
        found: Array = self.nodes["category"][self.copies.products_of(nodes)]
        return found

    def observe(self, page: int, features: Features, kind: Kind | None, is_new: bool) -> None:
        facts, host = features.shop, host_of(self._graph.urls[page])
        roles = facts.roles if facts else []
        cards = sum(bool(role & Role.CARD) for role in roles)
        has_catalogue = any(role & Role.CATALOGUE for role in roles)
        if host not in self.hosts and (cards >= _SEVERAL or has_catalogue or kind == "product"):
            self.hosts[host] = len(self.hosts)
            self.forms.learn(host)
            self.nodes["shop"][self.forms.members[host]] = self.hosts[host]
            self.is_stale = True
        if host not in self.hosts:
            return
        self.is_stale |= bool(self.nodes["roles"][page] & Role.CATALOGUE.value)
        self.nodes["is_product"][page] = kind == "product"
        self.nodes["name"][page] = facts.name if facts else 0
        if is_new:
            self.forms.observe(page, is_product=kind == "product")
        if kind == "product":
            self.copies.meet(page, is_product=True)
        if is_new:
            self.copies.observe(page, facts if kind == "product" else None)

    def shown_on(self, page: int) -> Array:
        links = self._graph.links.get(page, NO_NODES)
        return np.unique(self.copies.products_of(links[self.are_products(links)]))

    def add_finds(self, nodes: Array, named: Array) -> None:
        self.nodes["in_content"][nodes] = True
        self.nodes["named"][nodes] |= named
        nodes = nodes[self.nodes["shop"][nodes] > 0]
        for node, is_product in zip(nodes.tolist(), self.are_products(nodes).tolist(), strict=True):
            self.copies.meet(node, is_product=is_product)

    def inherit(self, node: int, target: int) -> None:
        """A redirect's target is what the links to the redirect said it was."""
        for column in ("roles", "in_content", "named", "hinted", "category"):
            self.nodes[column][target] = max(self.nodes[column][[target, node]])

    def refresh(self) -> None:
        """Go over every page again, since forms of URL and copies become clear only in time."""
        self.is_stale = False
        if len(self.hosts) > 1:
            self.forms.refresh()
            self.copies.refresh()

    def restore(self) -> None:
        """After a checkpoint has filled the tables."""
        for node, url in enumerate(self._graph.urls):
            self.forms.add(host_of(url), node)
        numbers, firsts = np.unique(self.nodes["shop"], return_index=True)
        self.hosts |= {
            host_of(self._graph.urls[n]): int(shop)
            for shop, n in zip(numbers, firsts, strict=True)
            if shop
        }
        for host in list(self.hosts)[1:]:
            self.forms.learn(host)
        told = has_role(self.nodes.rows, Role.CARD)
        self.copies.restore(told | self.nodes["is_product"])


def are_promising(products: Array) -> Array:
    promising: Array = products["named"] | (products["category"] > 0)
    return promising


def has_role(rows: Array, roles: Role) -> Array:
    """Whether any link to each of these URLs had one of the roles."""
    found: Array = (rows["roles"] & roles.value) > 0
    return found
