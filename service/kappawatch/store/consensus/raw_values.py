"""Reads a few of a question's raw values, with enough others to parse them as they are parsed among all."""

from sqlalchemy import Connection, exists, select

from kappawatch.store.db.tables.labeling import IS_CURRENT, labels, raters, spellings

_OLDEST = 1_000
_VOTES = 200


def oldest(connection: Connection, question_id: int) -> list[int]:
    """Return the ids of the oldest raw values, whose spellings name the categories."""
    # The sum keeps the database from searching through all other questions' rows in their order.
    query = select(spellings.c.id).where(spellings.c.question_id == question_id).order_by(spellings.c.id + 0)
    return list(connection.scalars(query.limit(_OLDEST)))


def of_some_votes(connection: Connection, question_id: int) -> set[int]:
    """Return the ids of the raw values of some human labels, which tell the scale."""
    by_human = exists().where(raters.c.id == labels.c.rater_id, raters.c.role == "human", ~raters.c.excluded)
    query = select(labels.c.spelling_id).where(labels.c.question_id == question_id, IS_CURRENT, ~labels.c.adjudication)
    return set(connection.scalars(query.where(by_human, ~labels.c.retest).limit(_VOTES)))
