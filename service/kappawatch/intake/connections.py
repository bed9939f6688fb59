"""Connects a project to a tool, and disconnects it."""

import re
import time
from contextlib import suppress
from typing import NamedTuple

from pydantic import SecretStr

from kappawatch.connectors.argilla.api import dataset_id
from kappawatch.connectors.argilla.webhook import check_secret
from kappawatch.connectors.registry import TOOLS
from kappawatch.connectors.tool_api import Hook, RemoteProject, ToolApi, ToolError
from kappawatch.domain import clock
from kappawatch.domain.annotations import Changes, Tool
from kappawatch.domain.errors import ConflictError, InvalidInputError, KappawatchError, NotFoundError
from kappawatch.intake import reconcile, webhooks
from kappawatch.platform import outbound
from kappawatch.runtime import Runtime
from kappawatch.store.projects import faults, projects, tokens
from kappawatch.store.tools import annotations, backlog, installations, sources
from kappawatch.store.tools.sources import Source

_EVENT_SECONDS = 3  # both tools send the event before they answer


class Connected(NamedTuple):
    source: Source
    webhook_url: str | None  # None if no webhook was asked for
    event_arrived: bool | None


def connect(
    runtime: Runtime,
    slug: str,
    tool: Tool,
    url: str,
    token: str,
    *,
    remote_id: str | None = None,
    text_field: str | None = None,
    webhook: bool = True,
) -> Connected:
    """Creates the project if need be, and registers a webhook in place of any that we registered before.

    `url` is the tool's address, or that of the project's page in it. The backfill is the first reconcile.
    """
    url, remote_id = _split(TOOLS[tool], url, remote_id)
    token = token.strip()
    if not re.fullmatch(r"[!-~]{1,4000}", token):
        raise InvalidInputError("The token is empty, or holds spaces or characters that no token has.")
    with TOOLS[tool](url, token) as api:
        remote = api.project(remote_id)
        if remote is None:
            raise ToolError(f"{api.NAME} at {url} has no {api.PROJECT_WORD} {remote_id} that this token may see.")
        project_id, before = _prepare_project(runtime, slug, tool, remote)
        hook_url = f"{runtime.public_url()}/api/v1/projects/{slug}/webhooks/{tool}" if webhook else None
        hook, ingest_token_id = _register(runtime, project_id, api, remote, hook_url) if hook_url else (None, None)
        # A webhook that the admin made by hand keeps its secret.
        kept_secret = before.secret if before and not before.webhook_id else None
        settings = {
            "url": url,
            "token": runtime.vault.encrypt(token),
            "remote_id": remote.id,
            "remote_created_at": remote.created_at,
            "text_field": text_field,
            "webhook_id": hook.id if hook else None,
            "secret": runtime.vault.encrypt(hook.secret) if hook and hook.secret else kept_secret,
            "ingest_token_id": ingest_token_id,
            "reconcile_due_at": clock.now() + reconcile.INTERVAL,
            "full_due_at": None,
        }
        with runtime.database.write() as connection:
            annotations.apply(connection, project_id, Changes(questions=remote.questions), clock.now())
            source = sources.put(connection, project_id, tool, **settings)
        if before and before.webhook_id:
            with suppress(ToolError):  # the admin may have removed it
                api.remove_webhook(before.webhook_id)
            _revoke(runtime, project_id, before.ingest_token_id)
        arrived = _event_arrives(runtime, source, api, remote, hook) if hook else None
    return Connected(source, hook_url, arrived)


def connect_and_backfill(
    runtime: Runtime,
    slug: str,
    tool: Tool,
    *,
    url: str | None,
    token: SecretStr | None,
    remote_id: str | None,
    text_field: str | None,
    webhook: bool,
    secret: SecretStr | None,
) -> Connected:
    """Connect a tool and make its backfill due or, given only `remote_id` and `secret`, accept a hand-made webhook."""
    if tool == "argilla" and secret and remote_id and not (url or token):
        source = accept_argilla_webhook(runtime, slug, remote_id, secret.get_secret_value(), text_field)
        return Connected(source, webhook_url=None, event_arrived=None)
    if not (url and token) or secret:
        raise InvalidInputError("Send `url` and `token`, or for a webhook made in Argilla `remote_id` and `secret`.")
    connected = connect(
        runtime, slug, tool, url, token.get_secret_value(), remote_id=remote_id, text_field=text_field, webhook=webhook
    )
    return connected._replace(source=reconcile_soon(runtime, connected.source.project_id, tool))


def reconcile_soon(runtime: Runtime, project_id: int, tool: Tool) -> Source:
    """Make a listing of the tool's every task due at once, and return its source."""
    with runtime.database.write() as connection:
        source = sources.get(connection, project_id, tool)
        reconcile.request(connection, source, clock.now())
    return source


def accept_argilla_webhook(runtime: Runtime, slug: str, dataset: str, secret: str, text_field: str | None) -> Source:
    """For a webhook that the admin has made in Argilla by hand."""
    check_secret(secret := secret.strip())
    remote_id, encrypted = dataset_id(dataset), runtime.vault.encrypt(secret)
    with runtime.database.write() as connection:
        projects.create(connection, slug, clock.now())
        project_id = projects.get(connection, slug).id
        projects.lock(connection, project_id)
        before = sources.find(connection, project_id, "argilla")
        if before and before.remote_id != remote_id:
            raise _follows_another(before)
        settings = {"remote_id": remote_id, "secret": encrypted, "text_field": text_field}
        return sources.put(connection, project_id, "argilla", **settings)


def disconnect_tool(runtime: Runtime, project_id: int, tool: Tool) -> None:
    """Disconnect the project's source of this tool. Raise `NotFoundError` if it has none."""
    with runtime.database.read() as connection:
        source = sources.get(connection, project_id, tool)
    disconnect(runtime, source)


def disconnect(runtime: Runtime, source: Source) -> None:
    """The labels stay. Our webhook is removed if the tool answers, and loses its token or secret in any case."""
    remove_webhook(runtime, source)
    _revoke(runtime, source.project_id, source.ingest_token_id)
    webhooks.work_off_backlog(runtime, source)
    with runtime.database.write() as connection:
        projects.lock(connection, source.project_id)
        while taken := backlog.take(connection, source.id):  # of a webhook that came just now
            annotations.apply(connection, source.project_id, *taken)
        faults.clear(connection, source.project_id, reconcile.fault_name(source.tool))
        if source.tool == "label-studio":
            faults.clear(connection, source.project_id, webhooks.NO_PAYLOAD)
            faults.clear(connection, source.project_id, webhooks.OTHER_INSTALLATION)
        sources.remove(connection, source.id)


def remove_webhook(runtime: Runtime, source: Source) -> None:
    """Removes from the tool the webhook that we registered, if the tool answers."""
    if source.token and source.webhook_id:
        with suppress(KappawatchError), reconcile.open_api(runtime, source) as api:
            remote = api.project(source.remote_id or "")
            # In another installation a numbered webhook would be someone else's. Argilla's has a UUID.
            if api.SIGNS or (remote and remote.created_at == source.remote_created_at):
                api.remove_webhook(source.webhook_id)


def _split(kind: type[ToolApi], url: str, remote_id: str | None) -> tuple[str, str]:
    """The tool's address and its project's id."""
    parsed = outbound.parse_url(outbound.check_url(url))
    if parsed.userinfo:
        raise InvalidInputError("The address must hold no user name or password, since it is shown and linked to.")
    in_path = re.search(kind.PROJECT_PATH, parsed.path)
    remote_id = remote_id or (in_path[1] if in_path else None)
    if remote_id is None:
        raise InvalidInputError(
            f"Give the address of the {kind.PROJECT_WORD}'s own page in {kind.NAME}, or its id as well."
        )
    root = parsed.path[: in_path.start()] if in_path else parsed.path
    return str(parsed.copy_with(path=root or "/", query=None, fragment=None)).rstrip("/"), remote_id


def _prepare_project(runtime: Runtime, slug: str, tool: Tool, remote: RemoteProject) -> tuple[int, Source | None]:
    with runtime.database.write() as connection:
        is_new = projects.create(connection, slug, clock.now())
        project_id = projects.get(connection, slug).id
        if is_new:
            projects.change(connection, project_id, {"title": remote.title})
        before = sources.find(connection, project_id, tool)
        is_followed = before is not None and before.remote_created_at is not None
        if not is_followed and installations.holds_older(connection, project_id, remote.created_at):
            raise ConflictError(
                f"This project holds annotations that are older than the {TOOLS[tool].PROJECT_WORD} in "
                f"{TOOLS[tool].NAME}, whose ids could replace them. Connect to a new project."
            )
    if before and (
        before.remote_id not in (None, remote.id) or before.remote_created_at not in (None, remote.created_at)
    ):
        raise _follows_another(before)
    return project_id, before


def _follows_another(source: Source) -> ConflictError:
    kind = TOOLS[source.tool]
    return ConflictError(
        f"This project already follows another {kind.PROJECT_WORD} in {kind.NAME} (id {source.remote_id}). Connect to "
        "a new project, so that their items are not mixed."
    )


def _register(
    runtime: Runtime, project_id: int, api: ToolApi, remote: RemoteProject, url: str
) -> tuple[Hook, int | None]:
    if api.SIGNS:
        return api.add_webhook(remote, url, None), None
    with runtime.database.write() as connection:
        token, secret = tokens.create(connection, "ingest", project_id, f"{api.NAME} webhook", clock.now())
    try:
        return api.add_webhook(remote, url, secret), token.id
    except KappawatchError:
        _revoke(runtime, project_id, token.id)
        raise


def _revoke(runtime: Runtime, project_id: int, token_id: int | None) -> None:
    if token_id is not None:
        with suppress(NotFoundError), runtime.database.write() as connection:  # the admin may have done it
            tokens.revoke(connection, project_id, token_id, clock.now())


def _event_arrives(runtime: Runtime, source: Source, api: ToolApi, remote: RemoteProject, hook: Hook) -> bool:
    try:
        api.provoke_event(remote, hook.id)
    except ToolError:
        return False
    deadline = time.monotonic() + _EVENT_SECONDS
    while time.monotonic() < deadline:
        with runtime.database.read() as connection:
            if sources.get(connection, source.project_id, source.tool).last_event_at != source.last_event_at:
                return True
        time.sleep(0.05)
    return False
