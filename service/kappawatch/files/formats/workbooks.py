"""Excel and OpenDocument workbooks."""

import io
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
    except CalamineError:
        raise source.error("cannot be read as a workbook. Open it, and save it again as .xlsx or CSV.") from None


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
