"""The counts of confusion matrices. Each cell counts exactly the items that `items.disagreements` lists for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.results import RaterComparison
from kappawatch.scoring.verdicts.categories import CategorySubjects
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.stats.arrays import Bools, Floats

_MOST_NAMES = 16
_AGREEMENT_WEIGHT = 0.001  # of a disagreement's, so that it only breaks ties


@dataclass(frozen=True)
class ConfusionCounts:
    """A square table of item counts, cut down to the names that matter most."""

    names: list[str]
    counts: list[list[int]]
    n_left_out: int


def of_pair(comparison: RaterComparison, source: QuestionLabels) -> ConfusionCounts | None:
    """Return the counts of `a`'s answers (rows) against `b`'s, or None if they would show no pattern."""
    confusion = comparison.confusion
    if confusion is None or not comparison.overlap or not source.all.diagnostics.answers_recur:
        return None
    counts = sparse.csr_array(np.array(confusion.counts))
    return _cut_down(confusion.categories, counts, _disagreements(counts))


def of_rater(raters: RaterSubjects, code: int) -> ConfusionCounts | None:
    """Return the counts of a rater's answers (rows) against the others' commonest, or None if they show no pattern."""
    own, others = raters.sides(code)
    table = own.diagnostics.counts_against(others)
    if table is None:
        return None
    return _cut_down(table.names, table.counts, _disagreements(table.counts))


def of_category(subjects: CategorySubjects, category: str) -> ConfusionCounts | None:
    """Return the counts of items on which only some chose the row's category, and some the column's.

    The diagonal counts the items on which all chose it. The names kept are those most confused with `category`.
    Return None for an unknown category or a continuous scale.
    """
    labels = subjects.scored.pairable
    index = labels.categories.find(category)
    if index is None or labels.categories.are_continuous:
        return None
    chosen = sparse.coo_array(labels.categories.counts_by_item())
    in_window = labels.pairable_items[chosen.row] >= subjects.first_item[chosen.col]
    unanimous = chosen.data == labels.labels_per_pairable_item[chosen.row]

    def indicator(wanted: Bools) -> Any:
        return sparse.csr_array((wanted.astype(float), (chosen.row, chosen.col)), chosen.shape)

    counts = indicator(in_window & ~unanimous).T @ indicator(chosen.data > 0)
    counts += sparse.diags_array(indicator(in_window & unanimous).sum(axis=0) - counts.diagonal())
    priority = counts.tocsr()[[index]].toarray()[0]
    priority[index] = np.inf
    return _cut_down(labels.categories.names, counts, priority)


def _disagreements(counts: Any) -> Floats:
    """Return how many disagreements each name is in, plus a little for each agreement."""
    totals: Floats = counts.sum(axis=0) + counts.sum(axis=1) - (2 - _AGREEMENT_WEIGHT) * counts.diagonal()
    return totals


def _cut_down(names: Sequence[str], counts: Any, priority: Floats) -> ConfusionCounts:
    """Return the rows and columns of the names of highest priority, in their own order."""
    kept = np.sort(np.argsort(-priority, kind="stable")[:_MOST_NAMES])
    table = counts.tocsr()[kept][:, kept].toarray().astype(np.int64)
    return ConfusionCounts([names[index] for index in kept], table.tolist(), len(names) - len(kept))
