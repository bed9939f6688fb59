"""Hands Label Studio's exports to their own reader, which keeps each annotation's id."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from kappawatch.connectors.label_studio import exports
from kappawatch.domain.annotations import Changes
from kappawatch.domain.declaration import REGION_SCALES
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import why_malformed
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Description, Part
from kappawatch.files.mapping import LabelColumn, TableMapping
from kappawatch.files.tables import Records, Table, TableSource, name_key, quote_all

_OWN = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time")
_TABLE_FLAGS = ("item", "rater", "rater_name", "question", "question_column", "missing", "layout", "team", "anonymous")


_Opened = Records | Table


def guess_exports(tables: dict[_Opened, TableMapping], context: Context) -> dict[_Opened, TableMapping]:
    """Return the files or tables that Label Studio wrote, each with its mapping."""
    return {
        opened: _guess(opened, mapping, context) for opened, mapping in tables.items() if _is_export(opened, context)
    }


def read_exports(tables: list[tuple[_Opened, TableMapping]]) -> list[Part]:
    """Return a part for each export."""
    return [_read_export(opened, mapping) for opened, mapping in tables]


def _is_export(opened: _Opened, context: Context) -> bool:
    """Say whether this is an export. With a `--layout`, one that has a row per annotation is read as any table."""
    if _lists_tasks(opened):
        return True
    headers = [_names(opened)] if isinstance(opened, Table) else opened.objects
    return not context.options.layout and any(map(exports.is_row_export, headers))


def _guess(opened: _Opened, mapping: TableMapping, context: Context) -> TableMapping:
    options, source = context.options, opened.source
    lists_tasks = _lists_tasks(opened)
    fields = _fields(opened)
    wanted = [options.text, *options.attribute, *([] if lists_tasks else options.label)]
    if absent := [name for name in wanted if name and name not in fields]:
        raise source.error(f"has no field {quote_all(absent)}. The fields are {quote_all(fields, 30)}.")
    notes = []
    flags = (*_TABLE_FLAGS, "label", "ignore") if lists_tasks else _TABLE_FLAGS
    if idle := [f"--{name.replace('_', '-')}" for name in flags if getattr(options, name)]:
        notes.append(f"{source}: this Label Studio export was read without {', '.join(idle)}, which it does not take.")
    mapping = mapping.updated(text=options.text, attributes=options.attribute, notes=notes)
    if lists_tasks:
        return mapping
    named = [*options.label, *context.question_keys.values()]
    with _in_file(source):
        found = exports.find_answer_columns(_annotation_rows(opened, options.ignore), named)
    labels = [LabelColumn(column=name) for name in found.questions]
    return mapping.updated(labels=labels, free_text=found.free_text, ignored=options.ignore)


@contextmanager
def _in_file(source: TableSource) -> Iterator[None]:
    """Put the file's name before the message of an error."""
    try:
        yield
    except InvalidInputError as error:
        raise source.error(str(error)) from None


def _read_export(opened: _Opened, mapping: TableMapping) -> Part:
    source = opened.source
    text = str(mapping.text) if mapping.text else None
    with _in_file(source):
        changes = _read_changes(opened, mapping, text)
        if mapping.attributes:
            changes = changes.with_attributes(list(map(str, mapping.attributes)))
    fields = [] if _lists_tasks(opened) else _fields(opened)
    answered = {*changes.questions, *(label.column for label in mapping.labels)}
    columns = {
        "labels": [name for name, question in changes.questions.items() if not question.unsupported],
        "not scored": [name for name, question in changes.questions.items() if question.unsupported],
        "text": [text] if text else [],
        "not read": [name for name in fields if name not in (*answered, *_OWN, text)],
    }
    notes = [f"{source}: {note}" for note in _notes_on_blanks(changes)]
    notes += [f"{source}: {note}" for note in _notes_on_malformed_regions(changes)]
    if data := [name for name in columns["not read"] if name not in mapping.ignored]:
        notes.append(
            f"{source}: taken for the tasks' data: {quote_all(data)}. If one is a question, name it with --label."
        )
    description = Description(source.file, source.sheet, "Label Studio export", columns)
    return Part(description, [], notes + mapping.notes, annotations=changes)


def _read_changes(opened: _Opened, mapping: TableMapping, text_field: str | None) -> Changes:
    if isinstance(opened, Records) and _lists_tasks(opened):
        return exports.read_json(opened.objects, text_field=text_field)
    columns = exports.AnswerColumns([str(label.column) for label in mapping.labels], mapping.free_text)
    return exports.read_rows(_annotation_rows(opened, mapping.ignored), answer_columns=columns, text_field=text_field)


def _annotation_rows(opened: _Opened, ignored: Collection[str | int]) -> list[dict[str, Any]]:
    rows = opened.objects if isinstance(opened, Records) else _rows(opened)
    return [{key: cell for key, cell in row.items() if key not in ignored} for row in rows]


def _lists_tasks(opened: _Opened) -> bool:
    """Say whether this is the JSON export, and not one with a row per annotation."""
    return isinstance(opened, Records) and exports.is_json_export(opened.objects)


def _fields(opened: _Opened) -> list[str]:
    """Return the names of the tasks' data or, with a row per annotation, of all the columns."""
    if isinstance(opened, Table):
        return list(dict.fromkeys(_names(opened)))
    rows = map(_data, opened.objects) if _lists_tasks(opened) else opened.objects
    return list(dict.fromkeys(key for row in rows for key in row))


def _notes_on_blanks(changes: Changes) -> Iterator[str]:
    """Say what is made of blanks in `Choices` controls, since that is inferred without the config."""
    submitted = [each.answers for task in changes.tasks for each in task.annotations if each.submitted]
    for name, question in changes.questions.items():
        if question.blank_is_answer is None or all(answers.get(name) for answers in submitted):
            continue
        several = question.scale in ("multilabel", *REGION_SCALES)
        if several and question.blank_is_answer:
            meaning = "none of them" if question.scale == "multilabel" else "nothing here"
            yield f'a blank in {quoted(name)} is taken for "{meaning}", unless a connected config says otherwise.'
        elif several:
            yield f"{quoted(name)} seems to be shown only after certain choices, so a blank in it is no label."
        elif question.blank_is_answer and len({str(each[name]) for each in submitted if each.get(name)}) == 1:
            yield (
                f"{quoted(name)} may be a single checkbox. Its blanks are no labels unless its scale is "
                'multilabel. If a blank means "none of them", declare that scale.'
            )


def _notes_on_malformed_regions(changes: Changes) -> Iterator[str]:
    for name in (name for name, question in changes.questions.items() if question.scale in REGION_SCALES):
        answers = ((task.name, each.answers.get(name)) for task in changes.tasks for each in task.annotations)
        if malformed := [(task, cause) for task, answer in answers if (cause := why_malformed(answer))]:
            task, cause = malformed[0]
            yield (
                f"answers to {quoted(name)} that are kept but not scored: {len(malformed):,}. The first, on task "
                f"{task}, {cause}."
            )


def _data(task: dict[str, Any]) -> dict[str, Any]:
    data = task.get("data")
    return data if isinstance(data, dict) else {}


def _names(table: Table) -> list[str]:
    own = {name_key(name): name for name in _OWN}
    return [own.get(column.key, column.name) for column in table.columns]


def _rows(table: Table) -> list[dict[str, Any]]:
    names = _names(table)
    rows = zip(*(column.cells for column in table.columns), strict=True)
    return [dict(zip(names, row, strict=True)) for row in rows]
