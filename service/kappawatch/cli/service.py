"""The commands that run the service: `serve`, `migrate`, `worker`, `beat` and `token`."""

from typing import Annotated

import typer

from kappawatch.cli.startup import open_runtime, start_logging
from kappawatch.domain import clock
from kappawatch.domain.errors import SetupError
from kappawatch.platform.settings import DEFAULT_HOST, DEFAULT_PORT, load_settings
from kappawatch.runtime import Runtime
from kappawatch.store.db import schema
from kappawatch.store.projects import tokens

app = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65_535, help="The port to listen on; 0 takes a free one.")]

_FIRST_REQUESTS = """
Paste this into another terminal to create a project and send it two labels:

  TOKEN={token}
  P={address}/api/v1/projects/reviews
  curl -X PUT $P -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' -d '{{}}'
  curl $P/labels -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' -d '{{"labels": [
    {{"item": "review-1", "rater": "ana", "value": "positive"}},
    {{"item": "review-1", "rater": "ben", "value": "negative"}}]}}'
"""


@app.command()
def serve(host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT) -> None:
    """Run the service. Without KAPPAWATCH_BROKER_URL it runs its own scheduler."""
    from kappawatch.cli.server import run_server  # other commands start faster without the web stack

    start_logging()
    runtime = open_runtime()
    run_server(runtime, host, port, lambda address: typer.echo(_welcome(runtime, address)))


@app.command()
def migrate() -> None:
    """Create the database's tables, or bring them up to date."""
    schema.migrate(Runtime(load_settings()).database)
    typer.echo("The database is up to date.")


@app.command()
def worker() -> None:
    """Run a Celery worker, which recomputes scores, sends alerts and reconciles sources."""
    from kappawatch_workers.app import run_worker

    _prepare_celery()
    run_worker()


@app.command()
def beat() -> None:
    """Run Celery beat, which tells the workers when to look for work."""
    from kappawatch_workers.app import run_beat

    _prepare_celery()
    run_beat()


@app.command()
def token(name: Annotated[str | None, typer.Option(help="What it is for.")] = None) -> None:
    """Make another admin token and print it."""
    with open_runtime().database.write() as connection:
        _, secret = tokens.create(connection, "admin", None, name, clock.now())
    typer.echo(secret)


def _welcome(runtime: Runtime, address: str) -> str:
    lines = [f"kappawatch is running at {address}"]
    if runtime.database.path:
        lines.append(f"Its data is in {runtime.database.path}")
    if runtime.settings.admin_token:
        lines.append("The admin token is the one in KAPPAWATCH_ADMIN_TOKEN.")
        return "\n".join([*lines, _FIRST_REQUESTS.format(token="$KAPPAWATCH_ADMIN_TOKEN", address=address)])
    with runtime.database.write() as connection:
        if tokens.valid(connection, None):
            return "\n".join(
                [*lines, "The admin token was shown at the first start; `kappawatch token` makes another."]
            )
        _, secret = tokens.create(connection, "admin", None, "made at the first start", clock.now())
    lines.append(f"Admin token (shown only this once): {secret}")
    return "\n".join([*lines, _FIRST_REQUESTS.format(token=secret, address=address)])


def _prepare_celery() -> None:
    start_logging()
    runtime = open_runtime()
    if runtime.settings.broker_url is None:
        raise SetupError("Set KAPPAWATCH_BROKER_URL to a redis:// address. Without one, `serve` does this work itself.")
    runtime.database.close()
