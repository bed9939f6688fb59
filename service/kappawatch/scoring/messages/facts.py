"""The plain facts that sentences are made from."""

from typing import NamedTuple

from kappawatch import stats
from kappawatch.scoring.results import CoefficientName, Status


class JudgedScore(NamedTuple):
    """One subject's score in one window, and how it stands to its threshold."""

    coefficient: CoefficientName
    estimate: stats.Estimate
    threshold: float
    status: Status
    is_recent: bool


class Difference(NamedTuple):
    """Two raters' different answers, and on how many items they gave them."""

    first: str
    second: str
    n_items: int


class Outliers(NamedTuple):
    """Labels that lie far outside the usual range."""

    worst: str
    n_labels: int
    usual_low: float
    usual_high: float
