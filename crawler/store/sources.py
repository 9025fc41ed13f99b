"""What a crawl notes of its sources, for later crawls and for the report."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from index.catalog.database import note, set_note
from tussah_core.messages import Message

# Each of these notes is a JSON object, by the source's address.
ANNOUNCED = "announced feeds"  # The page that announced it, which may not be read again.
LAST_READ = "sitemaps read"  # When a sitemap of an index was last asked for.
NOT_FOUND = "sources not found"  # When one that its site announces last answered 404.
PROBLEMS = "source problems"  # A message, from the latest crawl.


def noted(connection: Connection, name: str) -> dict[str, Any]:
    entries: dict[str, Any] = json.loads(note(connection, name) or "{}")
    return entries


def change_notes(connection: Connection, changes: Mapping[tuple[str, str], object]) -> None:
    """By the note's name and the source. None forgets an entry."""
    for name in {name for name, _ in changes}:
        entries = noted(connection, name)
        entries |= {source: value for (its, source), value in changes.items() if its == name}
        set_note(connection, name, json.dumps({k: v for k, v in entries.items() if v}))


def source_problems(connection: Connection) -> list[Message]:
    return list(map(Message.load, noted(connection, PROBLEMS).values()))
