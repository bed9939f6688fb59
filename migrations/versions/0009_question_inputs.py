"""What tells a recompute which questions it need not score again."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("projects", sa.Column("label_changes", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("projects", sa.Column("label_stamps", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("recomputes", sa.Column("inputs", sa.JSON(), nullable=False, server_default="{}"))
