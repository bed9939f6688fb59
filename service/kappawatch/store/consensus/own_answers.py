"""Reads what one rater answered on some items."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, select

from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CURRENT, labels

# The sum keeps the database from the indexes by question, which would lead it through all labels.
_OWN = LookUp(
    select(*labels.c["item_id", "spelling_id"])
    .where(labels.c.rater_id == bindparam("rater"), labels.c.question_id + 0 == bindparam("question"))
    .where(IS_CURRENT, ~labels.c.adjudication, ~labels.c.retest)
    .where(labels.c.entered_by.is_(None), labels.c.spelling_id.is_not(None)),
    labels.c.item_id,
)


def load(connection: Connection, question_id: int, rater_id: int, item_ids: Iterable[int]) -> dict[int, int]:
    """Return the raw value id of the rater's answer by item id. What a reviewer entered is not their answer."""
    rows = _OWN(connection, item_ids, question=question_id, rater=rater_id)
    return {row.item_id: row.spelling_id for row in rows}
