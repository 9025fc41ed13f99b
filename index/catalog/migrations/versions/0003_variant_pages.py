"""Variants that have pages of their own are joined into their product's record."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "variant_pages",
        sa.Column("url", sa.Text, primary_key=True),
        sa.Column("product", sa.Text, nullable=False, index=True),
        sa.Column("listed", sa.Boolean, nullable=False),
        sa.Column("data", sa.Text),
    )
