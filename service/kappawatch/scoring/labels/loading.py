"""Reads a question's labels from the store."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.merges import Merger
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.labels.precedents import Excerpt
from kappawatch.scoring.labels.question import QuestionLabels, build_labels
from kappawatch.scoring.labels.retests import Retests
from kappawatch.scoring.labels.rounds import END, Rounds
from kappawatch.store.labels import label_arrays
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects import markers, questions, raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

Period = tuple[datetime | None, datetime | None]  # from, and before


def load_labels(
    connection: Connection,
    project: Project,
    question: Question | None,
    *,
    whole: bool = False,
    only: Excerpt | None = None,
    team: list[Rater] | None = None,
) -> QuestionLabels:
    """Load a question's labels as they are scored.

    The `whole` are the labels as they were given: also those from before a marker that starts scoring, and unmerged.
    `team` stands in for the project's raters, to give them other names.
    """
    if question is None or question.unsupported:
        return no_labels(project, question)
    policy = Policy.of(project.overrides, question.overrides)
    team = team or raters.of_project(connection, project.id)
    starts = [marker for marker in markers.of_project(connection, project.id) if marker.starts_scoring]
    start = starts[-1] if starts and not whole else None
    in_full = bool(start) or isinstance(policy.score_first, int)
    precedents = only.precedents if only else None
    if only:
        item_ids = [*only.item_ids, *only.precedents.witnesses]
        arrays = label_arrays.load_items(
            connection, question.id, item_ids, only.precedents.first_raw_values, in_full=in_full
        )
    else:
        arrays = label_arrays.load(connection, question.id, in_full=in_full)
    n_edited, is_second_round = 0, False
    if start:
        by_humans = np.isin(arrays.rater, [member.id for member in team if member.role == "human"])
        decided = precedents.is_second_round if precedents else None
        arrays, n_edited, is_second_round = Rounds(arrays).during(by_humans, to_micros(start.at), is_second=decided)
    if not whole:
        question, arrays = _merged(question, arrays)
    labels = build_labels(question, policy, team, arrays)
    n_questions = questions.count_scorable(connection, project.id)
    return replace(
        labels,
        start=start,
        n_edited=n_edited,
        is_second_round=is_second_round,
        n_questions=n_questions,
        retests=None if only or whole else Retests.of(label_arrays.load_retests(connection, question.id), arrays),
        precedents=precedents,
    )


def load_periods(
    connection: Connection,
    project: Project,
    question: Question | None,
    periods: Iterable[Period],
    team: list[Rater] | None = None,
) -> Iterator[QuestionLabels]:
    """Yield the labels of each period, whatever marker starts scoring. Gold is in all, whenever it was made."""
    if question is None or question.unsupported:
        yield from (no_labels(project, question) for _ in periods)
        return
    policy = Policy.of(project.overrides, question.overrides)
    team = team or raters.of_project(connection, project.id)
    question, arrays = _merged(question, label_arrays.load(connection, question.id, in_full=True))
    n_questions = questions.count_scorable(connection, project.id)
    rounds = Rounds(arrays)
    not_gold = np.isin(arrays.rater, [member.id for member in team if member.role != "gold"])
    for since, until in periods:
        start = to_micros(since) if since else 0
        end = to_micros(until) if until else END
        own, n_edited, _ = rounds.during(not_gold, start, end)
        yield replace(build_labels(question, policy, team, own), n_edited=n_edited, n_questions=n_questions)


def _merged(question: Question, arrays: LabelArrays) -> tuple[Question, LabelArrays]:
    """Return the question and its labels as if the categories that are scored as one had always been one."""
    if not question.declaration.merge:
        return question, arrays
    merger = Merger(question.declaration)
    values = {raw_value: merger.value(value) for raw_value, value in arrays.values.items()}
    return replace(question, declaration=merger.declaration()), replace(arrays, values=values)


def no_labels(project: Project, question: Question | None) -> QuestionLabels:
    """Return what a question without labels would load. With None it is the default question."""
    question = question or Question(0, DEFAULT_QUESTION, Declaration(), Overrides(), None)
    return build_labels(question, Policy.of(project.overrides, question.overrides), [], LabelArrays())
