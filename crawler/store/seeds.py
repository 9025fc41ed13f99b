"""What follows from a change to a topic's seeds."""

import json
from collections.abc import Sequence

from sqlalchemy import delete, update

from crawler.store.redirects import trails, with_landings
from index.catalog.database import Database, advance, note, set_note
from index.catalog.notices import dismiss
from index.catalog.tables import hosts, pages, seeds
from tussah_core.urls import site_of

_NOTE = "seeds"


def seed_sites(database: Database, urls: Sequence[str]) -> set[str]:
    return set(map(site_of, with_landings(database, urls)))


def forget_typed_seed(database: Database, url: str) -> None:
    """A seed that was given on the command line is in the catalog, and not in the topic file."""
    with database.write() as connection:
        connection.execute(delete(seeds).where(seeds.c.url == url, seeds.c.origin == "typed"))


def follow_seeds(database: Database, urls: list[str]) -> None:
    """Clears the problems of the seeds that have been removed since the last call."""
    with database.read() as connection:
        before = json.loads(note(connection, _NOTE) or "[]")
    if before == urls:
        return
    kept = seed_sites(database, urls)
    with database.write() as connection:
        set_note(connection, _NOTE, json.dumps(urls))
        for trail in trails(connection, list(set(before).difference(urls))).values():
            left = {site_of(url) for url in trail} - kept
            names = [host for site in left for host in (site, f"www.{site}")]
            # A page with a stored copy may have records, and a redirect may have moved some.
            failed = pages.c.digest.is_(None) & (pages.c.outcome != "redirect")
            theirs = pages.c.url.in_(trail) | pages.c.host.in_(names)
            connection.execute(delete(pages).where(failed, theirs))
            connection.execute(update(hosts).where(hosts.c.host.in_(names)).values(trouble=None))
            for host in names:
                dismiss(connection, "shop", host)
            advance(connection, "rewrites", 1)
