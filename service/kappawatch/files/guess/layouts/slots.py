"""Columns such as label1 to label5, which hold an item's first and later labels, whoever gave them."""

import re
from collections import defaultdict

from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.tables import Column, quote_all

_NUMBERED = re.compile(r"(\D+)\d+")


def find_slots(draft: Draft, context: Context) -> list[Column]:
    """Return the numbered columns of labels, or none if they may be particular raters."""
    series = defaultdict(list)
    for column in draft.labels:
        if (match := _NUMBERED.fullmatch(column.key)) and not vocabulary.VARIABLE.fullmatch(column.key):
            series[match[1]].append(column)
    of_labels = [columns for name, columns in series.items() if name in vocabulary.LABEL]
    if context.options.layout or len(of_labels) != 1:
        return []
    [slots] = of_labels
    others = [column for column in draft.labels if column not in slots and column.filled]
    if any(column.key in context.rater_keys or not contents.shares_values(column, slots) for column in slots):
        return []
    if any(contents.shares_values(column, slots) for column in others if not _is_fact(column)):
        return []
    has_raters_beside = any(len(columns) == len(slots) for name, columns in series.items() if name in vocabulary.RATER)
    # Two such columns are most often two people's, unless the columns beside them say whose.
    return slots if len(slots) > 2 or (len(slots) == 2 and has_raters_beside) else []


def _is_fact(column: Column) -> bool:
    """Say whether the column describes the item, or holds the label that was made of the numbered ones."""
    return column.key in vocabulary.NOBODY | vocabulary.LABEL or vocabulary.is_settled(column.name)


def read_as_slots(draft: Draft, slots: list[Column]) -> None:
    """Make the draft's labels those in the slots, without raters."""
    draft.labels = slots
    draft.decide(anonymous=True)
    draft.notes.append(
        f"{draft.source}: {quote_all(slots, 6)} were read as labels whose raters are not known. If each column is "
        "always the same person, say --layout wide."
    )
