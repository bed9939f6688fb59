"""Connects a project to a tool, and disconnects it."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

from pydantic import SecretStr

from kappawatch.connectors.base import Connector, Signature
from kappawatch.connectors.options import ToolOptions
from kappawatch.connectors.registry import CONNECTORS
from kappawatch.connectors.tool_api import RegisteredWebhook, RemoteProject, ToolClient, ToolError, WebhookApi
from kappawatch.domain import clock
from kappawatch.domain.annotations import Changes
from kappawatch.domain.errors import ConflictError, InvalidInputError, KappawatchError, NotFoundError
from kappawatch.intake import listings, reconcile, webhooks
from kappawatch.platform import outbound
from kappawatch.runtime import Runtime
from kappawatch.store.projects import faults, projects, tokens
from kappawatch.store.tools import annotations, backlog, installations, sources
from kappawatch.store.tools.sources import Source

_EVENT_SECONDS = 3  # tools send the event before they answer


class Connected(NamedTuple):
    """A source that has just been connected."""

    source: Source
    webhook_url: str | None  # None if no webhook was registered
    event_arrived: bool | None


def connect(
    runtime: Runtime,
    slug: str,
    tool: str,
    url: str,
    token: str,
    *,
    remote_id: str | None = None,
    text_field: str | None = None,
    attribute_fields: Sequence[str] | None = None,
    webhook: bool = True,
    options: Mapping[str, Any] | None = None,
) -> Connected:
    """Connect a project, created if need be, to a tool that has an API, and return its source.

    `url` is the tool's address, or that of the project's page in it. Where the API can, a webhook is registered in
    place of any that we registered before. The backfill is the first reconcile. Without `attribute_fields`, those
    that were named before stay, and so do the tool's own options that `options` leaves out.
    """
    connector = CONNECTORS[tool]
    _check_item_fields(connector, [text_field or "", *(attribute_fields or ())])
    url, remote_id = _split_address(connector, url, remote_id)
    token = token.strip()
    if not re.fullmatch(r"[!-~]{1,4000}", token):
        raise InvalidInputError("The token is empty, or holds spaces or characters that no token has.")
    with connector.open_api(url, token) as api:
        remote = api.project(remote_id)
        if remote is None:
            raise ToolError(
                f"{connector.title} at {url} has no {connector.name_of(remote_id)} that this token may see."
            )
        configured = _configure(runtime, api, remote, _earlier_source(runtime, slug, tool), options or {})
        project_id, before = _prepare_project(runtime, slug, connector, remote)
        hook_url = hook = ingest_token_id = None
        if webhook and isinstance(api, WebhookApi):
            hook_url = webhook_url(runtime, slug, tool)
            hook, ingest_token_id = _register(runtime, project_id, connector, api, remote, hook_url)
        # A webhook that the admin made by hand keeps its secret.
        kept_secret = before.secret if before and not before.webhook_id else None
        settings = {
            "url": url,
            "token": runtime.vault.encrypt(token),
            "remote_id": remote.id,
            "remote_created_at": remote.created_at,
            "text_field": text_field,
            "attribute_fields": _field_list(attribute_fields, before),
            "webhook_id": hook.id if hook else None,
            "secret": runtime.vault.encrypt(hook.secret) if hook and hook.secret else kept_secret,
            "ingest_token_id": ingest_token_id,
            "reconcile_due_at": clock.now() + reconcile.INTERVAL,
            "full_due_at": None,
            **configured,
        }
        with runtime.database.write() as connection:
            annotations.apply(connection, project_id, Changes(questions=remote.questions), clock.now())
            source = sources.put(connection, project_id, tool, **settings)
        if not isinstance(api, WebhookApi):
            return Connected(source, webhook_url=None, event_arrived=None)
        if before and before.webhook_id:
            with suppress(ToolError):  # the admin may have removed it
                api.remove_webhook(before.webhook_id)
            _revoke(runtime, project_id, before.ingest_token_id)
        arrived = _event_arrives(runtime, source, api, remote, hook) if hook else None
    return Connected(source, hook_url if hook else None, arrived)


def options_model(tool: str) -> type[ToolOptions]:
    """Return the model of a tool's own options."""
    api = CONNECTORS[tool].api
    return api.OPTIONS if api else ToolOptions


def change_options(runtime: Runtime, slug: str, tool: str, options: Mapping[str, Any]) -> Source:
    """Change the given options of a connected tool, have all of its labels fetched again, and return its source."""
    with runtime.database.read() as connection:
        source = sources.get(connection, projects.get(connection, slug).id, tool)
    reconcile.require_api(source)
    with reconcile.open_api(runtime, source) as api:
        configured = _configure(runtime, api, listings.remote_project(source, api), source, options)
    with runtime.database.write() as connection:
        sources.change(connection, source.id, **configured)
    return reconcile_soon(runtime, source.project_id, tool)


def _configure(
    runtime: Runtime, api: ToolClient, remote: RemoteProject, before: Source | None, options: Mapping[str, Any]
) -> dict[str, Any]:
    """Give the client its options and have it check them. Return the fields of the source that follow."""
    api.options = api.OPTIONS.changed(before.options if before else {}, options)
    with runtime.database.read() as connection:
        stored_state = sources.state_of(connection, before.id) if before else {}
    api.state = deepcopy(stored_state)
    api.prepare(remote, api.OPTIONS.model_validate(before.options) if before else None)
    configured = {"options": api.options.as_stored(), "notes": api.notes()}
    is_state_new = api.state != stored_state  # otherwise a running reconcile's later one stays
    return configured | {"state": api.state} if is_state_new else configured


def _earlier_source(runtime: Runtime, slug: str, tool: str) -> Source | None:
    with suppress(NotFoundError), runtime.database.read() as connection:
        return sources.find(connection, projects.get(connection, slug).id, tool)
    return None


def webhook_url(runtime: Runtime, slug: str, tool: str) -> str:
    """Return the address that the tool's webhook calls."""
    return f"{runtime.public_url()}/api/v1/projects/{slug}/webhooks/{tool}"


def connect_and_backfill(
    runtime: Runtime,
    slug: str,
    tool: str,
    *,
    url: str | None,
    token: SecretStr | None,
    remote_id: str | None,
    text_field: str | None,
    attribute_fields: Sequence[str] | None,
    webhook: bool,
    secret: SecretStr | None,
    options: Mapping[str, Any] | None,
) -> Connected:
    """Connect a tool and make its backfill due or, given only `remote_id` and `secret`, accept a hand-made webhook."""
    connector = CONNECTORS[tool]
    if connector.signature and secret and remote_id and not (url or token or options):
        source = _accept_signed_webhook(
            runtime, slug, tool, connector.signature, remote_id, secret.get_secret_value(), text_field
        )
        if attribute_fields is not None:
            source = name_attribute_fields(runtime, slug, tool, attribute_fields)
        return Connected(source, webhook_url=None, event_arrived=None)
    if (attribute_fields is not None or options) and not (url or token or remote_id or secret or text_field):
        if options:
            source = change_options(runtime, slug, tool, options)
        if attribute_fields is not None:
            source = name_attribute_fields(runtime, slug, tool, attribute_fields)
        return Connected(source, webhook_url=None, event_arrived=None)
    if connector.api is None or not (url and token) or secret:
        raise InvalidInputError(_how_to_connect(runtime, slug, connector))
    connected = connect(
        runtime,
        slug,
        tool,
        url,
        token.get_secret_value(),
        remote_id=remote_id,
        text_field=text_field,
        attribute_fields=attribute_fields,
        webhook=webhook,
        options=options,
    )
    return connected._replace(source=reconcile_soon(runtime, connected.source.project_id, tool))


def name_attribute_fields(runtime: Runtime, slug: str, tool: str, names: Sequence[str]) -> Source:
    """Set the fields that become attributes, and return the source. A connected tool's tasks are all fetched again."""
    _check_item_fields(CONNECTORS[tool], names)
    with runtime.database.write() as connection:
        project_id = projects.get(connection, slug).id
        source = sources.put(connection, project_id, tool, attribute_fields=_field_list(names, None))
    return reconcile_soon(runtime, project_id, tool) if source.url else source


def _check_item_fields(connector: Connector, names: Sequence[str]) -> None:
    if connector.has_feed and any(map(str.strip, names)):
        raise InvalidInputError(
            f"{connector.title} lists answers without their items' data, so it has no field for a text or to slice by."
        )


def _field_list(names: Sequence[str] | None, before: Source | None) -> list[str]:
    """Return the attribute fields to store: those that are named, or with None those that the source had."""
    if names is None:
        return before.attribute_fields if before else []
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def reconcile_soon(runtime: Runtime, project_id: int, tool: str) -> Source:
    """Make a listing of the tool's every task due at once, and return its source."""
    with runtime.database.write() as connection:
        source = sources.get(connection, project_id, tool)
        reconcile.request(connection, source, clock.now())
    return source


def _how_to_connect(runtime: Runtime, slug: str, connector: Connector) -> str:
    by_hand = f"for a webhook made in {connector.title} `remote_id` and `secret`"
    if connector.api:
        return f"Send `url` and `token`, or {by_hand}." if connector.signature else "Send `url` and `token`."
    if connector.signature:
        return f"Send {by_hand}."
    return (
        f"{connector.title} needs no connecting. Have its webhook call {webhook_url(runtime, slug, connector.tool)} "
        "with an ingest token."
    )


def _accept_signed_webhook(
    runtime: Runtime, slug: str, tool: str, signature: Signature, remote_id: str, secret: str, text_field: str | None
) -> Source:
    """Store the secret of a webhook that the admin has made in the tool by hand, and return its source."""
    encrypted = runtime.vault.encrypt(signature.check_secret(secret.strip()))
    remote_id = signature.check_remote_id(remote_id)
    with runtime.database.write() as connection:
        projects.create(connection, slug, clock.now())
        project_id = projects.get(connection, slug).id
        projects.lock(connection, project_id)
        before = sources.find(connection, project_id, tool)
        if before and before.remote_id != remote_id:
            raise _follows_another(before)
        settings = {"remote_id": remote_id, "secret": encrypted, "text_field": text_field}
        return sources.put(connection, project_id, tool, **settings)


def disconnect_tool(runtime: Runtime, project_id: int, tool: str) -> None:
    """Disconnect the project's source of this tool. Raise `NotFoundError` if it has none."""
    with runtime.database.read() as connection:
        source = sources.get(connection, project_id, tool)
    disconnect(runtime, source)


def disconnect(runtime: Runtime, source: Source) -> None:
    """Remove a source and keep its labels. Our webhook loses its token or secret even if the tool does not answer."""
    remove_webhook(runtime, source)
    _revoke(runtime, source.project_id, source.ingest_token_id)
    webhooks.work_off_backlog(runtime, source)
    with runtime.database.write() as connection:
        projects.lock(connection, source.project_id)
        while taken := backlog.take(connection, source.id):  # of a webhook that came just now
            annotations.apply(connection, source.project_id, *taken)
        faults.clear(connection, source.project_id, reconcile.fault_name(source.tool))
        webhooks.clear_faults(connection, source.project_id, source.tool)
        sources.remove(connection, source.id)


def remove_webhook(runtime: Runtime, source: Source) -> None:
    """Remove from the tool the webhook that we registered, if the tool answers."""
    if source.token and source.webhook_id:
        with suppress(KappawatchError), reconcile.open_api(runtime, source) as api:
            remote = api.project(source.remote_id or "")
            # In another installation a numbered webhook would be someone else's.
            same_installation = remote is not None and remote.created_at == source.remote_created_at
            if isinstance(api, WebhookApi) and (api.WEBHOOK_IDS_ARE_UNIQUE or same_installation):
                api.remove_webhook(source.webhook_id)


def _split_address(connector: Connector, url: str, remote_id: str | None) -> tuple[str, str]:
    """Return the tool's address and the id of the project in it."""
    parsed = outbound.parse_url(outbound.check_url(url))
    if parsed.userinfo:
        raise InvalidInputError("The address must hold no user name or password, since it is shown and linked to.")
    assert connector.api is not None
    in_path = re.search(connector.api.PROJECT_PATH, parsed.path)
    if in_path and not remote_id:
        remote_id = in_path[1]
    if not remote_id:
        raise InvalidInputError(
            f"Give the address of the {connector.project_word}'s own page in {connector.title}, or its id as well."
        )
    root = parsed.path[: in_path.start()] if in_path else parsed.path
    return str(parsed.copy_with(path=root or "/", query=None, fragment=None)).rstrip("/"), remote_id


def _prepare_project(
    runtime: Runtime, slug: str, connector: Connector, remote: RemoteProject
) -> tuple[int, Source | None]:
    """Return the id of the project, created if need be, and its earlier source of this tool."""
    with runtime.database.write() as connection:
        is_new = projects.create(connection, slug, clock.now())
        project_id = projects.get(connection, slug).id
        if is_new:
            projects.change(connection, project_id, {"title": remote.title})
        before = sources.find(connection, project_id, connector.tool)
        is_followed = before is not None and before.remote_created_at is not None
        if not is_followed and installations.holds_older(connection, project_id, remote.created_at):
            raise ConflictError(
                f"This project holds annotations that are older than the {connector.project_word} in "
                f"{connector.title}, whose ids could replace them. Connect to a new project."
            )
    if before:
        has_other_id = before.remote_id not in (None, remote.id)
        has_other_age = before.remote_created_at not in (None, remote.created_at)
        if has_other_id or has_other_age:
            raise _follows_another(before)
    return project_id, before


def _follows_another(source: Source) -> ConflictError:
    connector = CONNECTORS[source.tool]
    return ConflictError(
        f"This project already follows another {connector.project_word} in {connector.title} "
        f"({connector.name_of(source.remote_id)}). Connect to a new project, so that their items are not mixed."
    )


def _register(
    runtime: Runtime, project_id: int, connector: Connector, api: WebhookApi, remote: RemoteProject, url: str
) -> tuple[RegisteredWebhook | None, int | None]:
    """Register our webhook, and return it with the id of its ingest token if it needs one."""
    if connector.signature:
        return api.add_webhook(remote, url, None), None
    with runtime.database.write() as connection:
        token, secret = tokens.create(connection, "ingest", project_id, f"{connector.title} webhook", clock.now())
    try:
        return api.add_webhook(remote, url, secret), token.id
    except KappawatchError:
        _revoke(runtime, project_id, token.id)
        raise


def _revoke(runtime: Runtime, project_id: int, token_id: int | None) -> None:
    if token_id is not None:
        with suppress(NotFoundError), runtime.database.write() as connection:  # the admin may have done it
            tokens.revoke(connection, project_id, token_id, clock.now())


def _event_arrives(
    runtime: Runtime, source: Source, api: WebhookApi, remote: RemoteProject, hook: RegisteredWebhook
) -> bool:
    """Return whether a test event reaches us within a few seconds."""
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
