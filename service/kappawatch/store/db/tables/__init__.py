"""The tables. Only a migration creates or changes one; a test shows that the two agree."""

from kappawatch.store.db.tables import (
    alerting,
    channels,
    consensus,
    item_indexes,
    journal,
    labeling,
    leases,
    previews,
    review,
    scoring,
    sessions,
    sources,
)
from kappawatch.store.db.tables.base import metadata

__all__ = [
    "alerting",
    "channels",
    "consensus",
    "item_indexes",
    "journal",
    "labeling",
    "leases",
    "metadata",
    "previews",
    "review",
    "scoring",
    "sessions",
    "sources",
]
