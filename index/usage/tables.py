"""The tables of a topic's usage.db. A change here needs a new VERSION, and a step that migrates."""

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Text

VERSION = 1  # Kept in SQLite's user_version.

metadata = MetaData()

# Days count from 1970, and no finer time is kept. A visitor is a mark.
searches = Table(
    "searches",
    metadata,
    Column("query", Text, primary_key=True),
    Column("visitor", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("times", Integer, nullable=False),
    Column("found", Integer, nullable=False),
    sqlite_with_rowid=False,
)

terms = Table(
    "terms",
    metadata,
    Column("term", Text, primary_key=True),
    Column("visitor", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# Only a visitor's first click on a record counts for a term.
clicks = Table(
    "clicks",
    metadata,
    Column("term", Text, primary_key=True),
    Column("record_id", Text, primary_key=True),
    Column("visitor", Integer, primary_key=True),
    Column("day", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The key of the marks, and the latest summary.
notes = Table(
    "notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)
