"""What shows only when coders' tables are laid side by side."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.columns import Roles, counts_up, landmarks
from kappawatch.sources.files.tables import Column, quoted


def compare(coders: Sequence[Roles], context: Context) -> None:
    """Raises if the tables do not fit together."""
    joined = [roles for roles in coders if roles.item]
    if len(joined) > 1:
        _check_same_items(joined, context)


def _check_same_items(coders: Sequence[Roles], context: Context) -> None:
    """Ids that were numbered afresh in each file would join different items."""
    texts = defaultdict(list)
    for roles in coders:
        for column in landmarks(roles):
            if column.key in vocabulary.TEXT and len(column.counts) > column.filled / 2:
                texts[column.key].append((roles, column))
    shared = [columns for columns in texts.values() if len(columns) > 1]
    for first, *others in shared:
        for other in others:
            _check_same_texts(*first, *other)
    for roles in () if shared or context.options.item else coders:
        ids = roles.item[0]
        if roles.table.has_header and (not ids.named or ids.key == "unnamed0") and counts_up(ids):
            raise roles.table.source.error(
                "has row numbers but no item ids. Say --by-position if all files list the same items in the same "
                "order, or --item 1 if the numbers are ids."
            )


def _check_same_texts(first: Roles, theirs: Column, roles: Roles, column: Column) -> None:
    known = dict(zip(_ids(first), theirs.cells, strict=True))
    rows = zip(_ids(roles), roles.table.lines, column.cells, strict=True)
    pairs = [(line, cell, known[item]) for item, line, cell in rows if item in known]
    other = [pair for pair in pairs if pair[1] != pair[2] and _letters(pair[1]) != _letters(pair[2])]
    if len(other) > max(len(pairs) / 4, 1):  # fewer are corrected typing errors
        line, cell, first_cell = other[0]
        raise roles.table.source.error(
            f"has {quoted(cell)} where {first.table.source} has {quoted(first_cell)} under the same id, and "
            f"{len(other):,} of their {len(pairs):,} items differ so. Name a column that identifies the items "
            f'with --item, such as --item "{column.name}". If the ids are right, say --ignore "{column.name}".',
            line,
            column.name,
        )


def _ids(roles: Roles) -> list[tuple[str, ...]]:
    return list(zip(*(part.cells for part in roles.item), strict=True))


def _letters(text: str) -> str:
    """Programs mangle accents and punctuation as they save, which does not make it another text."""
    plain = re.sub(r"[^a-z0-9]", "", text.casefold())
    return plain if len(plain) > len(text) / 2 else text  # or it is written in another script
