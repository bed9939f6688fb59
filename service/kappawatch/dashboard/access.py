"""Who may open which page. The checks run before the body is read, and every error becomes a page."""

import logging
from collections.abc import Callable, Container, Coroutine
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute

from kappawatch.api.access import Caller, project_for
from kappawatch.api.problems import Problem, reply_to
from kappawatch.dashboard import flag_words, health, sessions
from kappawatch.dashboard.links import OWN_PAGE, Links
from kappawatch.dashboard.rendering import page, redirect
from kappawatch.dashboard.visits import ProjectVisit, Visit
from kappawatch.domain.errors import KappawatchError
from kappawatch.domain.fields import plain_cause_of
from kappawatch.runtime import Runtime
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.tokens import TokenRole

logger = logging.getLogger(__name__)

_READS = ("GET", "HEAD")


class OpenRoute(APIRoute):
    """A route that needs no session, for signing in and out."""

    def admit(self, request: Request) -> Response | None:
        """Return None to let the request in. To turn it away, raise or return a reply."""
        if request.method not in _READS and _from_our_page(request) is False:
            raise _cross_site()
        return None

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            try:
                return await run_in_threadpool(self.admit, request) or await handle(request)
            except Exception as error:
                return await run_in_threadpool(_error_page, request, error)

        return guarded


class SignedInRoute(OpenRoute):
    """A read token may look at its own project, and a manage token may post there too. A rater's may do neither."""

    role_to_look: TokenRole = "read"
    role_to_post: TokenRole = "manage"

    def admit(self, request: Request) -> Response | None:
        runtime: Runtime = request.app.state.runtime
        posting = request.method not in _READS
        if posting and not _from_our_page(request):
            raise _cross_site()
        with runtime.database.read() as connection:
            session = sessions.find(runtime, connection, request)
            if session is None:
                return redirect(request, _sign_in_link(request, posting=posting))
            request.state.visit = Visit(request, runtime, session)
            if session.caller.role == "rater" and request.url.path == "/":
                return redirect(request, OWN_PAGE)
            needed = self.role_to_post if posting else self.role_to_look
            # The frame of a project's pages, an error's too, tells of its alerts and imports.
            if (slug := request.path_params.get("slug")) and session.caller.may("read"):
                project = project_for(connection, session.caller, slug)
                # Taken before the page is, so that a change in between costs a refresh rather than goes unseen.
                state = health.of_project(connection, project)
                links = _links_keeping_the_view(project, state.questions, request)
                request.state.visit = ProjectVisit(request, runtime, session, project, state, links)
        if not session.caller.may(needed):
            raise _wrong_role(session.caller, needed)
        return None


class ManageRoute(SignedInRoute):
    role_to_look = "manage"


class AdminRoute(SignedInRoute):
    """For making projects, and for whatever sets or shows an address that the service calls."""

    role_to_look = role_to_post = "admin"


class RaterRoute(SignedInRoute):
    role_to_look = role_to_post = "rater"


def page_router(route: type[OpenRoute] = SignedInRoute, prefix: str = "") -> APIRouter:
    return APIRouter(route_class=route, prefix=prefix, include_in_schema=False)


def _links_keeping_the_view(project: Project, questions: Container[str | None], request: Request) -> Links:
    """Return links with the address's question and window, even for a page that uses neither."""
    question = request.query_params.get("question")
    is_recent = request.query_params.get("window") == "recent"
    return Links(project.slug, question if question in questions else None, "recent" if is_recent else "all")


def _from_our_page(request: Request) -> bool | None:
    """Return whether the request came from one of our pages, or None if the client does not say, as browsers do.

    SameSite alone would let in other ports of this host.
    """
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    if origin := request.headers.get("origin"):  # browsers send the other only over https and to localhost
        public = urlsplit(request.app.state.runtime.settings.public_url or "")
        host = request.headers.get("host")
        return origin in (f"http://{host}", f"https://{host}", f"{public.scheme}://{public.netloc}")
    return None


def _wrong_role(caller: Caller, needed: TokenRole) -> HTTPException:
    return HTTPException(403, f"This needs a token with the role {needed}. Yours has the role {caller.role}.")


def _cross_site() -> HTTPException:
    return HTTPException(403, "This form was not sent from a page of kappawatch, so nothing was changed.")


def _sign_in_link(request: Request, *, posting: bool) -> str:
    wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
    return "/sign-in" if posting or wanted == "/" else f"/sign-in?{urlencode({'next': wanted})}"


def not_found(request: Request, error: Exception) -> Response:
    """Return a page for a person who has mistyped an address or opened a form's, and the API's reply for a program."""
    if request.url.path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return reply_to(request, error)
    return _error_page(request, HTTPException(404, "There is no page at this address."))


def _error_page(request: Request, error: Exception) -> Response:
    """Return the API's problem document for this error as a page."""
    problem = Problem.model_validate_json(bytes(reply_to(request, error).body))
    if problem.status == HTTPStatus.INTERNAL_SERVER_ERROR:
        logger.error("The page %s failed", request.url.path, exc_info=error)
    problem.detail = _in_a_pages_words(error, problem)
    visit = getattr(request.state, "visit", None)
    return page("error.html", problem.status, problem=problem, **(visit.frame() if visit else {}))


def _in_a_pages_words(error: Exception, problem: Problem) -> str:
    if isinstance(error, KappawatchError):
        return flag_words.for_forms(error.on_a_page or problem.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["loc"][0] != "body":
            return f"This address is not right: its “{first['loc'][-1]}” {plain_cause_of(first)}."
    elif problem.status != HTTPStatus.BAD_REQUEST:
        return problem.detail
    return "The form could not be read. Load the page again."
