"""Amazon Mechanical Turk's batch results: a row for each assignment."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.entries import Part
from kappawatch.sources.files.guess.columns import Roles
from kappawatch.sources.files.guess.layouts.per_coder import Plan
from kappawatch.sources.files.read.rows import read_rows
from kappawatch.sources.files.tables import Column, Table, cell_text, listed

_PREFIX = "Answer."
_PACKED = "Answer.taskAnswers"


def is_export(table: Table) -> bool:
    keys = {column.key for column in table.columns}
    return {"hitid", "workerid"} <= keys and any(_is_answer(column) for column in table.columns)


def read_export(table: Table, context: Context) -> Part:
    options = context.options
    table = _with_choices(_unpacked(_without_rejected(table)))
    answers = [column for column in table.columns if _is_answer(column)]

    def find(name: str) -> Column | None:
        return table.find(name) or table.find(_PREFIX + name)

    wanted = options.label or ([options.question] if options.question and find(options.question) else [])
    labels = [find(name) or table.require(name, "--label") for name in wanted]
    declared = [column for name in context.question_keys.values() if (column := find(name)) and column in answers]
    labels = labels or declared or [column for column in answers if column.filled]
    if len(labels) != 1 and not (wanted or declared):
        raise table.source.error(
            f"say which answer to score with --label, and repeat it for several. The answers are "
            f"{listed(labels or answers, 30)}."
        )
    if options.question and len(labels) > 1:
        raise table.source.error("--question names one question, but --label chooses several.")
    roles = Roles(
        table,
        item=[table.require(name, "--item") for name in options.item or ["HITId"]],
        rater=table.require("WorkerId", "--rater"),
        time=table.require(options.time, "--time") if options.time else table.find("SubmitTime"),
        text=table.require(options.text, "--text") if options.text else None,
        url=table.require(options.url, "--url") if options.url else None,
        labels=labels,
    )
    if roles.time in [table.find(name) for name in options.ignore]:
        roles.time = None
    roles.ignored = roles.rest()
    names = {column.name: name for name in context.question_keys.values() if (column := find(name))}
    part = read_rows(Plan(roles, "long"), context, one_question=len(labels) == 1)
    part.entries = [entry._replace(question=names.get(entry.question, entry.question)) for entry in part.entries]
    part.description.layout = "MTurk batch results"
    part.description.columns["not read"] = [column.name for column in answers if column not in labels]
    return part


def _is_answer(column: Column) -> bool:
    return column.name.lower().startswith(_PREFIX.lower())


def _without_rejected(table: Table) -> Table:
    status = table.find("AssignmentStatus")
    if status is None or "rejected" not in status.counts:
        return table
    kept = [row for row, cell in enumerate(status.cells) if cell.lower() != "rejected"]
    return replace(
        table,
        columns=[Column(column.name, [column.cells[row] for row in kept], column.named) for column in table.columns],
        lines=[table.lines[row] for row in kept],
        positions=[table.positions[row] for row in kept],
        notes=[*table.notes, f"{table.source}: assignments left out as rejected: {status.counts['rejected']:,}."],
    )


def _unpacked(table: Table) -> Table:
    """Crowd HTML tasks pack all their answers into one cell of JSON."""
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
    """A group of buttons comes as a true-or-false column for each, such as `Answer.tone.calm`. This joins them."""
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
