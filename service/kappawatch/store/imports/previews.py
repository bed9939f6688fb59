"""Holds the files of a preview, encrypted, where every process finds them. An ended preview is deleted by a job."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, insert, or_, select, update

from kappawatch.domain.clock import from_micros
from kappawatch.store.db.database import Database, vault_of
from kappawatch.store.db.tables.previews import preview_chunks, previews
from kappawatch.store.db.tables.sessions import sessions
from kappawatch.store.db.transactions import short_transaction

_CHUNK_BYTES = 2 * 2**20  # in one transaction
_ENDED = {"expires_at": from_micros(0), "encrypted_state": None}


def begin(connection: Connection, project_id: int, session_id: str, expires_at: datetime) -> int:
    """Start a preview in place of the session's earlier one for this project, and return its id."""
    owner = {"project_id": project_id, "session_id": session_id}
    connection.execute(update(previews).filter_by(**owner).values(_ENDED))
    started = insert(previews).values(**owner, expires_at=expires_at).returning(previews.c.id)
    preview_id: int = connection.execute(started).scalar_one()
    return preview_id


def add_files(database: Database, preview_id: int, contents: Sequence[bytes], now: datetime) -> None:
    """Store the files' contents in short transactions. Stop if the preview ends meanwhile."""
    with database.read() as connection:
        vault = vault_of(connection)
    for file, content in enumerate(contents):
        for position, start in enumerate(range(0, len(content) or 1, _CHUNK_BYTES)):
            encrypted = vault.encrypt_bytes(content[start : start + _CHUNK_BYTES])
            with short_transaction(database) as connection:
                if not connection.scalar(select(previews.c.id).where(_is_open(preview_id, now)).with_for_update()):
                    return
                chunk = {"preview_id": preview_id, "file": file, "position": position, "encrypted": encrypted}
                connection.execute(insert(preview_chunks).values(chunk))


def contents_of(connection: Connection, preview_id: int) -> list[bytes]:
    """Return the contents of the preview's files, in the order in which they were added."""
    vault = vault_of(connection)
    its_chunks = select(*preview_chunks.c["file", "encrypted"]).where(preview_chunks.c.preview_id == preview_id)
    by_file = defaultdict(list)
    for file, encrypted in connection.execute(its_chunks.order_by(*preview_chunks.c["file", "position"])):
        by_file[file].append(vault.decrypt_bytes(encrypted))
    return [b"".join(chunks) for chunks in by_file.values()]


def save(connection: Connection, preview_id: int, state: str, now: datetime, expires_at: datetime) -> None:
    """Store the state of a preview, unless it has ended."""
    values = {"encrypted_state": vault_of(connection).encrypt(state), "expires_at": expires_at}
    connection.execute(update(previews).where(_is_open(preview_id, now)).values(values))


def state_of(connection: Connection, project_id: int, session_id: str, preview_id: int, now: datetime) -> str | None:
    """Return the state of this session's preview, or None if it has ended."""
    query = select(previews.c.encrypted_state).where(
        _is_open(preview_id, now), previews.c.project_id == project_id, previews.c.session_id == session_id
    )
    encrypted = connection.scalar(query)
    return vault_of(connection).decrypt(encrypted) if encrypted else None


def end(connection: Connection, preview_id: int) -> None:
    connection.execute(update(previews).where(previews.c.id == preview_id).values(_ENDED))


def end_all(connection: Connection, project_id: int) -> None:
    connection.execute(update(previews).where(previews.c.project_id == project_id).values(_ENDED))


def due(now: datetime) -> Select[int]:
    """Return a query for the ids of the projects that have an ended preview."""
    return select(previews.c.project_id).where(_has_ended(now))


def delete_ended(database: Database, project_id: int, now: datetime) -> None:
    """Delete the project's ended previews with their files. This may be cut off at any point and run again."""
    ended = previews.c.project_id == project_id, _has_ended(now)
    with database.read() as connection:
        preview_ids = list(connection.scalars(select(previews.c.id).where(*ended)))
    for preview_id in preview_ids:
        with database.write() as connection:
            end(connection, preview_id)  # first, so that nobody reads what is left of a file
            keys = select(*preview_chunks.primary_key).where(preview_chunks.c.preview_id == preview_id)
            chunks = connection.execute(keys).mappings().all()
        for chunk in chunks:
            with short_transaction(database) as connection:
                connection.execute(delete(preview_chunks).filter_by(**chunk))
        with database.write() as connection:
            connection.execute(delete(previews).where(previews.c.id == preview_id))


def _is_open(preview_id: int, now: datetime) -> ColumnElement[bool]:
    return (previews.c.id == preview_id) & (previews.c.expires_at > now)


def _has_ended(now: datetime) -> ColumnElement[bool]:
    is_signed_in = exists().where(sessions.c.id == previews.c.session_id)
    return or_(previews.c.expires_at <= now, ~is_signed_in)
