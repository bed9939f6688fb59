"""Declares questions as their tool configures them, and leaves alone what the admin has declared by hand."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, select, update

from kappawatch.domain.annotations import ToolQuestion
from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.errors import InvalidInputError
from kappawatch.store.db.database import upsert
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.sources import tool_questions
from kappawatch.store.projects import questions
from kappawatch.store.projects.questions import Question
from kappawatch.store.tools import config_history

_NOTHING: dict[str, Any] = dict.fromkeys(("scale", "categories", "unsupported"))
_STORED = LookUp(select(tool_questions), tool_questions.c.question_id)


def declare(connection: Connection, project_id: int, told: Mapping[str, ToolQuestion]) -> dict[str, Question]:
    """Declare the questions as the tool tells, and return all of the project's. The caller holds the lock."""
    known = questions.ensure(connection, project_id, told)
    rows = _STORED(connection, (known[name].id for name in told))
    stored = {row.question_id: (row.declared, row.configured_at) for row in rows}
    for name, question in told.items():
        before, configured_at = stored.get(known[name].id, (None, None))
        after = {field: getattr(question, field) for field in _NOTHING}
        if before is not None and not _is_news(question, after, before, configured_at):
            continue
        row = {"declared": after, "configured_at": question.configured_at}
        new = upsert(connection, tool_questions).values(question_id=known[name].id, **row)
        connection.execute(new.on_conflict_do_update(index_elements=["question_id"], set_=row))
        # It may not fit the admin's part, such as a matrix of weights. Then the admin's declaration stands whole.
        with suppress(InvalidInputError):
            known[name] = questions.change(connection, project_id, name, _changes(known[name], before, after))
    return known


def change_by_hand(connection: Connection, project_id: int, name: str, changes: Mapping[str, Any]) -> Question:
    """Change a question as the admin asks, and with it what a tool's blanks and renamed categories mean."""
    question = questions.change(connection, project_id, name, changes)
    config_history.follow_declarations(connection, project_id)
    return question


def last_told(connection: Connection, project_id: int, names: Collection[str]) -> dict[str, tuple[int, Any]]:
    """Return the id of each of these questions with, as JSON, what a tool last said of it or None."""
    known = questions.of_project(connection, project_id) if names else {}
    ids = {name: known[name].id for name in names if name in known}
    stored = {
        row.question_id: [row.declared, to_micros(row.configured_at) if row.configured_at else None]
        for row in _STORED(connection, ids.values())
    }
    return {name: (question_id, stored.get(question_id)) for name, question_id in ids.items()}


def restore(connection: Connection, project_id: int, name: str, earlier: Any) -> None:
    """Go back to what `last_told` gave, and take the tool's later word out of the declaration."""
    question = questions.of_project(connection, project_id).get(name)
    if question is None:
        return
    declared, configured_at = earlier or (_NOTHING, None)
    for row in _STORED(connection, [question.id]):
        with suppress(InvalidInputError):
            questions.change(connection, project_id, name, _changes(question, row.declared, declared))
    this = tool_questions.c.question_id == question.id
    if earlier is None:
        connection.execute(delete(tool_questions).where(this))
    else:
        time = from_micros(configured_at) if configured_at else None
        connection.execute(update(tool_questions).where(this).values(declared=declared, configured_at=time))


def _is_news(question: ToolQuestion, after: object, before: Mapping[str, Any], configured_at: datetime | None) -> bool:
    if question.configured_at is None:
        # What is inferred from answers yields to a config, and can only add to an earlier inference.
        return configured_at is None and before == _NOTHING and question.scale is not None
    if configured_at is None or question.configured_at > configured_at:
        return True
    return question.configured_at == configured_at and after != before


def _changes(question: Question, before: Mapping[str, Any] | None, after: Mapping[str, Any]) -> dict[str, Any]:
    """Return the tool's new value of each field that the admin has not changed by hand."""
    before = before or _NOTHING
    current = {**question.declaration.model_dump(), "unsupported": question.unsupported}
    by_hand = {field for field in _NOTHING if current[field] != before[field]}
    changes = {field: after[field] for field in _NOTHING if field not in by_hand and after[field] != before[field]}
    if by_hand and changes.get("unsupported"):
        del changes["unsupported"]
    return changes
