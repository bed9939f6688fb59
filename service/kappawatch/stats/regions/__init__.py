"""Agreement on spans and boxes: F1, and Krippendorff's alpha with the number of unmatched regions as its distance.

>>> name = {"label": "name", "start": 0, "end": 4}
>>> ratings = RegionRatings.from_rows([(1, "ann", [name]), (1, "bo", [name]), (2, "ann", [name]), (2, "bo", [])])
>>> round(project_agreement(ratings).f1.value, 3)
0.667
"""

from kappawatch.stats.regions.differences import (
    Cause,
    CommonestDifferences,
    RegionDifferences,
    category_differences,
    commonest_differences,
    rater_differences,
)
from kappawatch.stats.regions.f1 import RegionScores
from kappawatch.stats.regions.items import item_disagreement
from kappawatch.stats.regions.merging import MergedRegions, merge
from kappawatch.stats.regions.raters import (
    RegionPanel,
    RegionRaters,
    lead_over_peers,
    like_for_like,
    panel_agreement,
    rater_agreement,
)
from kappawatch.stats.regions.ratings import RegionRatings
from kappawatch.stats.regions.scores import (
    RegionAgreement,
    RegionCategoryScores,
    RegionPairs,
    alpha_without,
    category_agreement,
    pair_agreement,
    project_agreement,
)
from kappawatch.stats.regions.table import Regions

__all__ = [
    "Cause",
    "CommonestDifferences",
    "MergedRegions",
    "RegionAgreement",
    "RegionCategoryScores",
    "RegionDifferences",
    "RegionPairs",
    "RegionPanel",
    "RegionRaters",
    "RegionRatings",
    "RegionScores",
    "Regions",
    "alpha_without",
    "category_agreement",
    "category_differences",
    "commonest_differences",
    "item_disagreement",
    "lead_over_peers",
    "like_for_like",
    "merge",
    "pair_agreement",
    "panel_agreement",
    "project_agreement",
    "rater_agreement",
    "rater_differences",
]
