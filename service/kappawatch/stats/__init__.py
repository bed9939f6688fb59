"""Agreement statistics: arrays in, numbers out. Needs only numpy and scipy, and shapely for polygons.

>>> ratings = Ratings.from_table([[40, 9], [6, 45]])
>>> print(project_agreement(ratings).cohen_kappa)
0.700 (0.530 to 0.815)
"""

from kappawatch.stats import regions
from kappawatch.stats.aggregation.consensus import Consensus, WarmStart, consensus
from kappawatch.stats.categories import CategoryAgreement, category_agreement
from kappawatch.stats.coefficients.tables import PairAgreement
from kappawatch.stats.comparison import Comparison, SignificanceTest, compare
from kappawatch.stats.confusions import Confusions, confusions
from kappawatch.stats.disagreement import ItemDisagreement, item_disagreement
from kappawatch.stats.disputes import Disputes, only_on_disagreements
from kappawatch.stats.errors import PlanError, RatingsError, ScaleError, StatsError
from kappawatch.stats.estimates import Z95, Estimate, Estimates, band, take
from kappawatch.stats.intraclass import Correlation, Intraclass, intraclass
from kappawatch.stats.pairs import pair_agreement
from kappawatch.stats.planning import Plan, sample_size
from kappawatch.stats.project import (
    GroupAgreement,
    ProjectAgreement,
    group_agreement,
    krippendorff_alpha,
    project_agreement,
)
from kappawatch.stats.raters.differences import mean_differences
from kappawatch.stats.raters.habits import CategoryUse, RaterConfusions, RaterHabits, rater_habits
from kappawatch.stats.raters.panel import (
    LikeForLike,
    PanelAgreement,
    chance_disagreement,
    lead_over_peers,
    like_for_like,
    panel_agreement,
)
from kappawatch.stats.raters.scores import RaterAgreement, rater_agreement
from kappawatch.stats.raters.without import alpha_without
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale
from kappawatch.stats.tiebreaks import first_labels, tie_breaks_by_order, tie_breaks_by_pattern
from kappawatch.stats.undefined import Undefined

__all__ = [
    "Z95",
    "CategoryAgreement",
    "CategoryUse",
    "Comparison",
    "Confusions",
    "Consensus",
    "Correlation",
    "Disputes",
    "Estimate",
    "Estimates",
    "GroupAgreement",
    "Intraclass",
    "ItemDisagreement",
    "LikeForLike",
    "PairAgreement",
    "PanelAgreement",
    "Plan",
    "PlanError",
    "ProjectAgreement",
    "RaterAgreement",
    "RaterConfusions",
    "RaterHabits",
    "Ratings",
    "RatingsError",
    "Scale",
    "ScaleError",
    "SignificanceTest",
    "StatsError",
    "Undefined",
    "WarmStart",
    "alpha_without",
    "band",
    "category_agreement",
    "chance_disagreement",
    "compare",
    "confusions",
    "consensus",
    "first_labels",
    "group_agreement",
    "intraclass",
    "item_disagreement",
    "krippendorff_alpha",
    "lead_over_peers",
    "like_for_like",
    "mean_differences",
    "only_on_disagreements",
    "pair_agreement",
    "panel_agreement",
    "project_agreement",
    "rater_agreement",
    "rater_habits",
    "regions",
    "sample_size",
    "take",
    "tie_breaks_by_order",
    "tie_breaks_by_pattern",
]
