"""Scores computed on request, for some raters or some time."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.attributes import Slice
from kappawatch.domain.policy import Window
from kappawatch.scoring.labels.loading import Period, load_labels, load_periods
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.results import Scores
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question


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
    if any(period):
        source = next(load_periods(connection, project, question, [period]))
    else:
        source = load_labels(connection, project, question)
    codes = [code for given in raters for code in _codes_of(source, given)]
    chosen = np.isin(source.all.rater, codes) if codes else None
    scored = select(source, chosen)
    if where:
        in_slice = np.isin(source.item_ids, item_attributes.item_ids_in(connection, project.id, where))
        scored = ScoredLabels.of(source, scored.mask & in_slice[source.all.item], scored.note, scored.design_fault)
    return ProjectSubject(WindowLabels(scored, window)).scores()


def _codes_of(source: QuestionLabels, given: str) -> list[int]:
    """Return the code of the rater with this name, or else of each name between its commas."""
    names = [given] if given in source.rater_codes else given.split(",")
    return [source.code_of(name) for name in names]
