"""The `import` and `undo` commands."""

from dataclasses import replace
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from sqlalchemy import Connection

from kappawatch.cli.files import takes_files
from kappawatch.cli.startup import open_runtime
from kappawatch.cli.terminal import printable
from kappawatch.domain import clock
from kappawatch.domain.errors import NotFoundError
from kappawatch.files.reader import Reading
from kappawatch.files.tables import quote_all
from kappawatch.intake.imports import account, importer
from kappawatch.intake.imports.contents import Upload
from kappawatch.store.db import schema
from kappawatch.store.db.database import Database
from kappawatch.store.imports import imports as records
from kappawatch.store.imports.imports import Import
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import checked_slug

app = typer.Typer()


@app.command("import")
@takes_files
def import_files(
    upload: Upload,
    project: Annotated[str, typer.Option(metavar="SLUG", help="The project that gets the labels.")],
    create: Annotated[bool, typer.Option("--create", help="Create the project if there is none.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Write labels that were imported before once more.")] = False,
    remove_missing: Annotated[
        bool, typer.Option("--remove-missing", help="Retract the labels of an earlier file of this name that it lacks.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and store nothing.")] = False,
) -> None:
    """Import label files into a project, whether or not the service is running."""
    runtime = open_runtime()
    upload = replace(upload, again=again, remove_missing=remove_missing, dry_run=dry_run)
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Checking", total=None)

        def show(written: int, total: int) -> None:
            bar.update(task, description="Comparing" if dry_run else "Writing", completed=written, total=total)

        database, project_id, reading = _checked(runtime.database, checked_slug(project), upload, create)
        imported = importer.store(database, project_id, upload, reading, show)
    for line in (*imported.account(), imported.summary(), *imported.details()):
        typer.echo(printable(line))
    if not imported.changed_nothing:
        typer.echo(f"To take it back: kappawatch undo {imported.id} --project {project}")
    if not dry_run:
        typer.echo(f"While `kappawatch serve` runs, the scores are at {runtime.public_url()}/projects/{project}")


@app.command()
def undo(
    project: Annotated[str, typer.Option(metavar="SLUG", help="The project that got the labels.")],
    import_id: Annotated[
        int | None, typer.Argument(metavar="[ID]", min=1, max=2**31 - 1, help="Without it, the imports are listed.")
    ] = None,
) -> None:
    """Take an import back, and keep whatever has arrived since."""
    database = open_runtime().database
    with database.read() as connection:
        known = _project_ids(connection)
        if project not in known:
            raise _no_project(project, known)
        its_imports = records.of_project(connection, known[project], clock.now())
    if import_id is not None:
        lines = account.of_undo(importer.take_back(database, known[project], import_id))
    elif its_imports:
        lines = [*map(_line, its_imports), f"Nothing was undone. Choose one: kappawatch undo ID --project {project}"]
    else:
        lines = [f"{project} has no imports."]
    for line in lines:
        typer.echo(printable(line))


def _line(record: Import) -> str:
    line = f"{record.id:>4}  {record.started_at:%Y-%m-%d %H:%M} UTC  {record.name}: {record.state}"
    if record.new is None:
        return f"{line}. Cannot be undone. {record.cannot_undo}"
    if not record.total:
        return f"{line}; {record.removed:,} removed" if record.removed else f"{line}; declarations only"
    return f"{line}; {record.new:,} new, {record.changed:,} changed, {record.unchanged:,} unchanged"


def _checked(database: Database, slug: str, upload: Upload, create: bool) -> tuple[Database, int, Reading]:
    """Return the database and project to import into, and the checked reading of the files.

    A project is created only once its files have passed, and for a dry run only in a database in memory.
    """
    with database.read() as connection:
        known = _project_ids(connection)
    if slug in known:
        return database, known[slug], importer.check(database, known[slug], upload)
    if not create:
        raise _no_project(slug, known, " Add --create to create it.")
    reading = importer.read(upload, {}, [])
    if upload.dry_run:
        database = Database("sqlite://")
        schema.migrate(database)
    with database.write() as connection:
        projects.create(connection, slug, clock.now())
        return database, projects.get(connection, slug).id, reading


def _project_ids(connection: Connection) -> dict[str, int]:
    return {project.slug: project.id for project in projects.visible_to(connection, None)}


def _no_project(slug: str, known: dict[str, int], advice: str = "") -> NotFoundError:
    others = f" The projects are {quote_all(known)}." if known else ""
    return NotFoundError(f'There is no project "{slug}".{advice}{others}')
