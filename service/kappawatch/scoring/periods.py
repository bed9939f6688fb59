"""The project's scores period by period, by when the labels were made: the trend, and each marker's effect."""

from datetime import datetime
from itertools import pairwise

import numpy as np
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.domain.clock import from_micros
from kappawatch.scoring.labels import question as sheet
from kappawatch.scoring.labels import windows
from kappawatch.scoring.labels.selection import Selection, select
from kappawatch.scoring.results import MarkerScores, Stretch
from kappawatch.scoring.verdicts.subjects import coefficient
from kappawatch.store.projects import markers as stored_markers
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

_MOST_POINTS = 24
_ITEMS_A_POINT = 50
_MARKERS_SCORED = 20


def trend(labels: Selection) -> list[Stretch]:
    """Consecutive runs of equally many items, oldest first. Items without a time are left out."""
    timed, item = windows.timed_items(labels), labels.ratings.item
    n_points = min(len(timed) // max(_ITEMS_A_POINT, labels.sheet.policy.min_overlap), _MOST_POINTS)
    points = []
    for run in np.array_split(timed, n_points) if n_points else []:
        start, end = (from_micros(int(labels.sheet.item_time[code])) for code in (run[0], run[-1]))
        ratings = labels.ratings.where((item >= run[0]) & (item <= run[-1]))
        points.append(_stretch(ratings, labels.coding.scale, start, end))
    return points


def around_markers(connection: Connection, project: Project, question: Question) -> list[MarkerScores]:
    """Only the latest markers get scores."""
    markers = stored_markers.of_project(connection, project.id)
    if not markers:
        return []
    periods = list(pairwise([None, *(marker.at for marker in markers), None][-_MARKERS_SCORED - 2 :]))
    selections = map(select, sheet.load_periods(connection, project, question, periods))
    stretches = [
        _stretch(labels.ratings, labels.coding.scale, *period)
        for labels, period in zip(selections, periods, strict=True)
    ]
    return [MarkerScores(**vars(marker)) for marker in markers[:-_MARKERS_SCORED]] + [
        MarkerScores(**vars(marker), before=before, after=after)
        for marker, (before, after) in zip(markers[-_MARKERS_SCORED:], pairwise(stretches), strict=True)
    ]


def _stretch(ratings: stats.Ratings, scale: stats.Scale, start: datetime | None, end: datetime | None) -> Stretch:
    found = stats.project_agreement(ratings, scale)
    return Stretch(
        start=start,
        end=end,
        n_items=found.n_items,
        cohen_kappa=coefficient(found.cohen_kappa),
        fleiss_kappa=coefficient(found.fleiss_kappa),
        krippendorff_alpha=coefficient(found.krippendorff_alpha),
    )
