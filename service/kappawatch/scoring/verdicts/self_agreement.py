"""How well each rater agrees with their own retests. It is measured as a pair is, and never judged."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.retests import Retests
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.stats.arrays import Ints, places
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater


def by_rater_id(window: WindowLabels) -> dict[int, stats.Estimate]:
    """Return the score of each rater who has a retest in the window."""
    source, retests = window.source, window.source.retests
    if retests is None:
        return {}
    kept = _latest(retests, window.size) if window.is_recent else np.arange(len(retests.rater))
    if not len(kept):
        return {}
    # Each rater becomes two, who share only that rater's retested items.
    rater_ids, code = np.unique(retests.rater[kept], return_inverse=True)
    twins = [Rater(twin, str(twin)) for twin in range(2 * len(rater_ids))]
    raw_value = np.concatenate([retests.first[kept], retests.second[kept]])
    arrays = LabelArrays(
        item=np.tile(np.arange(len(kept)), 2),
        rater=np.concatenate([2 * code, 2 * code + 1]),
        raw_value=raw_value,
        time=np.zeros(len(raw_value), dtype=np.int64),
        values={each: retests.values[each] for each in np.unique(raw_value).tolist()},
    )
    declaration = source.question.declaration.with_changes({"scale": source.all.scale_name})
    labels = build_labels(replace(source.question, declaration=declaration), source.policy, twins, arrays).all
    return {
        int(rater_ids[first // 2]): pairs.score[index]
        for pairs in labels.measure_pairs(min_overlap=1)
        for index, first in enumerate(pairs.a.tolist())
    }


def _latest(retests: Retests, size: int) -> Ints:
    """Return the indices of each rater's last `size` retests, among those whose time is known."""
    newest_first = np.flatnonzero(retests.is_timed)[::-1]
    by_rater = newest_first[np.argsort(retests.rater[newest_first], kind="stable")]
    return by_rater[places(retests.rater[by_rater]) < size]
