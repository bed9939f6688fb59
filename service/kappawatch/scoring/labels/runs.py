"""Finds runs among the latest labels that are too long for chance, and put nobody to the test."""

from typing import NamedTuple

import numpy as np

from kappawatch.scoring.labels.question import UNKNOWN_TIME
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import first_of_latest_items
from kappawatch.stats.arrays import Bools, Ints

_SURPRISE = 20  # minus the log of the chance that every one of some items comes before a run
_UNPAIRED_RUN = 200
_FIRST_UNPAIRED_RUN = 1_000  # before any item has had two labels
_PAIRABLE_EXPECTED = 20  # at the earlier rate, in a run that holds none


class OneAnswerRun(NamedTuple):
    n_items: int
    answer: str


def items_without(scored: ScoredLabels, wanted: Bools, slips: int = 0) -> int:
    """Return how many of the latest items hold none of these pairable labels, or 0 if chance explains that.

    So many `slips`, items that do hold one, are overlooked.
    """
    holding = np.flatnonzero(np.bincount(scored.pairable.item[wanted]))
    holding = holding[: max(len(holding) - slips, 0)]
    if not len(holding):
        return 0
    run = int(np.count_nonzero(scored.timed_items > holding.max()))
    if run < scored.source.policy.min_overlap:
        return 0
    n_earlier = len(scored.pairable.pairable_items) - run
    return run if len(holding) * np.log1p(run / n_earlier) >= _SURPRISE else 0


def one_answer_only(scored: ScoredLabels, slips: int = 0) -> OneAnswerRun | None:
    """Return the run of latest items that have all got one answer, as `items_without` counts it, or None."""
    labels = scored.pairable
    latest = labels.answer[labels.item >= first_of_latest_items(scored, scored.source.policy.min_overlap)]
    if not len(latest):
        return None
    usual = int(np.bincount(latest).argmax())
    run = items_without(scored, labels.answer != usual, slips)
    return OneAnswerRun(run, labels.name_of(usual)) if run else None


def unpaired_times(scored: ScoredLabels) -> Ints:
    """Return the times of the labels that have come since the last pairable one, or none if chance explains that."""
    source = scored.source
    is_single = scored.mask & ~scored.is_pairable
    if len(scored.pairable):
        run: Ints = source.time[is_single & (source.made_at > scored.made_at.max())]
        pairable_share = len(scored.pairable) / (scored.mask.sum() - len(run))
        is_unlikely = len(run) >= max(_UNPAIRED_RUN, _PAIRABLE_EXPECTED / pairable_share)
        is_too_long = is_unlikely and len(run) > 2 * _usual_lead(scored)
    else:  # a lone human may be meant to be compared only with a model or gold
        run = source.time[is_single]
        is_too_long = len(run) >= _FIRST_UNPAIRED_RUN and int(np.ptp(source.all.rater[is_single])) > 0
    return run if is_too_long else run[:0]


def _usual_lead(scored: ScoredLabels) -> float:
    """Return how many labels usually come between an item's first and second, as when raters take turns at a batch."""
    every = np.sort(scored.source.made_at[scored.mask])
    own = scored.made_at
    second = scored.source.item_time[scored.pairable.item]
    waited = (own != UNKNOWN_TIME) & (own < second)
    leads = np.searchsorted(every, second[waited], "right") - np.searchsorted(every, own[waited], "right")
    return float(np.median(leads)) if len(leads) else 0
