"""The feeds that pages have announced. Later crawls may not read those pages again."""

import json
from collections.abc import Mapping

from sqlalchemy import Connection

from index.catalog.database import note, set_note

_NOTE = "announced feeds"


def announced_feeds(connection: Connection) -> dict[str, str]:
    """Each feed's URL, with the page that announced it."""
    feeds: dict[str, str] = json.loads(note(connection, _NOTE) or "{}")
    return feeds


def change_announced(connection: Connection, changes: Mapping[str, str | None]) -> None:
    """None forgets a feed."""
    if changes:
        feeds = {**announced_feeds(connection), **changes}
        set_note(connection, _NOTE, json.dumps({url: page for url, page in feeds.items() if page}))
