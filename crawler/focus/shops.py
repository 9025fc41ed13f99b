"""What a shop's pages have shown: its products, their categories, and which links lead to more."""

import re
from collections import defaultdict

import numpy as np

from crawler.focus.copies import Copies
from crawler.focus.features import Features, Role
from crawler.focus.goods import MIXED
from crawler.focus.graph import NO_NODES, NONE, Graph, UrlState
from crawler.focus.shapes import Forms, Shape
from crawler.focus.table import Array, Table
from index.record import Kind
from tussah_core.urls import host_of

_SEVERAL = 2  # Cards that make a site a shop, or products that show a form of URL to be theirs.
_PURE = 0.8
_PIECES = re.compile(r"[^/?&=.]+")


class Shops:
    """A host is a shop once it has shown cards or a product. Other hosts' URLs are left alone."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.copies = Copies(graph)
        self.is_stale = False  # Something has changed that bears on many links.
        self.hosts: dict[str, int] = {"": 0}  # Shops are numbered from 1.
        self._members: defaultdict[str, list[int]] = defaultdict(list)
        self._forms: dict[str, tuple[Forms, int]] = {}  # And how many URLs they were learned from.
        self._form_numbers: dict[object, int] = {None: 0}
        self.forms = Table(tried=np.int32, pages=np.int32, products=np.int32)
        self.forms.grow(1)
        self.nodes = Table(
            shop=np.int32,
            form=np.int32,
            roles=np.uint8,  # All that any link to it had.
            in_content=np.bool_,  # Linked from outside a menu, or found in a sitemap.
            is_late=np.bool_,  # It was added to a page that had been read before.
            narrows=np.bool_,  # Its first link was from a listing whose address it adds to.
            named=np.bool_,  # A link to it names the topic,
            hinted=np.bool_,  # or its card's other words do.
            category=np.float32,  # How surely a listing that shows it is of the topic.
            shown_by=np.int32,  # The first page that showed it,
            filed_by=np.int32,  # and the first listing of the topic that did.
            # Once it is fetched.
            is_product=np.bool_,
            lists=np.bool_,  # It shows products outside its menus and sidebars.
            is_hub=np.bool_,  # It shows none, and was the first to link to several other pages.
            name=np.uint32,
            novel=np.int32,  # The products that it was first to show, or to put under the topic.
            shown=np.int32,
            worth=np.float32,  # The novel share of those shown, or 1 if one may be on topic.
            repeated=np.bool_,  # It lists products, and none of them is such.
        )

    def extend(self, hosts: list[str]) -> None:
        first = len(self.nodes)
        self.nodes.append(len(hosts), shown_by=NONE, filed_by=NONE)
        self.copies.extend(len(hosts))
        for node, host in enumerate(hosts, first):
            self._members[host].append(node)
            if host in self._forms:
                self._sort(host, [node])

    def are_products(self, nodes: Array) -> Array:
        """By their card, their page, or what pages with such an address have turned out to be."""
        rows = self.nodes.rows[nodes]
        forms = self.forms.rows[rows["form"]]
        by_form = (forms["products"] >= np.maximum(_SEVERAL, _PURE * forms["pages"])) & (
            rows["form"] > 0
        )
        told = has_role(rows, Role.CARD | Role.VARIANT)
        expected = told | (by_form & rows["in_content"]) | self.copies.are_proven(nodes)
        is_fetched = self._graph.nodes["state"][nodes] == UrlState.FETCHED.value
        return np.where(is_fetched, rows["is_product"], expected & (rows["shop"] > 0))

    def are_wanted(self, nodes: Array) -> Array:
        """Products and next pages, which are worth a look however far off the topic they are."""
        leading = has_role(self.nodes.rows[nodes], Role.NEXT | Role.CATALOGUE)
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
            self._learn_forms(host)
            self.is_stale = True
        if host not in self.hosts:
            return
        self.is_stale |= bool(self.nodes["roles"][page] & Role.CATALOGUE.value)
        self.nodes["is_product"][page] = kind == "product"
        self.nodes["name"][page] = facts.name if facts else 0
        if is_new:
            self.forms["pages"][self.nodes["form"][page]] += 1
            self.forms["products"][self.nodes["form"][page]] += kind == "product"
        if kind == "product":
            self.copies.meet(page, is_product=True)
        if is_new:
            self.copies.observe(page, facts if kind == "product" else None)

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
        nodes, facts, urls = self.nodes, features.shop, self._graph.urls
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
        self.copies.nodes["label"][targets[cards]] = anchors[cards]
        are_products = self.are_products(targets)
        for node in targets[are_products].tolist():
            self.copies.meet(node, is_product=True)
        others = first[~self.are_products(first) & (nodes["shop"][first] > 0)]
        for node in others.tolist():
            self.copies.meet(node, is_product=False)
        if is_listing:
            nodes["lists"][page] |= are_products[in_content].any()
            lists = nodes["lists"][page]
            nodes["narrows"][others] = [_narrows(urls[page], urls[n], lists) for n in others]
            nodes["narrows"][targets[turns]] = nodes["narrows"][page]
            below = nodes["in_content"][others] & ~nodes["narrows"][others]
            nodes["is_hub"][page] = not lists and (nodes["is_hub"][page] or below.sum() >= _SEVERAL)

        stated = np.where(
            roles & Role.SOLE_CATEGORY.value, 1, np.where(roles & Role.CATEGORY.value, MIXED, 0)
        )
        surety = np.maximum(stated, category * (in_content & ~turns))
        products = self.copies.products_of(targets)
        for each in (targets, products):
            np.maximum.at(nodes["category"], each, surety)
        nodes["named"][products[are_products]] |= named[are_products]
        shown = products[in_content | cards]
        nodes["shown_by"][shown[nodes["shown_by"][shown] == NONE]] = page
        filed = products[surety > 0]
        nodes["filed_by"][filed[nodes["filed_by"][filed] == NONE]] = page
        self._count_novel(page)

    def _is_called_after_shop(self, page: int) -> bool:
        name, shops = self.nodes["name"][page], self.nodes["shop"]
        seeds = self._graph.nodes["seed"] & (shops == shops[page])
        homes = (n for n in np.flatnonzero(seeds) if self._graph.urls[n].split("/", 3)[3] == "")
        return any(
            self.nodes["name"][self._graph.nodes["redirect_target"][n]] == name for n in homes
        )

    def _count_novel(self, page: int) -> None:
        products = self.shown_on(page)
        rows = self.nodes.rows[products]
        is_novel = (rows["shown_by"] == page) | (rows["filed_by"] == page)
        novel, promising = is_novel.sum(), (is_novel & are_promising(rows)).any()
        self.nodes["novel"][page], self.nodes["shown"][page] = novel, len(products)
        self.nodes["worth"][page] = max(promising, novel / max(len(products), 1))
        repeated = self.nodes["lists"][page] and not novel and not self._graph.nodes["kept"][page]
        if repeated and has_role(self.nodes.rows[page], Role.CATALOGUE):
            # A list may say what the pages have. It is at fault if it gives one page again.
            repeated = np.array_equal(products, self.shown_on(self._graph.nodes["parent"][page]))
            repeated &= has_role(self.nodes.rows[self._graph.nodes["parent"][page]], Role.CATALOGUE)
        self.nodes["repeated"][page] = repeated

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
        if len(self.hosts) == 1:
            return
        for host, (_, size) in list(self._forms.items()):
            if len(self._members[host]) > 1.25 * size:
                self._learn_forms(host)
        self.copies.refresh()
        nodes, pages = self.nodes, np.fromiter(self._graph.links, np.intp)
        size = len(self.forms)
        self.forms["pages"][:] = np.bincount(nodes["form"][pages], minlength=size)
        self.forms["products"][:] = np.bincount(
            nodes["form"][pages], nodes["is_product"][pages], size
        )
        everything = np.arange(len(nodes))
        are_products = self.are_products(everything)
        distinct = nodes.rows[are_products & (self.copies.products_of(everything) == everything)]
        firsts = np.append(
            distinct["shown_by"], distinct["filed_by"][distinct["filed_by"] != distinct["shown_by"]]
        )
        nodes["novel"][:] = np.bincount(firsts[firsts != NONE], minlength=len(nodes))
        nodes["worth"][:] = np.minimum(nodes["novel"] / np.maximum(nodes["shown"], 1), 1)
        promising = distinct[are_promising(distinct)]
        firsts = np.append(promising["shown_by"], promising["filed_by"])
        nodes["worth"][firsts[firsts != NONE]] = 1
        nodes["repeated"][:] &= nodes["novel"] == 0

    def restore(self) -> None:
        """After a checkpoint has filled the tables."""
        for node, url in enumerate(self._graph.urls):
            self._members[host_of(url)].append(node)
        numbers, firsts = np.unique(self.nodes["shop"], return_index=True)
        self.hosts |= {
            host_of(self._graph.urls[n]): int(shop)
            for shop, n in zip(numbers, firsts, strict=True)
            if shop
        }
        for host in list(self.hosts)[1:]:
            self._learn_forms(host)
        told = has_role(self.nodes.rows, Role.CARD)
        self.copies.restore(told | self.nodes["is_product"])

    def _learn_forms(self, host: str) -> None:
        members = self._members[host]
        shapes = [Shape.of(self._graph.urls[node]) for node in members]
        self._forms[host] = Forms(shapes), len(members)
        self._sort(host, members, shapes)

    def _sort(self, host: str, nodes: list[int], shapes: list[Shape] | None = None) -> None:
        forms, numbers = self._forms[host][0], self._form_numbers
        shapes = shapes or [Shape.of(self._graph.urls[node]) for node in nodes]
        self.nodes["form"][nodes] = [numbers.setdefault(forms.of(s), len(numbers)) for s in shapes]
        self.nodes["shop"][nodes] = self.hosts[host]
        self.forms.grow(len(numbers) - len(self.forms))


def are_promising(products: Array) -> Array:
    promising: Array = products["named"] | (products["category"] > 0)
    return promising


def has_role(rows: Array, roles: Role) -> Array:
    """Whether any link to each of these URLs had one of the roles."""
    found: Array = (rows["roles"] & roles.value) > 0
    return found


def _narrows(listing: str, url: str, shows_products: bool) -> bool:
    """Whether an address adds to a listing's, as a filter or a tag does."""
    own, pieces = (set(_PIECES.findall(each)) for each in (listing, url))
    if not listing.split("/", 3)[3]:  # Every address adds to the home page's.
        start, _, query = url.partition("?")
        return shows_products and start == listing and "/" not in query
    # One more step from a page without products is a category of it.
    return own < pieces and (shows_products or len(pieces - own) > 1)
