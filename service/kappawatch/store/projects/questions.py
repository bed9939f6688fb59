"""A project's questions and their declarations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, bindparam, exists, func, insert, select, update

from kappawatch.domain import limits
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError, NotFoundError, TooLargeError
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.fields import cause_of
from kappawatch.domain.policy import Overrides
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


_STANDS = questions.c.deleted_at.is_(None)
_OF_PROJECT = select(questions).where(questions.c.project_id == bindparam("project"), _STANDS).order_by(questions.c.id)


def of_project(connection: Connection, project_id: int) -> dict[str, Question]:
    """By name, oldest first."""
    return {
        row.name: Question(
            row.id, row.name, Declaration(**row.declaration), Overrides(**row.overrides), row.unsupported
        )
        for row in connection.execute(_OF_PROJECT, {"project": project_id})
    }


def count_scorable(connection: Connection, project_id: int) -> int:
    scorable = questions.c.project_id == project_id, questions.c.unsupported.is_(None), _STANDS
    return connection.execute(select(func.count()).where(*scorable)).scalar_one()


def choose(connection: Connection, project_id: int, name: str | None) -> Question | None:
    """The question that a read means: the named one, or else the only one. None while the project has none."""
    known = of_project(connection, project_id)
    if name in known:
        return known[name]
    if not known and name in (None, DEFAULT_QUESTION):
        return None
    candidates = [question for question in known.values() if not question.unsupported] or list(known.values())
    listed = ", ".join(question.name for question in candidates) or "none yet"
    if name is not None:
        raise NotFoundError(f'There is no question "{name}". The questions are: {listed}.')
    if len(candidates) > 1:  # a mistyped one stops counting once its labels are retracted
        candidates = [
            each for each in candidates if each.declaration != Declaration() or _has_labels(connection, each)
        ] or candidates
    if len(candidates) > 1:
        raise InvalidInputError(f"The project has several questions. Choose one with `question`: {listed}.")
    return candidates[0]


def _has_labels(connection: Connection, question: Question) -> bool:
    return connection.execute(select(exists().where(labels.c.question_id == question.id, IS_CURRENT))).scalar_one()


def ensure(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, Question]:
    """All of the project's questions, after adding those of `names` that are new. The caller holds the lock."""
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
    """Creates the question if need be, and sets what `changes` names of `Declaration`, `Overrides`, `unsupported`."""
    projects.lock(connection, project_id)
    before = ensure(connection, project_id, [name])[name]
    after = Question(
        before.id,
        name,
        changed_declaration(before.declaration, changes),
        Overrides(**projects.changed_overrides(before.overrides.model_dump(), changes)),
        changes.get("unsupported", None if changes.get("scale") else before.unsupported),  # a scale makes it scorable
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
    if isinstance(matrix := changes.get("weights"), list) and len(matrix) > limits.WEIGHTED_CATEGORIES:
        raise TooLargeError(f"A matrix of weights can have at most {limits.WEIGHTED_CATEGORIES} rows.")
    kept = before.model_dump()
    new_categories = changes.get("categories", before.categories) != before.categories
    if changes.get("scale", before.scale) != before.scale:
        kept["weights"] = None  # they were chosen for the old scale
    elif isinstance(before.weights, list) and new_categories and "weights" not in changes:
        raise InvalidInputError("The matrix of weights follows the categories. Send `weights` with the new ones.")
    try:
        return Declaration(**{name: changes.get(name, value) for name, value in kept.items()})
    except ValidationError as error:
        raise InvalidInputError(f"The question cannot be declared so: {cause_of(error.errors()[0])}.") from None
