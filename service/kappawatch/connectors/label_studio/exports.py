"""Label Studio's exports: JSON, which lists tasks, and JSON_MIN and CSV, which have a row per annotation."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from kappawatch.connectors.label_studio.results import FREE_TEXT, PER_REGION, AnswerReader
from kappawatch.connectors.label_studio.shown_controls import as_export
from kappawatch.connectors.label_studio.tasks import RawTask, read_tasks
from kappawatch.connectors.payloads import ToolId, ToolTime, parse
from kappawatch.domain.annotations import Annotation, Changes, Task, ToolQuestion, item_text, storable_name
from kappawatch.domain.errors import InvalidInputError

_Row = Mapping[str, Any]

_MARKS = {"id", "annotation_id", "annotator", "created_at"}
_NOT_ANSWERS = {*_MARKS, "updated_at", "lead_time", "agreement", "history", "was_cancelled", "ground_truth"}
_RESULT_KEYS = {"choices", "taxonomy", "rating", "number", "original_width", "rectanglelabels", "polygonlabels"}
_PROSE_FROM = 20  # answers; fewer say too little about whether they repeat


class _RowHead(BaseModel):
    id: ToolId
    annotation_id: ToolId
    annotator: ToolId | None = None
    created_at: ToolTime
    updated_at: ToolTime | None = None


class AnswerColumns(NamedTuple):
    """The columns of a JSON_MIN or CSV export that hold answers, and not the tasks' data."""

    questions: list[str]
    free_text: list[str]  # those among them that are not scored, unless a control's JSON shows otherwise


def is_json_export(document: object) -> bool:
    first = document[0] if isinstance(document, list) and document else None
    return isinstance(first, dict) and {"id", "data"} <= first.keys() and isinstance(first.get("annotations"), list)


def is_row_export(columns: Iterable[str]) -> bool:
    """Return whether a CSV file's header, or the keys of a JSON object, are those of a row per annotation."""
    return _MARKS.issubset(columns)


def read_json(document: Sequence[object], *, text_field: str | None = None) -> Changes:
    """Return the tasks of a JSON export."""
    tasks = (parse(RawTask, task, f"Task {number:,} of the export") for number, task in enumerate(document, 1))
    answers = AnswerReader(keep_text=bool(text_field))
    return as_export(read_tasks(tasks, answers, text_field=text_field), answers.choice_controls)


def find_answer_columns(rows: Sequence[_Row], named: Collection[str] = ()) -> AnswerColumns:
    """Return the columns that hold answers, which these files mix with the tasks' data.

    A column is taken as a question if it is `named`, if it holds a control's JSON, or if two annotations of one task
    differ in it and it is not like a text or an id.
    """
    questions = _question_columns([[row for _, row in group] for group in _by_task(rows).values()], named)
    free_text = [column for column in questions if column not in named and _is_prose(_cells(rows, column))]
    return AnswerColumns(questions, free_text)


def _cells(rows: Sequence[_Row], column: str) -> list[object]:
    return [row[column] for row in rows if row.get(column)]


def _by_task(rows: Sequence[_Row]) -> dict[str, list[tuple[_RowHead, _Row]]]:
    """Return each task's annotations, without their empty cells."""
    by_task: defaultdict[str, list[tuple[_RowHead, _Row]]] = defaultdict(list)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InvalidInputError(f"Annotation {number:,} of the export must be a JSON object.")
        filled = {column: cell for column, cell in row.items() if cell not in (None, "")}
        if "annotation_id" in filled:  # a task without annotations has a row too
            head = parse(_RowHead, filled, f"Annotation {number:,} of the export")
            by_task[head.id].append((head, filled))
    return by_task


def read_rows(
    rows: Sequence[_Row],
    *,
    questions: Collection[str] = (),
    answer_columns: AnswerColumns | None = None,
    text_field: str | None = None,
) -> Changes:
    """Read JSON_MIN's objects, or CSV's rows with their cells as text.

    Without `answer_columns`, they are found from the rows and the `questions` that the user names.
    """
    found = answer_columns or find_answer_columns(rows, questions)
    columns = {column: storable_name(column).strip() or "result" for column in found.questions}
    answers = AnswerReader(keep_text=bool(text_field))
    tasks = []
    for name, group in _by_task(rows).items():
        annotations = [_annotation(head, row, columns, answers) for head, row in group]
        tasks.append(Task(name, None, annotations, text=item_text(group[0][1], text_field)))
    for column, name in columns.items():
        # One region's choice stands bare like a whole task's. Only an annotation with several gives it away.
        if any(isinstance(values[0], str) for values in map(_values, _cells(rows, column))):
            answers.questions[name] = ToolQuestion(unsupported=PER_REGION)
        elif answers.questions.get(name) == ToolQuestion() and column in found.free_text:
            answers.questions[name] = ToolQuestion(unsupported=FREE_TEXT)
    return as_export(Changes(tasks, questions=answers.questions), answers.choice_controls)


def _annotation(head: _RowHead, row: _Row, columns: Mapping[str, str], answers: AnswerReader) -> Annotation:
    values = {name: _values(row[column]) for column, name in columns.items() if column in row}
    given = dict.fromkeys(columns.values()) | answers.of_controls(values)
    updated_at = head.updated_at or head.created_at
    # These formats have no row for a skip.
    return Annotation(
        head.annotation_id, head.annotator, head.created_at, updated_at, given, partial=True, submitted=True
    )


def _question_columns(tasks: list[list[_Row]], named: Collection[str]) -> list[str]:
    candidates = {column: None for rows in tasks for row in rows for column in row if column not in _NOT_ANSWERS}
    taken = [
        column
        for column in candidates
        if column in named
        or _varies_as_answers_do(column, tasks)
        or any(_is_result(row[column]) for rows in tasks for row in rows if column in row)
    ]
    if tasks and not taken:
        raise InvalidInputError(
            "This Label Studio export does not show which columns are answers and which are the tasks' data. Name them "
            f"with --label, among: {storable_name(', '.join(candidates))}. Or export as JSON, which keeps the two "
            "apart."
        )
    return taken


def _varies_as_answers_do(column: str, tasks: list[list[_Row]]) -> bool:
    """Return whether a column differs within tasks as an answer does, and not as a task's text that was altered."""
    cells = [{str(row.get(column)) for row in rows} for rows in tasks]
    differing = sum(len(own) > 1 for own in cells)
    if not differing or differing > sum(len(rows) > 1 for rows in tasks) / 2:
        return bool(differing)
    tasks_with = Counter(cell for own in cells for cell in own)
    own_to_tasks = sum(count == 1 for count in tasks_with.values()) >= 0.8 * len(tasks_with)
    sentences = sum(len(cell.split()) >= 4 for cell in tasks_with) >= 5
    return not (own_to_tasks and (sentences or len(tasks_with) >= _PROSE_FROM))


def _values(cell: object) -> list[Any]:
    """Return a cell as the values of a `result`. One choice, or one line of text, stands there bare."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        try:
            cell = json.loads(cell)
        except (ValueError, RecursionError):
            return [{"choices": [cell]}]  # a choice such as "[other]"
    if isinstance(cell, list):
        return cell or [{"choices": []}]
    return [cell if isinstance(cell, dict) else {"choices": [cell]}]


def _is_result(cell: object) -> bool:
    if not isinstance(cell, list | dict) and not str(cell).startswith(("[{", '{"')):
        return False
    keys = {key for value in _values(cell) if isinstance(value, dict) for key in value}
    return bool(keys & _RESULT_KEYS) or {"start", "labels"} <= keys


def _is_prose(cells: list[object]) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str) and cell]
    return len(texts) >= _PROSE_FROM and len(set(texts)) > 0.8 * len(texts)
