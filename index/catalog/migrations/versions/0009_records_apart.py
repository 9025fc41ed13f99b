"""An editor can say that a record is no copy of those that it was grouped with."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("records", sa.Column("apart", sa.Boolean, nullable=False, server_default="0"))
