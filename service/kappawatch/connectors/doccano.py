"""doccano's export: a zip with one file for each member, named for them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from kappawatch.connectors.base import Connector
from kappawatch.connectors.payloads import region_answer
from kappawatch.connectors.region_entries import RegionOrigins, note_malformed
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.regions import span_in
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
_LABELS = ("cats", "label", "entities", "bbox")
_REGIONS = re.compile(r'\[\s*(?:\[|\{.*"(?:start_offset|width)")')
# CSV joins categories with "#", which may also end a name (C#) or start one (#spam).
_JOIN = re.compile(r"#(?=[^#])")
_JOIN_OF_HASHTAGS = re.compile(r"(?<=[^#])#(?=.)")


def guess_exports(tables: dict[Table, TableMapping], context: Context) -> dict[Table, TableMapping]:
    """Return the tables that doccano wrote, each with its mapping."""
    exports = _exports_among(list(tables), context)
    return {table: _guess(table, mapping, context) for table, mapping in tables.items() if table in exports}


def _exports_among(tables: Sequence[Table], context: Context) -> set[Table]:
    if context.options.layout or context.options.rater:
        return set()
    candidates = [table for table in tables if _has_the_columns(table)]
    if context.codebook.has_blanks and not any(_holds_regions(_labels(table)) for table in candidates):
        return set()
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
        labels = _labels(table)
        in_rest_form = any('"start":' in cell for cell in labels.cells)
        return _holds_lists(labels) and not in_rest_form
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


def _holds_regions(column: Column) -> bool:
    return any(map(_REGIONS.match, column.cells))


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
    labels = [LabelColumn(column=table.reference(_labels(table)), question=context.default_question)]
    entities = _column(table, "entities")
    if entities and entities is not _labels(table) and _holds_lists(entities):  # a project for intents and slots
        labels.append(LabelColumn(column=table.reference(entities), question=entities.name))
    return mapping.updated(
        item=[table.reference(ids)],
        labels=labels,
        read_blanks=any(context.rules(label.question or "").blank == () for label in labels),
        text=table.reference(text) if text else None,
        rater_name=rater,
        exact=untouched,
    )


def read_exports(exports: list[tuple[Table, TableMapping]]) -> list[Part]:
    """Return a part for each member's file."""
    labels = [(table.column(label.column), label.question) for table, mapping in exports for label in mapping.labels]
    of_regions = {question for column, question in labels if _holds_regions(column)}
    return [_read_export(table, mapping, of_regions) for table, mapping in exports]


def _read_export(table: Table, mapping: TableMapping, region_questions: set[str | None]) -> Part:
    source, rater = table.source, mapping.rater_name
    if len(mapping.item) != 1 or not mapping.labels or not rater:
        raise source.error("the mapping of a doccano export needs one `item`, `labels` and a `rater_name`.")
    ids = table.column(mapping.item[0])
    kept = None if mapping.text is None else table.column(mapping.text)
    texts = kept.cells if kept else [""] * len(table.lines)
    read = [table.column(label.column) for label in mapping.labels]
    region_origins = RegionOrigins(source)
    entries = []
    notes = list(mapping.notes)
    for label, column in zip(mapping.labels, read, strict=True):
        origin = Origin(source, column.name, exact=mapping.exact)
        has_regions = label.question in region_questions
        answers: list[Any]
        if has_regions:
            answers = [_regions(table, column, row, keep_text=bool(kept)) for row in range(len(table.lines))]
        else:
            answers = [_categories(table, cell, line) for cell, line in zip(column.cells, table.lines, strict=True)]
        for line, item, answer, text in zip(table.lines, ids.cells, answers, texts, strict=True):
            # Each member's file lists every example, so an empty one may never have been seen.
            if answer or (has_regions and mapping.read_blanks):
                value = answer if has_regions else _as_cell(answer, exact=origin.exact)
                question = label.question or DEFAULT_QUESTION
                own = region_origins.of(answer) if has_regions else origin
                entries.append(Entry(own, line, item, rater, question, value, item_text=short_text(text)))
        if has_regions and not mapping.read_blanks and [] in answers:
            notes.append(
                f"{source}: examples without a region, left out since they may never have been seen: "
                f'{answers.count([]):,}. If they mean "nothing here", give the question `blank = []` in a --codebook.'
            )
    if (relations := _column(table, "relations")) and any(cell not in ("", "[]") for cell in relations.cells):
        notes.append(f"{source}: relations are not scored.")
    columns = {"item": [ids.name], "labels": [column.name for column in read], "text": [kept.name] if kept else []}
    columns["not read"] = [column.name for column in table.columns if column not in (ids, kept, *read)]
    description = Description(source.file, None, "doccano export", columns, rater)
    return Part(description, entries, notes + note_malformed(entries), ids.cells)


def _regions(table: Table, column: Column, row: int, *, keep_text: bool) -> Any:
    line = table.lines[row]
    try:
        listed = json.loads(column.cells[row] or "[]")
    except ValueError:
        listed = None
    if not isinstance(listed, list):
        raise table.source.error("must be a list of spans or boxes, as in the other examples.", line, column.name)
    texts = _column(table, "text") or _column(table, "data")
    text = texts.padded.get(line, texts.cells[row]) if texts else None
    return region_answer([_region(each, text) for each in listed], keep_text=keep_text)


def _region(given: object, text: str | None) -> object:
    """Return a span, which is a list or an object, or a box in our own form."""
    if isinstance(given, list) and len(given) == 3:
        start, end, label = given
        return span_in(text, label, start, end)
    if not isinstance(given, dict):
        return given
    if "start_offset" in given:
        return span_in(text, given.get("label"), given["start_offset"], given.get("end_offset"))
    return {field: given[field] for field in ("label", "x", "y", "width", "height") if field in given}


def _as_cell(chosen: list[Scalar], *, exact: bool) -> Value:
    if len(chosen) == 1:
        return chosen[0]
    return chosen if exact else json.dumps(chosen)


def _column(table: Table, name: str) -> Column | None:
    return next((column for column in table.columns if column.name == name), None)


def _label_column(table: Table) -> Column | None:
    return next(filter(None, (_column(table, name) for name in _LABELS)), None)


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
        raise table.source.error(
            "holds masks or other answers that are neither categories, spans nor boxes, which are not scored.", line
        )
    return chosen


CONNECTOR = Connector(
    tool="doccano",
    title="doccano",
    exports=[ExportFormat("doccano", Table, read_exports, guess_exports)],
)
