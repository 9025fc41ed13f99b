"""Where stored redirects lead."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select

from index.catalog.database import Database, chunks
from index.catalog.tables import pages


def _targets(connection: Connection, urls: Iterable[str]) -> dict[str, str]:
    """The target of each of these URLs that redirects, and of each target that redirects again."""
    query = select(pages.c.url, pages.c.detail).where(pages.c.outcome == "redirect")
    targets: dict[str, str] = {}
    while wanted := [url for url in urls if url not in targets]:
        rows = [
            r for p in chunks(wanted) for r in connection.execute(query.where(pages.c.url.in_(p)))
        ]
        targets |= {row.url: row.detail for row in rows if row.detail}
        urls = [row.detail for row in rows if row.detail]
    return targets


def trails(connection: Connection, urls: Sequence[str]) -> dict[str, list[str]]:
    """For each URL: itself, and then each address that its redirects lead to."""
    targets, found = _targets(connection, urls), {url: [url] for url in urls}
    for trail in found.values():
        while (target := targets.get(trail[-1])) and target not in trail:
            trail.append(target)
    return found


def with_landings(database: Database, urls: Sequence[str]) -> list[str]:
    """The URLs, and then those that they redirect to."""
    with database.read() as connection:
        return list(dict.fromkeys([*urls, *_targets(connection, urls).values()]))
