"""What else there is to say about two raters of a categorical question, beside their coefficients."""

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.results import (
    LARGEST_MATRIX,
    CategoryComparison,
    ComparisonDetails,
    ConfusionMatrix,
    Significance,
)
from kappawatch.stats.estimates import float_or_none


def details(found: stats.Comparison, coding: Coding) -> ComparisonDetails:
    """Return a comparison's tables and tests, with the categories named."""
    return ComparisonDetails(
        confusion=_confusion_matrix(found, coding),
        accuracy=found.accuracy,
        categories=[] if coding.scale.continuous else _by_category(found, coding),
        kappa_max=found.kappa_max,
        z_test=Significance(**vars(found.z_test)) if found.z_test else None,
        chi_squared=Significance(**vars(found.chi_squared)) if found.chi_squared else None,
        prevalence_index=found.prevalence_index,
        bias_index=found.bias_index,
        mean_difference=found.mean_difference,
        rank_correlation=found.spearman,
    )


def _by_category(found: stats.Comparison, coding: Coding) -> list[CategoryComparison]:
    return [
        CategoryComparison(
            category=name,
            support=int(found.support[index]),
            precision=float_or_none(found.precision[index]),
            recall=float_or_none(found.recall[index]),
            f1=float_or_none(found.f1[index]),
        )
        for index, name in enumerate(coding.categories)
    ]


def _confusion_matrix(found: stats.Comparison, coding: Coding) -> ConfusionMatrix | None:
    """Return the table over the whole scale, or else over the answers given, or None if even those are too many."""
    table = found.confusion
    shows_whole_scale = coding.answers_are_categories and len(coding.answers) <= LARGEST_MATRIX
    codes = np.arange(len(coding.answers)) if shows_whole_scale else np.union1d(table.row, table.col)
    if len(codes) > LARGEST_MATRIX:
        return None
    counts = np.zeros((len(codes), len(codes)), dtype=np.int64)
    counts[np.searchsorted(codes, table.row), np.searchsorted(codes, table.col)] = table.data
    return ConfusionMatrix(categories=[coding.name(code) for code in codes.tolist()], counts=counts.tolist())
