"""The catalog's tables for duplicates and offers. A change here needs a migration."""

from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Table

from index.catalog.tables import metadata

# One row for each record that was looked at. `key` is `records.key`.
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("key", Integer, primary_key=True, autoincrement=False),
    # Copies share this number.
    Column("family", BigInteger, nullable=False, index=True),
    # Its rows in `buckets`, as little-endian 64-bit numbers, so that they can be taken out again.
    Column("buckets", LargeBinary, nullable=False),
)

# The index of candidates: which records have each code, band or offer key.
buckets = Table(
    "buckets",
    metadata,
    Column("bucket", BigInteger, primary_key=True),
    Column("key", Integer, primary_key=True),
    sqlite_with_rowid=False,
)
