"""Reads published results and history. Nothing here touches a label."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from operator import attrgetter
from typing import TypeVar

from pydantic import BaseModel
from sqlalchemy import Connection

from kappawatch.domain.policy import SubjectKind, Window
from kappawatch.scoring.labels.loading import no_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import project as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.results import (
    Category,
    Coefficient,
    Confusion,
    Flag,
    HistoryPoint,
    MarkerScores,
    Pair,
    PeriodScores,
    RaterScores,
    Scores,
    StoredScores,
    Unscored,
)
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.store.labels import label_arrays
from kappawatch.store.projects import markers
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import history, lists, recomputes
from kappawatch.store.results.lists import ListName, ResultFilter

Row = TypeVar("Row", bound=BaseModel)

_LISTS: dict[type[BaseModel], ListName] = {
    Scores: "scores",
    Pair: "pairs",
    Category: "categories",
    RaterScores: "raters",
    Confusion: "confusions",
    Flag: "flags",
    PeriodScores: "trend",
    MarkerScores: "markers",
    SliceScores: "slices",
    TeamScores: "teams",
}
_ALL = 2**31 - 1


def page(
    connection: Connection,
    question: Question | None,
    window: Window,
    model: type[Row],
    only: ResultFilter,
    after: tuple[int, ...],
    limit: int,
) -> list[tuple[tuple[int, ...], Row]]:
    """Return rows of the list that holds this model, each with the place that the next page starts `after`."""
    if question is None:
        return []
    found = lists.page(connection, question.id, window, _LISTS[model], only, after[0] if after else 0, limit)
    return [((position,), _parse(model, body)) for position, body in found]


def _parse(model: type[Row], body: str) -> Row:
    if model is Scores:
        return model(**vars(StoredScores.model_validate_json(body)))
    return model.model_validate_json(body)


def rows(
    connection: Connection,
    question: Question | None,
    model: type[Row],
    window: Window = "all",
    only: ResultFilter | None = None,
    limit: int = _ALL,
) -> list[Row]:
    """Return the first rows of the list that holds this model."""
    return [row for _, row in page(connection, question, window, model, only or ResultFilter(), (), limit)]


def rows_by_question(connection: Connection, asked: Iterable[Question], model: type[Row]) -> dict[int, list[Row]]:
    """Return the whole list over all labels that holds this model, by the id of each question that has one."""
    found = lists.by_question(connection, [question.id for question in asked], "all", _LISTS[model])
    return {question_id: [_parse(model, body) for body in bodies] for question_id, bodies in found.items()}


def scores(
    connection: Connection, project: Project, question: Question | None, window: Window, now: datetime
) -> Scores:
    """Return the published scores with their freshness. Before the first recompute they count no labels."""
    found = [] if question and question.unsupported else rows(connection, question, Scores, window)
    published = found[0] if found else _of_no_labels(connection, project, question, window)
    freshness = recomputes.freshness(connection, project.id, now).of(question.id if question else None, window)
    if not found and freshness.stale and question and not question.unsupported:
        published = _as_waiting(published)
    return published.model_copy(
        update={
            "computed_at": freshness.computed_at if found else None,
            "stale": freshness.stale,
            "overdue": freshness.overdue,
        }
    )


def marker_scores(connection: Connection, project: Project, question: Question | None) -> list[MarkerScores]:
    """Return every marker as it is now, with its scores once they have been computed."""
    scored = {row.id: row for row in rows(connection, question, MarkerScores)}
    return [
        scored[marker.id].model_copy(update=vars(marker)) if marker.id in scored else MarkerScores(**vars(marker))
        for marker in markers.of_project(connection, project.id)
    ]


def history_page(
    connection: Connection,
    project: Project,
    question: Question | None,
    window: Window,
    subject: tuple[SubjectKind, str],
    *,
    since: datetime | None,
    until: datetime | None,
    limit: int,
) -> list[HistoryPoint]:
    """Return a subject's past scores, oldest first. Each marker stands with the first point that follows it."""
    if question is None:
        return []
    after = since - timedelta(microseconds=1) if since else None
    notes = markers.of_project(connection, project.id)
    points = []
    for time, body in history.page(connection, question.id, window, subject, after=after, until=until, limit=limit):
        passed = [marker for marker in notes if (after is None or after < marker.at) and marker.at <= time]
        points.append(HistoryPoint.model_validate_json(body).model_copy(update={"markers": passed}))
        after = time
    return points


def _of_no_labels(connection: Connection, project: Project, question: Question | None, window: Window) -> Scores:
    nothing = ProjectSubject(WindowLabels(select(no_labels(project, question)), window)).scores()
    if question and question.unsupported:
        count = label_arrays.count(connection, question.id)
        reason = reasons.unsupported(question.unsupported)
        nothing.n_unscored = count
        nothing.unscored = [Unscored(reason=question.unsupported, count=count)]
        nothing.reason = nothing.message = reason.text
        nothing.reason_code = reason.code
    return nothing


def _as_waiting(nothing: Scores) -> Scores:
    """Return the scores of no labels without their reasons, which are false of labels that wait to be scored."""
    waiting = Coefficient(reason=messages.NO_SCORE_YET)
    coefficients = {name: waiting for name, value in nothing if isinstance(value, Coefficient)}
    verdict = {"reason": messages.NOT_SCORED_YET, "message": messages.NOT_SCORED_YET, "reason_code": None}
    return nothing.model_copy(update={**coefficients, **verdict, "items_to_settle": None, "intraclass": None})


def comparable_histories(
    connection: Connection, asked: Iterable[Question], window: Window, subject: tuple[SubjectKind, str], most: int
) -> dict[int, list[HistoryPoint]]:
    """Return an even sample of a subject's past scores by question id, oldest first."""
    found = history.samples(connection, [question.id for question in asked], window, subject, most)
    return {question_id: _comparable(bodies) for question_id, bodies in found.items()}


def _comparable(bodies: list[str]) -> list[HistoryPoint]:
    """Return the points that have the scale, weights and least IoU of the last."""
    points = [HistoryPoint.model_validate_json(body) for body in bodies]
    return [point for point in points if are_comparable(point, points[-1])]


def are_comparable(earlier: HistoryPoint, later: HistoryPoint | Scores) -> bool:
    """Return whether two scores have the same scale, weights and least IoU."""
    settings = attrgetter("scale", "weights", "min_iou")
    return bool(settings(earlier) == settings(later))
