"""The `kappawatch` command."""

import sys

import typer
from sqlalchemy import exc

from kappawatch.cli import backups, connect, demo, imports, planning, report, service
from kappawatch.cli.terminal import printable
from kappawatch.domain.errors import KappawatchError
from kappawatch.store.db.database import UNAVAILABLE

app = typer.Typer(
    help="Watches inter-annotator agreement.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (service, demo, report, imports, connect, planning, backups):
    app.add_typer(module.app)


def main() -> None:
    try:
        app()
    except KappawatchError as error:
        sys.exit(printable(f"Error: {error}"))
    except (*UNAVAILABLE, exc.DatabaseError) as error:  # the last is how SQLite reports a damaged file
        sys.exit(f"Error: cannot use the database: {getattr(error, 'orig', error)}")
