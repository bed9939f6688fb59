"""The time. Doors read it and pass it on, so that tests can pass another."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
