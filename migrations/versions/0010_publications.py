"""A count of the transactions that have published a project's results, and the version that did."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("recomputes", sa.Column("publications", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("recomputes", sa.Column("version", sa.Text(), nullable=True))
