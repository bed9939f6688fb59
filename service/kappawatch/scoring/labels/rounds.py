"""Which labels belong to a period, and with which value, where some have been edited.

People correct the answers that they got wrong. So a period that took only the edited labels, or lost them, would be
scored on items that were picked by whether the raters agreed.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kappawatch.stats.arrays import Bools, Ints, find, keys_of, sort_with_order
from kappawatch.store.labels.label_arrays import LabelArrays

END = 2**62
# Older labels that are sent again are a second round if this share keep their value, or if this share of them all are.
_KEPT = 0.2
_REDONE = 0.9


class Round(NamedTuple):
    labels: LabelArrays
    n_edited: int  # older labels that were edited in the period, and are left out
    is_second: bool  # whether older labels that were sent again are included


class Rounds:
    """Takes labels that were loaded in full, and puts their versions in order once for any number of periods."""

    def __init__(self, labels: LabelArrays) -> None:
        self._labels = labels
        self._owner, self._time, self._raw_value = _versions(labels)
        self._first = labels.time.copy()
        np.minimum.at(self._first, self._owner, self._time)

    def during(self, applies: Bools, since: int, until: int = END, *, is_second: bool | None = None) -> Round:
        """Return the labels first made between `since` and `until`, with the values that they had at `until`.

        Older labels that were sent again are included only if they look like a second round. `is_second` says
        whether they do, where these are only some of the labels. Labels outside the `applies` mask are always kept.
        """
        labels, owner, time, first = self._labels, self._owner, self._time, self._first
        before = self._value_at(since)
        after = np.where(applies, self._value_at(until), labels.raw_value)
        older = applies & (first < since) & (before >= 0)
        touched = np.zeros(len(first), dtype=bool)
        touched[owner[(time >= since) & (time < until)]] = True
        redone = older & touched & (after >= 0)
        # A tool's only version of a label may be an edit, whose earlier value we never saw.
        seen_before = np.bincount(owner[time < since], minlength=len(first)) > 0
        n_redone = int(redone.sum())
        n_kept = int(np.sum(redone & seen_before & (before == after)))
        if is_second is None:
            is_second = bool(n_kept >= _KEPT * n_redone or n_redone >= _REDONE * older.sum())
        made = ~older & (touched | ((first >= since) & (first < until)))
        in_period = made | redone if is_second else made
        kept = ~applies | (in_period & (after >= 0))
        n_left_out = 0 if is_second else n_redone
        return Round(replace(labels, raw_value=after).where(kept), n_left_out, is_second)

    def _value_at(self, moment: int) -> Ints:
        """Return each label's raw value just before this moment, or -1 where it was retracted."""
        value = self._labels.raw_value.copy()
        earlier = self._time < moment
        value[self._owner[::-1]] = self._raw_value[::-1]  # the earliest that we have, where none is that old
        value[self._owner[earlier]] = self._raw_value[earlier]
        return value


def _versions(labels: LabelArrays) -> tuple[Ints, Ints, Ints]:
    """Return each version's place among the current labels, its time and its raw value (-1 retracts), oldest first."""
    assert labels.changed is not None
    item, rater, raw_value, time = labels.earlier
    size = int(max(labels.rater.max(initial=0), rater.max(initial=0))) + 1
    keys, label = sort_with_order(keys_of(labels.item, labels.rater, size))
    position, has_current = find(keys, keys_of(item, rater, size))
    known = np.flatnonzero(has_current)
    known = known[time[known] <= labels.changed[label[position[known]]]]  # a newer one has been deleted
    owners = np.concatenate([label[position[known]], np.arange(len(keys))])
    times = np.concatenate([time[known], labels.changed])
    order = np.argsort(times, kind="stable")
    return owners[order], times[order], np.concatenate([raw_value[known], labels.raw_value])[order]
