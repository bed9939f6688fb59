"""Brings a project's labels in line with what its tool lists."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from kappawatch.connectors.registry import CONNECTORS
from kappawatch.connectors.tool_api import RemoteProject, ToolApi, ToolClient, ToolError
from kappawatch.domain import clock
from kappawatch.domain.annotations import Changes, Deletion
from kappawatch.domain.clock import from_micros
from kappawatch.domain.errors import ConflictError
from kappawatch.intake import resettling
from kappawatch.runtime import Runtime
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.imports import imports
from kappawatch.store.projects import projects, raters
from kappawatch.store.tools import annotations, sources
from kappawatch.store.tools.sources import Source

ListingProgress = Callable[[int, int], object]  # tasks read, and in all


def fetch(runtime: Runtime, source: Source, api: ToolApi, since: datetime | None, progress: ListingProgress) -> bool:
    """Store the tasks changed `since`, or all of them, and return whether the listing was whole.

    Only a whole listing of all tasks deletes any, and only those that the tool, asked again, says are gone. A tool
    that lists parts of tasks is asked about its annotations instead.
    """
    started = clock.now()
    project = remote_project(source, api)
    display_names = _display_names(api)
    state = _KeptState(runtime, source, api)
    if not api.WHOLE_TASKS and not api.state:
        with runtime.database.read() as connection:
            api.resume(annotations.held_annotations(connection, source.project_id, project.origin, started))
    seen: set[str] = set()  # tasks, or else annotations
    suspects_deletions = since is None
    totals = []
    read = 0
    backfill = backfill_name(source)
    backfill_id = None
    for page in api.pages(project, since, source.text_field):
        if api.WHOLE_TASKS:
            seen.update(task.name for task in page.changes.tasks)
        else:
            seen.update(annotation.id for task in page.changes.tasks for annotation in task.annotations)
        suspects_deletions = suspects_deletions or page.suspects_deletions
        totals.append(page.total)
        if since is None:
            backfill_id = _note_progress(runtime, source, backfill, read, page.total)
        changes = page.changes.with_attributes(source.attribute_fields)
        changes = replace(changes, display_names={**changes.display_names, **display_names})
        if changes != Changes():
            _store(runtime, source, changes, started, whole_tasks=api.WHOLE_TASKS)
        state.save()
        read = len(seen) if page.read is None else page.read
        progress(read, page.total)
    resettling.finish(runtime.database, source.project_id)
    if since is None and totals:
        with runtime.database.write() as connection:
            projects.lock(connection, source.project_id)
            sources.change(connection, source.id, tasks_read=read)
            if backfill_id is not None:
                imports.advance(connection, backfill_id, read, clock.now())
                imports.finish(connection, source.project_id, backfill_id, backfill, clock.now())
    if not api.WHOLE_TASKS:
        if suspects_deletions:
            _delete_confirmed(runtime, source, api, project, seen, started)
            state.save()
        return True
    if not _is_whole(totals, len(seen)):
        return False
    if since is None:
        _delete_missing(runtime, source, api, project, seen, started)
    return True


def backfill_name(source: Source) -> str:
    """Return the name of the import that a source's first listing counts as."""
    connector = CONNECTORS[source.tool]
    return f"{connector.title} {connector.name_of(source.remote_id)}"


def forget_erased_raters(connection: Connection, project_id: int) -> None:
    """Take the erased raters out of what the project's sources keep. The caller holds the lock."""
    for source in sources.of_project(connection, project_id):
        if api := CONNECTORS[source.tool].api:
            state = sources.state_of(connection, source.id)
            kept = api.without_raters(state, partial(raters.erased_among, connection, project_id))
            if kept != state:
                sources.change(connection, source.id, state=kept)


class _KeptState:
    """A client's state and notes, as they were last stored."""

    def __init__(self, runtime: Runtime, source: Source, api: ToolApi) -> None:
        self._runtime = runtime
        self._source = source
        self._api = api
        self._saved = dict(api.state), source.notes

    def save(self) -> None:
        """Store them if they have changed."""
        state, notes = dict(self._api.state), self._api.notes()
        if (state, notes) != self._saved:
            project_id = self._source.project_id
            with self._runtime.database.write() as connection:
                projects.lock(connection, project_id)
                kept = self._api.without_raters(state, partial(raters.erased_among, connection, project_id))
                sources.change(connection, self._source.id, state=kept, notes=notes)
        self._saved = state, notes  # even if they are equal: the very same objects compare at once


def _is_whole(totals: list[int], tasks_seen: int) -> bool:
    """Return whether the listing held every task that there was when it began, judging by each page's count.

    New tasks join its end and shift nothing. A deletion shifts the pages, so that a task may be passed over.
    """
    never_shrank = totals == sorted(totals)
    return bool(totals) and never_shrank and tasks_seen >= totals[0]


def _note_progress(runtime: Runtime, source: Source, backfill: str, read: int, total: int) -> int | None:
    """Record how far a listing of all tasks has come, and return the id of its import if it is the first.

    The first listing counts as an import, so that no alert rests on a part of it.
    """
    with runtime.database.write() as connection:
        projects.lock(connection, source.project_id)
        sources.change(connection, source.id, tasks_read=read, tasks_total=total)
        if source.last_reconcile_at:
            return None
        import_id = imports.begin(connection, source.project_id, f"source {source.id}", backfill, total, clock.now())
        if import_id is not None:
            imports.advance(connection, import_id, read, clock.now())
        return import_id


def remote_project(source: Source, api: ToolClient) -> RemoteProject:
    """Return the project that the source follows. Raise `ToolError` if the tool no longer has it."""
    project = api.project(source.remote_id or "")
    if project is None or project.created_at != source.remote_created_at:
        connector = CONNECTORS[source.tool]
        raise ToolError(
            f"{connector.title} no longer has the {connector.name_of(source.remote_id)}, or hides it from our "
            "token. Its labels are kept here. If it was deleted, disconnect the source."
        )
    return project


def _display_names(api: ToolApi) -> dict[str, str]:
    try:
        return api.display_names()
    except ToolError as error:
        if error.status == 403:  # a token may see labels and not the list of users
            return {}
        raise


def _delete_missing(
    runtime: Runtime, source: Source, api: ToolApi, project: RemoteProject, seen: set[str], started: datetime
) -> None:
    with runtime.database.read() as connection:
        ours = annotations.labeled_tasks(connection, source.project_id, project.origin, started)
    gone = []
    for task in ours:
        if task.name not in seen:
            created_at = from_micros(task.created_at) if task.exact else None
            theirs = api.task_created_at(task.tool_id or task.name)
            # Its id may have gone to a task of another project.
            if theirs is None or (created_at and theirs != created_at):
                gone.append(Deletion("task", task.name, created_at))
    if gone:
        remote_project(source, api)  # a project that has just been deleted has no tasks either
        _store(runtime, source, Changes(deletions=gone), None)


def _delete_confirmed(
    runtime: Runtime, source: Source, api: ToolApi, project: RemoteProject, seen: set[str], started: datetime
) -> None:
    """Delete those of the annotations that the listing did not show which the tool says are gone."""
    with runtime.database.read() as connection:
        ours = annotations.held_annotations(connection, source.project_id, project.origin, started)
    if gone := [Deletion("annotation", name, ours[name]) for name in api.deleted_annotations(ours.keys() - seen)]:
        remote_project(source, api)  # a project that has just been deleted has no annotations either
        _store(runtime, source, Changes(deletions=gone), None)


def _store(
    runtime: Runtime, source: Source, changes: Changes, listed_at: datetime | None, *, whole_tasks: bool = True
) -> None:
    for part in changes.slices():
        with short_transaction(runtime.database, source.project_id) as connection:
            if sources.find_by_id(connection, source.id) is None:
                raise ConflictError("The source has been disconnected.")
            annotations.apply(
                connection, source.project_id, part, clock.now(), listed_at=listed_at, whole_tasks=whole_tasks
            )
