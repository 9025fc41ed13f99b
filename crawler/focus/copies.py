"""Learns which of a shop's addresses lead to a product that is known under another.

Addresses that share a product's own token, such as `product_id=7` or the last step of a path, are
suspected of being one product. Suspects of one form are fetched until the pages themselves have
shown whether that is so. After that the form's others are skipped, or else all fetched.
"""

import re
from zlib import crc32

import numpy as np

from crawler.focus.features import ANCHOR_TERMS, ShopFacts
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.shapes import Shape
from crawler.focus.table import Array, Table
from tussah_core.urls import host_of

_PROOFS = 2
_SHARED = NONE  # The owner of a token that several products have.
_LAST_STEP = re.compile(r"([^/?=&]+)/*$")

Token = tuple[str, str, str]  # Host, parameter (or "" for the path) and value.


def _tokens(url: str) -> dict[str, Token]:
    address, _, query = url.partition("?")
    host = host_of(url)
    pairs = [pair.partition("=")[::2] for pair in query.split("&")] if query else []
    if last := _LAST_STEP.search(address.split("/", 3)[3]):
        pairs.append(("", last[1]))
    return {name: (host, name, value) for name, value in pairs if value}


class Copies:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._owners: dict[Token, int] = {}
        self._rule_numbers: dict[object, int] = {}
        self._rules = Table(proofs=np.float32, refuted=np.bool_)
        self._rules.grow(1)  # Rule 0 is that of URLs which are not suspected, and is never proven.
        self.nodes = Table(
            original=np.int32,  # The product's first address, which may be this one.
            rule=np.int32,
            is_card=np.bool_,
            label=(np.int32, ANCHOR_TERMS),  # The slots of the name on its card.
            fetched=np.int32,  # For an original: the address that the product was fetched under.
            # Of a fetched product.
            name=np.uint32,
            sku=np.uint32,
            canonical=np.uint32,
        )

    def extend(self, count: int) -> None:
        first = len(self.nodes)
        self.nodes.append(count, original=np.arange(first, first + count), fetched=NONE)

    def meet(self, node: int, *, is_product: bool) -> None:
        """Suspect a URL of being a known product. If it is a new one, note its tokens."""
        if self.nodes["original"][node] != node:
            return
        url = self._graph.urls[node]
        tokens = _tokens(url)
        owners = {self._owners.get(token, _SHARED) for token in tokens.values()} - {_SHARED, node}
        if len(owners) == 1 and not self._differ(node, tokens, original := owners.pop()):
            self.nodes["original"][node], self.nodes["is_card"][node] = original, is_product
            self.nodes["rule"][node] = self._rule_of(node)
        elif is_product:
            for token in tokens.values():
                self._owners[token] = node if self._owners.get(token, node) == node else _SHARED

    def _differ(self, node: int, tokens: dict[str, Token], original: int) -> bool:
        """Whether their cards disagree, or this has another token for one of the original's."""
        one, other = (set(label) - {0} for label in self.nodes["label"][[node, original]].tolist())
        return bool(one - other and other - one) or any(
            self._owners.get(token) == original and tokens.get(name, token) != token
            for name, token in _tokens(self._graph.urls[original]).items()
        )

    def _rule_of(self, node: int) -> int:
        """The rule by which a URL is suspected. All the URLs of one rule are proven together.

        A card surely leads to a product, so its rule is just the shared token. Another link may
        lead anywhere, so its rule is the form of its URL.
        """
        url, original = self._graph.urls[node], self._graph.urls[self.nodes["original"][node]]
        shape = Shape.of(url)
        form: object
        if self.nodes["is_card"][node]:
            shared = _tokens(url).items() & _tokens(original).items()
            form = (
                shape.host,
                frozenset(n for n, token in shared if self._owners.get(token) != _SHARED),
            )
        else:
            keys = tuple(key.partition("=")[0] for key in shape.keys)
            form = (
                shape.family if len(shape.segments) > 1 else shape.host,
                len(shape.segments),
                keys,
            )
        number = self._rule_numbers.setdefault(form, len(self._rules))
        if number == len(self._rules):
            self._rules.grow(1)
        return number

    def observe(self, node: int, product: ShopFacts | None) -> None:
        if product:
            canonical = crc32(product.canonical.encode()) if product.canonical else 0
            self.nodes.rows[["name", "sku", "canonical"]][node] = (
                product.name,
                product.sku,
                canonical,
            )
        self._check(node)

    def take(self, node: int) -> None:
        original = self.nodes["original"][node]
        if self.nodes["fetched"][original] == NONE:
            self.nodes["fetched"][original] = node

    def _check(self, node: int) -> None:
        """Compare a fetched page with its supposed original, to prove or refute their rule."""
        self.take(node)
        page = self.nodes.rows[node]
        first = self.nodes["fetched"][page["original"]]
        twin = self.nodes.rows[first]
        if not page["name"]:
            self._rules["refuted"][page["rule"]] = page["rule"] != 0
        elif first != node and twin["name"]:
            same_name, skus = page["name"] == twin["name"], (page["sku"], twin["sku"])
            vouched = same_name and page["canonical"] and page["canonical"] == twin["canonical"]
            rule = page["rule"] or twin["rule"]
            if vouched or (skus[0] == skus[1] if all(skus) else same_name):
                # A canonical link that the content bears out is as good as a second look.
                self._rules["proofs"][rule] += _PROOFS if vouched else 1
            else:
                self._rules["refuted"][rule] = True

    def refresh(self) -> None:
        """Forget a product's first fetch if it failed, so that another address gets a turn."""
        fetched = self.nodes["fetched"]
        states = self._graph.nodes["state"][fetched]
        alive = (states == UrlState.FETCHED.value) | (states == UrlState.TAKEN.value)
        failed = self.nodes["original"][self._graph.having(UrlState.FAILED)]
        fetched[~alive & (np.bincount(failed, minlength=len(fetched)) < 2)] = NONE

    def restore(self, products: Array) -> None:
        """Learn again what a checkpoint does not hold. `products` marks the products' URLs."""
        for node in np.flatnonzero(products & (self.nodes["rule"] == 0)).tolist():
            for token in _tokens(self._graph.urls[node]).values():
                self._owners[token] = _SHARED if token in self._owners else node
        suspects = np.flatnonzero(self.nodes["rule"])
        self.nodes["rule"][suspects] = list(map(self._rule_of, suspects.tolist()))
        self.refresh()
        for node in self._graph.links:
            self._check(node)

    def products_of(self, nodes: Array) -> Array:
        """The first address of each URL's product, as far as is known."""
        rows = self.nodes.at(nodes)
        return np.where(self._rules["refuted"][rows["rule"]], nodes, rows["original"])

    def are_proven(self, nodes: Array) -> Array:
        rules = self._rules.at(self.nodes["rule"][nodes])
        proven: Array = (rules["proofs"] >= _PROOFS) & ~rules["refuted"]
        return proven

    def are_needless(self, nodes: Array) -> Array:
        """Whether each URL's product is surely fetched already, under another address."""
        originals = self.nodes["original"][nodes]
        fetched = self.nodes["fetched"][originals]
        proven = self.are_proven(np.where(originals == nodes, fetched, nodes))
        needless: Array = (fetched != NONE) & (fetched != nodes) & proven
        return needless
