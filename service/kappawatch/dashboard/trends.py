"""A subject's scores over time, ready to be drawn."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.domain.policy import Kind, Window
from kappawatch.scoring.messages import wording
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Coefficient, PeriodScores
from kappawatch.store.projects.questions import Question

_MOST_POINTS = 48


@dataclass(frozen=True)
class TrendPoint:
    at: datetime
    value: float
    low: float
    high: float

    def describe(self) -> str:
        value, low, high = map(wording.figure, (self.value, self.low, self.high))
        return f"{value} ({low} to {high}) at {self.at:%Y-%m-%d %H:%M} UTC"


@dataclass(frozen=True)
class Trend:
    points: list[TrendPoint]  # two or more
    start: datetime
    items_a_point: int | None  # None where each point is a published score, which includes the earlier labels


def of_project(connection: Connection, question: Question | None, window: Window) -> Trend | None:
    """Return alpha by when the labels were made or, if they do not say, by when the scores were published."""
    runs = published.rows(connection, question, PeriodScores)
    points = [point for run in runs if run.end and (point := _point(run.end, run.krippendorff_alpha))]
    if len(points) > 1:
        return Trend(points, runs[0].start or points[0].at, runs[-1].n_items)
    return of_subject(connection, question, window, "project", "")


def of_subject(
    connection: Connection, question: Question | None, window: Window, kind: Kind, name: str
) -> Trend | None:
    """Return an even sample of a subject's published scores, up to the latest, or None with fewer than two."""
    if question is None:
        return None
    comparable = published.comparable_history(connection, question, window, (kind, name), _MOST_POINTS)
    points = [point for each in comparable if (point := _point(each.computed_at, each.score))]
    return Trend(points, points[0].at, None) if len(points) > 1 else None


def _point(at: datetime, score: Coefficient) -> TrendPoint | None:
    if score.value is None or score.low is None or score.high is None:
        return None
    return TrendPoint(at, score.value, score.low, score.high)
