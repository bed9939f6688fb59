"""Loads what a question's consensus rests on: its votes, whatever marker starts scoring, and its rulings."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.policy import Policy
from kappawatch.scoring.labels.question import QuestionLabels, build_labels
from kappawatch.stats.arrays import keys_of
from kappawatch.store.consensus import rulings
from kappawatch.store.labels import label_arrays, label_changes
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.labels.label_changes import LabelPosition
from kappawatch.store.projects import raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

JUDGE_CODE = 0
_JUDGE = Rater(id=0, name="", role="gold")  # carries the rulings, so that they are coded like the votes
_MOST_CHANGED = 0.05  # of the labels; after more, reading all is as quick


class LabelsRead(NamedTuple):
    arrays: LabelArrays
    position: LabelPosition


def read(snapshot: Connection, question: Question, earlier: LabelsRead | None = None) -> LabelsRead:
    """Return a question's stored labels. Given those of an earlier read, read only the items that have changed."""
    if earlier and not question.unsupported:
        most = int(_MOST_CHANGED * len(earlier.arrays.item))
        changed = label_changes.items_since(snapshot, question.id, earlier.position, most)
        if changed is not None:
            fresh = label_arrays.load_items(snapshot, question.id, changed)
            position = label_changes.position_after(snapshot, question.id, earlier.position)
            return LabelsRead(_with_items(earlier.arrays, list(changed), fresh), position)
    arrays = LabelArrays() if question.unsupported else label_arrays.load(snapshot, question.id)
    return LabelsRead(arrays, label_changes.position(snapshot, question.id))


def _with_items(old: LabelArrays, item_ids: list[int], fresh: LabelArrays) -> LabelArrays:
    """Return the old labels, with the fresh ones in place of all on these items."""
    kept, kept_gold = ~np.isin(old.item, item_ids), ~np.isin(old.gold_items, item_ids)
    masks = dict.fromkeys(("item", "rater", "raw_value", "time", "in_bulk"), kept)
    masks |= dict.fromkeys(("gold_items", "gold_authors"), kept_gold)
    joined: dict[str, Any] = {
        name: np.append(getattr(old, name)[mask], getattr(fresh, name)) for name, mask in masks.items()
    }
    return LabelArrays(**joined, values=dict(sorted({**old.values, **fresh.values}.items())))


def coded(snapshot: Connection, project: Project, question: Question, arrays: LabelArrays) -> QuestionLabels:
    """Return the labels as codes, with the rulings as rater `JUDGE_CODE`'s. A new rater changes nobody's code."""
    team = [_JUDGE, *sorted(raters.of_project(snapshot, project.id), key=lambda rater: rater.id)]
    if len(arrays.item):
        if stand_ins := rulings.stand_ins(snapshot, question.id):
            size = team[-1].id + 1
            item, rater = np.array(stand_ins).T
            arrays = arrays.where(~np.isin(keys_of(arrays.item, arrays.rater, size), keys_of(item, rater, size)))
        arrays = _with_judge(snapshot, arrays, rulings.load(snapshot, question.id))
    return build_labels(question, Policy.of(project.overrides, question.overrides), team, arrays)


def _with_judge(snapshot: Connection, arrays: LabelArrays, settled: dict[int, rulings.Ruling]) -> LabelArrays:
    if not settled:
        return arrays
    raw_value_ids = [ruling.raw_value_id for ruling in settled.values()]
    if unread := set(raw_value_ids).difference(arrays.values):
        arrays = replace(arrays, values={**arrays.values, **label_arrays.raw_values(snapshot, unread)})
    return replace(
        arrays,
        item=np.append(arrays.item, list(settled)),
        rater=np.append(arrays.rater, np.full(len(settled), _JUDGE.id)),
        raw_value=np.append(arrays.raw_value, raw_value_ids),
        time=np.append(arrays.time, [ruling.time for ruling in settled.values()]),
        in_bulk=None,
    )
