"""Tells small projects from large ones, at a cost that does not grow with them."""

from sqlalchemy import Connection, select

from kappawatch.store.db.tables.labeling import IS_CURRENT, labels, questions

SMALL = 5_000  # labels, which are scored within a second or two whatever their kind


def is_small(connection: Connection, project_id: int) -> bool:
    """Return whether the project has at most `SMALL` current labels."""
    own_questions = select(questions.c.id).where(questions.c.project_id == project_id)
    current = select(labels.c.question_id).where(labels.c.question_id.in_(own_questions), IS_CURRENT)
    return connection.execute(current.offset(SMALL).limit(1)).first() is None
