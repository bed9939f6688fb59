"""The one way in which the alert rules depend on the clock."""

from datetime import datetime, timedelta

from kappawatch.domain.clock import from_micros, to_micros

# A window whose last label is older than this shows the past, as after a backfill, and raises no new alert.
_RECENT = timedelta(days=7)


class Recency:
    """Says which times are recent, and keeps track of how long its answers hold."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self.holds_until: datetime | None = None  # None is for ever

    def includes(self, micros: int) -> bool:
        if micros < to_micros(self._now - _RECENT):
            return False
        until = min(from_micros(int(micros)), self._now) + _RECENT
        self.holds_until = min(until, self.holds_until or until)
        return True
