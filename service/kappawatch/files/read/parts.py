"""Reads each table that a mapping names into a part: its labels as they were typed."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import check_name
from kappawatch.files import limits
from kappawatch.files.entries import Part
from kappawatch.files.mapping import Mapping, TableMapping, TableName
from kappawatch.files.missing import SPREADSHEET_ERROR
from kappawatch.files.read.exports import ExportReader, read_exports
from kappawatch.files.read.rows import read_rows
from kappawatch.files.read.table import cut_table, select_table
from kappawatch.files.tables import RawTable, Table, TableSource


def read_parts(tables: Sequence[RawTable], mapping: Mapping, readers: Sequence[ExportReader]) -> list[Part]:
    """Return a part for each of the mapping's tables, in its order."""
    by_layout = {reader.layout: reader for reader in readers}
    exported: list[tuple[RawTable | Table, TableMapping]] = []
    plain: list[tuple[Table, TableMapping]] = []
    for raw, each in zip(_named_tables(tables, mapping), mapping.tables, strict=True):
        export = by_layout.get(each.layout)
        if export is None:
            plain.append((select_table(raw, each), each))
        elif export.shape is Table:
            exported.append((cut_table(raw, each), each))
        else:
            exported.append((raw, each))
    n_labels = sum(table.column(label.column).filled for table, each in plain for label in each.labels)
    limits.check_total(n_labels, limits.LABELS, "labels")
    from_exports = iter(read_exports(exported, readers))
    from_plain = (read_rows(table, each) for table, each in plain)
    parts = [next(from_exports if each.layout in by_layout else from_plain) for each in mapping.tables]
    check_names(parts)
    return parts


def check_names(parts: list[Part]) -> None:
    """Refuse an item, rater or question whose name cannot be stored, or is a spreadsheet's error."""
    entries = [entry for part in parts for entry in part.entries]
    for field in ("item", "rater", "question"):
        names = list(map(attrgetter(field), entries))
        for name in dict.fromkeys(reversed(names)):
            try:
                check_name(name)
            except InvalidInputError as error:
                entry = entries[names.index(name)]
                raise entry.origin.source.error(f"the {field} {error}.", entry.line) from None
            if SPREADSHEET_ERROR.fullmatch(name.lower()) or name == "#N/A":
                entry = entries[names.index(name)]
                if not entry.origin.own:  # a project has held such a name before
                    raise entry.origin.source.error(f"the {field} {name} is a spreadsheet error.", entry.line)


def name_raw_tables(tables: Sequence[RawTable]) -> list[TableName]:
    """Return what a mapping calls each table."""
    seen: Counter[tuple[str, str | None]] = Counter()
    names = []
    for table in tables:
        file, sheet = table.source.file, table.source.sheet
        seen[file, sheet] += 1
        names.append(TableName(file=file, sheet=sheet, occurrence=seen[file, sheet]))
    return names


def _named_tables(tables: Sequence[RawTable], mapping: Mapping) -> list[RawTable]:
    """Return the tables that the mapping reads. Refuse one that is absent, or that the mapping does not mention."""
    by_key = {name.key: table for name, table in zip(name_raw_tables(tables), tables, strict=True)}
    for each in mapping.tables:
        if each.key not in by_key:
            raise TableSource(each.file, each.sheet).error("is in the mapping, but not among the files.")
    names: list[TableName] = [*mapping.tables, *mapping.not_read]
    mentioned = {name.key for name in names}
    for key, table in by_key.items():
        if key not in mentioned:
            raise table.source.error("is not in the mapping. Add it to `tables`, or to `not_read`.")
    return [by_key[each.key] for each in mapping.tables]
