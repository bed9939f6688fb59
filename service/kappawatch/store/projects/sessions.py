"""Sign-in sessions, which are stored so that signing out ends one for every copy of its cookie."""

import secrets
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from kappawatch.store.db.tables.sessions import sessions


class StoredSession(NamedTuple):
    id: str
    encrypted_notice: str | None


def begin(connection: Connection, now: datetime, expires_at: datetime) -> str:
    """Start a session and return its id. Expired sessions are deleted on the way."""
    connection.execute(delete(sessions).where(sessions.c.expires_at <= now))
    session_id = secrets.token_urlsafe(16)
    connection.execute(insert(sessions).values(id=session_id, expires_at=expires_at))
    return session_id


def find(connection: Connection, session_id: str, now: datetime) -> StoredSession | None:
    """Return the session, or None if it has ended or expired."""
    query = select(*sessions.c["id", "encrypted_notice"]).where(
        sessions.c.id == session_id, sessions.c.expires_at > now
    )
    row = connection.execute(query).first()
    return StoredSession(*row) if row else None


def set_notice(connection: Connection, session_id: str, encrypted: str | None) -> None:
    connection.execute(update(sessions).where(sessions.c.id == session_id).values(encrypted_notice=encrypted))


def end(connection: Connection, session_id: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.id == session_id))
