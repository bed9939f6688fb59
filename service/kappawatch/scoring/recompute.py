"""Computes a project's results from one snapshot. `jobs.recompute` publishes them, together with the alerts."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.domain.policy import Window
from kappawatch.scoring import publishing
from kappawatch.scoring.labels import question as sheet
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.publishing import Publication
from kappawatch.scoring.verdicts.window import Assessment, assess
from kappawatch.store.projects import questions
from kappawatch.store.projects.projects import Project


def by_question(
    connection: Connection, project: Project, now: datetime
) -> Iterator[tuple[dict[Window, Assessment], Publication]]:
    """One question at a time, so that only one's labels need be in memory."""
    for question in questions.of_project(connection, project.id).values():
        if not question.unsupported:
            assessments = assess(select(sheet.load(connection, project, question)))
            yield assessments, publishing.prepare(connection, project, assessments, now)
