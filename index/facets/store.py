"""The found facets in the catalog, and what editors have made of them."""

from typing import NamedTuple

import orjson
from sqlalchemy import Connection

from index.catalog.database import Database, note, set_note
from tussah_core.topic.schema import FoundField, Topic

_FOUND, _EDITS = "found facets", "facet edits"

FoundFields = dict[str, FoundField]


class FacetEdit(NamedTuple):
    title: str = ""
    hidden: bool = False


def _found(connection: Connection) -> FoundFields:
    stored = orjson.loads(note(connection, _FOUND) or "{}")
    return {name: FoundField.model_construct(**field) for name, field in stored.items()}


def _edits(connection: Connection) -> dict[str, FacetEdit]:
    stored = orjson.loads(note(connection, _EDITS) or "{}")
    return {name: FacetEdit(*edit) for name, edit in stored.items()}


def load_found(database: Database) -> FoundFields:
    """`facet` is false for one that the products no longer bear out."""
    with database.read() as connection:
        return _found(connection)


def save_found(database: Database, found: FoundFields, known: FoundFields) -> None:
    with database.write() as connection:
        if _found(connection) == known:  # Or else another machine has just given out names.
            fields = {name: field.model_dump() for name, field in found.items()}
            set_note(connection, _FOUND, orjson.dumps(fields).decode())


def load_edits(database: Database) -> dict[str, FacetEdit]:
    with database.read() as connection:
        return _edits(connection)


def edit_facet(
    database: Database, name: str, title: str | None = None, hidden: bool | None = None
) -> None:
    """An empty title brings back the one that was found."""
    with database.write() as connection:
        edits = {each: tuple(edit) for each, edit in _edits(connection).items()}
        old = _edits(connection).get(name, FacetEdit())
        edits[name] = (
            old.title if title is None else title,
            old.hidden if hidden is None else hidden,
        )
        set_note(connection, _EDITS, orjson.dumps(edits).decode())


def found_for(database: Database, topic: Topic) -> FoundFields:
    """Those that the topic has no field for, as editors want them shown."""
    if not topic.search.find_facets or not (found := load_found(database)):
        return {}
    if topic.fields:
        from index.facets.labels import meaning_of, own_meanings  # Slow to load.

        taken = own_meanings(topic)
        found = {
            name: field
            for name, field in found.items()
            if name not in topic.fields and taken.isdisjoint(map(meaning_of, field.labels))
        }
    for name, (title, hidden) in load_edits(database).items():
        if field := found.get(name):
            edited = {"title": title or field.title, "facet": field.facet and not hidden}
            found[name] = field.model_copy(update=edited)
    return found
