"""A row per rater and a column per item."""

from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.mapping import Transposition
from kappawatch.files.options import ReadOptions
from kappawatch.files.read.table import transposed
from kappawatch.files.tables import Column, Table

_TIMES = vocabulary.TIME.union(vocabulary.MAYBE_TIME)


class RatersAsRows(TableLayout):
    name = "raters-as-rows"

    def recognises(self, table: Table, context: Context) -> bool:
        return context.options.layout == self.name

    def assign_roles(self, draft: Draft, context: Context) -> None:
        how = _find_transposition(draft.table, context.options)
        draft.decide(transpose=how)
        draft.table = transposed(draft.table, how)
        ids, *draft.labels = draft.table.columns
        draft.item = [ids]


def _find_transposition(table: Table, options: ReadOptions) -> Transposition:
    """Return which columns are items, and which one names the raters."""
    ignored = [table.find(name) for name in options.ignore]
    columns = [column for column in table.columns if column not in ignored]
    columns = [column for column in columns if not vocabulary.is_aside(column) and column.key not in _TIMES]
    if not columns:
        raise table.source.error("no column holds labels.")
    people = [column for keys in (vocabulary.RATER, vocabulary.MAYBE_RATER) for column in columns if column.key in keys]
    if options.rater:
        rater: Column | None = table.require(options.rater, "--rater")
    elif people:
        rater = people[0]
    else:
        rater = _first_column_of_names(table, columns)
    items = [table.reference(column) for column in columns if column is not rater and column not in people]
    return Transposition(items=items, rater=table.reference(rater) if rater else None)


def _first_column_of_names(table: Table, columns: list[Column]) -> Column | None:
    """Return the first column if it holds the raters' names, or None if it holds labels. Refuse it if in doubt."""
    first, *others = columns
    labels = {value for column in others for value in column.counts}
    shared = labels & first.counts.keys()
    if not shared and not contents.holds_numbers(first):
        return first
    if len(first.counts) < len(first.cells):
        return None
    if first.named and len(shared) == len(first.counts):
        return None
    if not table.has_header and len(shared) > len(first.counts) / 2:
        return None
    raise table.source.error(
        f'"{first.name}" could hold the raters\' names or their labels. If names, say --rater 1; if labels, add '
        "a column of names."
    )
