"""doccano's export: a zip with one file for each member, named for them."""

import json
import re
from collections.abc import Sequence

from kappawatch.connectors.base import Connector
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.values import Scalar, Value
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Description, Entry, Origin, Part
from kappawatch.files.exports import ExportFormat
from kappawatch.files.guess import vocabulary
from kappawatch.files.mapping import LabelColumn, TableMapping
from kappawatch.files.read.rows import short_text
from kappawatch.files.tables import Column, Table

_CONTENT = {"text", "data", "filename"}
_COMMENTS = "Comments"
# CSV joins categories with "#", which may also end a name (C#) or start one (#spam).
_JOIN = re.compile(r"#(?=[^#])")
_JOIN_OF_HASHTAGS = re.compile(r"(?<=[^#])#(?=.)")


def guess_exports(tables: dict[Table, TableMapping], context: Context) -> dict[Table, TableMapping]:
    """Return the tables that doccano wrote, each with its mapping."""
    exports = _exports_among(list(tables), context)
    return {table: _guess(table, mapping, context) for table, mapping in tables.items() if table in exports}


def _exports_among(tables: Sequence[Table], context: Context) -> set[Table]:
    if context.options.layout or context.options.rater or context.codebook.has_blanks:
        return set()
    candidates = [table for table in tables if _has_the_columns(table)]
    exports = {table for table in candidates if _is_export_by_itself(table)}
    members = [table for table in candidates if _may_be_a_members_csv(table, context)]
    if _are_one_export(members):
        exports.update(members)
    return exports


def _has_the_columns(table: Table) -> bool:
    names = {column.name for column in table.columns}
    return "id" in names and bool(names & _CONTENT) and _label_column(table) is not None


def _is_export_by_itself(table: Table) -> bool:
    if _has_raters(table):
        return False
    if not (table.source.delimiter or table.source.sheet):
        return _holds_lists(_label_column(table))
    # A coder's own sheet can have the same columns, but not in a zip with nothing else, or with lists of comments.
    bare = table.source.zipped and not table.source.sheet and not _metadata(table)
    return bare or _holds_lists(_column(table, _COMMENTS))


def _may_be_a_members_csv(table: Table, context: Context) -> bool:
    ids, content, *_ = table.columns
    if not table.source.delimiter or ids.name != "id" or content.name not in _CONTENT:
        return False
    options = context.options
    read_otherwise = [*options.label, options.time, options.url, options.question_column, *context.codebook.questions]
    if any(table.find(name) in _metadata(table) for name in read_otherwise if name):
        return False
    return table.source.zipped or _column(table, _COMMENTS) is not None


def _are_one_export(members: list[Table]) -> bool:
    """Tell members' files from coders' own sheets: metadata is the same for everyone, and answers are not."""
    if not any(_metadata(table) for table in members):
        return any(_JOIN.search(cell) for table in members for cell in _labels(table).cells)
    seen: dict[tuple[str, str], tuple[Table, str]] = {}
    compared = False
    for table in members:
        for column in _metadata(table):
            for item, cell in zip(table.columns[0].cells, column.cells, strict=True):
                first, first_cell = seen.setdefault((column.name, item), (table, cell))
                if cell != first_cell:
                    return False
                compared = compared or first is not table
    if compared:
        return True
    return all(_has_comments_after_labels(table) and not _has_raters(table) for table in members)


def _has_comments_after_labels(table: Table) -> bool:
    following = table.columns[table.columns.index(_labels(table)) + 1 :]
    return bool(following) and following[0].name == _COMMENTS


def _has_raters(table: Table) -> bool:
    return any(column.key in vocabulary.RATER for column in table.columns)


def _holds_lists(column: Column | None) -> bool:
    return column is not None and all(cell.startswith("[") for cell in column.cells)


def _metadata(table: Table) -> list[Column]:
    own = {"id", _COMMENTS, _labels(table).name, *_CONTENT}
    return [column for column in table.columns if column.name not in own]


def _guess(table: Table, mapping: TableMapping, context: Context) -> TableMapping:
    source, options = table.source, context.options
    rater = options.rater_name or source.path.stem
    if rater == "all":
        raise source.error(
            'does not say who gave each label: doccano merges them where a project has "Share annotations across all '
            'users" switched on. Agreement needs a project without it.'
        )
    ids = table.require(options.item[0] if options.item else "id", "--item")
    text = table.require(options.text, "--text") if options.text else None
    # A CSV file that a coder could have typed is read by the rules for any table.
    comments = _column(table, _COMMENTS)
    untouched = not source.delimiter or _holds_lists(comments) or (source.zipped and comments is not None)
    return mapping.updated(
        item=[table.reference(ids)],
        labels=[LabelColumn(column=table.reference(_labels(table)), question=context.default_question)],
        text=table.reference(text) if text else None,
        rater_name=rater,
        exact=untouched,
    )


def read_exports(exports: list[tuple[Table, TableMapping]]) -> list[Part]:
    """Return a part for each member's file."""
    return [_read_export(table, mapping) for table, mapping in exports]


def _read_export(table: Table, mapping: TableMapping) -> Part:
    source, rater = table.source, mapping.rater_name
    if len(mapping.item) != 1 or len(mapping.labels) != 1 or not rater:
        raise source.error("the mapping of a doccano export needs one `item`, one of `labels` and a `rater_name`.")
    [label] = mapping.labels
    ids = table.column(mapping.item[0])
    labels = table.column(label.column)
    kept = None if mapping.text is None else table.column(mapping.text)
    texts = kept.cells if kept else [""] * len(table.lines)
    question = label.question or DEFAULT_QUESTION
    origin = Origin(source, labels.name, exact=mapping.exact)
    entries = []
    for line, item, cell, text in zip(table.lines, ids.cells, labels.cells, texts, strict=True):
        # Each member's file lists every example, so an empty one may never have been seen.
        if chosen := _categories(table, cell, line):
            value = _as_cell(chosen, exact=origin.exact)
            entries.append(Entry(origin, line, item, rater, question, value, item_text=short_text(text)))
    columns = {"item": [ids.name], "labels": [labels.name], "text": [kept.name] if kept else []}
    columns["not read"] = [column.name for column in table.columns if column not in (ids, labels, kept)]
    description = Description(source.file, None, "doccano export", columns, rater)
    return Part(description, entries, list(mapping.notes), ids.cells)


def _as_cell(chosen: list[Scalar], *, exact: bool) -> Value:
    if len(chosen) == 1:
        return chosen[0]
    return chosen if exact else json.dumps(chosen)


def _column(table: Table, name: str) -> Column | None:
    return next((column for column in table.columns if column.name == name), None)


def _label_column(table: Table) -> Column | None:
    return _column(table, "cats") or _column(table, "label") or _column(table, "entities")


def _labels(table: Table) -> Column:
    labels = _label_column(table)
    assert labels is not None
    return labels


def _categories(table: Table, cell: str, line: int) -> list[Scalar]:
    if table.source.delimiter or table.source.sheet:
        join = _JOIN_OF_HASHTAGS if cell.startswith("#") else _JOIN
        return [*join.split(cell)] if cell else []
    try:
        chosen = json.loads(cell)
    except ValueError:
        chosen = None
    if not isinstance(chosen, list) or any(isinstance(member, list | dict) for member in chosen):
        raise table.source.error("holds spans, boxes or relations, and only categories are scored.", line)
    return chosen


CONNECTOR = Connector(
    tool="doccano",
    title="doccano",
    exports=[ExportFormat("doccano", Table, read_exports, guess_exports)],
)
