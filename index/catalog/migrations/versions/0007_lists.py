"""Imports belong to named lists, and can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "lists",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("imported", sa.BigInteger, nullable=False),
        sa.Column("mapping", sa.Text, nullable=False),
    )
    op.create_table(
        "list_rows",
        sa.Column("key", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("list", sa.Text),
        sa.Column("row_id", sa.Text),
        sa.Column("series", sa.Text, nullable=False),
    )
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("list", sa.Text),
        sa.Column("file", sa.Text),
        sa.Column("started", sa.BigInteger, nullable=False),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("list_before", sa.Text),
    )
    op.create_table(
        "import_steps",
        sa.Column("import_id", sa.Integer, primary_key=True),
        sa.Column("step", sa.Integer, primary_key=True),
        sa.Column("before", sa.LargeBinary, nullable=False),
    )
