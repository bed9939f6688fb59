"""Files in, label events out. Everything is checked before anything is returned.

`read_files` does in one call what `open_files`, `guess` and `read` do in turn. Each raises `InvalidInputError`, naming
place and cause.
"""

from collections.abc import Sequence

from kappawatch.files import own_export
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Description, Part
from kappawatch.files.exports import ExportFormat
from kappawatch.files.formats.opener import OpenedFiles, check_size, is_read_in_folders, open_files
from kappawatch.files.guess.guesser import guess_mapping
from kappawatch.files.guess.proposal import propose_mapping
from kappawatch.files.guess.stated import complete_stated, with_flags
from kappawatch.files.mapping import Mapping
from kappawatch.files.project import KnownProject
from kappawatch.files.read.events import Reading, read_events
from kappawatch.files.read.parts import read_parts
from kappawatch.files.regions.registry import REGION_FILES, REGION_TABLE
from kappawatch.files.tables import Grid, InputFile

__all__ = ["FileReader", "Reading", "check_size", "is_read_in_folders", "open_files"]

_OWN_EXPORT = ExportFormat("kappawatch", Grid, own_export.read_exports, own_export.guess_exports)


class FileReader:
    """Reads tables, files of regions, our own export and the given ones. `connectors.registry` has the one in use."""

    def __init__(self, tool_exports: Sequence[ExportFormat]) -> None:
        self._formats = [_OWN_EXPORT, *REGION_FILES, *tool_exports, REGION_TABLE]

    def guess(self, tables: OpenedFiles, context: Context | None = None) -> Mapping:
        """Return how the tables are to be read. Refuse them if they can be read in two ways."""
        mapping, _ = guess_mapping(tables, context or Context(), self._formats)
        return mapping

    def read(self, tables: OpenedFiles, mapping: Mapping, project: KnownProject | None = None) -> Reading:
        """Return the tables' labels, read as the mapping says."""
        parts = read_parts(tables.tables, mapping, self._formats)
        return read_events(parts, mapping, project or KnownProject(), tables.file_names)

    def read_files(
        self, files: Sequence[InputFile], context: Context | None = None, stated: Mapping | None = None
    ) -> Reading:
        """Return the files' labels, read as the user's mapping says, or without one as guessed."""
        context = context or Context()
        # The guess has had to read the rows, so they are not read again.
        if stated:
            mapping, parts = self._follow(files, context, stated)
        else:
            mapping, parts = guess_mapping(open_files(files, context.options.encoding), context, self._formats)
        return read_events(parts, mapping, context.project, [file.name for file in files])

    def propose(
        self, files: Sequence[InputFile], context: Context, stated: Mapping | None = None
    ) -> tuple[Mapping, list[Description]]:
        """Return a mapping to show and edit, even where the guess would ask, and how it reads each table."""
        if not stated:
            return propose_mapping(open_files(files, context.options.encoding), context, self._formats)
        mapping, parts = self._follow(files, context, stated)
        return mapping, [part.description for part in parts]

    def _follow(self, files: Sequence[InputFile], context: Context, stated: Mapping) -> tuple[Mapping, list[Part]]:
        """Return the user's mapping, with a guess at what it leaves open of names and cells, and its parts."""
        mapping = with_flags(stated, context)
        parts = read_parts(open_files(files, mapping.encoding).tables, mapping, self._formats)
        return complete_stated(mapping, parts, context), parts
