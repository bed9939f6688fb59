"""How much evidence makes a low score `confirmed`.

A status depends on the labels alone, never on when or how often it was computed: the bounds allow for a look after
every label. `docs/alerts.md` gives the measured false alarms and delays.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from kappawatch import stats
from kappawatch.stats.arrays import Bools, Floats

LEVEL = 0.01  # shared among the subjects of one kind, and among the looks at each
_FIRST_LOOK = 20

Statuses = NDArray[np.str_]


def looks_at_all(n: ArrayLike) -> Floats:
    """A score over all labels can only surprise anew when their number has about doubled."""
    return 1 + np.log2(np.maximum(np.divide(n, _FIRST_LOOK), 1))


def looks_at_recent(seen: ArrayLike, size: ArrayLike) -> Floats:
    """A score over a sliding window is new each time that the window has turned over."""
    return 1 + np.asarray(np.divide(seen, size), dtype=np.float64)


def z_for(n_subjects: int, looks: ArrayLike) -> Floats:
    """How many padded standard errors the threshold must lie above a score."""
    return -ndtri(LEVEL / (max(n_subjects, 1) * np.asarray(looks, dtype=np.float64)))


@dataclass(frozen=True)
class Judged:
    """The scores of the subjects of one kind, each with its threshold and status."""

    score: stats.Estimates
    threshold: Floats
    status: Statuses
    z: Floats  # what confirming each took

    @classmethod
    def of(
        cls, score: stats.Estimates, threshold: ArrayLike, enough: Bools, looks: ArrayLike, *, n_questions: int
    ) -> "Judged":
        thresholds = np.broadcast_to(np.asarray(threshold, dtype=np.float64), score.value.shape)
        judged = enough & score.defined
        z = z_for(int(judged.sum()) * n_questions, looks)
        _, bound = score.interval(z)
        status = np.select(
            [~judged, score.value >= thresholds, bound < thresholds], ["insufficient", "ok", "confirmed"], "low"
        )
        return cls(score, thresholds, status, z)

    @property
    def confirmed(self) -> Bools:
        confirmed: Bools = self.status == "confirmed"
        return confirmed

    @property
    def flagged(self) -> Bools:
        return np.isin(self.status, ("low", "confirmed"))
