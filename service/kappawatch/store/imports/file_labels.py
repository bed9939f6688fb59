"""Finds and retracts the labels that rest on an imported file."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from kappawatch.domain.clock import to_micros
from kappawatch.store.db.tables.journal import import_repeats, import_steps
from kappawatch.store.db.tables.labeling import IS_CURRENT, IS_ERASED, imports, items, labels, questions, raters
from kappawatch.store.db.tables.sources import annotations
from kappawatch.store.imports import journal
from kappawatch.store.imports.imports import Import
from kappawatch.store.labels.stored_versions import LabelVersions
from kappawatch.store.labels.versions import Version
from kappawatch.store.projects import projects


def count_if_all_stand(connection: Connection, project_id: int, earlier: Import) -> int | None:
    """Return the number of an import's labels, if it wrote each of them itself and all are still current."""
    if earlier.new is None or earlier.changed is None or earlier.unchanged or earlier.removed:
        return None
    asked = select(questions.c.id).where(questions.c.project_id == project_id, questions.c.deleted_at.is_(None))
    query = select(func.count(), func.count().filter(IS_CURRENT)).where(
        labels.c.import_step.in_(_steps_of(earlier.id)),
        labels.c.question_id.in_(asked),
        labels.c.rater_id.not_in(select(raters.c.id).where(IS_ERASED)),
    )
    n_versions, n_current = connection.execute(query).one()
    n_written = earlier.new + earlier.changed
    return n_written if n_written == n_versions == n_current else None


def brought_by(
    connection: Connection, project_id: int, file_codes: Collection[int], *, except_import: int | None = None
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yield the current labels from these files.

    A row holds the ids of the label and its item, the names of its item, rater and question, whether it is an
    adjudication and whether a retest, and its annotation's name or None.
    """
    names = (items.c.name.label("item"), raters.c.name.label("rater"), questions.c.name.label("question"))
    marks = labels.c["adjudication", "retest"]
    query = (
        select(labels.c.id, labels.c.item_id, *names, *marks, annotations.c.name.label("annotation"))
        .join_from(labels, questions, questions.c.id == labels.c.question_id)
        .join(items, items.c.id == labels.c.item_id)
        .join(raters, raters.c.id == labels.c.rater_id)
        .outerjoin(annotations, annotations.c.id == labels.c.annotation_id)
        .where(questions.c.project_id == project_id, IS_CURRENT, labels.c.import_file.in_(file_codes))
    )
    if except_import is not None:
        query = query.where(labels.c.import_step.not_in(_steps_of(except_import)))
    return iter(connection.execute(query.execution_options(yield_per=10_000)))


def _steps_of(import_id: int) -> Select[int]:
    return select(import_steps.c.id).where(import_steps.c.import_id == import_id)


def repeated_by_other_files(connection: Connection, project_id: int, file_codes: Collection[int]) -> Iterator[int]:
    """Yield the ids of the versions that an import has repeated from a file other than these."""
    query = (
        select(import_repeats.c.label_runs)
        .join(import_steps, import_steps.c.id == import_repeats.c.step_id)
        .join(imports, imports.c.id == import_steps.c.import_id)
        .where(imports.c.project_id == project_id, import_repeats.c.import_file.not_in(file_codes))
    )
    for runs in connection.scalars(query):
        yield from journal.from_runs(runs)


def retract(connection: Connection, project_id: int, item_by_label: Mapping[int, int], now: datetime) -> None:
    """Retract the labels with these ids, except those that someone has changed or sent again meanwhile."""
    label_versions = LabelVersions(connection, item_by_label.values())
    meant = [
        each for each in label_versions if each.id in item_by_label and each.current and each.import_file is not None
    ]
    label_versions.add(
        Version(*each.key[:4], None, None, to_micros(now), None, each.entered_by, retest=each.retest) for each in meant
    )
    if label_versions.save():
        projects.raise_revision(connection, project_id)
