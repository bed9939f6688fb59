"""Reads each table that a mapping names into a part: its labels as they were typed."""

from collections import Counter
from collections.abc import Collection, Sequence
from operator import attrgetter

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.fields import check_name
from kappawatch.files import limits
from kappawatch.files.entries import Part
from kappawatch.files.mapping import TABLE_LAYOUTS, Mapping, TableMapping, TableName
from kappawatch.files.missing import SPREADSHEET_ERROR
from kappawatch.files.read.exports import ExportReader, read_exports
from kappawatch.files.read.rows import read_rows
from kappawatch.files.read.table import cut_table, select_table
from kappawatch.files.tables import RawTable, Table, TableSource, fits_pattern, quote_all


def read_parts(tables: Sequence[RawTable], mapping: Mapping, readers: Sequence[ExportReader]) -> list[Part]:
    """Return a part for each of the mapping's tables, in its order."""
    by_layout = {reader.layout: reader for reader in readers}
    exported: list[tuple[RawTable | Table, TableMapping]] = []
    plain: list[tuple[Table, TableMapping]] = []
    named = named_tables(tables, mapping)
    for raw, each in named:
        export = by_layout.get(each.layout)
        if export is None:
            _check_roles(raw.source, each, by_layout)
            plain.append((select_table(raw, each), each))
        elif export.shape is Table:
            exported.append((cut_table(raw, each), each))
        else:
            exported.append((raw, each))
    n_labels = sum(table.column(label.column).filled for table, each in plain for label in each.labels)
    limits.check_total(n_labels, limits.LABELS, "labels")
    from_exports = iter(read_exports(exported, readers))
    from_plain = (read_rows(table, each) for table, each in plain)
    parts = [next(from_exports if each.layout in by_layout else from_plain) for _, each in named]
    check_names(parts)
    return parts


def _check_roles(source: TableSource, mapping: TableMapping, export_layouts: Collection[str]) -> None:
    """Refuse a plain table's mapping whose slips would be read as something else without a word."""
    if mapping.layout not in TABLE_LAYOUTS and not mapping.labels:
        layouts = quote_all([*TABLE_LAYOUTS, *export_layouts], 30)
        raise source.error(f'"{mapping.layout}" is no layout. The layouts are {layouts}.')
    if not mapping.labels:
        raise source.error("no labels were found, since the mapping names no `labels`.")
    if mapping.rater is not None and not mapping.item:
        raise source.error("the mapping names a column of raters, so it must also name the `item`.")
    if mapping.anonymous and (mapping.rater is not None or mapping.rater_name):
        raise source.error("the mapping names the raters, so they cannot be `anonymous`.")
    if mapping.rater is not None or mapping.rater_name:
        default = DEFAULT_QUESTION if mapping.question is None else None
        answers = Counter((label.rater, label.question or default) for label in mapping.labels)
        if max(answers.values()) > 1:
            raise source.error(
                "in the mapping, several `labels` have the same rater and question. Give each its own, as in "
                '{column = "tone", question = "tone"}.'
            )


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


def named_tables(tables: Sequence[RawTable], mapping: Mapping) -> list[tuple[RawTable, TableMapping]]:
    """Return the tables that the mapping reads. Refuse one that is absent, or that the mapping does not mention."""
    by_name = dict(zip(name_raw_tables(tables), tables, strict=True))
    by_key = {name.key: name for name in by_name}

    def meant_by(wanted: TableName) -> list[TableName]:
        if wanted.key in by_key:
            return [by_key[wanted.key]]
        return [name for name in by_name if _is_meant(name, wanted)]

    left_out = {name for each in mapping.not_read for name in meant_by(each)}
    mentioned = set(left_out)
    found = []
    for each in mapping.tables:
        place = TableSource(each.file, each.sheet)
        names = [name for name in meant_by(each) if name not in left_out]
        if not names:
            raise place.error(
                "is in the mapping, but not among the files. Correct `file`, in which * stands for any text."
            )
        if len(names) > 1 and (each.rater_name or each.item_prefix):
            raise place.error("stands for several files, which cannot share one `rater_name` or `item_prefix`.")
        mentioned.update(names)
        found += [(by_name[name], each) for name in names]
    for name, table in by_name.items():
        if name not in mentioned:
            raise table.source.error("is not in the mapping. Add it to `tables`, or to `not_read`.")
    return found


def _is_meant(name: TableName, wanted: TableName) -> bool:
    """Say whether the mapping means this table by a pattern, or by a path from another folder, as an upload has."""
    own, pattern = TableSource(name.file).path.parts, TableSource(wanted.file).path.parts
    pairs = zip(reversed(own), reversed(pattern), strict=False)
    same_file = all(fits_pattern(part, asked) for part, asked in pairs)
    return same_file and (name.sheet, name.occurrence) == (wanted.sheet, wanted.occurrence)
