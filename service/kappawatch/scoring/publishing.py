"""Scores a question, and turns its verdicts into the rows that are published and kept as history."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import BaseModel
from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.domain.policy import Window
from kappawatch.scoring import periods
from kappawatch.scoring.labels import attributes
from kappawatch.scoring.labels.attributes import StoredAttributes
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.results import Category, Coefficient, Flag, HistoryPoint, RaterScores, Scores, StoredScores
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.scoring.verdicts.pairs import PairSubjects
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts, judge
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import history, lists
from kappawatch.store.results.history import Point
from kappawatch.store.results.lists import ListEdit, ListName, ResultRow, StoredList


@dataclass(frozen=True)
class WindowRows:
    """The lists that each window has."""

    lists: dict[ListName, list[ResultRow]]
    flags: list[Flag]  # not yet rows, since each will name its alert
    points: list[Point]

    def bodies(self) -> list[str]:
        """Return the JSON of every row and flag."""
        return [row[-1] for rows in (*self.lists.values(), _rows(self.flags)) for row in rows]


@dataclass
class Publication:
    """One question's changed rows. They are found before the transaction that stores them, so that it stays short."""

    question_id: int
    stored_flags: dict[Window, StoredList]
    edits: list[ListEdit]
    flags: dict[Window, list[Flag]]
    points: list[Point]
    recent: WindowRows  # changed or not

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
    connection: Connection, project: Project, question: Question, now: datetime, stored: StoredAttributes | None = None
) -> tuple[QuestionVerdicts, Publication]:
    """Return a question's verdicts and changed rows. `stored` are the project's attributes, if the caller has them."""
    source = load_labels(connection, project, question)
    if stored is None:
        stored = attributes.load(connection, project.id)
    verdicts = judge(select(replace(source, attributes=attributes.code(stored, source.item_ids))))
    return verdicts, prepare(connection, project, verdicts, now)


def prepare(connection: Connection, project: Project, verdicts: QuestionVerdicts, now: datetime) -> Publication:
    """Return a question's changed rows. This is where most of its lazy measurements are made."""
    everything = verdicts["all"]
    question = everything.source.question
    # numpy lets go of Python's lock, so a second thread can take half of the work. It goes in the order in which this
    # one needs the results, and this one starts with what needs none of them. The project's score comes first, since
    # it and the pairs take the most memory, and so must not meet.
    with ThreadPoolExecutor(1) as beside:
        beside.submit(lambda: everything.neglect.statuses)
        beside.submit(lambda: everything.humans.habits)
        _ = everything.project.measurement
        pairs = beside.submit(_pair_rows, everything.pairs)
        trend = _rows(periods.trend(everything.scored))
        recent = describe(verdicts["recent"], now)
        windows: dict[Window, WindowRows] = {"all": describe(everything, now), "recent": recent}
    windows["all"].lists["trend"] = trend
    windows["all"].lists["markers"] = _rows(periods.around_markers(connection, project, question))
    windows["all"].lists["pairs"] = pairs.result()
    return _changes(connection, question.id, windows)


def prepare_recent(connection: Connection, recent: WindowVerdicts, now: datetime) -> Publication:
    """Return the changed rows of a question's recent window. Those over all labels stay as they are."""
    return _changes(connection, recent.source.question.id, {"recent": describe(recent, now)})


def describe(window: WindowVerdicts, now: datetime) -> WindowRows:
    """Return one window's verdicts as rows."""
    raters = window.raters()
    categories = window.categories.rows()
    scores = window.scores()
    models: dict[ListName, Iterable[BaseModel]] = {
        "scores": [StoredScores(**vars(scores))],
        "categories": categories,
        "raters": raters,
        "confusions": window.project.confusions,
    }
    headline = Coefficient.of(window.project.measurement.score)
    points = list(_points(scores, headline, categories, raters, now))
    rows = {name: _rows(each) for name, each in models.items()}
    rows["slices"] = window.window.all_time("rows of slices", lambda: _rows(window.slices.rows()))
    rows["teams"] = window.window.all_time("rows of teams", lambda: _rows(window.teams.rows()))
    return WindowRows(rows, window.flags(), points)


def _changes(connection: Connection, question_id: int, windows: Mapping[Window, WindowRows]) -> Publication:
    stored = lists.load(connection, question_id, list(windows))
    stored_flags = {window: stored.pop((window, "flags")) for window in windows}
    return Publication(
        question_id,
        stored_flags,
        edits=[each.edit_to(windows[window].lists.get(name, [])) for (window, name), each in stored.items()],
        flags={window: rows.flags for window, rows in windows.items()},
        points=[point for rows in windows.values() for point in rows.points],
        recent=windows["recent"],
    )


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
    if isinstance(row, SliceScores):
        return "slice", row.attribute, None
    if isinstance(row, TeamScores):
        return "team", row.a, row.b
    if isinstance(row, RaterScores):
        return row.role, row.rater, None
    return ("category", row.category, None) if isinstance(row, Category) else ("project", None, None)


def _points(
    scores: Scores, headline: Coefficient, categories: Iterable[Category], raters: Iterable[RaterScores], now: datetime
) -> Iterator[Point]:
    """Yield the history of one window: a point for the project, and for each category and rater with a score."""

    def point(kind: str, name: str, **fields: object) -> Point:
        fields |= {"computed_at": now, "scale": scores.scale, "weights": scores.weights, "min_iou": scores.min_iou}
        body = HistoryPoint.model_validate(fields).model_dump_json(exclude_none=True)
        return Point(scores.window, kind, name, body)

    def of_row(row: Category | RaterScores) -> dict[str, object]:
        return {"status": row.status, "score": row.kappa, "f1": row.f1, "strict_f1": row.strict_f1}

    yield point("project", "", **vars(scores), score=headline)
    for category in categories:
        if category.kappa.value is not None:
            yield point("category", category.category, n_labels=category.count, **of_row(category))
    for rater in raters:
        if rater.kappa.value is not None:
            kind = "model" if rater.role == "model" else "rater"
            yield point(kind, rater.rater, n_labels=rater.n_labels, **of_row(rater))
