"""Adds the dashboard to the API."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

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


def create_app(runtime: Runtime) -> FastAPI:
    app = api.create_app(runtime)
    app.include_router(report_api.router, prefix="/api/v1")
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for status in (404, 405):
        app.add_exception_handler(status, not_found)
    return app
