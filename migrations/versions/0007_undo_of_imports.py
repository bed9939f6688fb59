"""What it takes to undo imports."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

BigId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _belongs_to(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=op.f(f"{table}_{column}_fkey"), ondelete="CASCADE")


def upgrade() -> None:
    op.add_column("labels", sa.Column("import_step", sa.Integer(), nullable=True))
    op.add_column("labels", sa.Column("import_file", sa.BigInteger(), nullable=True))
    op.add_column("questions", sa.Column("imported_by", sa.Integer(), nullable=True))
    op.add_column("raters", sa.Column("imported_by", sa.Integer(), nullable=True))
    with op.batch_alter_table("imports", table_kwargs={"sqlite_autoincrement": True}) as imports:
        imports.drop_constraint("imports_project_id_digest_key", type_="unique")
        imports.add_column(sa.Column("counts", sa.JSON(), nullable=True))
        imports.add_column(sa.Column("ending", sa.Text(), nullable=True))
    op.create_index(op.f("imports_project_id_digest_idx"), "imports", ["project_id", "digest"])

    op.create_table(
        "import_steps",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("item_runs", sa.JSON(), nullable=False),
        sa.Column("made_at", sa.JSON(), nullable=False),
        _belongs_to("import_steps", "import_id", "imports"),
        sa.PrimaryKeyConstraint("id", name=op.f("import_steps_pkey")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("import_steps_import_id_idx"), "import_steps", ["import_id"])

    op.create_table(
        "import_repeats",
        sa.Column("id", BigId, nullable=False),
        sa.Column("step_id", sa.Integer(), nullable=False),
        sa.Column("import_file", sa.BigInteger(), nullable=True),
        sa.Column("of_step", sa.Integer(), nullable=False),
        sa.Column("label_runs", sa.JSON(), nullable=False),
        _belongs_to("import_repeats", "step_id", "import_steps"),
        sa.PrimaryKeyConstraint("id", name=op.f("import_repeats_pkey")),
    )
    op.create_index(op.f("import_repeats_step_id_idx"), "import_repeats", ["step_id"])
    op.create_index(op.f("import_repeats_of_step_idx"), "import_repeats", ["of_step"])

    op.create_table(
        "overwrites",
        sa.Column("id", BigId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("step_id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("before", sa.Text(), nullable=True),
        sa.Column("question_id", sa.Integer(), nullable=True),
        sa.Column("rater_id", sa.Integer(), nullable=True),
        _belongs_to("overwrites", "step_id", "import_steps"),
        _belongs_to("overwrites", "question_id", "questions"),
        _belongs_to("overwrites", "rater_id", "raters"),
        sa.PrimaryKeyConstraint("id", name=op.f("overwrites_pkey")),
    )
    op.create_index(op.f("overwrites_project_id_subject_idx"), "overwrites", ["project_id", "subject"])
    op.create_index(op.f("overwrites_step_id_idx"), "overwrites", ["step_id"])
    for owner in ("question_id", "rater_id"):
        is_set = sa.text(f"{owner} IS NOT NULL")
        op.create_index(
            op.f(f"overwrites_{owner}_idx"), "overwrites", [owner], sqlite_where=is_set, postgresql_where=is_set
        )
