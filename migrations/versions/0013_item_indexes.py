"""An index of each large question's items, and a record of the labels that change without a new version."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def _owner(table: str, owners: str) -> sa.ForeignKeyConstraint:
    column = f"{owners.removesuffix('s')}_id"
    return sa.ForeignKeyConstraint([column], [f"{owners}.id"], name=f"{table}_{column}_fkey", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "item_indexes",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("n_general", sa.BigInteger(), nullable=False),
        sa.Column("label_stamp", sa.Text(), nullable=True),
        sa.Column("last_label", sa.BigInteger(), nullable=False),
        sa.Column("last_withdrawal", sa.BigInteger(), nullable=False),
        sa.Column("n_items", sa.BigInteger(), nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("question_id", name="item_indexes_pkey"),
        _owner("item_indexes", "questions"),
    )
    op.create_table(
        "item_index_checks",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("again_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("project_id", name="item_index_checks_pkey"),
        _owner("item_index_checks", "projects"),
    )
    op.create_table(
        "withdrawals",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="withdrawals_pkey"),
        _owner("withdrawals", "questions"),
        sqlite_autoincrement=True,
    )
    op.create_index("withdrawals_question_id_id_idx", "withdrawals", ["question_id", "id"])
