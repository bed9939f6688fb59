"""The `kappawatch` command. It imports little, so that `--help` and `--version` answer at once."""

import sys
from typing import Annotated

import typer

from kappawatch.cli.commands import LazyCommands
from kappawatch.cli.terminal import printable
from kappawatch.domain.errors import KappawatchError

app = typer.Typer(cls=LazyCommands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"kappawatch {version('kappawatch')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Watches inter-annotator agreement."""


def main() -> None:
    try:
        app()
    except KappawatchError as error:
        sys.exit(printable(f"Error: {error}"))
    except Exception as error:
        if not _is_from_database(error):
            raise
        sys.exit(f"Error: cannot use the database: {getattr(error, 'orig', error)}")


def _is_from_database(error: Exception) -> bool:
    from sqlalchemy import exc

    from kappawatch.store.db.database import UNAVAILABLE

    return isinstance(error, (*UNAVAILABLE, exc.DatabaseError))  # the last is how SQLite reports a damaged file
