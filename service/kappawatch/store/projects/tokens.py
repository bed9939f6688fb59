"""Access tokens. Only a digest of each is stored."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, bindparam, insert, select, update

from kappawatch.domain.errors import ForbiddenError, InvalidInputError, NotFoundError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.values import look_alike_key
from kappawatch.store.db.tables import labeling
from kappawatch.store.db.tables.labeling import raters, tokens
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.raters import Rater, keep

TokenRole = Literal["admin", "manage", "read", "ingest", "rater"]
ADMIN_NAME = "admin"  # under which the token of the settings is recorded

# The roles whose calls each role may make too. Only a rater has a view of their own, so nobody else has that role's.
_INCLUDES: dict[TokenRole, tuple[TokenRole, ...]] = {
    "admin": ("manage", "read", "ingest"),
    "manage": ("read", "ingest"),
}
# No `manage` token makes another, which would outlive its own revocation and act under any name.
_HANDS_OUT: dict[TokenRole, tuple[TokenRole, ...]] = {
    "admin": ("read", "manage", "rater", "ingest"),
    "manage": ("read", "rater", "ingest"),
}


@dataclass(frozen=True)
class Token:
    id: int
    project_id: int | None  # None for an admin token
    role: TokenRole
    name: str | None
    created_at: datetime
    rater: str | None = None  # the name of the rater whose view it opens

    @property
    def recorded_as(self) -> str:
        """The name under which its actions are recorded. No project's token passes for the admin, or for another."""
        if not self.name or (self.role != "admin" and _is_reserved(self.name)):
            return f"token {self.id}"
        return self.name


def _is_reserved(name: str) -> bool:
    """Return whether a name looks like the admin's, or like that of a token without one."""
    visible, *_ = look_alike_key(name)
    return visible == ADMIN_NAME or re.fullmatch(r"token\d+", visible) is not None


_VALID = (
    select(*tokens.c["id", "project_id", "role", "name", "created_at"], raters.c.name.label("rater"))
    .outerjoin_from(tokens, raters, raters.c.id == tokens.c.rater_id)
    .where(tokens.c.revoked_at.is_(None))
)
_WITH_PROJECT_BY_DIGEST = (
    _VALID.add_columns(*projects.COLUMNS)
    .outerjoin(labeling.projects, labeling.projects.c.id == tokens.c.project_id)
    .where(tokens.c.digest == bindparam("digest"))
)


def includes(role: TokenRole, needed: TokenRole) -> bool:
    """Return whether a token of this role may make the calls of the `needed` one."""
    return role == needed or needed in _INCLUDES.get(role, ())


def handed_out_by(role: TokenRole) -> tuple[TokenRole, ...]:
    """Return the roles of a project's tokens that a token of this role may make and revoke."""
    return _HANDS_OUT.get(role, ())


def digest_of(secret: str) -> str:
    # Tokens hold 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create(
    connection: Connection,
    role: TokenRole,
    project_id: int | None,
    name: str | None,
    now: datetime,
    rater: Rater | None = None,
) -> tuple[Token, str]:
    """Make a token, and return it with its secret, which cannot be had again."""
    secret = f"kw_{role}_{secrets.token_urlsafe(32)}"
    new = insert(tokens).values(project_id=project_id, role=role, name=name, digest=digest_of(secret), created_at=now)
    new = new.values(rater_id=rater.id if rater else None)
    token_id = connection.execute(new.returning(tokens.c.id)).scalar_one()
    return Token(token_id, project_id, role, name, now, rater.name if rater else None), secret


def hand_out(
    connection: Connection,
    project_id: int,
    now: datetime,
    *,
    by: TokenRole,
    role: TokenRole,
    name: str | None,
    rater: str | None,
) -> tuple[Token, str]:
    """Make a project's token as `create` does, if a token of the role `by` may."""
    _check_handed_out(by, role)
    if name and by != "admin":
        _check_passes_for_no_admin(connection, name)
    owner = None if rater is None else keep(connection, project_id, rater)
    return create(connection, role, project_id, name, now, owner)


def withdraw(connection: Connection, project_id: int, token_id: int, now: datetime, *, by: TokenRole) -> None:
    """Revoke a project's token, if a token of the role `by` may."""
    this = tokens.c.id == token_id, tokens.c.project_id == project_id
    if role := connection.scalar(select(tokens.c.role).where(*this)):
        _check_handed_out(by, role)
    revoke(connection, project_id, token_id, now)


def _check_handed_out(by: TokenRole, role: TokenRole) -> None:
    if role not in handed_out_by(by):
        raise ForbiddenError(f"Only the admin token may make or revoke a token with the role {role}.")


def _check_passes_for_no_admin(connection: Connection, name: str) -> None:
    of_admins = {look_alike_key(token.name) for token in valid(connection, None) if token.name}
    if _is_reserved(name) or look_alike_key(name) in of_admins:
        raise InvalidInputError(
            f"A token called {quoted(name)} could be taken for the admin's, or for another token. Give it another name."
        )


def find(connection: Connection, secret: str) -> tuple[Token, Project | None] | None:
    """Return the token with this secret and its project, or None if it is unknown or revoked."""
    row = connection.execute(_WITH_PROJECT_BY_DIGEST, {"digest": digest_of(secret)}).mappings().first()
    if row is None:
        return None
    token = Token(**{column.name: row[column] for column in _VALID.selected_columns})
    return token, None if token.project_id is None else projects.from_row(row)


def valid(connection: Connection, project_id: int | None) -> list[Token]:
    """Return a project's valid tokens, or with None the admin's."""
    query = _VALID.where(tokens.c.project_id == project_id).order_by(tokens.c.id)
    return [Token(**row._asdict()) for row in connection.execute(query)]


def revoke(connection: Connection, project_id: int | None, token_id: int, now: datetime) -> None:
    this = (tokens.c.id == token_id, tokens.c.project_id == project_id, tokens.c.revoked_at.is_(None))
    if not connection.execute(update(tokens).where(*this).values(revoked_at=now)).rowcount:
        raise NotFoundError(f"There is no valid token with id {token_id} here.")
