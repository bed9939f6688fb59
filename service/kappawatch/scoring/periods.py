"""The project's scores period by period, by when the labels were made: the trend, and each marker's effect."""

from itertools import pairwise

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.clock import from_micros
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.groups import GroupMeasurements
from kappawatch.scoring.labels.loading import Period, load_periods
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.results import Coefficient, MarkerScores, PeriodScores, share_fields_of
from kappawatch.stats.arrays import owners
from kappawatch.store.projects import markers as stored_markers
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

_MOST_POINTS = 24
_ITEMS_A_POINT = 50
_MARKERS_SCORED = 20


def trend(scored: ScoredLabels) -> list[PeriodScores]:
    """Return the scores of consecutive periods of equally many items, oldest first, without items that have no time."""
    labels, item_time = scored.pairable, scored.source.item_time
    items_a_point = max(_ITEMS_A_POINT, scored.source.policy.min_overlap)
    n_points = min(len(scored.timed_items) // items_a_point, _MOST_POINTS)
    if not n_points:
        return []
    periods = np.array_split(scored.timed_items, n_points)
    period_of_item = np.full(scored.source.n_items, -1)
    period_of_item[scored.timed_items] = owners(np.array([len(items) for items in periods]))
    timed = labels.where(period_of_item[labels.item] >= 0)
    found = timed.measure_groups(period_of_item[timed.item])
    return [
        _row(found, index, len(items), (from_micros(int(item_time[items[0]])), from_micros(int(item_time[items[-1]]))))
        for index, items in enumerate(periods)
    ]


def around_markers(connection: Connection, project: Project, question: Question) -> list[MarkerScores]:
    """Return every marker, and for the latest ones the scores before and after."""
    markers = stored_markers.of_project(connection, project.id)
    if not markers:
        return []
    older, latest = markers[:-_MARKERS_SCORED], markers[-_MARKERS_SCORED:]
    start = older[-1].at if older else None
    periods = list(pairwise([start, *(marker.at for marker in latest), None]))
    loaded = load_periods(connection, project, question, periods)
    scores = [_scores(select(source).pairable, period) for source, period in zip(loaded, periods, strict=True)]
    return [MarkerScores(**vars(marker)) for marker in older] + [
        MarkerScores(**vars(marker), before=before, after=after)
        for marker, (before, after) in zip(latest, pairwise(scores), strict=True)
    ]


def _scores(labels: LabelSet, period: Period) -> PeriodScores:
    return _row(GroupMeasurements.of_one(labels.measure_project()), 0, len(labels.pairable_items), period)


def _row(found: GroupMeasurements, index: int, n_items: int, period: Period) -> PeriodScores:
    start, end = period
    return PeriodScores(
        start=start,
        end=end,
        n_items=n_items,
        cohen_kappa=Coefficient.of(found.coefficient("cohen_kappa")[index]),
        fleiss_kappa=Coefficient.of(found.coefficient("fleiss_kappa")[index]),
        krippendorff_alpha=Coefficient.of(found.coefficient("krippendorff_alpha")[index]),
        **share_fields_of(found.shares, index),
    )
