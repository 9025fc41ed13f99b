"""Each host has a name and counts for the report, and each run counts its new records."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("pages", sa.Column("site_name", sa.Text))
    op.add_column("hosts", sa.Column("name", sa.Text))
    op.add_column("hosts", sa.Column("requests", sa.Integer, nullable=False, server_default="0"))
    op.add_column("hosts", sa.Column("counts", sa.Text))
    op.add_column("runs", sa.Column("last_key", sa.Integer, nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("new_records", sa.Integer, nullable=False, server_default="0"))
    # Each page took at least one request.
    op.execute(
        "INSERT INTO hosts (host, requests) SELECT host, count(*) FROM pages "
        "WHERE outcome NOT IN ('refused', 'trap') GROUP BY host "
        "ON CONFLICT (host) DO UPDATE SET requests = excluded.requests"
    )
    # Only the latest runs are ever shown.
    op.execute(
        "UPDATE runs SET new_records = (SELECT count(*) FROM records WHERE source = 'crawled' "
        "AND on_topic AND NOT gone AND duplicate_of IS NULL "
        "AND first_seen > runs.started - 1 AND first_seen <= runs.updated) "
        "WHERE id > (SELECT max(id) - 20 FROM runs)"
    )
