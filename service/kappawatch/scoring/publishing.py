"""Scores a project's questions, and turns their verdicts into the rows that are published and kept as history."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.domain.policy import Window
from kappawatch.scoring import periods
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.results import Category, Coefficient, Flag, HistoryPoint, RaterScores, Scores, StoredScores
from kappawatch.scoring.verdicts.pairs import PairSubjects
from kappawatch.scoring.verdicts.window import QuestionVerdicts, judge
from kappawatch.store.projects import questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import history, lists
from kappawatch.store.results.history import Point
from kappawatch.store.results.lists import ListName, ResultRow


@dataclass
class Publication:
    """One question's rows. They are made before the transaction that stores them, so that this stays short."""

    question_id: int
    rows: list[ResultRow] = field(default_factory=list)
    flags: dict[Window, list[Flag]] = field(default_factory=dict)  # not yet rows, since each will name its alert
    points: list[Point] = field(default_factory=list)

    def store(self, connection: Connection, now: datetime) -> None:
        flags = [row for window, flags in self.flags.items() for row in _rows(window, "flags", flags)]
        lists.replace(connection, self.question_id, self.rows + flags)
        history.record(connection, self.question_id, self.points, now)


def score_questions(
    connection: Connection, project: Project, now: datetime
) -> Iterator[tuple[QuestionVerdicts, Publication]]:
    """Yield each question's verdicts and rows in turn, so that only one's labels need be in memory."""
    for question in questions.of_project(connection, project.id).values():
        if not question.unsupported:
            verdicts = judge(select(load_labels(connection, project, question)))
            yield verdicts, prepare(connection, project, verdicts, now)


def prepare(connection: Connection, project: Project, verdicts: QuestionVerdicts, now: datetime) -> Publication:
    """Return a question's rows. This is where most of its lazy measurements are made."""
    everything = verdicts["all"]
    question = everything.source.question
    publication = Publication(question.id)
    models: dict[tuple[Window, ListName], Iterable[BaseModel]] = {}
    # numpy lets go of Python's lock, so a second thread can take half of the work.
    with ThreadPoolExecutor(1) as beside:
        beside.submit(lambda: everything.humans.habits)
        pairs = beside.submit(_pair_rows, everything.pairs)
        trend = beside.submit(periods.trend, everything.scored)
        for name, window in verdicts.items():
            raters = window.raters()
            categories = window.categories.rows()
            scores = window.scores()
            models[name, "scores"] = [StoredScores(**vars(scores))]
            models[name, "categories"] = categories
            models[name, "raters"] = raters
            models[name, "confusions"] = window.project.confusions
            publication.flags[name] = window.flags()
            headline = Coefficient.of(window.project.measurement.score)
            publication.points += _points(scores, headline, categories, raters, now)
    models["all", "trend"] = trend.result()
    models["all", "markers"] = periods.around_markers(connection, project, question)
    publication.rows = pairs.result()
    for (name, list_name), rows in models.items():
        publication.rows += _rows(name, list_name, rows)
    return publication


def _rows(window: Window, name: ListName, models: Iterable[BaseModel]) -> Iterator[ResultRow]:
    for position, row in enumerate(models, 1):
        yield (window, name, position, *_filed_under(row), getattr(row, "status", None), row.model_dump_json())


def _pair_rows(pairs: PairSubjects) -> list[ResultRow]:
    """Return the pairs as plain tuples, since so many named ones would set off a full garbage collection."""
    return [
        ("all", "pairs", position, "pair", row[0], row[1], row[2], to_json(row, inf_nan_mode="null").decode())
        for position, row in enumerate(pairs.packed_rows(), 1)
    ]


def _filed_under(row: BaseModel) -> tuple[str, str | None, str | None]:
    """Return the kind and the names by which a row can be looked up."""
    if isinstance(row, Flag):
        name, other, *_ = (*row.subject, None, None)
        return row.kind, name, other
    if isinstance(row, RaterScores):
        return row.role, row.rater, None
    return ("category", row.category, None) if isinstance(row, Category) else ("project", None, None)


def _points(
    scores: Scores, headline: Coefficient, categories: Iterable[Category], raters: Iterable[RaterScores], now: datetime
) -> Iterator[Point]:
    """Yield the history of one window: a point for the project, and for each category and rater with a score."""

    def point(kind: str, name: str, **fields: object) -> Point:
        fields |= {"computed_at": now, "scale": scores.scale, "weights": scores.weights}
        body = HistoryPoint.model_validate(fields).model_dump_json(exclude_none=True)
        return Point(scores.window, kind, name, body)

    yield point("project", "", **vars(scores), score=headline)
    for category in categories:
        if category.kappa.value is not None:
            yield point(
                "category", category.category, status=category.status, n_labels=category.count, score=category.kappa
            )
    for rater in raters:
        if rater.kappa.value is not None:
            kind = "model" if rater.role == "model" else "rater"
            yield point(kind, rater.rater, status=rater.status, n_labels=rater.n_labels, score=rater.kappa)
