"""Waits for the scores to take in what is stored."""

import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

from kappawatch.client.connection import logger
from kappawatch.client.errors import StaleScoresError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


def wait(read_freshness: Callable[[], dict[str, Any]], timeout: float) -> None:
    """Return once the scores hold everything that was stored before this call.

    A project that others keep writing to is always stale. There, the first recompute to end may have begun too early,
    so the results must be newer than it. That compares only the service's own times.
    """
    deadline = time.monotonic() + timeout
    pause = _FIRST_PAUSE
    at_first = freshness = read_freshness()
    first_to_end: datetime | None = None
    warned = False
    while freshness["stale"]:
        if first_to_end is not None and datetime.fromisoformat(freshness["computed_at"]) > first_to_end:
            return
        if first_to_end is None and freshness["recomputed_at"] != at_first["recomputed_at"]:
            first_to_end = datetime.fromisoformat(freshness["recomputed_at"])
        if time.monotonic() >= deadline:
            raise StaleScoresError(f"The scores are not up to date after {timeout:g} s. {_why(freshness)}")
        if freshness["overdue"] and not warned:
            logger.warning("%s Still waiting.", _why(freshness))
            warned = True
        time.sleep(pause)
        pause = min(1.5 * pause, _LONGEST_PAUSE)
        freshness = read_freshness()


def _why(freshness: dict[str, Any]) -> str:
    if freshness["importing"]:
        return "An import is running, and nothing is scored until it ends."
    if freshness["overdue"]:
        return "Recomputing has stopped or keeps failing: see whether the service's workers run, and read its log."
    return "The labels are stored, and the service has yet to score them. Wait again, or give a longer timeout."
