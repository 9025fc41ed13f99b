"""Tells endless URL spaces (calendars, filters, growing paths) from real content.

A kind of URL is given up when its pages stop bringing anything new, never for its looks alone,
so that long pagination and odd product addresses are safe.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.focus.shapes import Shape
from index.record import Kind
from tussah_core.messages import Message

MAX_DEPTH = 20
MAX_REPEATS = 3
BARREN_TEMPLATE = 25
BARREN_FAMILY = 40
_STILL_FRESH = 5


@dataclass(slots=True)
class Yield:
    barren: int = 0  # Pages in a row that brought nothing.
    gave_content: bool = False
    skipped: int = 0


@dataclass(slots=True)
class Family(Yield):
    parts: set[str] = field(default_factory=set)


class Traps:
    def __init__(self) -> None:
        self._templates: dict[Shape, Yield] = {}
        self._families: defaultdict[tuple[str, str], Family] = defaultdict(Family)
        self._contents: set[int] = set()

    def refusal(self, url: str, *, in_shop: bool = False) -> Message | None:
        """In a shop, what each kind of link brings is for its tunnels to weigh."""
        address, _, query = url.partition("?")
        steps = [step for step in address.split("/")[3:] if step and not step.isdigit()]
        if len(steps) > MAX_DEPTH or (steps and max(Counter(steps).values()) > MAX_REPEATS):
            return Message("fetch.growing_path")
        if query.count("?") + query.lower().count("%253f") > 1:
            return Message("fetch.nested_query")
        if in_shop:
            return None
        shape = Shape.of(url)
        template, family = self._templates.get(shape), self._families[shape.family]
        if template and template.barren >= BARREN_TEMPLATE:
            spent: Yield = template
        elif family.barren >= BARREN_FAMILY and not self._is_promising(shape):
            spent = family
        else:
            return None
        spent.skipped += 1
        # Ever more rarely, one is let through, in case real pages lie among them.
        is_probe = spent.skipped >= 8 and spent.skipped.bit_count() == 1
        return None if is_probe else Message("fetch.barren")

    def is_new(self, url: str, kind: Kind | None, digest: int, shape_digest: int) -> bool:
        """Note what a page shows, and say whether that is content not met before."""
        content = digest if kind == "product" else shape_digest
        is_new = content not in self._contents
        self._contents.add(content)
        # Every combination of filters lists something else. Those have long or queried URLs.
        is_plain = "?" not in url and url.rstrip("/").count("/") <= 4
        return is_new and (kind not in ("listing", "other") or is_plain)

    def learn(self, url: str, is_new: bool, new_links: Iterable[str]) -> None:
        shape = Shape.of(url)
        template, family = self._templates.setdefault(shape, Yield()), self._families[shape.family]
        family.parts |= shape.parts
        template.gave_content |= is_new
        fruitful = is_new or any(
            other != shape and self._is_promising(other) for other in map(Shape.of, new_links)
        )
        for record in (template, family):
            record.barren = 0 if fruitful else record.barren + 1
            record.skipped = 0 if fruitful else record.skipped

    def _is_promising(self, shape: Shape) -> bool:
        if template := self._templates.get(shape):
            return template.gave_content and template.barren < _STILL_FRESH
        return not shape.parts <= self._families[shape.family].parts
