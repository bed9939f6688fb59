"""The `inspect` command."""

import io
import sys

import typer

from kappawatch.cli.files import takes_files
from kappawatch.cli.terminal import printable
from kappawatch.connectors.registry import FILE_READER
from kappawatch.files.codebook import Context
from kappawatch.files.mapping_text import as_toml
from kappawatch.intake.imports.contents import Upload

app = typer.Typer()


@app.command()
@takes_files
def inspect(upload: Upload) -> None:
    """Print how label files would be read, as a mapping to edit and give to --mapping."""
    mapping, descriptions = FILE_READER.propose(upload.files, Context(upload.options, upload.codebook), upload.mapping)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as TOML is, whatever the terminal's
    typer.echo(as_toml(mapping, descriptions), nl=False)
    if mapping.unanswered:
        typer.echo(printable(f"Check the mapping before you use it. {mapping.unanswered[0]}"), err=True)
