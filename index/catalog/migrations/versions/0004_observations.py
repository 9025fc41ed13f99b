"""Each page's candidates are stored, for its site's template."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "observations",
        sa.Column("url", sa.Text, primary_key=True),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("fetched", sa.Float, nullable=False),
        sa.Column("is_product", sa.Boolean, nullable=False),
        sa.Column("choices", sa.Text, nullable=False),
    )
    op.create_index("ix_observations_host", "observations", ["host", "fetched"])
