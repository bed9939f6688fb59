"""Questions that have been deleted, and wait for their rows to be removed."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("questions", sa.Column("deleted_at", sa.BigInteger(), nullable=True))
