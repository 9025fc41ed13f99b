"""The tables of a topic's usage.db. A change here needs a new VERSION, and a step that migrates."""

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Text

VERSION = 3  # Kept in SQLite's user_version.
# The statements that bring each earlier version to the next.
MIGRATIONS = {
    1: [
        "ALTER TABLE searches ADD COLUMN shown INTEGER",
        "ALTER TABLE searches ADD COLUMN corrected TEXT",
        "UPDATE searches SET shown = found WHERE found > 0",
    ],
    2: [
        "CREATE TABLE visits (visitor INTEGER NOT NULL, day INTEGER NOT NULL, "
        "events INTEGER NOT NULL, PRIMARY KEY (visitor, day)) WITHOUT ROWID"
    ],
}

metadata = MetaData()

# Days count from 1970, and no finer time is kept. A visitor is a mark.
searches = Table(
    "searches",
    metadata,
    Column("query", Text, primary_key=True),
    Column("visitor", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("times", Integer, nullable=False),
    Column("found", Integer, nullable=False),  # With all its words, as they were typed.
    Column("shown", Integer),  # Version 1 did not note this for a search that found none.
    Column("corrected", Text),  # The spelling that was searched instead.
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

# How much each visitor has done today, through any of the server's workers.
visits = Table(
    "visits",
    metadata,
    Column("visitor", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("events", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The key of the marks, and the latest summary.
notes = Table(
    "notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)
