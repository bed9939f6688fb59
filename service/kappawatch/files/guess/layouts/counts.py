"""Tables of counts: a row per item and a column per category, and the confusion table of two raters."""

import re
from collections.abc import Iterator
from itertools import combinations

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import tallies, vocabulary
from kappawatch.files.guess.columns import assign_flagged
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.guess.layouts.rater_columns import is_named_for_rater
from kappawatch.files.mapping import LabelColumn
from kappawatch.files.read.counts import CATEGORY, ROW_CATEGORY, as_count, shared_prefix
from kappawatch.files.tables import Column, Table, quote_all, value_key, words

_SAMPLE_ROWS = 300
_MOST_ASIDE = 4  # columns of whole numbers on either side of the counts, such as an id, a total and a majority
_MOST_CATEGORIES = 200
_TWO_RATERS = re.compile(r"(.+?)\s*(?:[/\\]|\svs\.?\s|\sx\s)\s*(.+)")


class Counts(TableLayout):
    name = "counts"

    def recognises(self, table: Table, context: Context) -> bool:
        options = context.options
        if options.layout or options.rater or options.rater_name or options.frequency or options.anonymous:
            return options.layout == self.name
        if any(column.key in vocabulary.RATER for column in table.columns):
            return False
        numbers = _whole_numbers(table, context)
        if _find_votes(numbers, context):
            return True
        if doubtful := next((run for run in _runs(numbers) if _may_be_votes(run)), None):
            raise table.source.ask(
                f"{quote_all(doubtful)} seem to count the votes for each category, since they do not rise and fall "
                "together. Say --layout counts if so, or --layout wide if each is a rater.",
                choice("Each column counts the votes for a category", layout=self.name),
                choice("Each column is a rater", layout="wide"),
            )
        return False

    def assign_roles(self, draft: Draft, context: Context) -> None:
        assign_flagged(draft, context.options)
        numbers = _whole_numbers(draft.table, context)
        doubtful = (run for run in _runs(numbers) if _may_be_votes(run))
        unsummed = [column for column in numbers if not _is_total(column) and not _has_another_role(column)]
        draft.labels = draft.labels or _find_votes(numbers, context) or next(doubtful, unsummed)
        if not draft.item and not context.options.by_position:
            ids = (each for each in draft.unassigned() if len(each.counts) == len(each.cells))
            first = draft.table.columns[0]
            draft.item = [each for each in ids if _is_id(each, draft.table) or (each is first and _is_short(each))][:1]
        draft.decide(anonymous=True, counts=list(map(draft.table.reference, draft.labels)))

    def label_columns(self, draft: Draft, context: Context, *, one_question: bool) -> list[LabelColumn]:
        question = self.question_name(draft, draft.labels[0], context, one_question=one_question)
        return [LabelColumn(column=CATEGORY, question=question)]


class ConfusionLayout(TableLayout):
    name = "confusion"

    def recognises(self, table: Table, context: Context) -> bool:
        if context.options.layout:
            return context.options.layout == self.name
        if len(table.lines) > _MOST_CATEGORIES:
            return False
        corner, columns = _margins(table.columns)
        match = tallies.share_of_matching_margins([column.name for column in columns], corner.cells) if corner else 0
        if 0.5 <= match < 1 or _is_bare_confusion(table):
            raise table.source.ask(
                "seems to count how often two raters gave each pair of labels. Say --layout confusion if so, or "
                "--layout wide if each column is a rater.",
                choice("It is two raters' confusion table", layout=self.name),
                choice("Each column is a rater", layout="wide"),
            )
        return match == 1

    def assign_roles(self, draft: Draft, context: Context) -> None:
        assign_flagged(draft, context.options)
        columns = [column for column in draft.unassigned() if not _is_total(column)]
        is_bare = len(columns) == len(draft.table.lines) and all(map(_holds_counts, columns))
        corner, draft.labels = (None, columns) if is_bare else _margins(columns)
        draft.outer = {corner} if corner else set()
        draft.decide(counts=list(map(draft.table.reference, draft.labels)))

    def label_columns(self, draft: Draft, context: Context, *, one_question: bool) -> list[LabelColumn]:
        corner = next(iter(draft.outer), draft.labels[0])
        question = self.question_name(draft, corner, context, one_question=one_question)
        raters = ("rows", "columns")
        if corner in draft.labels:
            rows: str | int = ROW_CATEGORY
        else:
            rows = draft.table.reference(corner)
            named = _TWO_RATERS.fullmatch(corner.name)
            raters = (named[1], named[2]) if named and named[1] != named[2] else raters
            if shared_prefix(corner.cells) != shared_prefix([column.name for column in draft.labels]):
                rows = ROW_CATEGORY
        return [
            LabelColumn(column=rows, rater=raters[0], question=question),
            LabelColumn(column=CATEGORY, rater=raters[1], question=question),
        ]


def _margins(columns: list[Column]) -> tuple[Column | None, list[Column]]:
    """Return the column that would name a confusion table's rows, and those that would hold its counts."""
    counts = [column for column in columns if _mostly_holds_counts(column)]
    named = [column for column in counts if column.named]
    in_words = [column for column in columns if column not in counts and not _is_remark(column, counts)]
    in_numbers = [column for column in counts if named and not column.named and not _is_remark(column, named)]
    corner = next(iter([*in_words, *in_numbers, *columns]), None)
    return corner, [column for column in named or counts if column is not corner and not _is_total(column)]


def _is_remark(column: Column, counts: list[Column]) -> bool:
    return column.counts.keys().isdisjoint(value_key(each.name) for each in counts)


def _mostly_holds_counts(column: Column) -> bool:
    """Say whether the column holds counts, but for a slip that is refused when they are read."""
    return 2 * sum(as_count(cell) is not None for cell in column.cells) > len(column.cells) and column.filled > 0


def _is_bare_confusion(table: Table) -> bool:
    """Say whether a square of counts, without names for its rows, is clearly heaviest on its diagonal."""
    if len(table.columns) != len(table.lines) or not all(map(_holds_counts, table.columns)):
        return False
    rows = _rows(table.columns)
    diagonal = [row[index] for index, row in enumerate(rows)]
    is_heaviest = all(row.count(count) == 1 and count == max(row) for count, row in zip(diagonal, rows, strict=True))
    return len(rows) > 1 and is_heaviest and max(diagonal) > 10


def _holds_counts(column: Column) -> bool:
    return all(as_count(cell) is not None for cell in dict.fromkeys(column.cells[:_SAMPLE_ROWS]))


def _whole_numbers(table: Table, context: Context) -> list[Column]:
    """Return the columns that could hold counts."""
    options = context.options
    if options.label:
        return [column for name in options.label if (column := table.find(name)) and _holds_counts(column)]
    flagged = [table.find(name) for name in (*options.item, *options.ignore, *options.attribute)]
    columns = [column for column in table.columns if column not in flagged and not is_named_for_rater(column, context)]
    return [column for column in columns if not _is_id(column, table) and _holds_counts(column) and column.filled]


def _runs(columns: list[Column]) -> Iterator[list[Column]]:
    """Yield the runs of neighbours that leave only a few columns out, the longest first."""
    columns = [column for column in columns if not _is_total(column) and not _is_constant(column)]
    if len(columns) > _MOST_CATEGORIES:
        return
    spans = combinations(range(len(columns) + 1), 2)
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if end - start > 1 and len(columns) - (end - start) <= _MOST_ASIDE:
            yield columns[start:end]


def _find_votes(numbers: list[Column], context: Context) -> list[Column]:
    """Return the columns that add up to one number of votes, or to the column that gives that number."""
    for run in _runs(numbers):
        rows = _rows(run)
        sums = [[sum(row)] for row in rows]
        total = next((column for column in numbers if column not in run and _rows([column]) == sums), None)
        is_named = total is not None and bool(words(total.name) & vocabulary.VOTES_WORDS)
        if (total and tallies.compete(rows)) or (is_named and len(rows) > 2 and not _may_be_ticks(rows)):
            return run
        if tallies.have_one_total(rows) and not _has_stray_end(rows):
            return run
    return []


def _may_be_ticks(rows: list[list[int]]) -> bool:
    """Say whether the numbers are all 0 or 1, as those of raters beside a count of their yeses are."""
    return max(map(max, rows)) <= 1


def _has_stray_end(rows: list[list[int]]) -> bool:
    """Say whether the rows add up more steadily without their first or last column."""

    def n_totals(part: slice) -> int:
        return len({sum(row[part]) for row in rows})

    return min(n_totals(slice(1, None)), n_totals(slice(-1))) < n_totals(slice(None))


def _may_be_votes(run: list[Column]) -> bool:
    has_gaps = any(column.filled < len(column.cells) for column in run)  # raters who share the work fill other rows
    if all(column.key in vocabulary.CATEGORY for column in run) and not _may_be_ticks(_rows(run)):
        return True
    rows = _rows(run)
    return (
        not has_gaps and any(0 in row for row in rows) and (tallies.compete(rows) or tallies.may_have_one_total(rows))
    )


def _rows(columns: list[Column]) -> list[list[int]]:
    by_column = []
    for column in columns:
        cells = column.cells[:_SAMPLE_ROWS]
        counts = {cell: as_count(cell) or 0 for cell in set(cells)}
        by_column.append([counts[cell] for cell in cells])
    return list(map(list, zip(*by_column, strict=True)))


def _is_constant(column: Column) -> bool:
    return len(column.counts) == 1 and column.filled == len(column.cells) and column.cells[0] != "0"


def _is_total(column: Column) -> bool:
    return column.key in vocabulary.TOTAL_ROW | vocabulary.FREQUENCY | {"all"}


def _has_another_role(column: Column) -> bool:
    return vocabulary.has_usual_name(column) and column.key not in vocabulary.CATEGORY


def _is_id(column: Column, table: Table) -> bool:
    if len(set(column.cells[:_SAMPLE_ROWS])) < len(column.cells[:_SAMPLE_ROWS]):
        return False
    if column.key.endswith("no"):  # a number, or the opposite of yes
        return column is table.columns[0] and not any("yes" in each.key for each in table.columns)
    return column.key in vocabulary.ITEM or vocabulary.may_be_an_id(column)


def _is_short(column: Column) -> bool:
    return max(map(len, column.cells)) <= 60
