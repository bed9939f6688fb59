"""When a message that did not arrive is tried again, and when it is given up."""

import random
from datetime import timedelta

from kappawatch.store.deliveries import Result

_FIRST_WAIT = timedelta(seconds=5)
_LONGEST_WAIT = timedelta(hours=1)  # so a channel that is back hears of new alerts within about an hour
_LONGEST_RETRY_AFTER = timedelta(hours=6)
_PATIENCE = timedelta(days=3)  # outlasts a weekend
_FEWEST_TRIES = 10
_MOST_UNKNOWN = 2  # each may have put a copy in someone's inbox


def wait_after(tries: int, retry_after: timedelta | None = None) -> timedelta:
    """Doubles with each try, give or take a fifth, and is no shorter than the receiver asked for."""
    wait: timedelta = min(_FIRST_WAIT * 2 ** min(tries - 1, 20), _LONGEST_WAIT) * random.uniform(0.8, 1.2)
    return max(wait, min(retry_after, _LONGEST_RETRY_AFTER)) if retry_after else wait


def gives_up(result: Result, tries: int, age: timedelta, n_unknown: int = 0) -> bool:
    """Return whether to stop after an attempt with this result. `n_unknown` of all attempts have had no outcome."""
    if result == "permanent":
        return True
    if result == "unknown":
        return n_unknown >= _MOST_UNKNOWN
    if result == "refused":  # that may concern this message alone, so it holds up the queue for less than an outage
        return tries >= _FEWEST_TRIES
    return tries >= _FEWEST_TRIES and age >= _PATIENCE
