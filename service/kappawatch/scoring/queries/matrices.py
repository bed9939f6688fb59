"""The counts of confusion matrices. Each cell counts exactly the items that `items.disagreements` lists for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from kappawatch.domain.policy import Window
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.queries import choices, items
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.results import RaterComparison
from kappawatch.scoring.verdicts.window import WindowVerdicts
from kappawatch.stats.arrays import Floats

_MOST_NAMES = 16
_AGREEMENT_WEIGHT = 0.001  # of a disagreement's, so that it only breaks ties


@dataclass(frozen=True)
class ConfusionCounts:
    """A square table of item counts, cut down to the names that matter most."""

    names: list[str]
    counts: list[list[int]]
    n_left_out: int


def of_pair(labels: ItemLabels, comparison: RaterComparison) -> ConfusionCounts | None:
    """Return the counts of `a`'s answers (rows) against `b`'s, or None if they would show no pattern."""
    confusion = comparison.confusion
    if confusion is None or not comparison.overlap or not _answers_recur(labels):
        return None
    counts = sparse.csr_array(np.array(confusion.counts))
    return _cut_down(confusion.categories, counts, _disagreements(counts))


def of_rater(labels: ItemLabels, window: Window, name: str, *, against_gold: bool = False) -> ConfusionCounts | None:
    """Return the counts of a rater's answers (rows) against the others' commonest, or None if they show no pattern."""
    if not _answers_recur(labels):
        return None
    scored = items.deciding(labels, window, ItemFilter(rater=name, against_gold=against_gold)).scored
    verdicts, code = WindowVerdicts(WindowLabels(scored, window)), scored.source.code_of(name)
    raters = verdicts.against_gold_of(code) if against_gold else verdicts.against_humans_of(code)
    own, others = raters.sides(code)
    table = own.diagnostics.counts_against(others)
    if table is None:
        return None
    return _cut_down(table.names, table.counts, _disagreements(table.counts))


def _answers_recur(labels: ItemLabels) -> bool:
    return labels.load(labels.changed).scored.pairable.diagnostics.answers_recur


def of_category(labels: ItemLabels, window: Window, category: str) -> ConfusionCounts | None:
    """Return the counts of items on which only some chose the row's category, and some the column's.

    The diagonal counts the items on which all chose it. The names kept are those most confused with `category`.
    Return None for an unknown category, a continuous scale, regions or a multi-label question.
    """
    kind = labels.load(labels.changed).scored.pairable.categories
    if kind.are_continuous or kind.are_combined or not kind.are_rivals:
        return None
    scored = items.deciding(labels, window, ItemFilter(category=category)).scored
    categories = scored.pairable.categories
    column = categories.find(category)
    if column is None:
        return None
    chosen = choices.of_items(scored)
    if window == "recent":
        first_item = WindowVerdicts(WindowLabels(scored, window)).categories.first_item
        counts = choices.count_splits(choices.of_items(scored, first_item), chosen)
    elif labels.index and scored.source.precedents:
        before = labels.index.choices_by_row[labels.changed_rows]
        after = chosen[np.flatnonzero(np.isin(scored.source.item_ids, labels.changed))]
        counts = labels.index.splits - choices.count_splits(before, before) + choices.count_splits(after, after)
    else:
        counts = choices.count_splits(chosen, chosen)
    priority = counts[[column]].toarray()[0].astype(np.float64)
    priority[column] = np.inf
    return _cut_down(categories.names, counts, priority)


def chosen_instead(labels: ItemLabels, window: Window, category: str) -> dict[str, int] | None:
    """Return the categories most often swapped for this one with their items' counts, or None unless multi-label."""
    if not labels.load(labels.changed).scored.pairable.categories.are_combined:
        return None
    # The items that decide are the same whichever other category is named.
    scored = items.deciding(labels, window, ItemFilter(category=category, confused_with=category)).scored
    categories = scored.pairable.categories
    column = categories.find(category)
    if column is None:
        return {}
    item, other = categories.swaps(column)
    first_item = WindowVerdicts(WindowLabels(scored, window)).categories.first_item[column]
    counts = Counter(categories.names[index] for index in np.sort(other[item >= first_item]))
    return dict(counts.most_common(_MOST_NAMES))


def _disagreements(counts: Any) -> Floats:
    """Return how many disagreements each name is in, plus a little for each agreement."""
    totals: Floats = counts.sum(axis=0) + counts.sum(axis=1) - (2 - _AGREEMENT_WEIGHT) * counts.diagonal()
    return totals


def _cut_down(names: Sequence[str], counts: Any, priority: Floats) -> ConfusionCounts:
    """Return the rows and columns of the names of highest priority, in their own order."""
    kept = np.sort(np.argsort(-priority, kind="stable")[:_MOST_NAMES])
    table = counts.tocsr()[kept][:, kept].toarray().astype(np.int64)
    return ConfusionCounts([names[index] for index in kept], table.tolist(), len(names) - len(kept))
