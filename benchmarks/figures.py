"""What a speed benchmark returns, and how it takes its times."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Work = Callable[[], object]


class Figure(NamedTuple):
    """One cell of the table. Figures of the same `work` share a row."""

    work: str
    shown: str
    target: str = ""


def by_turns(rounds: int, *works: Work, clock: Callable[[], float] = time.perf_counter) -> np.ndarray:
    """Return each one's seconds in each round. They take turns, since a shared machine's speed can double."""

    def seconds(work: Work) -> float:
        began = clock()
        work()
        return clock() - began

    return np.array([[seconds(work) for work in works] for _ in range(rounds)]).T
