"""The reconcile job. Webhooks alone lose labels: some are never sent, and some tools repeat none."""

from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import Connection

from kappawatch.connectors.feed_api import FeedApi
from kappawatch.connectors.registry import CONNECTORS
from kappawatch.connectors.tool_api import OVERLAP, ToolApi, ToolClient, ToolError
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError, KappawatchError
from kappawatch.intake import feeds, listings
from kappawatch.intake.listings import ListingProgress
from kappawatch.platform import retries
from kappawatch.runtime import Runtime
from kappawatch.store.projects import faults, projects
from kappawatch.store.tools import sources
from kappawatch.store.tools.sources import Source

INTERVAL = timedelta(seconds=30)
FAILURES_FOR_FAULT = 3  # in a row; a restart of the tool is no fault
_LONGEST_WAIT = timedelta(minutes=10)
_REST = 20  # a listing of every task is followed by a rest of this many times its length, to spare the tool


def reconcile(runtime: Runtime, source_id: int) -> None:
    """Reconcile a source if it is due."""
    with runtime.database.read() as connection:
        source = sources.find_by_id(connection, source_id)
    if source and source.reconcile_due_at and source.reconcile_due_at <= clock.now():
        with suppress(KappawatchError):  # it is on record
            run(runtime, source)


def request(connection: Connection, source: Source, now: datetime) -> None:
    """Make a listing of every task due at once."""
    require_api(source)
    sources.change(connection, source.id, reconcile_due_at=now, full_due_at=None)


def require_api(source: Source) -> None:
    """Raise `ConflictError` unless we can call the source's API."""
    if source.token is None:
        raise ConflictError("This source only sends webhooks. Connect it with its address and a token first.")


def open_api(runtime: Runtime, source: Source, *, retry: bool = False) -> ToolClient:
    """Return a client for the API of a source that has an address and a token."""
    assert source.url and source.token
    api = CONNECTORS[source.tool].open_api(source.url, runtime.vault.decrypt(source.token), retry=retry)
    api.options = api.OPTIONS.model_validate(source.options)
    api.last_listed_at = source.last_reconcile_at
    with runtime.database.read() as connection:
        api.state = sources.state_of(connection, source.id)
    return api


def fault_name(tool: str) -> str:
    """Return the name of the fault that failing reconciles raise."""
    return f"{tool} reconcile"


def run(runtime: Runtime, source: Source, progress: ListingProgress = lambda *_: None) -> None:
    """Reconcile now, and record how it went. The caller holds the job's lock."""
    if CONNECTORS[source.tool].has_feed:
        _poll_feed(runtime, source)
    else:
        _list_tasks(runtime, source, progress)


def _read_under_lock(connection: Connection, source: Source) -> Source:
    """Lock the project, and return the source as it is now, since the last reconcile may have changed it."""
    projects.lock(connection, source.project_id)
    return sources.find_by_id(connection, source.id) or source


def _poll_feed(runtime: Runtime, source: Source) -> None:
    started = clock.now()
    with runtime.database.write() as connection:
        source = _read_under_lock(connection, source)
        sources.change(connection, source.id, reconcile_due_at=started + INTERVAL)
    try:
        with open_api(runtime, source) as api:  # it tries no call again, since the next poll goes on from there
            assert isinstance(api, FeedApi)
            polled = feeds.poll(runtime, source, api, INTERVAL)
    except Exception as error:
        _record_failure(runtime, source, error)
        raise
    with runtime.database.write() as connection:
        faults.clear(connection, source.project_id, fault_name(source.tool))
        # Even a listing that has been asked for meanwhile waits, so that the tool's limit on calls holds.
        sources.change(connection, source.id, failures=0, reconcile_due_at=clock.now() + polled.pause)
        if polled.has_everything:
            sources.change(connection, source.id, last_reconcile_at=started)


def _list_tasks(runtime: Runtime, source: Source, progress: ListingProgress) -> None:
    started = clock.now()
    claim = started + INTERVAL  # if this process dies, the source is due again then
    with runtime.database.write() as connection:
        source = _read_under_lock(connection, source)
        full = source.full_due_at is None or source.full_due_at <= started
        # It is never None during a run, unless `request` asks for another.
        sources.change(connection, source.id, reconcile_due_at=claim, full_due_at=source.full_due_at or started)
    connector = CONNECTORS[source.tool]
    lists_changes = connector.api is not None and issubclass(connector.api, ToolApi) and connector.api.LISTS_CHANGES
    if not full and not lists_changes:
        return
    since = None if full or source.last_reconcile_at is None else source.last_reconcile_at - OVERLAP
    try:
        with open_api(runtime, source, retry=True) as api:
            assert isinstance(api, ToolApi)
            whole = listings.fetch(runtime, source, api, since, progress)
        # Changes shift whenever someone labels, and the overlap of the next listing makes up for that.
        if full and not whole:
            raise ToolError(
                f"{connector.title}'s list of tasks was incomplete or changed while it was read. Its labels were "
                "stored, and deleted tasks will be looked for next time."
            )
    except Exception as error:
        _record_failure(runtime, source, error)
        raise
    _record_success(runtime, source, started, claim, api.FULL_REST, full=full)


def _record_success(
    runtime: Runtime, source: Source, started: datetime, claim: datetime, least_rest: timedelta, *, full: bool
) -> None:
    now = clock.now()
    with runtime.database.write() as connection:
        faults.clear(connection, source.project_id, fault_name(source.tool))
        current = sources.find_by_id(connection, source.id)
        sources.change(connection, source.id, last_reconcile_at=started, failures=0)
        # Either time stays if another listing has been asked for meanwhile.
        if current and current.reconcile_due_at == claim:
            sources.change(connection, source.id, reconcile_due_at=now + INTERVAL)
        if current and current.full_due_at and full:
            rest = max(_REST * (now - started), least_rest)
            sources.change(connection, source.id, full_due_at=now + rest)


def _record_failure(runtime: Runtime, source: Source, cause: Exception) -> None:
    now = clock.now()
    message = str(cause) if isinstance(cause, KappawatchError) else "Something went wrong. The log has the details."
    failures = source.failures + 1
    due_at = now + min(INTERVAL * failures, _LONGEST_WAIT)
    if isinstance(cause, ToolError) and cause.retry_after:
        due_at = max(due_at, now + min(cause.retry_after, retries.LONGEST_RETRY_AFTER))
    with runtime.database.write() as connection:
        projects.lock(connection, source.project_id)
        if sources.find_by_id(connection, source.id) is None:
            return
        error = {"last_error": message, "last_error_at": now}
        sources.change(connection, source.id, failures=failures, reconcile_due_at=due_at, **error)
        if failures >= FAILURES_FOR_FAULT:
            title = CONNECTORS[source.tool].title
            fault = f"Reconciling with {title} keeps failing, so labels may be missing. {message}"
            faults.report(connection, source.project_id, fault_name(source.tool), fault, now)
