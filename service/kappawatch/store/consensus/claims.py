"""Hands each person who works the review queue an item that nobody else has open."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from kappawatch.store.consensus import rulings
from kappawatch.store.db.tables.review import review_claims as claims

LIFETIME = timedelta(minutes=10)


def of_others(connection: Connection, question_id: int, session_id: str, now: datetime) -> set[int]:
    """Return the ids of the items that other people have open."""
    theirs = claims.c.question_id == question_id, claims.c.session_id != session_id, claims.c.expires_at > now
    return set(connection.scalars(select(claims.c.item_id).where(*theirs)))


def take_first(
    connection: Connection, question_id: int, session_id: str, item_ids: Sequence[int], now: datetime
) -> int | None:
    """Give up this person's item for the first of these that is free and unsettled, and return its id.

    The caller holds the project's lock.
    """
    connection.execute(delete(claims).where(claims.c.question_id == question_id, claims.c.session_id == session_id))
    gone = of_others(connection, question_id, session_id, now) | rulings.load(connection, question_id, item_ids).keys()
    item_id = next((each for each in item_ids if each not in gone), None)
    if item_id is not None:
        claim = {"question_id": question_id, "session_id": session_id, "item_id": item_id, "expires_at": now + LIFETIME}
        connection.execute(insert(claims).values(claim))
    return item_id
