"""Puts the API together."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.types import ASGIApp

from kappawatch.api import openapi, problems
from kappawatch.api.lanes import Lanes
from kappawatch.api.routes import (
    alerts,
    channels,
    exports,
    final,
    health,
    imports,
    items,
    labels,
    markers,
    metrics,
    own,
    planning,
    projects,
    scores,
    sources,
    tokens,
)
from kappawatch.api.traffic import Traffic
from kappawatch.domain import limits
from kappawatch.runtime import Runtime

_ROUTERS = (
    labels.router,
    sources.router,
    imports.router,
    scores.router,
    items.router,
    final.router,
    exports.router,
    own.router,
    alerts.router,
    markers.router,
    planning.router,
    planning.per_project,
    projects.router,
    projects.per_project,
    channels.router,
    tokens.per_project,
    tokens.router,
)


class _Api(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        traffic: Traffic = self.state.traffic
        return traffic.watch(problems.BodyLimitProblems(super().build_middleware_stack()))

    def openapi(self) -> dict[str, Any]:
        return self.openapi_schema or openapi.completed(super().openapi())


def create_app(runtime: Runtime) -> FastAPI:
    app = _Api(
        title="kappawatch",
        summary="Watches inter-annotator agreement.",
        version=version("kappawatch"),
        max_body_size=limits.BODY_BYTES,
        strict_content_type=False,  # it guards against cross-site posts, which cannot carry a token
        docs_url=None,  # these two pages load scripts from other hosts
        redoc_url=None,
    )
    app.state.runtime = runtime
    app.state.lanes = Lanes(runtime.database)
    app.state.traffic = Traffic()
    problems.install(app)
    app.include_router(health.router)
    app.include_router(metrics.router)
    for router in _ROUTERS:
        app.include_router(router, prefix="/api/v1")
    return app
