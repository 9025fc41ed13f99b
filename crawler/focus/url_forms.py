"""Sorts each shop's URLs into forms, and learns which forms are those of its products."""

from collections import Counter, defaultdict

import numpy as np

from crawler.focus.graph import Graph
from crawler.focus.shapes import Shape
from crawler.focus.table import Array, Table

_FEW = 4
# A form is taken for the products' once this many of its pages, and this share, have been products.
_PROOFS, _PURE = 2, 0.8
_GROWTH = 1.25  # A shop's forms are learned again when it has this many times as many URLs.


class UrlForms:
    """Forms are numbered from 1, in the `form` column of `nodes`."""

    def __init__(self, graph: Graph, nodes: Table) -> None:
        self._graph, self._nodes = graph, nodes
        self.members: defaultdict[str, list[int]] = defaultdict(list)  # Every host's URLs.
        self._sites: dict[str, tuple[_SiteForms, int]] = {}  # And how many URLs taught them.
        self._numbers: dict[object, int] = {None: 0}
        self.counts = Table(tried=np.int32, pages=np.int32, products=np.int32)
        self.counts.grow(1)

    def add(self, host: str, node: int) -> None:
        self.members[host].append(node)
        if host in self._sites:
            self._sort(host, [node], [Shape.of(self._graph.urls[node])])

    def learn(self, host: str) -> None:
        members = self.members[host]
        shapes = [Shape.of(self._graph.urls[node]) for node in members]
        self._sites[host] = _SiteForms(shapes), len(members)
        self._sort(host, members, shapes)

    def observe(self, page: int, *, is_product: bool) -> None:
        form = self._nodes["form"][page]
        self.counts["pages"][form] += 1
        self.counts["products"][form] += is_product

    def are_of_products(self, forms: Array) -> Array:
        counts = self.counts.at(forms)
        is_pure: Array = counts["products"] >= np.maximum(_PROOFS, _PURE * counts["pages"])
        return is_pure & (forms > 0)

    def refresh(self) -> None:
        for host, (_, size) in list(self._sites.items()):
            if len(self.members[host]) > _GROWTH * size:
                self.learn(host)
        pages, size = np.fromiter(self._graph.links, np.intp), len(self.counts)
        forms = self._nodes["form"][pages]
        self.counts["pages"][:] = np.bincount(forms, minlength=size)
        self.counts["products"][:] = np.bincount(forms, self._nodes["is_product"][pages], size)

    def _sort(self, host: str, nodes: list[int], shapes: list[Shape]) -> None:
        site, numbers = self._sites[host][0], self._numbers
        self._nodes["form"][nodes] = [numbers.setdefault(site.of(s), len(numbers)) for s in shapes]
        self.counts.grow(len(numbers) - len(self.counts))


class _SiteForms:
    """Sorts one site's URLs into forms such as `collections/*/products/*`.

    A step of a path stays where the site has few to choose from, and is a name where it has many.
    """

    def __init__(self, shapes: list[Shape]) -> None:
        self._fixed: set[tuple[object, ...]] = set()
        groups: dict[tuple[object, ...], list[Shape]] = {}
        for shape in shapes:
            groups.setdefault((len(shape.segments),), []).append(shape)
        while groups:
            start, members = groups.popitem()
            if (depth := len(start) - 1) == start[0]:
                continue
            counts = Counter(shape.segments[depth] for shape in members)
            for step, count in counts.items():
                if len(counts) <= _FEW or (count > _FEW and count * _FEW > len(members)):
                    self._fixed.add((*start, step))
            for shape in members:
                groups.setdefault(self._extended(start, shape.segments[depth]), []).append(shape)

    def _extended(self, start: tuple[object, ...], step: str) -> tuple[object, ...]:
        return (*start, step) if (*start, step) in self._fixed else (*start, "*")

    def of(self, shape: Shape) -> tuple[object, ...]:
        form: tuple[object, ...] = (len(shape.segments),)
        for step in shape.segments:
            form = self._extended(form, step)
        return (shape.host, *form, *(key.partition("=")[0] for key in shape.keys))
