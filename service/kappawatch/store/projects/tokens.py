"""Access tokens. Only a digest of each is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, bindparam, insert, select, update

from kappawatch.domain.errors import NotFoundError
from kappawatch.store.db.tables.labeling import tokens

TokenRole = Literal["admin", "ingest", "read"]


@dataclass(frozen=True)
class Token:
    id: int
    project_id: int | None  # None for an admin token
    role: TokenRole
    name: str | None
    created_at: datetime


_VALID = select(*tokens.c["id", "project_id", "role", "name", "created_at"]).where(tokens.c.revoked_at.is_(None))
_BY_DIGEST = _VALID.where(tokens.c.digest == bindparam("digest"))


def digest_of(secret: str) -> str:
    # Tokens hold 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create(
    connection: Connection, role: TokenRole, project_id: int | None, name: str | None, now: datetime
) -> tuple[Token, str]:
    """Make a token, and return it with its secret, which cannot be had again."""
    secret = f"kw_{role}_{secrets.token_urlsafe(32)}"
    new = insert(tokens).values(project_id=project_id, role=role, name=name, digest=digest_of(secret), created_at=now)
    token_id = connection.execute(new.returning(tokens.c.id)).scalar_one()
    return Token(token_id, project_id, role, name, now), secret


def find(connection: Connection, secret: str) -> Token | None:
    """Return the token with this secret, or None if it is unknown or revoked."""
    row = connection.execute(_BY_DIGEST, {"digest": digest_of(secret)}).first()
    return Token(*row) if row else None


def valid(connection: Connection, project_id: int | None) -> list[Token]:
    """Return a project's valid tokens, or with None the admin's."""
    query = _VALID.where(tokens.c.project_id == project_id).order_by(tokens.c.id)
    return [Token(*row) for row in connection.execute(query)]


def revoke(connection: Connection, project_id: int | None, token_id: int, now: datetime) -> None:
    this = (tokens.c.id == token_id, tokens.c.project_id == project_id, tokens.c.revoked_at.is_(None))
    if not connection.execute(update(tokens).where(*this).values(revoked_at=now)).rowcount:
        raise NotFoundError(f"There is no valid token with id {token_id} here.")
