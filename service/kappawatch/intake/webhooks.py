"""Takes the tools' webhooks. What is too large to store within their timeout is committed to a backlog."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from kappawatch.connectors import payloads
from kappawatch.connectors.argilla import webhook as argilla
from kappawatch.connectors.label_studio import webhook as label_studio
from kappawatch.domain import limits
from kappawatch.domain.annotations import Changes, Tool
from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.platform import json_size
from kappawatch.runtime import Runtime
from kappawatch.store.db.turns import turn
from kappawatch.store.projects import faults, projects
from kappawatch.store.tools import annotations, backlog, installations, sources
from kappawatch.store.tools.sources import Source

NO_PAYLOAD = "label-studio webhook"
_NO_PAYLOAD_MESSAGE = (
    'Label Studio\'s webhook arrives without its payload, so it brings no labels. Turn on "Send payload" under the '
    "project's Settings > Webhooks."
)
OTHER_INSTALLATION = "label-studio installation"
_OTHER_INSTALLATION_MESSAGE = (
    "Webhooks from a newer Label Studio project use the ids of tasks or annotations that an earlier one left here, as "
    "after a new installation. They are refused, so that the earlier labels stay. Send them to a project of their own, "
    "import their export there, and disconnect this source."
)
_DATASET_DELETED = "The dataset has been deleted in Argilla. Its labels are kept here."


def from_label_studio(runtime: Runtime, project_id: int, body: bytes, now: datetime) -> None:
    with runtime.database.read() as connection:
        source = sources.find(connection, project_id, "label-studio")
    url, text_field = (source.url, source.text_field) if source else (None, None)
    with _shown_if_refused(runtime, project_id, "label-studio", now):
        event = label_studio.read(_load(body), url=url, text_field=text_field)
        if event is not None:
            _check_installation(runtime, project_id, source, event, now)
            _store(runtime, project_id, "label-studio", event.changes, now)
            return
    with runtime.database.write() as connection:
        faults.report(connection, project_id, NO_PAYLOAD, _NO_PAYLOAD_MESSAGE, now)
        error = {"last_error": _NO_PAYLOAD_MESSAGE, "last_error_at": now}
        sources.put(connection, project_id, "label-studio", last_event_at=now, **error)


def _check_installation(
    runtime: Runtime, project_id: int, source: Source | None, event: label_studio.Event, now: datetime
) -> None:
    """A source follows the first project that it hears from, whose events need no check from then on."""
    remote, followed = event.project, source.remote_created_at if source else None
    if remote is None or remote.created_at == followed:
        return
    with runtime.database.read() as connection:
        foreign = installations.replaces_older(connection, project_id, event.changes, remote.created_at)
        is_first = followed is None and not installations.holds_older(connection, project_id, remote.created_at)
    if foreign:
        with runtime.database.write() as connection:
            faults.report(connection, project_id, OTHER_INSTALLATION, _OTHER_INSTALLATION_MESSAGE, now)
        raise InvalidInputError(_OTHER_INSTALLATION_MESSAGE)
    if is_first:
        with runtime.database.write() as connection:
            projects.lock(connection, project_id)
            remembered = {"remote_id": remote.id, "remote_created_at": remote.created_at}
            sources.put(connection, project_id, "label-studio", **remembered)


def signed_by_argilla(runtime: Runtime, source: Source, body: bytes, headers: Mapping[str, str]) -> bool:
    return source.secret is not None and argilla.is_signed(body, headers, runtime.vault.decrypt(source.secret))


def from_argilla(runtime: Runtime, source: Source, body: bytes, now: datetime) -> None:
    """The caller has checked the signature."""
    with _shown_if_refused(runtime, source.project_id, "argilla", now):
        event = argilla.read(_load(body), source.remote_id or "", url=source.url, text_field=source.text_field)
        if event and event.dataset_deleted:
            with runtime.database.write() as connection:
                sources.change(connection, source.id, last_event_at=now, last_error=_DATASET_DELETED, last_error_at=now)
        elif event:
            _store(runtime, source.project_id, "argilla", event.changes, now)


def catch_up(runtime: Runtime, source_id: int) -> None:
    """The backlog job. It is apart from reconciling, so that labels never wait for a tool's API."""
    with runtime.database.read() as connection:
        source = sources.find_by_id(connection, source_id)
    if source:
        work_off_backlog(runtime, source)


def work_off_backlog(runtime: Runtime, source: Source) -> None:
    while True:
        with runtime.database.read() as connection:
            if not backlog.has_any(connection, source.id):
                return
        with turn(runtime.database, source.project_id) as connection:
            if taken := backlog.take(connection, source.id):
                annotations.apply(connection, source.project_id, *taken)


def _load(body: bytes) -> object:
    json_size.check(body, values=limits.WEBHOOK_VALUES, containers=limits.WEBHOOK_CONTAINERS)
    return payloads.load(body)


def _store(runtime: Runtime, project_id: int, tool: Tool, changes: Changes, now: datetime) -> None:
    first, *rest = changes.slices()
    packed = backlog.pack(rest)
    with runtime.database.write() as connection:
        projects.lock(connection, project_id)
        backlog.add(connection, sources.note_event(connection, project_id, tool, now), packed, now)
        if tool == "label-studio" and changes != Changes():
            faults.clear(connection, project_id, NO_PAYLOAD)
        annotations.apply(connection, project_id, first, now)


@contextmanager
def _shown_if_refused(runtime: Runtime, project_id: int, tool: Tool, now: datetime) -> Iterator[None]:
    """A tool shows our reply to nobody, so a refusal becomes the source's last error."""
    try:
        yield
    except (InvalidInputError, TooLargeError) as error:
        with runtime.database.write() as connection:
            projects.lock(connection, project_id)
            sources.put(connection, project_id, tool, last_error=f"A webhook was refused. {error}", last_error_at=now)
        raise
