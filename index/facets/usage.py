"""How the products of a catalog use one label, or several that mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from index.facets.labels import glossary_row, may_name_a_facet, read_label
from index.facets.reading import names_of, statement
from index.facets.spellings import spelling_key
from index.facets.values import Quantity, dimension_of, is_choice, quantities
from index.record import Record
from tussah_core.text.han import has_han
from tussah_core.text.words import stem
from tussah_core.trade.units import SPELLINGS, unit_name

# The share of values that must be quantities. Those in another unit of a trade's own would be lost.
_MEASURED, _MEASURED_IN_OWN_UNIT = 0.7, 0.9
_WITH_UNIT = 0.1  # The rest may be bare numbers.


@dataclass
class Usage:
    meanings: list[str]  # The first names the facet.
    labels: Counter[str]
    # What each product, by its number, states under them.
    stated: dict[int, list[str]]
    # Splits a value into the choices in it.
    split: Callable[[str], list[str]]

    def __add__(self, other: "Usage") -> "Usage":
        both = {n: self.stated.get(n, []) + values for n, values in other.stated.items()}
        meanings = sorted(self.meanings + other.meanings, key=lambda m: not glossary_row(m))
        return Usage(meanings, self.labels + other.labels, self.stated | both, self.split)

    @property
    def is_known(self) -> bool:
        return glossary_row(self.meanings[0]) is not None

    @cached_property
    def scripts(self) -> set[bool]:
        return set(map(has_han, self.labels))

    @cached_property
    def choices(self) -> dict[int, list[str]]:
        """For the products that state something other than a code or prose."""
        found = {n: [c for v in its for c in self.split(v)] for n, its in self.stated.items()}
        return {n: list(dict.fromkeys(its)) for n, its in found.items() if its}

    @cached_property
    def spellings(self) -> list[str]:
        """The choices, commonest first, but those in the oldest product's language before all."""
        counts = Counter(choice for its in self.choices.values() for choice in its)
        oldest = has_han(self.choices[min(self.choices)][0]) if counts else False
        return sorted(counts, key=lambda each: (has_han(each) != oldest, -counts[each], each))

    @cached_property
    def amounts(self) -> dict[int, list[Quantity]]:
        found = {n: [q for v in its for q in quantities(v)] for n, its in self.stated.items()}
        return {n: its for n, its in found.items() if its}

    @cached_property
    def is_numeric(self) -> bool:
        return len(self.amounts) >= _MEASURED * len(self.stated)

    @cached_property
    def keys(self) -> dict[int, set[str]]:
        """Each product's values, in a form that can be compared."""
        if self.is_numeric:
            return {n: {q.number for q in its} for n, its in self.amounts.items()}
        return {n: set(map(spelling_key, its)) for n, its in self.choices.items()}

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(key for keys in self.keys.values() for key in keys)

    @cached_property
    def units(self) -> list[str]:
        """If it is a measure, its unit and then any other names that shops have for that."""
        used = Counter(u for its in self.amounts.values() for u in sorted({q.unit for q in its}))
        written = [unit for unit, _ in used.most_common() if unit]
        if not (self.is_numeric and written):
            return []
        own = sorted((unit for unit in written if unit not in SPELLINGS), key=has_han)
        options = [([u for u in written if self._is_same_unit(unit, u)], unit) for unit in own[:3]]
        for names, unit in options:
            if self._covers(names, _MEASURED_IN_OWN_UNIT):
                return [unit, *(name for name in names if name != unit)]
        for dimension in dict.fromkeys(dimension_of(u) for u in written if u in SPELLINGS):
            names = [unit for unit in written if dimension_of(unit) == dimension]
            if self._covers(names, _MEASURED):
                named = Counter(unit_name(unit) for unit in used.elements() if unit in names)
                return [named.most_common(1)[0][0]]
        return []

    def _covers(self, units: list[str], share: float) -> bool:
        each = [{q.unit for q in its} for its in self.amounts.values()]
        named = sum(not its.isdisjoint(units) for its in each)
        bare = each.count({""})
        return named + bare >= share * len(self.stated) and named >= _WITH_UNIT * bare

    def _is_same_unit(self, own: str, other: str) -> bool:
        """8 GB and 8 TB have the same number too, so that alone is not enough."""
        if stem(own) == stem(other):
            return True
        every = [quantity for its in self.amounts.values() for quantity in its]
        ours, theirs = ({q.number for q in every if q.unit == unit} for unit in (own, other))
        is_short = other in SPELLINGS and own[0] == other[0]
        return (has_han(own) != has_han(other) or is_short) and 3 * len(ours & theirs) >= len(
            theirs
        )


def usages(
    products: Iterable[Record], split: Callable[[str], list[str]], taken: set[str]
) -> list[Usage]:
    """One for each meaning that is not taken and could be a facet's, the commonest first."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    stated: dict[str, dict[int, list[str]]] = defaultdict(dict)
    names: set[str] = set()
    for number, record in enumerate(products):
        options = (pair for variant in record.variants for pair in variant.options.items())
        pairs = [statement(*pair) for pair in dict.fromkeys([*record.specs.items(), *options])]
        for name, value in names_of(record):
            pairs.append((read_label(name), value))
            names.add(value)
        for label, value in pairs:
            labels[label.meaning][label.text] += 1
            stated[label.meaning].setdefault(number, []).append(value)

    @cache
    def choices_in(value: str) -> list[str]:
        return [value] if value in names else split(value) if is_choice(value) else []

    found = [
        Usage([meaning], its, stated[meaning], choices_in)
        for meaning, its in labels.items()
        if meaning not in taken and may_name_a_facet(read_label(next(iter(its))))
    ]
    return sorted(found, key=lambda usage: (-len(usage.stated), usage.meanings))
