"""Completes the mapping of a table whose columns are settled, with what only its rows show."""

from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.guess import joins, repeats
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.times import find_date_order
from kappawatch.files.mapping import DEFAULT_SEPARATOR
from kappawatch.files.read import rows
from kappawatch.files.read.counts import counted
from kappawatch.files.tables import count_repeats


def complete_mapping(draft: Draft, context: Context) -> Part:
    """Decide the rest of the draft's mapping, whose `labels` are set, and return the part that it reads."""
    options = context.options
    draft.describe_columns()
    table = counted(draft.table, draft.mapping)
    draft.decide(
        read_blanks=context.codebook.has_blanks,
        tag_separator=options.separator or DEFAULT_SEPARATOR,
        notes=draft.notes,
    )
    owner = f"{table.source.path.stem} {table.source.sheet or ''}".strip()
    if draft.item and options.ids_per_file:
        draft.decide(item_prefix=f"{owner}/")
    if not draft.item:
        # Row 1 of one file is not row 1 of the next, unless the user says so.
        prefix = draft.mapping.item_prefix if options.by_position else f"{owner} "
        draft.decide(item_prefix=prefix, count_empty_rows=table is not draft.table or joins.counts_empty_rows(draft))
    items = rows.item_ids(table, draft.mapping)
    n_repeats = 0
    if not options.last_row and not draft.mapping.anonymous and table is draft.table:
        keys = repeats.key_columns(draft, items)
        n_repeats = count_repeats(zip(*keys, strict=True))
        repeats.check_ids_complete(draft, keys, n_repeats)
    if draft.time:
        draft.decide(dates=options.dates or draft.mapping.dates or find_date_order(draft.table, draft.time))
    by_column = rows.entries_by_column(table, draft.mapping, items)
    if n_repeats:
        labels = [
            label.updated(repeated_rows=repeats.guess_repeated_rows(draft, entries, context))
            for label, entries in zip(draft.mapping.labels, by_column, strict=True)
        ]
        draft.decide(labels=labels)
    return rows.as_part(table, draft.mapping, items, by_column)
