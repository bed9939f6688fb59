"""The consensus where each answer is one category, with or without an order."""

from typing import NamedTuple

import numpy as np

from kappawatch.stats.aggregation import dawid_skene, evidence, subtypes
from kappawatch.stats.aggregation.dawid_skene import Background, DawidSkene, MatrixCounts
from kappawatch.stats.aggregation.subtypes import SubtypeCounts, Subtypes
from kappawatch.stats.aggregation.votes import Candidates, Votes
from kappawatch.stats.arrays import Bools, Floats, Ints

_WARM_STEPS = 2
_VOTE_PRIOR = 200  # with so many votes on disputed items, the model counts as much as the shares of the votes
_TIE = 1e-4  # probabilities that are closer differ only by rounding errors


class Learnt(NamedTuple):
    """What a later fit can start from."""

    confusions: MatrixCounts
    subtypes: SubtypeCounts | None = None


class Choices(NamedTuple):
    category: Ints  # by item
    confidence: Floats
    learnt: Learnt


def choose_nominal(votes: Votes, start: Learnt | None, background: Background | None = None) -> Choices:
    """Return each item's likeliest answer by the mean of two models. Among equal raters they only break ties."""
    candidates = Candidates.nominal(votes)
    differ = evidence.raters_differ(candidates)
    model = DawidSkene(candidates, raters_differ=differ, background=background)
    probability, confusions = model.fit(_WARM_STEPS, start.confusions) if start else model.fit(dawid_skene.STEPS)
    learnt = Learnt(confusions)
    if differ and background is None and len(candidates.cell_keys) <= subtypes.MOST_CELLS:
        earlier = start.subtypes if start else None
        by_subtypes, counts = Subtypes(candidates).fit(_WARM_STEPS if earlier else subtypes.STEPS, earlier)
        probability = (probability + by_subtypes) / 2
        learnt = Learnt(confusions, counts)
    if differ:
        probability = evidence.corrected_by_rulings(candidates, _hedged(candidates, probability))

    is_allowed = candidates.count > 0 if differ else _has_most_votes(candidates)
    return _choices(candidates, is_allowed, probability, learnt)


def choose_ordered(votes: Votes, start: Learnt | None) -> Choices:
    """Return each item's likeliest step within its votes. Among equal raters, more than half of the votes win."""
    candidates = Candidates.ordered(votes)
    differ = evidence.raters_differ(candidates)
    model = DawidSkene(candidates, is_ordered=True, raters_differ=differ)
    probability, confusions = model.fit(_WARM_STEPS, start.confusions) if start else model.fit(dawid_skene.STEPS)
    if differ:
        probability = evidence.corrected_by_rulings(candidates, _hedged(candidates, probability))

    lowest, highest = votes.range_of(votes.answer)
    is_allowed = (candidates.category >= lowest[candidates.item]) & (candidates.category <= highest[candidates.item])
    if not differ:
        is_allowed &= (candidates.share > 0.5) | (candidates.item_max(candidates.share) <= 0.5)
    return _choices(candidates, is_allowed, probability, Learnt(confusions))


def _hedged(candidates: Candidates, probability: Floats) -> Floats:
    """Return the probabilities mixed with the shares of the votes, since a model of few disputes is often wrong."""
    n_disputed = candidates.count[candidates.share < 1].sum()
    hedged: Floats = (n_disputed * probability + _VOTE_PRIOR * candidates.share) / (n_disputed + _VOTE_PRIOR)
    return hedged


def _has_most_votes(candidates: Candidates) -> Bools:
    has_most: Bools = candidates.count == candidates.item_max(candidates.count)
    return has_most


def _highest(candidates: Candidates, values: Floats | Ints, among: Bools) -> Bools:
    """Return a mask of the candidates with their item's highest value, of those in `among`. No value is negative."""
    masked = np.where(among, values, -1)
    is_highest: Bools = masked >= candidates.item_max(masked) - _TIE
    return is_highest


def _choices(candidates: Candidates, is_allowed: Bools, probability: Floats, learnt: Learnt) -> Choices:
    """Return each item's likeliest allowed candidate. A tie goes to more votes here, then anywhere, then the first."""
    votes = candidates.votes
    is_best = is_allowed
    for values in (
        probability,
        candidates.count,
        np.bincount(votes.answer, minlength=votes.n_categories)[candidates.category],
    ):
        is_best = _highest(candidates, values, is_best)
    chosen = candidates.first_where(is_best)
    # Models are all but sure of most items. The share of the votes tells those apart, and counts few votes for less.
    support = (candidates.count[chosen] + 1) / (votes.n_votes + 2)
    return Choices(candidates.category[chosen], (probability[chosen] + support) / 2, learnt)
