"""A project's questions and their declarations."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, Row, bindparam, exists, func, insert, select, update

from kappawatch.domain import limits, merges
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError, NotFoundError, TooLargeError
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.fields import cause_of
from kappawatch.domain.policy import Overrides
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CURRENT, labels, questions
from kappawatch.store.imports import journal, overwrites
from kappawatch.store.projects import projects


@dataclass(frozen=True)
class Question:
    id: int
    name: str
    declaration: Declaration
    overrides: Overrides
    unsupported: str | None


_NOT_DELETED = questions.c.deleted_at.is_(None)
_OF_PROJECT = (
    select(questions).where(questions.c.project_id == bindparam("project"), _NOT_DELETED).order_by(questions.c.id)
)
_OF_PROJECTS = LookUp(select(questions).where(_NOT_DELETED).order_by(questions.c.id), questions.c.project_id)
_WITH_LABELS = LookUp(
    select(questions.c.id).where(exists().where(labels.c.question_id == questions.c.id, IS_CURRENT)), questions.c.id
)


def of_project(connection: Connection, project_id: int) -> dict[str, Question]:
    """Return the project's questions by name, oldest first."""
    return {row.name: _question(row) for row in connection.execute(_OF_PROJECT, {"project": project_id})}


def by_project(connection: Connection, project_ids: Collection[int]) -> dict[int, list[Question]]:
    """Return the questions of each of these projects, oldest first."""
    found: dict[int, list[Question]] = {project_id: [] for project_id in project_ids}
    for row in _OF_PROJECTS(connection, project_ids):
        found[row.project_id].append(_question(row))
    return found


def _question(row: Row[*tuple[Any, ...]]) -> Question:
    return Question(row.id, row.name, Declaration(**row.declaration), Overrides(**row.overrides), row.unsupported)


def with_labels(connection: Connection, question_ids: Iterable[int]) -> set[int]:
    """Return those of the ids whose questions have a current label."""
    return {row.id for row in _WITH_LABELS(connection, question_ids)}


def count_scorable(connection: Connection, project_id: int) -> int:
    scorable = questions.c.project_id == project_id, questions.c.unsupported.is_(None), _NOT_DELETED
    return connection.execute(select(func.count()).where(*scorable)).scalar_one()


def choose(connection: Connection, project_id: int, name: str | None) -> Question | None:
    """Return the question that a read means: the named one, or else the only one. None while there are none."""
    return choose_among(connection, of_project(connection, project_id), name)


def choose_among(connection: Connection, known: Mapping[str, Question], name: str | None) -> Question | None:
    """Return what `choose` does, from a project's questions that have been read already."""
    if name is not None and name in known:
        return known[name]
    if not known and name in (None, DEFAULT_QUESTION):
        return None
    candidates = [question for question in known.values() if not question.unsupported] or list(known.values())
    listed = ", ".join(question.name for question in candidates) or "none yet"
    if name is not None:
        raise NotFoundError(f'There is no question "{name}". The questions are: {listed}.')
    if len(candidates) > 1:  # a mistyped one stops counting once its labels are retracted
        in_use = [
            each for each in candidates if each.declaration != Declaration() or with_labels(connection, [each.id])
        ]
        candidates = in_use or candidates
    if len(candidates) > 1:
        raise InvalidInputError(f"The project has several questions. Choose one with `question`: {listed}.")
    return candidates[0]


def ensure(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, Question]:
    """Add the questions of `names` that are new, and return all of the project's. The caller holds the lock."""
    known = of_project(connection, project_id)
    new = [name for name in dict.fromkeys(names) if name not in known]
    if not new:
        return known
    if len(known) + len(new) > limits.QUESTIONS:
        raise TooLargeError(f"A project can have at most {limits.QUESTIONS} questions.")
    rows = [{"project_id": project_id, "name": name, "declaration": {}, "overrides": {}} for name in new]
    connection.execute(insert(questions), rows)
    projects.raise_revision(connection, project_id)
    return of_project(connection, project_id)


def change(connection: Connection, project_id: int, name: str, changes: Mapping[str, Any]) -> Question:
    """Set what `changes` names of `Declaration`, `Overrides` and `unsupported`. Return the question, maybe new."""
    projects.lock(connection, project_id)
    before = ensure(connection, project_id, [name])[name]
    unsupported = None if changes.get("scale") else before.unsupported  # a scale makes it scorable
    after = Question(
        before.id,
        name,
        changed_declaration(before.declaration, changes),
        Overrides(**projects.changed_overrides(before.overrides.model_dump(), changes)),
        changes.get("unsupported", unsupported),
    )
    if not journal.step_of(connection):
        _keep_after_any_undo(connection, project_id, before, changes)
    if after != before:
        connection.execute(
            update(questions)
            .where(questions.c.id == before.id)
            .values(
                declaration=after.declaration.model_dump(exclude_none=True),
                overrides=after.overrides.model_dump(exclude_none=True),
                unsupported=after.unsupported,
            )
        )
        projects.raise_revision(connection, project_id)
    return after


def _keep_after_any_undo(
    connection: Connection, project_id: int, question: Question, changes: Mapping[str, Any]
) -> None:
    connection.execute(update(questions).where(questions.c.id == question.id).values(imported_by=None))
    if changes.keys() & {*Declaration.model_fields, "unsupported"}:
        overwrites.keep(connection, project_id, [("declaration", question.name), ("tool_question", question.name)])


def changed_declaration(before: Declaration, changes: Mapping[str, Any]) -> Declaration:
    """Return the declaration after the changes, or raise an error that says why it cannot be."""
    if isinstance(matrix := changes.get("weights"), list) and len(matrix) > limits.WEIGHTED_CATEGORIES:
        raise TooLargeError(f"A matrix of weights can have at most {limits.WEIGHTED_CATEGORIES} rows.")
    if isinstance(before.weights, list) and "weights" not in changes:
        same_scale = changes.get("scale", before.scale) == before.scale
        if same_scale and changes.get("categories", before.categories) != before.categories:
            raise InvalidInputError(
                "The matrix of weights follows the categories. Send `weights` with the new ones.",
                on_a_page="The declared matrix fits only the present categories. To change them, choose another "
                "“Credit for near misses” too.",
            )
    try:
        after = before.with_changes(changes)
    except ValidationError as error:
        raise InvalidInputError(f"The question cannot be declared so: {cause_of(error.errors()[0])}.") from None
    if after.merge != before.merge:
        merges.check_members(after)
    return after
