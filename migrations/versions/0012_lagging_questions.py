"""Which questions have newer results in the recent window than over all labels."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("recomputes", sa.Column("lagging", sa.JSON(none_as_null=True), nullable=True))
