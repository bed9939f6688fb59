"""The project's scores period by period, by when the labels were made: the trend, and each marker's effect."""

from itertools import pairwise

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain.clock import from_micros
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.labels.loading import Period, load_periods
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.results import Coefficient, MarkerScores, PeriodScores, share_fields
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
    points = []
    for items in np.array_split(scored.timed_items, n_points):
        first, last = items[0], items[-1]
        period = from_micros(int(item_time[first])), from_micros(int(item_time[last]))
        points.append(_scores(labels.where((labels.item >= first) & (labels.item <= last)), period))
    return points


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
    found = labels.measure_project()
    start, end = period
    return PeriodScores(
        start=start,
        end=end,
        n_items=len(labels.pairable_items),
        cohen_kappa=Coefficient.of(found.coefficient("cohen_kappa")),
        fleiss_kappa=Coefficient.of(found.coefficient("fleiss_kappa")),
        krippendorff_alpha=Coefficient.of(found.coefficient("krippendorff_alpha")),
        **share_fields(found.shares),
    )
