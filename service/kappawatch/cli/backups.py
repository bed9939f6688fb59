"""The `backup` and `restore` commands, for SQLite."""

from pathlib import Path
from typing import Annotated

import typer

from kappawatch.domain.errors import ConflictError, SetupError
from kappawatch.platform.settings import load_settings
from kappawatch.runtime import Runtime
from kappawatch.store.db import backups

app = typer.Typer()


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the SQLite database to a file. The service may be running."""
    runtime = Runtime(load_settings())
    live = _sqlite_path(runtime, "pg_dump")
    if not live.stat().st_size:  # a scheduled backup with the wrong settings must fail
        raise SetupError(f"There is nothing to back up in {live}. Use the same settings as the service.")
    backups.write(live, file)  # not migrated first: the backup before an upgrade must suit the old version
    key = "KAPPAWATCH_SECRET_KEY" if runtime.settings.secret_key else runtime.vault.key_file
    typer.echo(f"Backed up {live} to {file}.")
    if runtime.settings.secret_key or runtime.vault.key_file.exists():
        typer.echo(f"The secret key is not in it. Keep a copy of {key} elsewhere.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="What `backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard the projects that are there now.")] = False,
) -> None:
    """Replace the SQLite database by a backup. The service may be running."""
    runtime = Runtime(load_settings())
    live = _sqlite_path(runtime, "pg_restore")
    revision = backups.highest_revision(live)
    if revision is not None and not replace:
        raise ConflictError(f"{live} holds projects, and all that came after the backup would be lost. Add --replace.")
    backups.restore(file, live, revision or 0)
    typer.echo(f"Restored {live} from {file}. It needs the secret key that was in use when the backup was made.")


def _sqlite_path(runtime: Runtime, instead: str) -> Path:
    if runtime.database.path is None:
        raise SetupError(
            f"This command is for a SQLite file. For PostgreSQL use {instead}, as docs/operations.md shows."
        )
    return runtime.database.path
