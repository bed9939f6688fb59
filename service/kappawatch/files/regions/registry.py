"""The formats for regions, as `FileReader` takes them."""

from collections.abc import Callable
from typing import Any

from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.exports import ExportFormat
from kappawatch.files.formats.documents import DocumentFormat, Documents
from kappawatch.files.mapping import TableMapping
from kappawatch.files.regions import brat, coco, conll, cvat, table, voc
from kappawatch.files.regions.answers import check_listed_once
from kappawatch.files.regions.raters import with_raters
from kappawatch.files.tables import Records, Table

_Read = Callable[[list[tuple[Any, TableMapping]]], list[Part]]
_OF_TEXT = ("brat", "conll")  # an image's name is whole, but a document's needs the folder that it is in


def _per_rater(layout: str, fits: Callable[[Records], bool], read: _Read) -> ExportFormat:
    """Return a format in which each file or folder is one rater's work."""

    def guess(files: dict[Records, TableMapping], context: Context) -> dict[Records, TableMapping]:
        found = with_raters({records: mapping for records, mapping in files.items() if fits(records)}, context)
        settings: dict[str, Any] = {"question_name": context.default_question}
        settings |= {"text": context.options.text} if layout in _OF_TEXT else {"item_prefix": ""}
        return {records: mapping.updated(**settings) for records, mapping in found.items()}

    def checked_read(files: list[tuple[Records, TableMapping]]) -> list[Part]:
        for records, _ in files:
            if not fits(records):
                raise records.source.error(f'cannot be read with the layout "{layout}", which is for another format.')
        parts = read(files)
        check_listed_once(parts, "Give each rater a file or folder with their name; upload folders as a zip.")
        return parts

    return ExportFormat(layout, Records, checked_read, guess)


def _of_documents(layout: DocumentFormat, read: _Read) -> ExportFormat:
    return _per_rater(layout, lambda records: isinstance(records, Documents) and records.format == layout, read)


REGION_FILES = [
    _of_documents("brat", brat.read_folders),
    _of_documents("conll", conll.read_files),
    _of_documents("voc", voc.read_folders),
    _of_documents("cvat", cvat.read_files),
    _per_rater("coco", coco.is_coco, coco.read_files),
]
REGION_TABLE = ExportFormat("regions", Table, table.read_tables, table.guess_tables)
