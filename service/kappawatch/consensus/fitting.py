"""Fits one question's consensus to its votes, informed by its rulings and gold."""

from typing import NamedTuple

import numpy as np
from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.consensus import votes
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.stats.arrays import Ints, Numbers
from kappawatch.store.consensus.labels import ConsensusColumns
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

_FEWEST_LABELS = 100_000  # for a warm start. A smaller question's consensus depends on its labels alone.


class FitStart(NamedTuple):
    """What the next fit can start from, unless the project has a general change meanwhile."""

    labels: votes.LabelsRead
    rater_ids: list[int]
    categories: list[str]
    model: stats.WarmStart


class QuestionFit(NamedTuple):
    rows: ConsensusColumns
    start: FitStart | None

    @property
    def n_labels(self) -> int:
        return int(self.rows.n_labels.sum())


def fit(snapshot: Connection, project: Project, question: Question, start: FitStart | None) -> QuestionFit:
    """Return the consensus of every item that has a vote."""
    stored = votes.read(snapshot, question, start.labels if start else None)
    source = votes.coded(snapshot, project, question, stored.arrays)
    voting = source.all.where(source.votes)
    judged = source.all.where(source.all.rater == votes.JUDGE_CODE)
    known = dict(zip(judged.item.tolist(), judged.answer.tolist(), strict=True))

    rater_ids, categories = [rater.id for rater in source.raters], voting.categories.names
    model = None
    if start and start.rater_ids == rater_ids[: len(start.rater_ids)] and start.categories == categories:
        model = start.model
    found = voting.consensus(known, _rater_groups(source.raters), model)

    item_ids = source.item_ids[found.item]
    value = np.array([to_json(each).decode() for each in found.values], dtype=object)[found.value]
    order = np.argsort(item_ids)
    columns: tuple[Numbers, ...] = item_ids, value, found.confidence.round(4), found.n_labels, found.disputed
    rows = ConsensusColumns(*(column[order] for column in columns))
    if found.warm_start is None or len(voting) < _FEWEST_LABELS:
        return QuestionFit(rows, None)
    return QuestionFit(rows, FitStart(stored, rater_ids, categories, found.warm_start))


def _rater_groups(team: list[Rater]) -> Ints:
    """Return each rater's group. Anonymous labels share one, since their names are only places within an item."""
    groups = np.arange(len(team))
    anonymous = [code for code, rater in enumerate(team) if is_anonymous(rater.name)]
    groups[anonymous] = min(anonymous, default=0)
    return groups
