"""The merged regions of each item, as the API shows an answer."""

from itertools import pairwise

import numpy as np

from kappawatch.domain.regions import Region, check_regions
from kappawatch.scoring.kinds.measurements import ItemConsensus
from kappawatch.scoring.kinds.regions.parsing import RegionAnswers
from kappawatch.scoring.results import AnswerValue
from kappawatch.stats.regions import RegionRatings, merge

_DIGITS = 12  # significant ones, which drop a subtraction's rounding error


def merged_answers(ratings: RegionRatings, answers: RegionAnswers) -> ItemConsensus:
    """Return each item's merged regions. An item is disputed if any two of its answers do not match wholly."""
    are_spans = answers.scale == "spans"
    found = merge(ratings, are_spans=are_spans)
    table = answers.regions
    sources = zip(
        *(column[found.typical].tolist() for column in (table.answer, table.position, table.category)), strict=True
    )
    regions = []
    for (answer, position, category), edges, is_typical in zip(
        sources, found.edges.tolist(), found.is_typical.tolist(), strict=True
    ):
        place = answers.values[answer][position] if is_typical else _place(edges, are_spans)
        regions.append(place | {"label": table.category_names[category]})
    values: list[AnswerValue] = [
        check_regions(regions[start:end], keep_text=True) for start, end in pairwise(found.bounds.tolist())
    ]
    differing = ratings.ratings.item[ratings.pairs.first[ratings.distances[0] > 0]]
    disputed = np.isin(found.item, differing)
    return ItemConsensus(found.item, found.n_labels, disputed, found.confidence, np.arange(len(values)), values)


def _place(edges: list[float], are_spans: bool) -> Region:
    left, top, right, bottom = edges
    if are_spans:
        return {"start": _tidy(left), "end": _tidy(right)}
    return {"x": _tidy(left), "y": _tidy(top), "width": _tidy(right - left), "height": _tidy(bottom - top)}


def _tidy(number: float) -> float:
    return int(number) if number.is_integer() else float(f"{number:.{_DIGITS}g}")
