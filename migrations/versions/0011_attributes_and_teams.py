"""Items' attributes, the fields of a tool that give them, and raters' teams."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("raters", sa.Column("team", sa.Text(), nullable=True))
    op.add_column("sources", sa.Column("attribute_fields", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "attributes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("attributes_project_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("attributes_pkey")),
        sa.UniqueConstraint("project_id", "name", name=op.f("attributes_project_id_name_key")),
    )
    op.create_table(
        "item_attributes",
        sa.Column("item_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("attribute_id", sa.Integer(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("item_attributes_item_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["attribute_id"], ["attributes.id"], name=op.f("item_attributes_attribute_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("item_id", "attribute_id", name=op.f("item_attributes_pkey")),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("item_attributes_attribute_id_value_item_id_idx"), "item_attributes", ["attribute_id", "value", "item_id"]
    )
