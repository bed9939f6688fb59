"""The tables. Only a migration creates or changes one; a test shows that the two agree."""

from kappawatch.store.tables import alerting, channels, journal, labeling, leases, scoring, sessions, sources
from kappawatch.store.tables.base import metadata

__all__ = ["alerting", "channels", "journal", "labeling", "leases", "metadata", "scoring", "sessions", "sources"]
