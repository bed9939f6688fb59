"""Scores computed on request, for some raters or some time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.attributes import Slice
from kappawatch.domain.policy import Window
from kappawatch.scoring.labels import attributes
from kappawatch.scoring.labels.loading import Period, load_labels, load_periods
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.queries.item_labels import ItemLabels, LoadedItems
from kappawatch.scoring.results import Scores
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater


def scores(
    connection: Connection,
    project: Project,
    question: Question | None,
    window: Window,
    raters: Sequence[str],
    period: Period,
    where: Slice | None = None,
) -> Scores:
    """Return the project's scores in a period. If raters are named, only they count, whatever their role.

    With `where`, only that slice's items count. Which labels are tie-breaks is still decided on all items.
    """
    source = _load(connection, project, question, period)
    codes = [code for given in raters for code in _codes_of(source, given)]
    chosen = np.isin(source.all.rater, codes) if codes else None
    scored = select(source, chosen)
    if where:
        in_slice = _in_slice(connection, project, source, where)
        scored = ScoredLabels.of(source, scored.mask & in_slice, scored.note, scored.design_fault)
    return ProjectSubject(WindowLabels(scored, window)).scores()


def labels_to_judge(
    connection: Connection,
    project: Project,
    question: Question,
    period: Period,
    where: Slice | None,
    team: list[Rater],
) -> ScoredLabels:
    """Return the labels that `scores` rests on, ready for every verdict. `team` is as for `load_labels`."""
    source = _load(connection, project, question, period, team)
    stored = attributes.load(connection, project.id)
    others = {name: values for name, values in stored.items() if where is None or name != where.attribute}
    scored = select(replace(source, attributes=attributes.code(others, source.item_ids)))
    return _narrowed(scored, _in_slice(connection, project, source, where)) if where else scored


class GivenLabels(ItemLabels):
    """Lists and shows the items of labels that have been chosen already."""

    def __init__(self, scored: ScoredLabels, connection: Connection, project: Project, question: Question) -> None:
        super().__init__(connection, project, question)
        self.index = None
        self._given = LoadedItems(scored, None)

    def load(self, item_ids: Ints | None, *, whole: bool = False) -> LoadedItems:
        return self._given


def _load(
    connection: Connection, project: Project, question: Question | None, period: Period, team: list[Rater] | None = None
) -> QuestionLabels:
    if any(period):
        return next(load_periods(connection, project, question, [period], team))
    return load_labels(connection, project, question, team=team)


def _in_slice(connection: Connection, project: Project, source: QuestionLabels, where: Slice) -> Bools:
    """Return a mask of the labels on a slice's items."""
    is_member = np.isin(source.item_ids, item_attributes.item_ids_in(connection, project.id, where))
    return is_member[source.all.item]


def _narrowed(scored: ScoredLabels, kept: Bools) -> ScoredLabels:
    """Return only the labels in a mask, so that those of models and gold are narrowed too."""
    source = scored.source
    narrow = replace(
        source,
        all=source.all.where(kept),
        time=source.time[kept],
        in_bulk=source.in_bulk[kept],
        arrival=None if source.arrival is None else source.arrival[kept],
        authored_gold=source.authored_gold[kept],
        retests=None,
    )
    return ScoredLabels.of(narrow, scored.mask[kept], scored.note, scored.design_fault)


def _codes_of(source: QuestionLabels, given: str) -> list[int]:
    """Return the code of the rater with this name, or else of each name between its commas."""
    names = [given] if given in source.rater_codes else given.split(",")
    return [source.code_of(name) for name in names]
