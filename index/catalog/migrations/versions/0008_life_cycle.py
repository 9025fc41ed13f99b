"""Records can be unconfirmed, listings keep their cards, tiers have histories, and so on."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column(
        "records", sa.Column("unconfirmed", sa.Boolean, nullable=False, server_default="0")
    )
    op.add_column("pages", sa.Column("failing_since", sa.Float))
    op.create_table(
        "cards",
        sa.Column("url", sa.Text, primary_key=True),
        sa.Column("host", sa.Text, primary_key=True, index=True),
        sa.Column("seen", sa.Float, nullable=False),
        sa.Column("cards", sa.Text, nullable=False),
    )
    op.create_table(
        "parameters",
        sa.Column("host", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("is_noise", sa.Boolean, nullable=False),
        sa.Column("tried", sa.Float, nullable=False),
    )
    op.create_table(
        "notices",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("about", sa.Text, primary_key=True),
        sa.Column("time", sa.Float, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
    )
    _begin_tiers_histories()
    # Stored listings give their cards when they are read again.
    op.execute("DELETE FROM notes WHERE name = 'read with'")


def _begin_tiers_histories() -> None:
    connection = op.get_bind()
    tiered = sa.text("SELECT id, last_seen, data FROM records WHERE data LIKE :part")
    rows = [
        {"id": id_, "seen": seen, "price": tier["price"]}
        | {"currency": record.get("currency"), "unit": record.get("unit")}
        | {"key": f"from {tier.get('min_quantity') or 0}"}
        for id_, seen, data in connection.execute(tiered, {"part": '%"tiers":%'})
        for record in [json.loads(data)]
        for tier in record.get("tiers", ())
    ]
    if rows:
        columns = "prices (record_id, seen, price, currency, unit, variant)"
        values = "(:id, :seen, :price, :currency, :unit, :key)"
        connection.execute(sa.text(f"INSERT INTO {columns} VALUES {values}"), rows)
