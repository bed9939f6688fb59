"""Keeps slow requests from holding up the rest, and above all labels.

Labels and webhooks have threads and connections of their own. Uploads and downloads wait in line without a thread.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, Semaphore, to_thread
from fastapi import Depends, Request

from kappawatch.domain import limits
from kappawatch.store.db.database import Database

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_LABEL_THREADS = 40  # as many as all other requests share


class Lanes:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.label_threads = CapacityLimiter(_LABEL_THREADS)
        self.uploads = Semaphore(limits.UPLOADS_AT_ONCE)
        self.downloads = Semaphore(limits.DOWNLOADS_AT_ONCE)
        database.reserve_connections()


async def run_in_label_lane(
    request: Request, work: Callable[Arguments, Returned], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Returned:
    """Run a part of taking a label or webhook, with a thread and connections that no other request can take."""
    lanes = _lanes(request)

    def run() -> Returned:
        with lanes.database.using_reserve():
            return work(*args, **kwargs)

    return await to_thread.run_sync(run, limiter=lanes.label_threads)


def download_turn(request: Request) -> AbstractAsyncContextManager[object]:
    """Return what a request enters to wait for its turn, if it asks for a whole list or for an export."""
    is_whole_list = request.query_params.get("format") == "csv" or "rows" in request.query_params
    if is_whole_list or request.url.path.endswith((".csv", "/final/export")):
        return _lanes(request).downloads
    return nullcontext()


async def _download_turn(request: Request) -> AsyncIterator[None]:
    async with download_turn(request):
        yield


async def _upload_turn(request: Request) -> AsyncIterator[None]:
    await request.form()  # first, so that a slow sender keeps nobody waiting
    async with _lanes(request).uploads:
        yield


DOWNLOAD_TURN = Depends(_download_turn, scope="function")
UPLOAD_TURN = Depends(_upload_turn, scope="function")


def _lanes(request: Request) -> Lanes:
    lanes: Lanes = request.app.state.lanes
    return lanes
