"""Retests: a rater's blind second answers, which are kept beside their first."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("labels", sa.Column("retest", sa.Boolean(), nullable=False, server_default="0"))
    is_current, is_retest = (sa.column(name, sa.Boolean()) == sa.true() for name in ("current", "retest"))
    op.drop_index("labels_current_key", "labels")
    op.create_index(
        "labels_current_key",
        "labels",
        ["question_id", "item_id", "rater_id", "adjudication", "retest"],
        unique=True,
        sqlite_where=is_current,
        postgresql_where=is_current,
    )
    op.create_index("labels_retests_idx", "labels", ["question_id"], sqlite_where=is_retest, postgresql_where=is_retest)
