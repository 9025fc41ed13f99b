"""Turns facet choices, ranges and `field:value` into sets of stored values."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from index.engines.protocol import Range, Restriction, Snapshot
from index.errors import BadRequest
from index.search.field_values import BUILT_IN_FACETS, SHARE, FieldValues, fold, split_share
from index.search.syntax import Condition
from tussah_core.text.words import normalize
from tussah_core.topic.categories import CATEGORY, CATEGORY_NAMES

_BETWEEN = re.compile(r"(\d+(?:\.\d+)?)?\.\.(\d+(?:\.\d+)?)?")


def _within(values: Iterable[str], bounds: Range) -> list[str]:
    low = -math.inf if bounds.low is None else bounds.low
    high = math.inf if bounds.high is None else bounds.high
    return [v for v in values if v.replace(".", "", 1).isdecimal() and low <= float(v) <= high]


def _bounds(typed: str) -> Range | None:
    ends = _BETWEEN.fullmatch(typed)
    return ends and Range(*(float(end) if end else None for end in ends.groups()))


def _at_site(hosts: Iterable[str], typed: str) -> list[str]:
    """The hosts at a domain or under it, on any port unless one is typed."""
    site = normalize(typed).rpartition("//")[2].partition("/")[0].removeprefix("www.").lstrip("*.")
    site = site if site.isascii() else _punycode(site)
    return [
        host
        for host in hosts
        if any(f".{form}".endswith(f".{site}") for form in (host, host.rpartition(":")[0]))
    ]


def _punycode(site: str) -> str:
    labels = site.split(".")
    return ".".join(x if x.isascii() else f"xn--{x.encode('punycode').decode()}" for x in labels)


class Filters:
    def __init__(self, values: FieldValues) -> None:
        self._topic = topic = values.topic
        self._values = values
        category = [CATEGORY] if values.own_category else []
        self._fields = dict.fromkeys([*topic.fields, *category, *values.built_in])
        self._shares = {name + SHARE for name in values.worded}
        own = [name for name, field in topic.fields.items() if field.facet]
        own = [f for name in own for f in (name, name + SHARE) if f == name or f in self._shares]
        self._facets = [*category, *own, *(n for n in BUILT_IN_FACETS if n not in topic.fields)]
        # These are facets only where some record has a value for them.
        self._optional = self._shares.union(
            category, values.found, {"availability"} - topic.fields.keys()
        )
        # What may stand before a colon in a query.
        self.names = dict.fromkeys(CATEGORY_NAMES if category else (), CATEGORY)
        self.names |= {
            normalize(label): name for name, field in topic.fields.items() for label in field.labels
        } | {normalize(name): name for name in self._fields}
        self.names |= {
            f"{k}.": f"{name}." for k, name in self.names.items() if name in values.worded
        }

    def facets(self, snapshot: Snapshot) -> list[str]:
        return [n for n in self._facets if n not in self._optional or snapshot.values(n)]

    def check(self, name: str) -> None:
        if name not in self._fields and name not in self._shares:
            raise BadRequest("search.unknown_field", name=name, fields=list(self._fields))

    def selections(
        self, snapshot: Snapshot, chosen: Mapping[str, Sequence[str]]
    ) -> dict[str, set[str]]:
        selections = {}
        for name, values in chosen.items():
            self.check(name)
            if isinstance(values, str):
                values = [values]
            if values:
                stored = snapshot.values(name)
                selections[name] = {self._stored_form(name, value, stored) for value in values}
        return selections

    def restrictions(
        self, snapshot: Snapshot, conditions: Sequence[Condition], ranges: Mapping[str, Range]
    ) -> list[Restriction]:
        wanted: dict[tuple[str, str, bool], set[str]] = defaultdict(set)
        for name, value, negated in conditions:
            field, values = self._meant(snapshot, name, value)
            wanted[field, name, negated].update(values)
        found = [Restriction(field, values, no) for (field, _, no), values in wanted.items()]
        found += [Restriction(*self._in_range(snapshot, *pair)) for pair in ranges.items()]
        return found

    def _has_unit(self, name: str) -> bool:
        return name in self._topic.fields and bool(self._topic.fields[name].unit)

    def _in_range(self, snapshot: Snapshot, name: str, bounds: Range) -> tuple[str, list[str]]:
        """The field and values for bounds on a measure, or on a share such as `material.silk`."""
        field, _, material = name.partition(".")
        if material and field + SHARE in self._shares:
            material = self._stored_form(field, material, snapshot.values(field))
            shares = {value: split_share(value) for value in snapshot.values(field + SHARE)}
            return field + SHARE, [
                value
                for value, (n, its) in shares.items()
                if its == material and _within([n], bounds)
            ]
        self.check(name)
        if not self._has_unit(name):
            raise BadRequest("search.no_range", name=name)
        # A bound of 139.7 cm takes in the 140 that such a width is found under.
        ends = _within(map(str, (bounds.low, bounds.high)), bounds)
        rounded = [self._values.rounded(name, end) for end in ends]
        return name, _within(snapshot.values(name), bounds) + rounded

    def _stored_form(self, name: str, typed: str, stored: Mapping[str, int]) -> str:
        """The indexed value that someone means, or else what they typed."""
        if typed in stored:
            return typed
        forms = [fold(typed)] if name in self._values.folded else []
        if name in self._shares:
            pairs = self._values.filler.read_shares(name.removesuffix(SHARE), typed)
            forms = [fold(typed), *(f"{share}% {fold(value)}" for value, share in pairs)]
        elif name in self._values.worded:
            filler = self._values.filler
            forms += [fold(filler.canonical(name, text)) for text in (typed, fold(typed))]
            forms += [fold(value) for value, _ in filler.read_shares(name, typed)]
        elif name in self._topic.fields:
            forms = [self._values.filler.canonical(name, typed)]
        elif not forms:
            forms = [value for value in stored if value.lower() == typed.lower()]
        return next((form for form in forms if form in stored), typed)

    def _meant(self, snapshot: Snapshot, name: str, typed: str) -> tuple[str, list[str]]:
        """The field and values for `name:typed` in a query."""
        if name == "site":
            return name, _at_site(snapshot.values(name), typed)
        if "." in name and name not in self._shares:
            number = typed.replace("%", "")
            bounds = _bounds(number) or _bounds(f"{number}..{number}")
            return self._in_range(snapshot, name, bounds or Range(1, 0))
        if self._has_unit(name) and (bounds := _bounds(typed)):
            return self._in_range(snapshot, name, bounds)
        if "%" in typed and name + SHARE in self._shares:
            name += SHARE
        typed = typed.lstrip(".") if name == "filetype" else typed
        return name, [self._stored_form(name, typed, snapshot.values(name))]
