"""Who is signed in. The cookie holds the token encrypted, so revoking the token ends the session at once."""

from dataclasses import dataclass
from datetime import timedelta

from fastapi import Request, Response
from pydantic import BaseModel
from sqlalchemy import Connection

from kappawatch.api.access import Caller, identify
from kappawatch.domain import clock
from kappawatch.domain.errors import SetupError
from kappawatch.runtime import Runtime
from kappawatch.store.projects import sessions

COOKIE = "kappawatch_session"
LIFETIME = timedelta(days=14)


class Notice(BaseModel):
    """What a form has done, shown once on the page that follows."""

    text: str
    details: list[str] = []
    secret: str | None = None
    failed: bool = False
    # Whoever leaves a slow form may get its notice on another project's page.
    project_slug: str | None = None
    project_title: str | None = None


@dataclass(frozen=True)
class Session:
    id: str
    caller: Caller
    encrypted_notice: str | None


def begin(runtime: Runtime, request: Request, response: Response, token: str) -> None:
    now = clock.now()
    with runtime.database.write() as connection:
        session_id = sessions.begin(connection, now, now + LIFETIME)
    # Behind a proxy that ends TLS, only the browser's Origin tells that it came over https.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https://")
    response.set_cookie(
        COOKIE,
        runtime.vault.encrypt(f"{session_id} {token}"),
        max_age=int(LIFETIME.total_seconds()),
        secure=secure,
        httponly=True,
        samesite="lax",  # not strict, or a link in an alert would arrive signed out
    )


def find(runtime: Runtime, connection: Connection, request: Request) -> Session | None:
    cookie = request.cookies.get(COOKIE)
    if not cookie or not cookie.isascii():
        return None
    try:
        session_id, _, token = runtime.vault.decrypt(cookie).partition(" ")
    except SetupError:  # made with another key
        return None
    stored = sessions.find(connection, session_id, clock.now())
    caller = identify(runtime, connection, token)
    return Session(stored.id, caller, stored.encrypted_notice) if stored and caller else None


def end(runtime: Runtime, request: Request, response: Response) -> None:
    with runtime.database.write() as connection:
        if session := find(runtime, connection, request):
            sessions.end(connection, session.id)
    response.delete_cookie(COOKIE)


def leave_notice(runtime: Runtime, session: Session, notice: Notice) -> None:
    encrypted = runtime.vault.encrypt(notice.model_dump_json())
    with runtime.database.write() as connection:
        sessions.set_notice(connection, session.id, encrypted)


def take_notice(runtime: Runtime, session: Session) -> Notice | None:
    if session.encrypted_notice is None:
        return None
    with runtime.database.write() as connection:
        sessions.set_notice(connection, session.id, None)
    return Notice.model_validate_json(runtime.vault.decrypt(session.encrypted_notice))
