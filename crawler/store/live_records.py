"""SQL conditions for the crawled records that are still shown, and for their pages."""

from sqlalchemy import ColumnElement, exists

from index.catalog.tables import pages, records

LIVE = (records.c.source == "crawled") & ~records.c.gone
PRICED = records.c.data.contains('"price":"')


def has_record(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(records.c.url == pages.c.url, *conditions)
