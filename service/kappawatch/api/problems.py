"""Turns every error into an RFC 9457 problem document."""

import errno
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kappawatch.domain import errors, limits
from kappawatch.domain.fields import cause_of
from kappawatch.store.db.database import UNAVAILABLE

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_ERRORS_SHOWN = 50
_STATUS = {
    errors.InvalidInputError: 422,
    errors.TooLargeError: 413,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.BusyError: 429,
    errors.SetupError: 503,
}


class FieldError(BaseModel):
    row: int | None = Field(default=None, description="The label's index in its batch, counted from 0.")
    field: str
    cause: str


class Problem(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    detail: str = Field(examples=['There is no project "reviews".'])
    errors: list[FieldError] | None = None


def problem(
    status: int, detail: str, causes: list[FieldError] | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=_encodable(detail), errors=causes)
    if status in (429, 503):
        headers = {"Retry-After": "5", **(headers or {})}
    return Response(body.model_dump_json(exclude_none=True), status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    for kind in (
        errors.KappawatchError,
        RequestValidationError,
        HTTPException,
        ClientDisconnect,
        *UNAVAILABLE,
        Exception,
    ):
        app.add_exception_handler(kind, _handle)


async def _handle(request: Request, error: Exception) -> Response:
    """Reply without a thread, since slow requests may hold them all."""
    return reply_to(request, error)


def reply_to(request: Request, error: Exception) -> Response:
    """Return the problem document for an error."""
    if _disk_is_full(error):
        logger.error("The disk is full.")
        return problem(503, "The server's disk is full. Send the request again when there is room.")
    if isinstance(error, RequestValidationError):
        return _invalid_request(request, error)
    if isinstance(error, errors.BadRowsError):
        rows = [FieldError(**row._asdict()) for row in error.problems[:_ERRORS_SHOWN]]
        return problem(422, str(error), rows)
    if isinstance(error, errors.KappawatchError):
        return problem(next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400), str(error))
    if isinstance(error, HTTPException) and error.status_code == 413:  # a body that came in chunks
        return _too_large()
    if isinstance(error, HTTPException):
        return problem(error.status_code, str(error.detail), headers=error.headers)
    if isinstance(error, ClientDisconnect):
        return problem(400, "The body was cut short.")
    if isinstance(error, UNAVAILABLE):
        logger.error("The database is unavailable: %s", getattr(error, "orig", error))
        return problem(503, "The database is unavailable. Send the request again in a moment.")
    return problem(500, "Something went wrong in kappawatch. Its log has the details.")


def _too_large() -> Response:
    limit = f"{limits.BODY_BYTES >> 20} MiB, or {limits.UPLOAD_BYTES >> 20} MiB for a file import"
    return problem(413, f"The body is too large. The limit is {limit}.")


def _disk_is_full(error: Exception) -> bool:
    """Return whether the error comes of a full disk, as it may when uploads and CSV lists pass through files.

    FastAPI blames the caller for any error while it reads a form, so that error's cause is looked at.
    """
    cause = error.__cause__ if isinstance(error, HTTPException) else error
    if isinstance(cause, FileNotFoundError):  # Python tries a folder by writing to it
        return "No usable temporary directory" in str(cause)  # it has no type or code of its own
    return isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    """Return a problem that names fields and causes, but never repeats the input, which may be a secret."""
    details: list[Any] = list(error.errors())
    first = details[0]
    if first["type"] == "json_invalid":
        return problem(400, f"The body is not valid JSON: {first['ctx']['error']}, at character {first['loc'][1]}.")
    if isinstance(error.body, bytes):
        return problem(415, "Send the body as JSON, with the header Content-Type: application/json.")
    if first["type"] == "too_long" and first["loc"] == ("body", "labels"):
        return problem(413, f"A batch holds at most {limits.BATCH_LABELS:,} labels. Nothing was stored.")
    if all(detail["loc"][:2] == ("body", "labels") and len(detail["loc"]) > 2 for detail in details):
        rows = [errors.RowProblem(each["loc"][2], _path(each["loc"][3:]), cause_of(each)) for each in details]
        return reply_to(request, errors.BadRowsError(rows))
    causes = [
        FieldError(field=_path(detail["loc"][1:] or detail["loc"]), cause=_encodable(cause_of(detail)))
        for detail in details[:_ERRORS_SHOWN]
    ]
    return problem(422, f"{causes[0].field}: {causes[0].cause}", causes)


def _path(location: tuple[int | str, ...]) -> str:
    return _encodable(".".join(map(str, location)))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()[: limits.TEXT_LENGTH]


class BodyLimitProblems:
    """Starlette refuses a body past its limit in plain text, from outside the exception handlers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def send_as_problem(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == 413 and Headers(raw=message["headers"]).get("content-type") != MEDIA_TYPE:
                replaced = True
                await _too_large()(scope, receive, send)
            elif not replaced:
                await send(message)

        await self._app(scope, receive, send_as_problem)
