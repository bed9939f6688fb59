"""Each item's consensus, and how up to date it is. The consensus job fills both."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def _owner(table: str, owners: str) -> sa.ForeignKeyConstraint:
    column = f"{owners.removesuffix('s')}_id"
    return sa.ForeignKeyConstraint([column], [f"{owners}.id"], name=f"{table}_{column}_fkey", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "consensus_labels",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("n_labels", sa.Integer(), nullable=False),
        sa.Column("disputed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("question_id", "item_id", name="consensus_labels_pkey"),
        _owner("consensus_labels", "questions"),
        _owner("consensus_labels", "items"),
        sqlite_with_rowid=False,
    )
    op.create_index("consensus_labels_item_id_idx", "consensus_labels", ["item_id"])
    is_disputed = sa.column("disputed") == sa.true()
    op.create_index(
        "consensus_labels_disputed_idx",
        "consensus_labels",
        ["question_id", "confidence", "item_id"],
        sqlite_where=is_disputed,
        postgresql_where=is_disputed,
    )
    op.create_table(
        "consensus_fits",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("n_general", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("inputs", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("writes", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("seconds", sa.Float(), nullable=False, server_default="0"),
        sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("retry_at", sa.BigInteger(), nullable=True),
        sa.Column("rest_until", sa.BigInteger(), nullable=True),
        sa.Column("short_rest_until", sa.BigInteger(), nullable=True),
        sa.Column("wanted", sa.Boolean(), nullable=False, server_default="0"),
        sa.Column("wake_at_label", sa.BigInteger(), nullable=False, server_default="0"),
        sa.PrimaryKeyConstraint("project_id", name="consensus_fits_pkey"),
        _owner("consensus_fits", "projects"),
    )
