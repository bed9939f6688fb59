"""Fits one question's consensus to its votes, informed by its rulings and gold."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.policy import Policy
from kappawatch.scoring.kinds.measurements import ItemConsensus
from kappawatch.scoring.labels.question import QuestionLabels, build_labels
from kappawatch.stats.arrays import Ints, keys_of
from kappawatch.store.consensus import rulings
from kappawatch.store.labels import label_arrays
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects import raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

_JUDGE = Rater(id=0, name="", role="gold")  # carries the rulings, so that they are coded like the votes
_FEWEST_LABELS = 100_000  # for a warm start. A smaller question's consensus depends on its labels alone.
_MOST_KEPT = 16


class QuestionFit(NamedTuple):
    item_ids: Ints  # of the entries of `consensus`
    consensus: ItemConsensus
    n_labels: int


class _Kept(NamedTuple):
    rater_ids: list[int]
    categories: list[str]
    start: stats.WarmStart


class WarmStarts:
    """What the latest fits of large questions have learnt. It stays in memory, and losing it costs only time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: OrderedDict[Hashable, tuple[int, _Kept]] = OrderedDict()

    def take(self, key: Hashable, n_general: int) -> _Kept | None:
        """Return what was kept, unless the project has had a general change since."""
        with self._lock:
            kept_at, kept = self._kept.pop(key, (None, None))
        return kept if kept_at == n_general else None

    def keep(self, key: Hashable, n_general: int, kept: _Kept) -> None:
        with self._lock:
            self._kept[key] = n_general, kept
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)


_WARM_STARTS = WarmStarts()


def fit(snapshot: Connection, project: Project, question: Question, n_general: int) -> QuestionFit:
    """Return the consensus of every item that has a vote, whatever marker starts scoring."""
    source = load(snapshot, project, question)
    votes = source.all.where(source.votes)
    judged = source.all.where(source.all.rater == 0)
    known = dict(zip(judged.item.tolist(), judged.answer.tolist(), strict=True))

    key = project.created_at, question.id
    rater_ids = [rater.id for rater in source.raters]
    kept = _WARM_STARTS.take(key, n_general)
    start = None
    if kept and kept.rater_ids == rater_ids[: len(kept.rater_ids)] and kept.categories == votes.categories.names:
        start = kept.start
    found = votes.consensus(known, _rater_groups(source.raters), start)
    if found.warm_start and len(votes) >= _FEWEST_LABELS:
        _WARM_STARTS.keep(key, n_general, _Kept(rater_ids, votes.categories.names, found.warm_start))
    return QuestionFit(source.item_ids[found.item], found, len(votes))


def _rater_groups(team: list[Rater]) -> Ints:
    """Return each rater's group. Anonymous labels share one, since their names are only places within an item."""
    groups = np.arange(len(team))
    anonymous = [code for code, rater in enumerate(team) if is_anonymous(rater.name)]
    groups[anonymous] = min(anonymous, default=0)
    return groups


def load(snapshot: Connection, project: Project, question: Question) -> QuestionLabels:
    """Return the question's labels. The judge is rater 0, and a new rater changes nobody's code."""
    team = [_JUDGE, *sorted(raters.of_project(snapshot, project.id), key=lambda rater: rater.id)]
    arrays = LabelArrays()
    if not question.unsupported:
        arrays = label_arrays.load(snapshot, question.id)
        if stand_ins := rulings.stand_ins(snapshot, question.id):
            size = team[-1].id + 1
            item, rater = np.array(stand_ins).T
            arrays = arrays.where(~np.isin(keys_of(arrays.item, arrays.rater, size), keys_of(item, rater, size)))
        arrays = _with_judge(arrays, rulings.load(snapshot, question.id))
    return build_labels(question, Policy.of(project.overrides, question.overrides), team, arrays)


def _with_judge(arrays: LabelArrays, settled: dict[int, rulings.Ruling]) -> LabelArrays:
    if not settled:
        return arrays
    return replace(
        arrays,
        item=np.append(arrays.item, list(settled)),
        rater=np.append(arrays.rater, np.full(len(settled), _JUDGE.id)),
        raw_value=np.append(arrays.raw_value, [ruling.raw_value_id for ruling in settled.values()]),
        time=np.append(arrays.time, [ruling.time for ruling in settled.values()]),
        in_bulk=None,
    )
