"""A source's options, state and notes."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("sources", sa.Column("options", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("sources", sa.Column("state", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("sources", sa.Column("notes", sa.JSON(), nullable=False, server_default="[]"))
