"""The file that `report --final` writes."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kappawatch.consensus.exports import download
from kappawatch.consensus.exports.options import FORMATS, ExportOptions
from kappawatch.domain.errors import InvalidInputError
from kappawatch.runtime import Runtime
from kappawatch.store.projects.projects import Project

FinalPath = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH",
        dir_okay=False,
        help="Also write each item's final label: .csv, .jsonl, .parquet, .json (COCO) or .conll.",
    ),
]
_SIGNATURE = b"decided_by"  # a column of every table of final labels, and of no label file


def checked(path: Path | None, options: ExportOptions) -> ExportOptions:
    """Return the options with the format that the path's ending names. Refuse a path that may hold labels."""
    if path is None:
        if options.model_dump(exclude_defaults=True):
            raise InvalidInputError("The flags that start with --final- need --final PATH.")
        return options
    format_of = {known.suffix: name for name, known in FORMATS.items()}
    name = format_of.get(path.suffix.lower() or ".csv")
    if name is None:
        raise InvalidInputError(f"The name that --final gives must end in one of {', '.join(format_of)}.")
    with _explaining_failure(path):
        # `--final *.csv` makes the first label file the path.
        if path.is_file() and path.stat().st_size and _SIGNATURE not in path.read_bytes():
            raise InvalidInputError(f"{path} exists and may hold labels, so it was kept. Give --final another path.")
    return options.model_copy(update={"format": name})


def write(runtime: Runtime, project: Project, options: ExportOptions, path: Path) -> None:
    """Write the final labels. A refusal leaves no file."""
    with _explaining_failure(path), tempfile.TemporaryFile() as draft:
        download.write(runtime, project, options, draft)
        draft.seek(0)
        with path.open("wb") as file:
            shutil.copyfileobj(draft, file)


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}.") from None
