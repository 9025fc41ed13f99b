"""Keeps the sample web out of a real collection."""

from sqlalchemy import delete, select

from index.catalog.database import Database, advance
from index.catalog.tables import contents, observations, pages, records
from tussah_core.topic.sample import SAMPLE_HOSTS
from tussah_core.topic.schema import Topic

_SAMPLED = select(pages.c.url).where(pages.c.host.in_(SAMPLE_HOSTS))


def holds_sample(database: Database) -> bool:
    with database.read() as connection:
        return connection.scalar(_SAMPLED.limit(1)) is not None


def drop_stale_sample(database: Database, topic: Topic) -> None:
    """Forget what was crawled from the sample web, once the topic has seeds of its own."""
    if topic.uses_sample or not holds_sample(database):
        return
    from index.writing.records import change_records  # Slow to load, and every search comes here.

    with database.write() as connection:
        crawled = records.c.site.in_(SAMPLE_HOSTS) & (records.c.source == "crawled")
        change_records(connection, crawled, gone=True)
        connection.execute(delete(contents).where(contents.c.url.in_(_SAMPLED)))
        connection.execute(delete(observations).where(observations.c.host.in_(SAMPLE_HOSTS)))
        connection.execute(delete(pages).where(pages.c.host.in_(SAMPLE_HOSTS)))
        advance(connection, "rewrites", 1)
