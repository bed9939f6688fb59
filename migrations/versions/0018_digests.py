"""Weekly digests: when a channel's next one is due."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("channels", sa.Column("next_digest_at", sa.BigInteger()))
