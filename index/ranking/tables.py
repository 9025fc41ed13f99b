"""The catalog's tables for link ranking. A change here needs a migration."""

from sqlalchemy import BigInteger, Column, Float, Integer, LargeBinary, Table

from index.catalog.tables import Text, metadata

# One row, replaced by each ranking.
link_scores = Table(
    "link_scores",
    metadata,
    Column("version", BigInteger, primary_key=True, autoincrement=False),
    # Little-endian 32-bit floats from 0 to 1, at each `records.key`.
    Column("scores", LargeBinary, nullable=False),
)

# The pages that point to the most good pages.
hubs = Table(
    "hubs",
    metadata,
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("score", Float, nullable=False),
)
