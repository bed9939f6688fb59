"""The items that alerts mean, and the figures with which each alert was raised."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

_FIGURES = ("window", "score", "low", "high", "threshold", "n_items")


def _owner(owners: str) -> sa.ForeignKeyConstraint:
    column = f"{owners.removesuffix('s')}_id"
    return sa.ForeignKeyConstraint([column], [f"{owners}.id"], name=f"alert_items_{column}_fkey", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "alert_items",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("alert_id", sa.Integer(), nullable=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("item_ids", sa.JSON(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("listed_at", sa.BigInteger(), nullable=False),
        sa.Column("sent_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="alert_items_pkey"),
        _owner("alerts"),
        _owner("questions"),
        sqlite_autoincrement=True,
    )
    op.create_index("alert_items_alert_id_id_idx", "alert_items", ["alert_id", "id"])
    op.add_column("alerts", sa.Column("was", sa.JSON()))

    # An open alert still has its figures. A resolved one has only those with which it ended.
    alerts = sa.table(
        "alerts",
        sa.column("id"),
        sa.column("resolved_at"),
        sa.column("finding", sa.JSON()),
        sa.column("was", sa.JSON()),
    )
    connection = op.get_bind()
    still_open = sa.select(alerts.c.id, alerts.c.finding).where(alerts.c.resolved_at.is_(None))
    for alert_id, finding in connection.execute(still_open).all():
        if finding.get("score") is not None:
            was = {name: finding[name] for name in _FIGURES}
            connection.execute(alerts.update().where(alerts.c.id == alert_id).values(was=was))
