"""Takes the tools' webhooks. What is too large to store within their timeout is committed to a backlog."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.connectors import payloads
from kappawatch.connectors.base import Connector, SendingProject, SourceSettings, WebhookEvent
from kappawatch.domain import limits
from kappawatch.domain.annotations import Changes
from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.platform import json_size
from kappawatch.runtime import Runtime
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.projects import faults, projects
from kappawatch.store.tools import annotations, backlog, installations, sources
from kappawatch.store.tools.sources import Source


def is_signed(runtime: Runtime, source: Source, connector: Connector, body: bytes, headers: Mapping[str, str]) -> bool:
    """Return whether a call is signed with the source's secret."""
    if connector.signature is None or source.secret is None:
        return False
    return connector.signature.verify(body, headers, runtime.vault.decrypt(source.secret))


def receive(
    runtime: Runtime, project_id: int, source: Source | None, connector: Connector, body: bytes, now: datetime
) -> None:
    """Commit what one call of a tool's webhook tells. The caller has checked its token or signature."""
    assert connector.webhook is not None
    tool = connector.tool
    settings = SourceSettings(source.url, source.remote_id, source.text_field) if source else SourceSettings()
    with _shown_if_refused(runtime, project_id, tool, now):
        event = connector.webhook.read(_load(body), settings)
        if event is None:
            return
        if event.fault or event.notice:
            _record_problem(runtime, project_id, tool, event, now)
            return
        if event.wants_listing:
            _ask_for_listing(runtime, project_id, tool, now)
            return
        if event.project:
            _check_installation(runtime, project_id, connector, source, event.project, event.changes, now)
        _store(runtime, project_id, tool, event.changes.with_attributes(source.attribute_fields if source else []), now)


def clear_faults(connection: Connection, project_id: int, tool: str) -> None:
    """Clear the faults that a tool's webhook has raised."""
    faults.clear(connection, project_id, _webhook_fault(tool))
    faults.clear(connection, project_id, _installation_fault(tool))


def _webhook_fault(tool: str) -> str:
    return f"{tool} webhook"


def _installation_fault(tool: str) -> str:
    return f"{tool} installation"


def _record_problem(runtime: Runtime, project_id: int, tool: str, event: WebhookEvent, now: datetime) -> None:
    with runtime.database.write() as connection:
        projects.lock(connection, project_id)
        if event.fault:
            faults.report(connection, project_id, _webhook_fault(tool), event.fault, now)
        message = event.fault or event.notice
        sources.put(connection, project_id, tool, last_event_at=now, last_error=message, last_error_at=now)


def _ask_for_listing(runtime: Runtime, project_id: int, tool: str, now: datetime) -> None:
    """Make a reconcile due. One that has failed keeps its wait, which the tool may have asked for."""
    with runtime.database.write() as connection:
        projects.lock(connection, project_id)
        source = sources.put(connection, project_id, tool, last_event_at=now)
        if source.token and not source.failures:
            sources.change(connection, source.id, reconcile_due_at=now)


def _check_installation(
    runtime: Runtime,
    project_id: int,
    connector: Connector,
    source: Source | None,
    sender: SendingProject,
    changes: Changes,
    now: datetime,
) -> None:
    """Refuse changes from a second installation of the tool.

    A source follows the first project that it hears from, whose events need no check from then on.
    """
    followed = source.remote_created_at if source else None
    if sender.created_at == followed:
        return
    with runtime.database.read() as connection:
        is_foreign = installations.replaces_older(connection, project_id, changes, sender.created_at)
        is_first = followed is None and not installations.holds_older(connection, project_id, sender.created_at)
    if is_foreign:
        message = (
            f"Webhooks from a newer {connector.title} {connector.project_word} use the ids of tasks or annotations "
            "that an earlier one left here, as after a new installation. They are refused, so that the earlier labels "
            "stay. Send them to a project of their own, import their export there, and disconnect this source."
        )
        with runtime.database.write() as connection:
            faults.report(connection, project_id, _installation_fault(connector.tool), message, now)
        raise InvalidInputError(message)
    if is_first:
        with runtime.database.write() as connection:
            projects.lock(connection, project_id)
            sources.put(
                connection, project_id, connector.tool, remote_id=sender.id, remote_created_at=sender.created_at
            )


def catch_up(runtime: Runtime, source_id: int) -> None:
    """Run the backlog job for a source. It is apart from reconciling, so that labels never wait for a tool's API."""
    with runtime.database.read() as connection:
        source = sources.find_by_id(connection, source_id)
    if source:
        work_off_backlog(runtime, source)


def work_off_backlog(runtime: Runtime, source: Source) -> None:
    """Turn all of a source's backlog into labels, one short transaction at a time."""
    while True:
        with runtime.database.read() as connection:
            if not backlog.has_any(connection, source.id):
                return
        with short_transaction(runtime.database, source.project_id) as connection:
            if taken := backlog.take(connection, source.id):
                annotations.apply(connection, source.project_id, *taken)


def _load(body: bytes) -> object:
    json_size.check(body, values=limits.WEBHOOK_VALUES, containers=limits.WEBHOOK_CONTAINERS)
    return payloads.load(body)


def _store(runtime: Runtime, project_id: int, tool: str, changes: Changes, now: datetime) -> None:
    first, *rest = changes.slices()
    packed = backlog.pack(rest)
    with runtime.database.write() as connection:
        projects.lock(connection, project_id)
        backlog.add(connection, sources.note_event(connection, project_id, tool, now), packed, now)
        if changes != Changes():
            faults.clear(connection, project_id, _webhook_fault(tool))
        annotations.apply(connection, project_id, first, now)


@contextmanager
def _shown_if_refused(runtime: Runtime, project_id: int, tool: str, now: datetime) -> Iterator[None]:
    """Record a refusal as the source's last error, since a tool shows our reply to nobody."""
    try:
        yield
    except (InvalidInputError, TooLargeError) as error:
        with runtime.database.write() as connection:
            projects.lock(connection, project_id)
            sources.put(connection, project_id, tool, last_error=f"A webhook was refused. {error}", last_error_at=now)
        raise
