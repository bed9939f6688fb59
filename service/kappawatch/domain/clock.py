"""The present time, and times as they are stored and scored: in microseconds since 1970 UTC."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_WITHOUT_ZONE = _EPOCH.replace(tzinfo=None)  # a time with a zone takes twice as long to spell
_MICROSECOND = timedelta(microseconds=1)


def now() -> datetime:
    """Return the time in UTC. Routes, commands and jobs read it and pass it on, so that tests can pass another."""
    return datetime.now(UTC)


def to_micros(time: datetime) -> int:
    return (time - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + micros * _MICROSECOND


def iso_from_micros(micros: int) -> str:
    """Return a stored time as ISO 8601 text in UTC, such as 2024-05-17T14:30:00Z."""
    return f"{(_EPOCH_WITHOUT_ZONE + micros * _MICROSECOND).isoformat()}Z"
