"""Turns a found facet into a field for the topic file."""

import re
from collections.abc import Iterable
from typing import Any

from index.facets.labels import is_placeholder, read_label
from index.facets.reading import FacetReader
from index.record import Record
from tussah_core.text.words import normalize
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.file.values import MAX_WORD
from tussah_core.topic.schema import Topic

_MOST_VALUES = 100
# A field's values are looked for in names too, where `M` or `12` could mean anything.
_DISTINCT = re.compile(r"[^\W\d]{2}")


def as_setting(topic: Topic, name: str, products: Iterable[Record]) -> dict[str, Any]:
    """What `fields.NAME` must say to read the products as that facet of `topic` does."""
    found = topic.fields[name]
    reader = FacetReader({name: found}, FieldFiller(topic))
    labels, values, unlabelled = dict.fromkeys(found.labels), dict(found.values), False
    for record in products:
        options = {pair for variant in record.variants for pair in variant.options.items()}
        read = [reader.of_record(record), reader.of_specs(sorted(options))]
        values |= {v: [] for its in read for v in its.get(name, ()) if v not in values}
        for spec in record.specs.items() if found.unit else ():
            if reader.of_specs([spec]):  # Such as a weight under the label Size.
                labels[normalize(read_label(spec[0]).text)] = None
        unlabelled |= any(
            is_placeholder(read_label(o[0])) and reader.of_specs([o]) for o in options
        )
    # A partial list would swallow the values that contain a listed one, so it is all or none.
    listable = len(values) <= _MOST_VALUES and all(
        _DISTINCT.search(value) and len(value) <= MAX_WORD for value in values
    )
    listed = not found.unit and listable and (found.values or unlabelled)
    changes = {"labels": list(labels), "values": values if listed else {}, "facet": True}
    return found.model_copy(update=changes).model_dump(exclude_defaults=True)
