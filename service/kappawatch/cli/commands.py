"""The list of commands. A command's code is loaded only when it is run, since that takes most of a second."""

from importlib import import_module
from typing import Any, NamedTuple

from typer.core import TyperCommand, TyperGroup
from typer.main import get_group


class Listed(NamedTuple):
    module: str  # in this package; its `app` has the command
    summary: str  # the first line of the command's docstring


COMMANDS = {
    "serve": Listed("service", "Run the service. Without KAPPAWATCH_BROKER_URL it runs its own scheduler."),
    "migrate": Listed("service", "Create the database's tables, or bring them up to date."),
    "worker": Listed("service", "Run a Celery worker, which recomputes scores, sends alerts and reconciles sources."),
    "beat": Listed("service", "Run Celery beat, which tells the workers when to look for work."),
    "token": Listed("service", "Make another admin token and print it."),
    "demo": Listed("demo", "Run the service on a throwaway database, with simulated raters at work."),
    "report": Listed("report", "Score label files with no server or database, or report on a project."),
    "inspect": Listed("inspection", "Print how label files would be read, as a mapping to edit and give to --mapping."),
    "import": Listed("imports", "Import label files into a project, whether or not the service is running."),
    "undo": Listed("imports", "Take an import back, and keep whatever has arrived since."),
    "connect": Listed(
        "connect", "Follow a project or dataset in a labeling tool, and fetch the labels that it has so far."
    ),
    "sample-size": Listed("planning", "Say how many items two raters must share to tell one kappa from another."),
    "backup": Listed("backups", "Copy the SQLite database to a file. The service may be running."),
    "restore": Listed("backups", "Replace the SQLite database by a backup. The service may be running."),
}


class LazyCommands(TyperGroup):
    """Holds only the commands' names and summaries until one is chosen."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name, listed in COMMANDS.items():
            self.add_command(TyperCommand(name, help=listed.summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name = args[0]
        if name in COMMANDS:
            module = import_module(f"kappawatch.cli.{COMMANDS[name].module}")
            self.add_command(get_group(module.app).commands[name])
        return super().resolve_command(ctx, args)
