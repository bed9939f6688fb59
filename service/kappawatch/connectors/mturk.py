"""Amazon Mechanical Turk's batch results: a row for each assignment."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kappawatch.connectors.base import Connector
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.exports import ExportFormat
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.label_columns import label_choices
from kappawatch.files.guess.layouts.long import Long
from kappawatch.files.guess.rows import complete_mapping
from kappawatch.files.mapping import LabelColumn, RowFilter, TableMapping
from kappawatch.files.read.rows import read_rows
from kappawatch.files.read.table import without_other_rows
from kappawatch.files.tables import Column, Table, cell_text, quote_all

_PREFIX = "Answer."
_PACKED = "Answer.taskAnswers"


def guess_exports(tables: dict[Table, TableMapping], context: Context) -> dict[Table, TableMapping]:
    """Return the tables that are batch results, each with its mapping."""
    return {table: _guess(table, mapping, context) for table, mapping in tables.items() if _is_export(table)}


def read_exports(exports: list[tuple[Table, TableMapping]]) -> list[Part]:
    """Return a part for each batch."""
    return [_read_export(_with_choices(_unpacked(table)), mapping) for table, mapping in exports]


def _is_export(table: Table) -> bool:
    keys = {column.key for column in table.columns}
    return {"hitid", "workerid"} <= keys and any(_is_answer(column) for column in table.columns)


def _read_export(table: Table, mapping: TableMapping) -> Part:
    part = read_rows(table, mapping)
    labels = [table.column(label.column) for label in mapping.labels]
    part.description.layout = "MTurk batch results"
    part.description.columns["not read"] = [column.name for column in _answers(table) if column not in labels]
    return part


def _guess(table: Table, mapping: TableMapping, context: Context) -> TableMapping:
    options = context.options
    mapping = _omitting_rejected(table, mapping)
    table = _with_choices(_unpacked(without_other_rows(table, mapping)))
    draft = Draft(
        table,
        mapping,
        notes=list(mapping.notes),
        name=table.source.sheet or table.source.path.stem,
        attributes=[table.require(name, "--attribute") for name in options.attribute],
        team=table.require(options.team, "--team") if options.team else None,
        labels=_label_columns(table, context),
        item=[table.require(name, "--item") for name in options.item or ["HITId"]],
        rater=table.require("WorkerId", "--rater"),
        time=table.require(options.time, "--time") if options.time else table.find("SubmitTime"),
        text=table.require(options.text, "--text") if options.text else None,
        url=table.require(options.url, "--url") if options.url else None,
    )
    if draft.time in [table.find(name) for name in options.ignore]:
        draft.time = None
    draft.ignored = draft.unassigned()
    draft.decide(labels=Long().label_columns(draft, context, one_question=len(draft.labels) == 1))
    complete_mapping(draft, context)
    known = {column.name: name for name in context.question_keys.values() if (column := _find(table, name))}
    return draft.mapping.updated(labels=[_renamed(label, known) for label in draft.mapping.labels])


def _label_columns(table: Table, context: Context) -> list[Column]:
    """Return the answers that flags name, or else that are known questions, or else the only one."""
    options = context.options
    answers = _answers(table)
    wanted = options.label
    if not wanted and options.question and _find(table, options.question):
        wanted = [options.question]
    labels = [_find(table, name) or table.require(name, "--label") for name in wanted]
    known = [column for name in context.question_keys.values() if (column := _find(table, name)) and column in answers]
    labels = labels or known or [column for column in answers if column.filled]
    if len(labels) != 1 and not (wanted or known):
        raise table.source.ask(
            f"say which answer to score with --label, and repeat it for several. The answers are "
            f"{quote_all(labels or answers, 30)}.",
            *label_choices(labels or answers),
        )
    if options.question and len(labels) > 1:
        raise table.source.error("--question names one question, but --label chooses several.")
    return labels


def _renamed(label: LabelColumn, known: dict[str, str]) -> LabelColumn:
    """Return the column with its question under the name that the project or the codebook has for it."""
    if label.question not in known:
        return label
    repeated_rows = {known.get(name, name): meaning for name, meaning in label.repeated_rows.items()}
    return label.updated(question=known[label.question], repeated_rows=repeated_rows)


def _find(table: Table, name: str) -> Column | None:
    return table.find(name) or table.find(_PREFIX + name)


def _answers(table: Table) -> list[Column]:
    return list(filter(_is_answer, table.columns))


def _is_answer(column: Column) -> bool:
    return column.name.lower().startswith(_PREFIX.lower())


def _omitting_rejected(table: Table, mapping: TableMapping) -> TableMapping:
    status = table.find("AssignmentStatus")
    if status is None or "rejected" not in status.counts:
        return mapping
    return mapping.updated(
        omit_rows=RowFilter(column=table.reference(status), values=["rejected"]),
        notes=[*mapping.notes, f"{table.source}: assignments left out as rejected: {status.counts['rejected']:,}."],
    )


def _unpacked(table: Table) -> Table:
    """Return the table with a column for each answer that a Crowd HTML task packed into one cell of JSON."""
    packed = table.find(_PACKED)
    if packed is None:
        return table
    rows = []
    for cell, line in zip(packed.cells, table.lines, strict=True):
        try:
            rows.append({name: text for form in json.loads(cell or "[]") for name, text in _fields(form, "Answer")})
        except (ValueError, TypeError, RecursionError):
            raise table.source.error("is not valid JSON.", line, _PACKED) from None
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [Column(name, [row.get(name, "") for row in rows]) for name in names]
    return replace(table, columns=[column for column in table.columns if column is not packed] + columns)


def _fields(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(member, f"{name}.{key}")
    else:
        yield name, cell_text(value).strip()


def _with_choices(table: Table) -> Table:
    """Return the table with one column for a group of buttons, in place of one like `Answer.tone.calm` for each."""
    groups: dict[str, list[Column]] = {}
    for column in table.columns:
        if _is_answer(column) and column.name.count(".") > 1 and column.counts.keys() <= {"true", "false"}:
            groups.setdefault(".".join(column.name.split(".")[:2]), []).append(column)
    columns = list(table.columns)
    for name, buttons in groups.items():
        if len(buttons) > 1 and table.find(name) is None:
            choices = [button.name.removeprefix(f"{name}.") for button in buttons]
            rows = zip(*(button.cells for button in buttons), strict=True)
            chosen = [[c for c, cell in zip(choices, row, strict=True) if cell.lower() == "true"] for row in rows]
            several = any(len(row) > 1 for row in chosen)
            cells = [json.dumps(row) if several else "".join(row) for row in chosen]
            columns = [column for column in columns if column not in buttons] + [Column(name, cells)]
    return replace(table, columns=columns)


CONNECTOR = Connector(
    tool="mturk",
    title="Mechanical Turk",
    exports=[ExportFormat("mturk", Table, read_exports, guess_exports)],
)
