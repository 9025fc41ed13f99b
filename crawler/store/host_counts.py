"""What only a running crawl knows of each host, kept for the report."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection

from crawler.store.focus_state import FocusState
from index.catalog.database import Database, insert, upsert
from index.catalog.tables import hosts
from tussah_core.urls import host_of, site_of

# Pictures, scripts and the like are no loss, and are not counted.
_COUNTED_AS = {
    "scope.denied": "scope",
    "scope.not_allowed": "scope",
    "scope.type": "types",
    "scope.action": "actions",
    "scope.setting": "actions",
    "scope.private": "actions",
}


def add_requests(connection: Connection, requests: Mapping[str, int]) -> None:
    if requests:
        statement = insert(connection, hosts)
        more = {"requests": hosts.c.requests + statement.excluded.requests}
        connection.execute(
            statement.on_conflict_do_update(index_elements=["host"], set_=more),
            [{"host": host, "requests": count} for host, count in requests.items()],
        )


def store_counts(database: Database, focus_state: FocusState, seeds: list[str]) -> None:
    """For the seeds' sites: the links that were not fetched, by the reason."""
    focus, sites = focus_state.focus, set(map(site_of, seeds))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for host, waiting in focus.waiting_counts().items():
        counts[host]["waiting"] = waiting
    for host, shop in focus.shops().items():
        counts[host].update(shop._asdict())
    for url in focus.refused():
        rule = focus_state.refusal(url) if site_of(url) in sites else None
        if rule and rule.code in _COUNTED_AS:
            counts[host_of(url)][_COUNTED_AS[rule.code]] += 1
    rows = [
        {"host": host, "counts": json.dumps(counted)}
        for host, counted in counts.items()
        if host.removeprefix("www.") in sites
    ]
    with database.write() as connection:
        connection.execute(hosts.update().where(hosts.c.counts.is_not(None)).values(counts=None))
        upsert(connection, hosts, rows)
