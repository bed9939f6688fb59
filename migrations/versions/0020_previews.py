"""Previews of uploads with their files, and the mappings that projects remember."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def _owner(table: str, owners: str) -> sa.ForeignKeyConstraint:
    column = f"{owners.removesuffix('s')}_id"
    return sa.ForeignKeyConstraint([column], [f"{owners}.id"], name=f"{table}_{column}_fkey", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "previews",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("session_id", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.Column("encrypted_state", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="previews_pkey"),
        _owner("previews", "projects"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "preview_chunks",
        sa.Column("preview_id", sa.Integer(), nullable=False),
        sa.Column("file", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("encrypted", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("preview_id", "file", "position", name="preview_chunks_pkey"),
        _owner("preview_chunks", "previews"),
    )
    op.create_table(
        "remembered_mappings",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("shape", sa.Text(), nullable=False),
        sa.Column("import_id", sa.Integer()),
        sa.Column("flags", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "shape", name="remembered_mappings_pkey"),
        _owner("remembered_mappings", "projects"),
    )
