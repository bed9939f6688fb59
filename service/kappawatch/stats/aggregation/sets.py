"""The consensus where an answer is a set of categories: one decision, yes or no, for each category."""

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.aggregation.categories import Learnt, choose_nominal
from kappawatch.stats.aggregation.dawid_skene import Background
from kappawatch.stats.aggregation.votes import UNKNOWN, Votes
from kappawatch.stats.arrays import Floats, Ints, bounds_of


def choose_sets(
    votes: Votes, members: csr_array, start: dict[int, Learnt]
) -> tuple[csr_array, Floats, dict[int, Learnt]]:
    """Return the items × categories table of what is chosen, each item's lowest confidence, and what was learnt.

    A category is fitted on the items on which someone chose it, so a rare one costs little.
    """
    is_known = votes.truth != UNKNOWN
    by_vote = members[votes.answer].tocsc()
    by_truth = members[votes.truth[is_known]].tocsc()
    known_items = np.flatnonzero(is_known)
    is_telling = (votes.n_votes > 1) | is_known
    n_telling = np.bincount(votes.rater[is_telling[votes.item]], minlength=votes.n_raters)
    confidence = (1 + (votes.n_votes + 1) / (votes.n_votes + 2)) / 2  # that of a category which nobody chose
    chosen: list[Ints] = []
    learnt = {}
    for member in range(members.shape[1]):
        choosing = by_vote.indices[by_vote.indptr[member] : by_vote.indptr[member + 1]]
        truly = known_items[by_truth.indices[by_truth.indptr[member] : by_truth.indptr[member + 1]]]
        items = np.union1d(votes.item[choosing], truly)
        if not len(choosing):
            chosen.append(items[:0])
            continue
        on_items = votes.of_items(items)
        answer = np.isin(on_items, choosing).astype(np.int64)
        truth = np.where(is_known[items], np.isin(items, truly), UNKNOWN)
        binary = Votes(votes.rater[on_items], answer, votes.n_votes[items], truth, votes.n_raters, 2)
        n_here = np.bincount(binary.rater[is_telling[items][binary.item]], minlength=votes.n_raters)
        background = Background(int(is_telling.sum() - is_telling[items].sum()), (n_telling - n_here).astype(float))
        choices = choose_nominal(binary, start.get(member), background)
        chosen.append(items[choices.category == 1])
        confidence[items] = np.minimum(confidence[items], choices.confidence)
        learnt[member] = choices.learnt
    rows = np.concatenate([known_items[:0], *chosen])
    bounds = bounds_of(np.array([len(items) for items in chosen], dtype=np.int64))
    by_member = csr_array((np.ones(len(rows), dtype=bool), rows, bounds), shape=(len(chosen), votes.n_items))
    return by_member.T.tocsr(), confidence, learnt
