"""Chooses which sheets of a workbook are read. Each function adds a note for a sheet that it leaves out."""

from collections.abc import Sequence

from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.codebook import Context
from kappawatch.files.guess import vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.tables import RawTable, Records, Table, name_key, quote_all


def wanted_sheets(tables: Sequence[RawTable], asked: list[str], notes: list[str]) -> list[RawTable]:
    """Return the tables of one file that `--sheet` names or, without it, that are not hidden, empty or notes."""
    if asked:
        keys = set(map(name_key, asked))
        return [table for table in tables if table.source.sheet is None or name_key(table.source.sheet) in keys]
    visible = []
    for table in tables:
        if isinstance(table, Records) or table.source.sheet is None:
            visible.append(table)
        elif table.hidden:
            notes.append(f"{table.source} is hidden, and was not read.")
        elif table.rows:
            visible.append(table)
    if all(map(_is_called_notes, visible)):
        return visible
    notes += [f"{table.source} was not read." for table in visible if _is_called_notes(table)]
    return [table for table in visible if not _is_called_notes(table)]


def _is_called_notes(table: RawTable) -> bool:
    return bool(vocabulary.NOTES_SHEET.fullmatch(name_key(table.source.sheet or "")))


def check_sheets_exist(tables: Sequence[RawTable], asked: list[str]) -> None:
    keys = {name_key(table.source.sheet or "") for table in tables}
    if absent := [name for name in asked if name_key(name) not in keys]:
        raise InvalidInputError(f"No file has a sheet called {quote_all(absent)}.")


def without_unrelated_sheets(drafts: list[Draft], notes: list[str]) -> list[Draft]:
    """Return the drafts without sheets that have neither ids nor a column in common with their workbook's data."""
    kept = []
    for draft in drafts:
        if _is_unrelated(draft.table, [other.table for other in _siblings(draft, drafts)]):
            notes.append(f"{draft.source} was not read: it has none of the other sheets' columns.")
        else:
            kept.append(draft)
    return kept


def _is_unrelated(table: Table, siblings: list[Table]) -> bool:
    has_one_column = len(table.columns) == 1
    data = [other for other in siblings if _has_ids(other) or (has_one_column and len(other.columns) > 1)]
    if not data or _has_ids(table):
        return False
    keys = {column.key for other in data for column in other.columns if column.named}
    return not any(column.key in keys for column in table.columns)


def _has_ids(table: Table) -> bool:
    return any(column.key in vocabulary.IDS for column in table.columns)


def without_side_sheets(drafts: list[Draft], context: Context, notes: list[str]) -> list[Draft]:
    """Return the drafts without sheets that only list the items, or the labels that the coders settled on."""
    side_sheets = [draft for draft in drafts if _is_side_sheet(draft, drafts, context)]
    for draft in side_sheets:
        draft.notes.append(f"{draft.source} was not read: it is no coder's work.")
    if len(side_sheets) == len(drafts):
        return drafts
    notes += [note for draft in side_sheets for note in draft.notes]
    return [draft for draft in drafts if draft not in side_sheets]


def _is_side_sheet(draft: Draft, drafts: list[Draft], context: Context) -> bool:
    if not draft.source.sheet or context.options.sheet:
        return False
    if not any(other.labels for other in _siblings(draft, drafts)):
        return False
    if not draft.labels:
        return True
    return not draft.rater and vocabulary.is_derived(draft.source.sheet, context.rater_keys)


def _siblings(draft: Draft, drafts: list[Draft]) -> list[Draft]:
    return [other for other in drafts if other is not draft and other.source.file == draft.source.file]
