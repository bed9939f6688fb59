"""How much evidence makes a low score `confirmed`.

A status depends on the labels alone, never on when or how often it was computed: the bounds allow for a look after
every label. `docs/alerts.md` gives the measured false alarms and delays.
"""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from kappawatch import stats
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.results import Status
from kappawatch.stats.arrays import Bools, Floats
from kappawatch.stats.caching import cached_property

LEVEL = 0.01  # shared among the subjects of one kind, and among the looks at each
_FIRST_LOOK = 20


def looks_at_all(n: ArrayLike) -> Floats:
    """Return the looks at a score over all `n` items. It can only surprise anew when they have about doubled."""
    return 1 + np.log2(np.maximum(np.divide(n, _FIRST_LOOK), 1))


def looks_at_recent(seen: ArrayLike, size: ArrayLike) -> Floats:
    """Return the looks at a score over a sliding window. It is new each time that the window has turned over."""
    return 1 + np.asarray(np.divide(seen, size), dtype=np.float64)


def z_for(n_subjects: int, looks: ArrayLike) -> Floats:
    """Return how many padded standard errors the threshold must lie above a score."""
    return -ndtri(LEVEL / (max(n_subjects, 1) * np.asarray(looks, dtype=np.float64)))


@dataclass(frozen=True)
class Statuses:
    """The scores of the subjects of one kind, each with its threshold and status."""

    score: stats.Estimates
    threshold: Floats
    status: NDArray[np.str_]
    z: Floats  # what confirming each took

    @classmethod
    def of(
        cls,
        window: WindowLabels,
        score: stats.Estimates,
        threshold: ArrayLike,
        eligible: Bools,
        looks: ArrayLike,
        *,
        n_subjects: int | None = None,
    ) -> Self:
        """Judge the eligible subjects whose score is defined. The others are `insufficient`.

        The level is shared among the judged subjects, or among `n_subjects` if these are only some of their kind.
        """
        thresholds = np.broadcast_to(np.asarray(threshold, dtype=np.float64), score.value.shape)
        judged = eligible & score.defined
        if window.scored.why_no_verdict:
            judged = np.zeros_like(judged)
        z = z_for((n_subjects or int(judged.sum())) * window.source.n_questions, looks)
        _, upper_bound = score.interval(z)
        conditions = [~judged, score.value >= thresholds, upper_bound < thresholds]
        return cls(score, thresholds, np.select(conditions, ["insufficient", "ok", "confirmed"], "low"), z)

    def changed(self, mask: Bools, status: Status) -> Self:
        """Return these statuses, with another for the subjects in the mask."""
        return replace(self, status=np.where(mask, status, self.status))

    def having(self, *statuses: Status) -> Bools:
        """Return a mask of the subjects with any of these statuses."""
        return np.isin(self.status, statuses)

    @cached_property
    def confirmed(self) -> Bools:
        return self.having("confirmed")

    @cached_property
    def flagged(self) -> Bools:
        return self.having("low", "confirmed")

    def __getitem__(self, index: int) -> Status:
        return cast(Status, self.status.item(index))
