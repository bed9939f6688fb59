"""Scores computed on request, for some raters or some time."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.policy import Window
from kappawatch.scoring.labels.question import Period, load, load_periods
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.results import Scores
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.scoring.verdicts.subjects import Basis
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question


def scores(
    connection: Connection,
    project: Project,
    question: Question | None,
    window: Window,
    raters: Sequence[str],
    period: Period,
) -> Scores:
    """Raters who are named count whatever their role. Names may also be joined by commas."""
    labels = (
        next(load_periods(connection, project, question, [period]))
        if any(period)
        else load(connection, project, question)
    )
    names = [name for given in raters for name in ([given] if given in labels.rater_codes else given.split(","))]
    chosen = np.isin(labels.ratings.rater, [labels.code_of(name) for name in names]) if names else None
    return ProjectSubject(Basis(select(labels, chosen), window)).scores()
