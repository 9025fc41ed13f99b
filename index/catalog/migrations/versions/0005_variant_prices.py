"""A price in the history may be one variant's. Those stored so far are their records' own."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("prices", sa.Column("variant", sa.Text))
