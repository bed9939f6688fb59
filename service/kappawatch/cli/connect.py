"""The `connect` command."""

import time
from typing import Annotated, get_args

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from kappawatch.cli.startup import open_runtime
from kappawatch.cli.terminal import printable
from kappawatch.connectors.registry import CONNECTORS, ApiTool
from kappawatch.connectors.tool_api import ToolError
from kappawatch.domain import clock
from kappawatch.domain.attributes import as_attribute_name
from kappawatch.intake import connections, reconcile
from kappawatch.intake.connections import Connected
from kappawatch.runtime import Runtime
from kappawatch.store.labels import current_labels, item_attributes
from kappawatch.store.projects import questions
from kappawatch.store.projects.projects import checked_slug
from kappawatch.store.tools import sources
from kappawatch.store.tools.sources import Source

app = typer.Typer()

_OPTIONS = " ".join(
    f"{connector.title} has {', '.join(connector.api.OPTIONS.model_fields)}."
    for connector in CONNECTORS.values()
    if connector.api and connector.api.OPTIONS.model_fields
)


@app.command()
def connect(
    tool: Annotated[ApiTool, typer.Argument(metavar="TOOL", help=f"{' or '.join(get_args(ApiTool))}.")],
    url: Annotated[str, typer.Argument(help="The address of the project's or dataset's page in the tool.")],
    project: Annotated[str, typer.Option(metavar="SLUG", help="The project here. It is created if need be.")],
    token: Annotated[
        str,
        typer.Option(
            envvar="KAPPAWATCH_TOOL_TOKEN",
            prompt="The tool's API token",
            hide_input=True,
            help="The tool's API token. It is asked for if not given, and stored encrypted.",
        ),
    ],
    remote_id: Annotated[str | None, typer.Option(help="The project's or dataset's id, if URL lacks it.")] = None,
    text_field: Annotated[str | None, typer.Option(help="The field to keep as each item's text.")] = None,
    attribute: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="A field or metadata to slice the items by. Repeat it for several."),
    ] = None,
    webhook: Annotated[bool, typer.Option(help="Without a webhook, labels come by reconciling alone.")] = True,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help=f"One of the tool's own options. Repeat it for several. {_OPTIONS}"),
    ] = None,
) -> None:
    """Follow a project or dataset in a labeling tool, and fetch the labels that it has so far."""
    slug = checked_slug(project)
    runtime = open_runtime()
    connected = connections.connect(
        runtime,
        slug,
        tool,
        url,
        token,
        remote_id=remote_id,
        text_field=text_field,
        attribute_fields=attribute,
        webhook=webhook,
        options=connections.options_model(tool).from_arguments(option or []),
    )
    source = connected.source
    connector = CONNECTORS[tool]
    typer.echo(f'Connected "{slug}" to {connector.name_of(source.remote_id)} of {connector.title} at {source.url}.')
    typer.echo(_about_webhook(connected))
    said = source.notes if connector.has_feed else []  # a listing's notes are those of the last one, until it has run
    _say(said)
    if connector.has_feed:
        _backfill_feed(runtime, source)
    else:
        _backfill(runtime, source)
    with runtime.database.read() as connection:
        count = current_labels.count(connection, source.project_id)
        known = questions.of_project(connection, source.project_id).values()
        attributes = item_attributes.names(connection, source.project_id)
    _say([note for note in _as_stored(runtime, source).notes if note not in said])
    typer.echo(f"The project has {count:,} labels.")
    for question in known:
        state = question.unsupported or question.declaration.scale or "no scale is declared"
        typer.echo(f"  {printable(question.name)}: {state}")
    for field in source.attribute_fields:
        if count and as_attribute_name(field) not in attributes:
            typer.echo(f'Warning: no labelled task has a single value in "{printable(field)}". Check its spelling.')


def _say(notes: list[str]) -> None:
    for note in notes:
        typer.echo(printable(note))


def _about_webhook(connected: Connected) -> str:
    polling = f"`kappawatch serve` asks for new labels every {reconcile.INTERVAL.seconds} seconds"
    if connected.webhook_url is None:
        return f"No webhook was registered. {polling}."
    if connected.event_arrived:
        return f"A test event arrived at {connected.webhook_url}."
    return (
        f"Warning: the webhook is registered, but no test event arrived at {connected.webhook_url}. Check that "
        "`kappawatch serve` is running. If the tool cannot reach that address, set KAPPAWATCH_PUBLIC_URL to one that "
        f"it can, and connect again. No label is lost meanwhile: {polling}."
    )


def _backfill(runtime: Runtime, source: Source) -> None:
    columns = "Reading tasks", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("", total=None)
        while True:
            with runtime.database.try_lock("reconcile", source.id) as ours:
                if ours:
                    reconcile.run(
                        runtime, source, lambda read, total: progress.update(bar, completed=read, total=total)
                    )
                    return
            time.sleep(0.5)  # the scheduler is reconciling this source just now


def _backfill_feed(runtime: Runtime, source: Source) -> None:
    """Poll, in turn with the scheduler, until the whole feed has been read."""
    console = Console(stderr=True)
    is_first = True
    told = None
    while True:
        with runtime.database.try_lock("reconcile", source.id) as ours:
            due_at = _as_stored(runtime, source).reconcile_due_at
            if ours and (is_first or (due_at and due_at <= clock.now())):
                is_first = False
                _poll(runtime, source)
        source = _as_stored(runtime, source)
        if source.last_reconcile_at and not is_first:
            return
        if source.tasks_read != told:
            told = source.tasks_read
            console.print(f"Read {told or 0:,} answers so far. If you stop this, `kappawatch serve` reads the rest.")
        time.sleep(0.5)


def _as_stored(runtime: Runtime, source: Source) -> Source:
    with runtime.database.read() as connection:
        return sources.get(connection, source.project_id, source.tool)


def _poll(runtime: Runtime, source: Source) -> None:
    try:
        reconcile.run(runtime, source)
    except ToolError as error:
        if error.status != 429:  # the source is due again when the tool allows
            raise
