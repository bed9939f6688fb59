"""Adds the dashboard to the API."""

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from kappawatch.api import app as api
from kappawatch.dashboard import report_api
from kappawatch.dashboard.access import not_found
from kappawatch.dashboard.pages import (
    alerts,
    channels,
    downloads,
    export,
    items,
    next_items,
    own,
    planner,
    previews,
    projects,
    removal,
    report,
    review,
    settings,
    sign_in,
    sources,
    subjects,
    subsets,
)
from kappawatch.dashboard.rendering import STATIC
from kappawatch.runtime import Runtime

ROUTERS = (
    sign_in.router,
    own.router,
    projects.router,
    projects.admin_router,
    subjects.router,
    subsets.router,
    items.router,
    next_items.router,
    review.router,
    export.router,
    downloads.router,
    report.router,
    alerts.router,
    planner.router,
    sources.router,
    previews.router,
    sources.admin_router,
    settings.router,
    removal.router,
    removal.admin_router,
    channels.router,
)


class _CheckedStaticFiles(StaticFiles):
    """Has browsers check for a newer file if its address names no version, as in one script's import of another."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if not scope["query_string"]:
            response.headers["Cache-Control"] = "no-cache"
        return response


def create_app(runtime: Runtime) -> FastAPI:
    app = api.create_app(runtime)
    app.include_router(report_api.router, prefix="/api/v1")
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", _CheckedStaticFiles(directory=STATIC))
    for status in (404, 405):
        app.add_exception_handler(status, not_found)
    return app
