"""Turns a question's assessments into the rows that are published and kept as history."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.domain.policy import Window
from kappawatch.scoring import periods
from kappawatch.scoring.results import Category, Flag, HistoryPoint, RaterScores, Scores
from kappawatch.scoring.verdicts.pairs import PairSubjects
from kappawatch.scoring.verdicts.window import Assessment
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import history, lists
from kappawatch.store.results.history import Point
from kappawatch.store.results.lists import ListName, ResultRow


@dataclass
class Publication:
    """Made before the transaction that stores it, so that this stays short."""

    question_id: int
    rows: list[ResultRow] = field(default_factory=list)
    flags: dict[Window, list[Flag]] = field(default_factory=dict)  # not yet rows, since each will name its alert
    points: list[Point] = field(default_factory=list)

    def store(self, connection: Connection, now: datetime) -> None:
        flags = [row for window, flags in self.flags.items() for row in _rows(window, "flags", flags)]
        lists.replace(connection, self.question_id, self.rows + flags)
        history.record(connection, self.question_id, self.points, now)


def prepare(
    connection: Connection, project: Project, assessments: Mapping[Window, Assessment], now: datetime
) -> Publication:
    everything = assessments["all"]
    publication = Publication(everything.basis.sheet.question.id)
    lists: dict[tuple[Window, ListName], Iterable[BaseModel]] = {}
    # numpy lets go of Python's lock, so a second thread can take half of the work.
    with ThreadPoolExecutor(1) as beside:
        beside.submit(lambda: everything.humans.overuses)
        pairs = beside.submit(_pair_rows, everything.pairs)
        trend = beside.submit(periods.trend, everything.basis.labels)
        for window, assessment in assessments.items():
            raters, categories, scores = assessment.raters(), assessment.categories.rows(), assessment.scores()
            lists[window, "scores"], lists[window, "categories"], lists[window, "raters"] = [scores], categories, raters
            lists[window, "confusions"] = assessment.project.confusions
            publication.flags[window] = assessment.flags()
            publication.points += _points(window, scores, categories, raters, now)
    lists["all", "trend"] = trend.result()
    lists["all", "markers"] = periods.around_markers(connection, project, everything.basis.sheet.question)
    publication.rows = pairs.result()
    for (window, name), models in lists.items():
        publication.rows += _rows(window, name, models)
    return publication


def _rows(window: Window, name: ListName, models: Iterable[BaseModel]) -> Iterator[ResultRow]:
    for position, row in enumerate(models, 1):
        yield (window, name, position, *_filed_under(row), getattr(row, "status", None), row.model_dump_json())


def _pair_rows(pairs: PairSubjects) -> list[ResultRow]:
    """Plain tuples, since so many named ones would set off a full garbage collection."""
    return [
        ("all", "pairs", position, "pair", row[0], row[1], row[2], to_json(row, inf_nan_mode="null").decode())
        for position, row in enumerate(pairs.packed_rows(), 1)
    ]


def _filed_under(row: BaseModel) -> tuple[str, str | None, str | None]:
    """The kind and the names by which a row can be looked up."""
    if isinstance(row, Flag):
        name, other, *_ = (*row.subject, None, None)
        return row.kind, name, other
    if isinstance(row, RaterScores):
        return row.role, row.rater, None
    return ("category", row.category, None) if isinstance(row, Category) else ("project", None, None)


def _points(
    window: Window, scores: Scores, categories: Iterable[Category], raters: Iterable[RaterScores], now: datetime
) -> Iterator[Point]:
    def point(kind: str, name: str, **fields: object) -> Point:
        fields |= {"computed_at": now, "scale": scores.scale, "weights": scores.weights}
        body = HistoryPoint.model_validate(fields).model_dump_json(exclude_none=True)
        return Point(window, kind, name, body)

    yield point("project", "", **vars(scores), score=scores.krippendorff_alpha)
    for category in categories:
        if category.kappa.value is not None:
            yield point(
                "category", category.category, status=category.status, n_labels=category.count, score=category.kappa
            )
    for rater in raters:
        if rater.kappa.value is not None:
            kind = "model" if rater.role == "model" else "rater"
            yield point(kind, rater.rater, status=rater.status, n_labels=rater.n_labels, score=rater.kappa)
