"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kappawatch.files import limits
from kappawatch.files.tables import Grid, TableSource, cell_text

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]*>""")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")


def read_workbook(source: TableSource, content: bytes, *, open_document: bool = False) -> Iterator[Grid]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                place = replace(source, sheet=about.name, unit="row")
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not open_document)
                rows = _rows(place, sheet, merged=not open_document)
                yield Grid(place, rows, range(1, len(rows) + 1), hidden=about.visible != SheetVisibleEnum.Visible)
    except PasswordError:
        raise source.error("has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise source.error(f"cannot be read as a workbook ({error}).") from None


def check_extent(source: TableSource, archive: zipfile.ZipFile) -> None:
    """Refuse a sheet with a cell in a far corner: calamine allocates the whole rectangle, which ends the process."""
    for name in archive.namelist():
        if name == "content.xml":
            limits.check_cells(str(source), *_open_document_extent(archive.read(name)))
        elif name.endswith(".xml"):
            height, last = 0, b""
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                height = max(height, int(cell[2]))
                if (len(cell[1]), cell[1]) > (len(last), last):
                    last = cell[1]
            width = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last.upper())))
            limits.check_cells(str(source), height, width)


def _open_document_extent(xml: bytes) -> tuple[int, int]:
    """Return the greatest height and width of any sheet. A row or cell can stand for any number of equal ones."""
    height = width = row = column = 0
    for tag in _OPEN_DOCUMENT_TAG.finditer(xml):
        repeats = int(match[1]) if (match := _REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            row = 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in tag[2] or b"formula" in tag[2]:
                height, width = max(height, row), max(width, column)
    return height, width


def _rows(source: TableSource, sheet: CalamineSheet, *, merged: bool) -> list[list[str]]:
    if sheet.end is None:
        return []
    limits.check_cells(str(source), sheet.end[0] + 1, sheet.end[1] + 1)
    rows = [
        [cell.value if isinstance(cell, CellError) else cell_text(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    # A cell merged downwards shows its value beside each of its rows, but stores it only in the first.
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges if merged else None) or []:
        if left == right and left <= sheet.end[1]:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows
