"""Scores a question, and turns its verdicts into the rows that are published and kept as history."""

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
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import history, lists
from kappawatch.store.results.history import Point
from kappawatch.store.results.lists import ListEdit, ListName, ResultRow, StoredList


@dataclass
class Publication:
    """One question's changed rows. They are found before the transaction that stores them, so that it stays short."""

    question_id: int
    stored_flags: dict[Window, StoredList]
    edits: list[ListEdit] = field(default_factory=list)
    flags: dict[Window, list[Flag]] = field(default_factory=dict)  # not yet rows, since each will name its alert
    points: list[Point] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        """The number of rows that storing it may add, replace or remove."""
        n_flags = sum(max(len(flags), len(self.stored_flags[window].rows)) for window, flags in self.flags.items())
        return sum(max(len(edit.added), len(edit.removed)) for edit in self.edits) + n_flags + len(self.points)

    def store(self, connection: Connection, now: datetime) -> None:
        of_flags = [self.stored_flags[window].edit_to(_rows(flags)) for window, flags in self.flags.items()]
        for edit in self.edits + of_flags:
            edit.store(connection)
        history.record(connection, self.question_id, self.points, now)


def score(
    connection: Connection, project: Project, question: Question, now: datetime
) -> tuple[QuestionVerdicts, Publication]:
    """Return a question's verdicts and changed rows."""
    verdicts = judge(select(load_labels(connection, project, question)))
    return verdicts, prepare(connection, project, verdicts, now)


def prepare(connection: Connection, project: Project, verdicts: QuestionVerdicts, now: datetime) -> Publication:
    """Return a question's changed rows. This is where most of its lazy measurements are made."""
    everything = verdicts["all"]
    question = everything.source.question
    stored = lists.load(connection, question.id, list(verdicts))
    publication = Publication(question.id, {window: stored.pop((window, "flags")) for window in verdicts})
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
    rows = {key: _rows(each) for key, each in models.items()}
    rows["all", "pairs"] = pairs.result()
    publication.edits = [each.edit_to(rows.get(key, [])) for key, each in stored.items()]
    return publication


def _rows(models: Iterable[BaseModel]) -> list[ResultRow]:
    return [(*_filed_under(row), getattr(row, "status", None), row.model_dump_json()) for row in models]


def _pair_rows(pairs: PairSubjects) -> list[ResultRow]:
    """Return the pairs as plain tuples, since so many named ones would set off a full garbage collection."""
    return [("pair", row[0], row[1], row[2], to_json(row, inf_nan_mode="null").decode()) for row in pairs.packed_rows()]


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
