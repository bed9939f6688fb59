"""Turns a table whose layout is settled into entries."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat

from kappawatch import limits
from kappawatch.errors import InvalidInputError
from kappawatch.fields import check_link
from kappawatch.sources.events import DEFAULT_QUESTION, STANDINGS
from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.entries import Description, Entry, Origin, Part
from kappawatch.sources.files.guess import repeats, vocabulary
from kappawatch.sources.files.guess.columns import YES_NO, Roles, landmarks
from kappawatch.sources.files.guess.layouts.per_coder import Plan
from kappawatch.sources.files.read.times import read_times
from kappawatch.sources.files.tables import Column, Table, listed, quoted, value_key

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def read_rows(plan: Plan, context: Context, *, one_question: bool) -> Part:
    """`one_question` says that the label columns of all the tables go by a single name."""
    roles, options = plan.roles, context.options
    table = roles.table
    items = _items(roles, context)
    repeated = repeats.has_repeats(roles, items, context)
    times = read_times(table, roles.time, options.dates) if roles.time else repeat(None)
    marks = [YES_NO.get(value_key(cell), False) for cell in roles.adjudication.cells] if roles.adjudication else None
    urls = _links(table, roles.url) if roles.url else repeat(None)
    texts = [short_text(cell) for cell in roles.text.cells] if roles.text else repeat(None)
    coder = (options.rater_name or plan.name) if plan.layout == "per-coder" else None
    entries, notes = [], list(table.notes)
    blanks_count = context.codebook.has_blanks
    for number, column in enumerate(roles.labels):
        origin = Origin(table.source, column.name)
        raters = roles.rater.cells if roles.rater else repeat(coder or column.name)
        question = _question(plan, column, context, one_question)
        if plan.layout == "column-pairs":
            raters, question = repeat(f"coder {number % 2 + 1}"), f"variable {number // 2 + 1}"
        questions: Iterable[str] = roles.question.cells if roles.question else repeat(question)
        if roles.question and len(roles.labels) > 1 and plan.layout in ("long", "per-coder"):
            questions = [name and f"{name}: {column.name}" for name in roles.question.cells]
        rest = (times, marks or repeat(False), urls, texts)
        rows = zip(repeat(origin), table.lines, items, raters, questions, column.cells, *rest, strict=False)
        if coder and not blanks_count and len(column.counts) == 1 and column.filled < len(column.cells):
            notes.append(
                f'{table.source}: "{column.name}" holds only {listed(column.counts)} and blanks, which count as '
                "missing. If a blank means no, say so with `blank` in a --codebook."
            )
        own = [Entry(*row) for row in rows if row[5] or (blanks_count and row[2])]
        entries += repeats.settled(plan, own, context) if repeated else own
    standings = zip(roles.rater.cells, roles.standing.cells, strict=True) if roles.rater and roles.standing else ()
    given = {rater: STANDINGS[value_key(cell)] for rater, cell in standings if rater and cell}
    return Part(_describe(plan, coder), entries, notes, items if coder else None, given)


def short_text(text: object) -> str | None:
    """Enough of an item's text to recognise it by."""
    if not isinstance(text, str) or not text.strip():
        return None
    text = text.replace("\0", "").encode(errors="replace").decode()
    return text if len(text) <= limits.TEXT_LENGTH else text[: limits.TEXT_LENGTH - 1] + "…"


def check_same_order(plans: Sequence[Plan]) -> None:
    """Tables that are joined by position must at least be equally long, and show the same text side by side."""
    first = plans[0].roles
    for other in (plan.roles for plan in plans[1:]):
        ours, theirs = _positions(first), _positions(other)
        if ours[-1] != theirs[-1]:
            raise other.table.source.error(
                f"has {theirs[-1]:,} rows, but {first.table.source} has {ours[-1]:,}, so they cannot be joined by "
                "position. Add a column of ids, or the missing rows."
            )
        for column in landmarks(first):
            twin = next((twin for twin in landmarks(other) if twin.key == column.key), column)
            for line, one, two in zip(other.table.lines, column.cells, twin.cells, strict=False):
                if value_key(one).split() != value_key(two).split():
                    cause = f"has {quoted(two)} where {first.table.source} has {quoted(one)}, so their rows are not in "
                    cause += f'the same order. If they are, say --ignore "{twin.name}".'
                    raise other.table.source.error(cause, line, twin.name)


def _positions(roles: Roles) -> Sequence[int]:
    # Without a column that is always filled, an empty row is an item that this coder left out.
    return range(1, len(roles.table.lines) + 1) if landmarks(roles) else roles.table.positions


def _items(roles: Roles, context: Context) -> list[str]:
    table = roles.table
    if not roles.item:
        # Row 1 of one file is not row 1 of the next, unless the user says so.
        owner = f"{table.source.path.stem} {table.source.sheet or ''}".strip() + " "
        return [f"{'' if context.options.by_position else owner}row {position}" for position in _positions(roles)]
    for column in roles.item:
        for line, cell in zip(table.lines, column.cells, strict=True):
            if "E+" in cell and _ROUNDED.fullmatch(cell):
                cause = f"the id {cell} was rounded by a spreadsheet. Format the column as text and fill it again."
                raise table.source.error(cause, line, column.name)
    if len(roles.item) == 1:
        return roles.item[0].cells
    rows = zip(*(column.cells for column in roles.item), strict=True)
    return ["/".join(part.replace("/", "\\/") for part in parts) if all(parts) else "" for parts in rows]


def _links(table: Table, column: Column) -> list[str | None]:
    for cell in filter(None, dict.fromkeys(column.cells)):
        try:
            check_link(cell)
        except ValueError as error:
            cause = str(error) if isinstance(error, InvalidInputError) else "is not a valid address"
            raise table.source.error(f"the link {cause}.", table.lines[column.cells.index(cell)], column.name) from None
    return [cell or None for cell in column.cells]


def _question(plan: Plan, column: Column, context: Context, one_question: bool) -> str:
    options = context.options
    if options.question_per_file:
        return plan.name if plan.layout == "wide" or len(plan.roles.labels) == 1 else f"{plan.name}: {column.name}"
    named = plan.layout in ("long", "per-coder") and column.named
    if options.question and (one_question or not named):
        return options.question
    if named and (column.key in context.question_keys or column.key not in vocabulary.LABEL or not one_question):
        return column.name
    return default_question(context)


def default_question(context: Context) -> str:
    """The name for labels that come without one."""
    declared = list(context.codebook.questions)
    return context.options.question or (declared[0] if len(declared) == 1 else DEFAULT_QUESTION)


def _describe(plan: Plan, coder: str | None) -> Description:
    roles = plan.roles
    used: dict[str, Sequence[Column | None]] = {
        "item": roles.item,
        "rater": [roles.rater],
        "question": [roles.question],
        "labels" if plan.layout in ("long", "per-coder") else "raters": roles.labels,
        "time": [roles.time],
        "adjudication": [roles.adjudication],
        "role": [roles.standing],
        "text": [roles.text],
        "link": [roles.url],
        "not read": roles.rest() + roles.ignored,
    }
    names = {role: [column.name for column in columns if column] for role, columns in used.items()}
    source = roles.table.source
    return Description(source.file, source.sheet, plan.layout, names, coder)
