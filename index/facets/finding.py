"""Decides which facets a catalog has, and keeps those that it had."""

import re
from collections.abc import Mapping, Sequence
from itertools import count

from sqlalchemy import BigInteger, cast

from index.catalog.database import Database
from index.catalog.records import SEARCHABLE, Records
from index.catalog.tables import records
from index.facets.labels import glossary_row, listed_meanings, meaning_of, own_meanings
from index.facets.merging import merged
from index.facets.reading import BRAND
from index.facets.spellings import ValueSpeller, spelling_key
from index.facets.store import FoundFields, load_found, save_found
from index.facets.usage import Usage, usages
from index.facets.values import dimension_of
from index.record import Record
from tussah_core.text.han import has_han
from tussah_core.text.words import normalize
from tussah_core.topic.categories import CATEGORY, CATEGORY_NAMES
from tussah_core.topic.file.values import BUILT_IN_FIELDS
from tussah_core.topic.schema import FoundField, Topic
from tussah_core.topic.word_field import WordField
from tussah_core.trade.units import SPELLINGS

SAMPLE = 2000
MAX_SHOWN = 15
# With those that are no longer shown, which stay as filters.
MAX_KEPT = 40
_COMPARED_LABELS = 80
_FEWEST_PRODUCTS, _LEAST_SHARE = 3, 0.02
# The least shares of a label's products that have a value to choose, and one that others have too.
_READABLE, _REPEATED = 0.6, 0.5
_SHORT_LIST = 30
_SAME = 0.9
# A facet that is shown stays until it falls this far below those limits.
_LENIENCE = 0.6
_PRIME, _STEP = 65521, 40503


def sample_of(database: Database) -> list[Record]:
    """Some of the products, which stay much the same as the catalog grows."""
    stored = Records(database)
    bound = _PRIME * SAMPLE // max(stored.count(), SAMPLE)
    sampled = cast(records.c.key, BigInteger) * _STEP % _PRIME <= bound
    return [record for record in stored.where(SEARCHABLE & sampled) if record.kind == "product"]


def refresh_found(database: Database, topic: Topic) -> None:
    known = load_found(database)
    if (found := find_facets(topic, sample_of(database), known)) != known:
        save_found(database, found, known)


def find_facets(topic: Topic, products: Sequence[Record], known: FoundFields) -> FoundFields:
    """The known facets keep their names, units and order, and new ones follow them."""
    speller, split = ValueSpeller(topic), WordField(FoundField(), topic).read
    meanings = {name: set(map(meaning_of, field.labels)) for name, field in known.items()}
    every = usages(products, split, own_meanings(topic))[:_COMPARED_LABELS]
    every = merged(every, speller, meanings.values())
    every.sort(key=lambda usage: (usage.meanings != [CATEGORY], -len(usage.stated)))
    found = {name: field.model_copy(update={"facet": False}) for name, field in known.items()}
    new = []
    for usage in every:
        name = next((n for n in meanings if not meanings[n].isdisjoint(usage.meanings)), None)
        if name is None:
            new.append(usage)
        elif _is_facet(usage, len(products), _LENIENCE if known[name].facet else 1):
            # A label that has turned out to mean something else leaves.
            others = {meaning for each in every if each is not usage for meaning in each.meanings}
            labels = [label for label in known[name].labels if meaning_of(label) not in others]
            found[name] = _field(usage, known[name].model_copy(update={"labels": labels}), speller)
            del meanings[name]
    for usage in new:
        room = sum(field.facet for field in found.values()) < MAX_SHOWN
        if room and _is_facet(usage, len(products), 1) and not _repeats(usage, products):
            found[_name(usage, found)] = _field(usage, None, speller)
    retired = [name for name, field in found.items() if not field.facet]
    dropped = retired[: max(len(found) - MAX_KEPT, 0)]
    return {name: field for name, field in found.items() if name not in dropped}


def _is_facet(usage: Usage, products: int, strictness: float) -> bool:
    if usage.meanings == [CATEGORY]:
        return True
    read, counts = len(usage.keys), usage.counts
    least = max(_FEWEST_PRODUCTS, _LEAST_SHARE * products, _READABLE * len(usage.stated))
    if read < strictness * least or len(counts) < 2:
        return False
    if len({value for its in usage.stated.values() for value in its}) < 2:
        return False  # One list that every product repeats tells none apart.
    if usage.units and (usage.is_known or dimension_of(usage.units[0]) != usage.units[0]):
        return True  # A range serves even where no two products measure the same.
    is_plain = usage.is_known and usage.meanings[0] not in listed_meanings("vague")
    if is_plain and strictness * len(counts) <= min(_SHORT_LIST, 2 * read):
        return True
    # Codes, names and remarks are each product's own.
    repeated = sum(sum(counts[key] > 1 for key in keys) / len(keys) for keys in usage.keys.values())
    return repeated >= strictness * _REPEATED * read


def _repeats(usage: Usage, products: Sequence[Record]) -> bool:
    """Whether it lists the products' categories, or their brands, all over again."""
    if {CATEGORY, BRAND} & {*usage.meanings}:
        return False
    categories = brands = 0
    for number, keys in usage.keys.items():
        own, brand = products[number].categories, products[number].brand
        categories += bool(own) and keys.issuperset(map(spelling_key, own))
        brands += keys == {spelling_key(brand or "")}
    return max(categories, brands) >= _SAME * len(usage.keys)


def _field(usage: Usage, before: FoundField | None, speller: ValueSpeller) -> FoundField:
    labels = [label for label, _ in usage.labels.most_common()]
    title = _title(usage, labels)
    for row in filter(None, map(glossary_row, usage.meanings)):
        labels += [*row.chinese, *row.english]
    if usage.meanings == [CATEGORY]:
        labels += CATEGORY_NAMES
    units = [] if {CATEGORY, BRAND} & {*usage.meanings} else usage.units
    units = [_as_written(unit, usage) for unit in units[:1]] + units[1:]
    if before:
        labels = before.labels + labels
        title = title if "|" in title and "|" not in before.title else before.title
        if before.unit and _still_measures(usage, before.unit):
            own = usage.units if len(units) > 1 else []
            units = list(dict.fromkeys([before.unit, *before.unit_names, *own]))
            units[1:] = [name for name in units[1:] if name != before.unit.lower()]
    known = before.values if before else {}
    values = {} if units else speller.groups(usage.spellings, known, usage.meanings[0])
    return FoundField.model_construct(
        title=title,
        labels=list(dict.fromkeys(map(normalize, labels))),
        values=values,
        unit=units[0] if units else None,
        unit_names=units[1:],
        facet=True,
    )


def _as_written(unit: str, usage: Usage) -> str:
    """Capitals matter in a trade's own unit, such as mAh."""
    pattern = re.compile(rf"\d ?({re.escape(unit)})", re.IGNORECASE)
    values = (value for its in usage.stated.values() for value in its if unit not in SPELLINGS)
    return next((found[1] for found in map(pattern.search, values) if found), unit)


def _still_measures(usage: Usage, unit: str) -> bool:
    if usage.units:
        return dimension_of(unit) in map(dimension_of, usage.units)
    fitting = (dimension_of(unit), "")
    measured = sum(its[0].dimension in fitting for its in usage.amounts.values())
    return 2 * measured >= len(usage.stated)


def _title(usage: Usage, labels: list[str]) -> str:
    """In Chinese and in English, as far as the glossary or the shops have them."""
    if row := glossary_row(usage.meanings[0]):
        labels = [row.chinese[0], row.english[0]]
    halves = ([label for label in labels if has_han(label) == han][:1] for han in (True, False))
    return " | ".join(label[:1].upper() + label[1:] for half in halves for label in half)


def _name(usage: Usage, used: Mapping[str, FoundField]) -> str:
    title = _title(usage, [label for label, _ in usage.labels.most_common()])
    name = "_".join(re.findall(r"[^\W_]+", normalize(title.rpartition("|")[2])))
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(n for n in names if n not in used and n not in BUILT_IN_FIELDS)
