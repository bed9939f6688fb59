"""A subject's scores over time, ready to be drawn."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.domain.policy import SubjectKind, Window
from kappawatch.scoring.messages import wording
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Coefficient, HistoryPoint, PeriodScores
from kappawatch.store.projects.questions import Question

_MOST_POINTS = 48


@dataclass(frozen=True)
class TrendPoint:
    at: datetime
    value: float
    low: float
    high: float
    f1: float | None  # of spans or boxes

    def describe(self) -> str:
        value, low, high = map(wording.figure, (self.value, self.low, self.high))
        beside = "" if self.f1 is None else f", F1 {wording.figure(self.f1)},"
        return f"{value} ({low} to {high}){beside} at {self.at:%Y-%m-%d %H:%M} UTC"


@dataclass(frozen=True)
class Trend:
    points: list[TrendPoint]  # two or more
    start: datetime
    items_a_point: int | None  # None where each point is a published score, which includes the earlier labels


def of_project(connection: Connection, question: Question | None, window: Window) -> Trend | None:
    """Return the trend of one question's alpha, as `by_question` gives it."""
    if question is None:
        return None
    return by_question(connection, [question], window)[question.id]


def by_question(connection: Connection, asked: list[Question], window: Window) -> dict[int, Trend | None]:
    """Return alpha by when the labels were made or, if they do not say, by when the scores were published."""
    periods = published.rows_by_question(connection, asked, PeriodScores)
    found = {question.id: of_periods(periods.get(question.id, [])) for question in asked}
    untimed = [question for question in asked if found[question.id] is None]
    if untimed:
        histories = published.comparable_histories(connection, untimed, window, ("project", ""), _MOST_POINTS)
        found |= {question_id: _of_history(history) for question_id, history in histories.items()}
    return found


def of_subject(
    connection: Connection, question: Question | None, window: Window, kind: SubjectKind, name: str
) -> Trend | None:
    """Return an even sample of a subject's published scores, up to the latest, or None with fewer than two."""
    if question is None:
        return None
    histories = published.comparable_histories(connection, [question], window, (kind, name), _MOST_POINTS)
    return _of_history(histories[question.id])


def of_periods(periods: list[PeriodScores]) -> Trend | None:
    """Return the trend of consecutive periods, or None with fewer than two scores."""
    points = [point for each in periods if each.end and (point := _point(each.end, each.krippendorff_alpha, each.f1))]
    if len(points) < 2:
        return None
    return Trend(points, periods[0].start or points[0].at, periods[-1].n_items)


def _of_history(history: list[HistoryPoint]) -> Trend | None:
    points = [point for each in history if (point := _point(each.computed_at, each.score, each.f1))]
    if len(points) < 2:
        return None
    return Trend(points, points[0].at, None)


def _point(at: datetime, score: Coefficient, f1: Coefficient | None) -> TrendPoint | None:
    if score.value is None or score.low is None or score.high is None:
        return None
    return TrendPoint(at, score.value, score.low, score.high, f1.value if f1 else None)
