"""Signing in and out."""

from fastapi import Request, Response

from kappawatch.api.access import CurrentRuntime, identify
from kappawatch.dashboard import sessions
from kappawatch.dashboard.access import OpenRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.links import OWN_PAGE, local_path
from kappawatch.dashboard.rendering import page, redirect

router = page_router(OpenRoute)

_FORM_BYTES = 64 * 2**10  # anyone may post here


@router.get("/sign-in")
def sign_in_page(request: Request, runtime: CurrentRuntime, next: str | None = None) -> Response:
    with runtime.database.read() as connection:
        if sessions.find(runtime, connection, request):
            return redirect(request, local_path(next) or "/")
    return page("sign_in.html", next=local_path(next), refusal=None)


@router.post("/sign-in", max_body_size=_FORM_BYTES)
def sign_in(request: Request, runtime: CurrentRuntime, fields: Fields) -> Response:
    token, wanted = (fields.get("token") or "").strip(), local_path(fields.get("next"))
    with runtime.database.read() as connection:
        caller = identify(runtime, connection, token)
    if caller is None:
        return page("sign_in.html", 401, next=wanted, refusal="This token is unknown or has been revoked.")
    if caller.role == "ingest":
        refusal = "This token can only send labels. Sign in with one of another role."
        return page("sign_in.html", 403, next=wanted, refusal=refusal)
    if caller.role == "rater" and not (wanted or "").startswith(f"{OWN_PAGE}?"):
        wanted = OWN_PAGE
    response = redirect(request, wanted or "/")
    sessions.begin(runtime, request, response, token)
    return response


@router.post("/sign-out")
def sign_out(request: Request, runtime: CurrentRuntime) -> Response:
    response = redirect(request, "/sign-in")
    sessions.end(runtime, request, response)
    return response
