"""Finds a column that says how often its row occurs."""

from kappawatch.files.choices import choice
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.read.counts import as_count
from kappawatch.files.tables import Column

_MOST_PATTERNS = 20_000
_FEWEST_PATTERNS = 3


def find_frequency(draft: Draft) -> Column | None:
    """Return the column of counts beside patterns of labels that are each listed once. Refuse one in doubt."""
    columns = [column for column in draft.unassigned() if column.filled]
    if not columns or not _FEWEST_PATTERNS <= len(draft.table.lines) <= _MOST_PATTERNS:
        return None
    named = draft.first_named(vocabulary.FREQUENCY)
    column = named or columns[-1]
    counts = [as_count(cell) for cell in column.counts]
    if None in counts or len(counts) < 2 or contents.counts_up(column):
        return None
    others = [each for each in (*draft.item, *draft.labels, *columns) if each is not column]
    patterns = [each for each in others if len(each.counts) < len(each.cells)]
    if len(patterns) < 2 or len(set(zip(*(each.cells for each in patterns), strict=True))) < len(column.cells):
        return None
    has_ids = len(patterns) < len(others)
    if named and (not has_ids or named.key.startswith("freq")):
        return named
    largest = max((as_count(value) or 0 for each in patterns for value in each.counts), default=0)
    stands_out = max(filter(None, counts)) > 2 * max(largest, 2) and not contents.shares_values(column, patterns)
    if not named and (has_ids or not stands_out or vocabulary.has_usual_name(column)):
        return None
    raise draft.source.ask(
        f'"{column.name}" may say how many items have the labels of its row. Say --frequency "{column.name}" if so, '
        f'or --ignore "{column.name}" if not.',
        choice(f'"{column.name}" counts the items with these labels', frequency=column.name),
        choice(f'Leave "{column.name}" out', ignore=[column.name]),
    )
