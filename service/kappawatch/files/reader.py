"""Files in, label events out. Everything is checked before anything is returned.

`read_files` does in one call what `open_files`, `guess` and `read` do in turn. Each raises `InvalidInputError`, naming
place and cause.
"""

from collections.abc import Sequence

from kappawatch.files.codebook import Context
from kappawatch.files.formats.opener import OpenedFiles, check_size, open_files
from kappawatch.files.guess.guesser import guess_mapping
from kappawatch.files.mapping import Mapping
from kappawatch.files.project import KnownProject
from kappawatch.files.read.events import Reading, read_events
from kappawatch.files.read.parts import read_parts
from kappawatch.files.tables import InputFile

__all__ = ["Reading", "check_size", "guess", "open_files", "read", "read_files"]


def guess(tables: OpenedFiles, context: Context | None = None) -> Mapping:
    """Return how the tables are to be read. Refuse them if they can be read in two ways."""
    mapping, _ = guess_mapping(tables, context or Context())
    return mapping


def read(tables: OpenedFiles, mapping: Mapping, project: KnownProject | None = None) -> Reading:
    """Return the tables' labels, read as the mapping says."""
    return read_events(read_parts(tables.tables, mapping), mapping, project or KnownProject(), tables.file_names)


def read_files(files: Sequence[InputFile], context: Context | None = None) -> Reading:
    """Return the files' labels, read as guessed."""
    context = context or Context()
    # The guess has had to read the rows, so they are not read again.
    mapping, parts = guess_mapping(open_files(files, context.options.encoding), context)
    return read_events(parts, mapping, context.project, [file.name for file in files])
