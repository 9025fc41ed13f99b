"""Turns facet choices, ranges and `field:value` into sets of stored values."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from index.engines.protocol import Range, Restriction, Snapshot
from index.errors import BadRequest
from index.search.documents import BUILT_IN_FACETS, BUILT_IN_FIELDS
from index.search.syntax import Condition
from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic

if TYPE_CHECKING:
    from tussah_core.topic.fields import FieldFiller

_BETWEEN = re.compile(r"(\d+(?:\.\d+)?)?\.\.(\d+(?:\.\d+)?)?")


def _within(values: Iterable[str], bounds: Range) -> list[str]:
    low = -math.inf if bounds.low is None else bounds.low
    high = math.inf if bounds.high is None else bounds.high
    return [v for v in values if v.replace(".", "", 1).isdecimal() and low <= float(v) <= high]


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
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._fields = dict.fromkeys([*topic.fields, *BUILT_IN_FIELDS])
        self.facets = [name for name, field in topic.fields.items() if field.facet]
        self.facets += [name for name in BUILT_IN_FACETS if name not in topic.fields]
        # What may stand before a colon in a query.
        self.names = {
            normalize(label): name for name, field in topic.fields.items() for label in field.labels
        } | {normalize(name): name for name in self._fields}

    @cached_property
    def _filler(self) -> "FieldFiller":
        from tussah_core.topic.fields import FieldFiller

        return FieldFiller(self._topic)

    def check(self, name: str) -> None:
        if name not in self._fields:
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
        wanted: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for name, value, negated in conditions:
            wanted[name, negated].update(self._meant(name, value, snapshot.values(name)))
        found = [Restriction(name, values, negated) for (name, negated), values in wanted.items()]
        for name, bounds in ranges.items():
            self.check(name)
            if not self._has_unit(name):
                raise BadRequest("search.no_range", name=name)
            found.append(Restriction(name, _within(snapshot.values(name), bounds)))
        return found

    def _has_unit(self, name: str) -> bool:
        return name in self._topic.fields and bool(self._topic.fields[name].unit)

    def _stored_form(self, name: str, value: str, stored: Mapping[str, int]) -> str:
        if value in stored or name not in self._topic.fields:
            return value
        canonical = self._filler.canonical(name, value)
        return canonical if canonical in stored else value

    def _meant(self, name: str, typed: str, stored: Mapping[str, int]) -> list[str]:
        if name == "site":
            return _at_site(stored, typed)
        if self._has_unit(name) and (ends := _BETWEEN.fullmatch(typed)):
            return _within(stored, Range(*(float(end) if end else None for end in ends.groups())))
        wanted = normalize(self._stored_form(name, typed, stored))
        if name == "filetype":
            wanted = wanted.lstrip(".")
        return [value for value in stored if normalize(value) == wanted]
