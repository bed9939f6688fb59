"""The counts of confusion matrices. Each cell counts exactly the items that `items.disagreements` lists for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.queries.comparison import Comparison
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.scoring.verdicts.window import Assessment
from kappawatch.stats.arrays import Bools, Floats
from kappawatch.stats.commonest import against_commonest

_MOST_NAMES = 16
_AGREEMENT_WEIGHT = 0.001  # of a disagreement's, so that it only breaks ties


@dataclass(frozen=True)
class ConfusionCounts:
    """A square table of item counts, cut down to the names that matter most."""

    names: list[str]
    counts: list[list[int]]
    n_left_out: int


def of_pair(comparison: Comparison, coding: Coding) -> ConfusionCounts | None:
    """Return the counts of `a`'s answers (rows) against `b`'s, or None if they would show no pattern."""
    confusion = comparison.confusion
    if confusion is None or not comparison.overlap or not coding.answers_recur:
        return None
    counts = sparse.csr_array(np.array(confusion.counts))
    return _cut_down(confusion.categories, counts, _disagreements(counts))


def of_rater(raters: RaterSubjects, code: int) -> ConfusionCounts | None:
    """Return the counts of a rater's answers (rows) against the others' commonest, or None if they show no pattern."""
    coding = raters.coding
    own, others = raters.sides(code)
    if not coding.answers_recur or not len(own):
        return None
    found = against_commonest(own, others)
    size = len(coding.answers)
    counts = sparse.csr_array((np.ones(len(found.item)), (found.own, found.commonest)), (size, size))
    return _cut_down([coding.name(answer) for answer in range(size)], counts, _disagreements(counts))


def of_category(assessment: Assessment, category: str) -> ConfusionCounts | None:
    """Return the counts of items on which only some chose the row's category, and some the column's.

    The diagonal counts the items on which all chose it. The names kept are those most confused with `category`.
    Return None for an unknown category or a continuous scale.
    """
    labels = assessment.basis.labels
    ratings, coding = labels.ratings, labels.coding
    index = coding.category_index(category)
    if index is None or coding.scale.continuous:
        return None
    shape = len(labels.sheet.item_ids), len(coding.answers)
    votes = sparse.csr_array((np.ones(len(ratings)), (ratings.item, ratings.category)), shape)
    chosen = sparse.coo_array(votes if coding.scale.members is None else votes @ coding.scale.members)
    in_window = chosen.row >= assessment.categories.first_item[chosen.col]
    unanimous = chosen.data == votes.sum(axis=1)[chosen.row]

    def indicator(wanted: Bools) -> Any:
        return sparse.csr_array((wanted.astype(float), (chosen.row, chosen.col)), chosen.shape)

    counts = indicator(in_window & ~unanimous).T @ indicator(chosen.data > 0)
    counts += sparse.diags_array(indicator(in_window & unanimous).sum(axis=0) - counts.diagonal())
    priority = counts.tocsr()[[index]].toarray()[0]
    priority[index] = np.inf
    return _cut_down(coding.categories, counts, priority)


def _disagreements(counts: Any) -> Floats:
    """Return how many disagreements each name is in, plus a little for each agreement."""
    totals: Floats = counts.sum(axis=0) + counts.sum(axis=1) - (2 - _AGREEMENT_WEIGHT) * counts.diagonal()
    return totals


def _cut_down(names: Sequence[str], counts: Any, priority: Floats) -> ConfusionCounts:
    """Return the rows and columns of the names of highest priority, in their own order."""
    kept = np.sort(np.argsort(-priority, kind="stable")[:_MOST_NAMES])
    table = counts.tocsr()[kept][:, kept].toarray().astype(np.int64)
    return ConfusionCounts([names[index] for index in kept], table.tolist(), len(names) - len(kept))
