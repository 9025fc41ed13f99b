"""What follows from a change to a topic's seeds."""

import json
from collections.abc import Iterable

from sqlalchemy import Connection, delete, select, update

from index.catalog.database import Database, advance, note, set_note
from index.catalog.notices import dismiss
from index.catalog.tables import hosts, pages, seeds
from tussah_core.urls import site_of

_NOTE = "seeds"


def seed_trail(connection: Connection, seed: str) -> list[str]:
    """The seed, and each address that its redirects are known to lead to."""
    trail, target = [seed], select(pages.c.detail).where(pages.c.outcome == "redirect")
    while (url := connection.scalar(target.where(pages.c.url == trail[-1]))) and url not in trail:
        trail.append(url)
    return trail


def seed_sites(database: Database, urls: Iterable[str]) -> set[str]:
    with database.read() as connection:
        return {site_of(url) for seed in urls for url in seed_trail(connection, seed)}


def forget_typed_seed(database: Database, url: str) -> None:
    """One that was given on the command line is in the catalog, and not in the file."""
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
        for seed in set(before).difference(urls):
            trail = seed_trail(connection, seed)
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
