"""Raters' tokens, and the name of the token behind each action."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

_ACTORS = {
    "alerts": ("acknowledged_by", "silenced_by"),
    "imports": ("imported_by", "undone_by"),
    "markers": ("added_by", "changed_by"),
}


def upgrade() -> None:
    op.add_column("tokens", sa.Column("rater_id", sa.Integer()))
    for table, columns in _ACTORS.items():
        for column in columns:
            op.add_column(table, sa.Column(column, sa.Text()))
