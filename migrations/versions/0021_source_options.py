"""A source's options, state and notes, and the entries of feeds."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("sources", sa.Column("options", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("sources", sa.Column("state", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("sources", sa.Column("notes", sa.JSON(), nullable=False, server_default="[]"))
    texts = "origin", "name", "item", "part", "question", "rater", "role"
    op.create_table(
        "feed_entries",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.Column("record", sa.JSON(), nullable=False),
        sa.Column("given_at", sa.BigInteger(), nullable=False),
        sa.Column("edited_at", sa.BigInteger()),
        sa.Column("seen_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="feed_entries_pkey"),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="feed_entries_project_id_fkey", ondelete="CASCADE"
        ),
        sa.UniqueConstraint("project_id", "origin", "name", name="feed_entries_project_id_origin_name_key"),
    )
    op.create_index("feed_entries_project_id_origin_item_idx", "feed_entries", ["project_id", "origin", "item"])
