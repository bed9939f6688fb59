"""When a message that did not arrive is tried again, and when it is given up."""

import random
from datetime import timedelta

from kappawatch.store.deliveries import AttemptResult

_FIRST_WAIT = timedelta(seconds=5)
_LONGEST_WAIT = timedelta(hours=1)  # so a channel that is back hears of new alerts within about an hour
_LONGEST_RETRY_AFTER = timedelta(hours=6)
_RETRY_PERIOD = timedelta(days=3)  # outlasts a weekend
_FEWEST_TRIES = 10
_MOST_UNKNOWN = 2  # each may have put a copy in someone's inbox


def wait_after(tries: int, retry_after: timedelta | None = None) -> timedelta:
    """Return the wait before the next try: doubled each time, with jitter, and at least `retry_after`."""
    doublings = min(tries - 1, 20)  # more would overflow
    wait: timedelta = min(_FIRST_WAIT * 2**doublings, _LONGEST_WAIT)
    wait *= random.uniform(0.8, 1.2)
    if not retry_after:
        return wait
    return max(wait, min(retry_after, _LONGEST_RETRY_AFTER))


def gives_up(result: AttemptResult, tries: int, age: timedelta, n_unknown: int = 0) -> bool:
    """Return whether to stop after an attempt with this result. `n_unknown` of all attempts have had no outcome."""
    if result == "permanent":
        return True
    if result == "unknown":
        return n_unknown >= _MOST_UNKNOWN
    if result == "refused":  # that may concern this message alone, so it holds up the queue for less than an outage
        return tries >= _FEWEST_TRIES
    return tries >= _FEWEST_TRIES and age >= _RETRY_PERIOD
