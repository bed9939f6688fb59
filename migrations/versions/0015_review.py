"""Notes on rulings, and the items that the review queue has handed out."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def _owner(table: str, owners: str) -> sa.ForeignKeyConstraint:
    column = f"{owners.removesuffix('s')}_id"
    return sa.ForeignKeyConstraint([column], [f"{owners}.id"], name=f"{table}_{column}_fkey", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "ruling_notes",
        sa.Column(
            "label_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False, autoincrement=False
        ),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("label_id", name="ruling_notes_pkey"),
        _owner("ruling_notes", "labels"),
    )
    op.create_table(
        "review_claims",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("item_id", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("question_id", "session_id", name="review_claims_pkey"),
        _owner("review_claims", "questions"),
        _owner("review_claims", "sessions"),
    )
