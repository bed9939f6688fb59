"""Outside subjects against a panel: models against the humans, or humans against gold."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Floats, ratio, sums
from kappawatch.stats.coefficients.kappa import Kappa
from kappawatch.stats.estimates import Estimates, concatenate, without_noise
from kappawatch.stats.raters.rater_vs_others import RaterVsOthers, raters_vs_panel
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for
from kappawatch.stats.undefined import Undefined


@dataclass(frozen=True)
class PanelAgreement:
    """One entry for each rater code of the subjects. `accuracy` counts exact matches, whatever the weights."""

    kappa: Estimates
    observed_agreement: Floats
    accuracy: Floats


@dataclass(frozen=True)
class LikeForLike:
    """One entry for each rater code of the models. `difference` is `model` minus `human`."""

    model: Estimates
    human: Estimates
    difference: Estimates


def panel_agreement(
    subjects: Ratings, panel: Ratings, scale: Scale | None = None, *, focus: ArrayLike | None = None
) -> PanelAgreement:
    """Return each subject's kappa against the panel's labels of the same items.

    It is Cohen's kappa if the panel is one rater.

    Both must use the same item and category codes. `focus` is a mask over the subjects' labels.

    >>> ratings = Ratings.from_table([[40, 9], [6, 45]])
    >>> panel_agreement(ratings.where(ratings.rater == 1), ratings.where(ratings.rater == 0)).accuracy
    array([ nan, 0.85])
    """
    distance = scale_for(panel, scale).distance
    parts = []
    for versus in raters_vs_panel(subjects, panel, focus, min_labels=1):
        units = versus.units
        fit = Kappa.fit(units, versus.disagreement(distance), distance)
        matches = versus.mean(np.equal(versus.other, versus.category[versus.unit]).astype(np.float64))
        kappa = fit.estimates().undefined_where(units.n == 0, Undefined.NO_SHARED_ITEM)
        parts.append(PanelAgreement(kappa, without_noise(1 - fit.plain.observed), ratio(units.total(matches), units.n)))
    return concatenate(parts)


def lead_over_peers(
    subjects: Ratings, panel: Ratings, scale: Scale | None = None, *, focus: ArrayLike | None = None
) -> Floats:
    """Return each subject's z score for being closer to the panel than the other subjects of the same items.

    With two subjects this is McNemar's z. It is 0 where they never differ. `focus` is a mask over the subjects' labels.

    >>> ratings = Ratings.from_matrix([[0, 0, 1]] * 9 + [[1, 1, 1]] * 5)
    >>> lead_over_peers(ratings.where(ratings.rater > 0), ratings.where(ratings.rater == 0))
    array([ 0.,  3., -3.])
    """
    distance = scale_for(panel, scale).distance
    return lead_by_disagreement(subjects, panel, lambda versus: versus.disagreement(distance), focus)


def lead_by_disagreement(
    subjects: Ratings, panel: Ratings, disagreement: Callable[[RaterVsOthers], Floats], focus: ArrayLike | None
) -> Floats:
    """Return `lead_over_peers`, given a function for each label's disagreement with the panel."""
    n_items = panel.by_item(1).n
    parts = []
    total, count = np.zeros((2, n_items))
    for versus in raters_vs_panel(subjects, panel, None, min_labels=1):
        total += sums(versus.item, disagreement(versus), n_items)
        count += np.bincount(versus.item, minlength=n_items)
    for versus in raters_vs_panel(subjects, panel, focus, min_labels=1):
        n = count[versus.item]
        lead = without_noise((total[versus.item] - n * disagreement(versus)) / np.maximum(n - 1, 1))
        summed, squares = (sums(versus.subject, part, versus.n_subjects) for part in (lead, lead**2))
        parts.append(np.nan_to_num(ratio(summed, np.sqrt(squares))))
    return concatenate(parts)


def chance_disagreement(ratings: Ratings, scale: Scale | None = None) -> float:
    """Return the expected disagreement: the mean distance between two random labels, and 0 if they never vary.

    >>> chance_disagreement(Ratings.from_matrix([[0, 1], [1, 1]]))
    0.375
    """
    used, counts = np.unique(ratings.category, return_counts=True)
    shares = counts / len(ratings)
    distance = scale_for(ratings, scale).distance
    return float(shares @ distance.weighted_distance_sums(np.zeros_like(used), used, shares))


def like_for_like(
    models: Ratings, humans: Ratings, scale: Scale | None = None, *, focus: ArrayLike | None = None
) -> LikeForLike:
    """Return each model's kappa and a left-out human's, both against the same remaining humans, and their difference.

    Every human of an item is left out in turn, so nothing is drawn at random. Only items with the model's label and two
    or more human ones count. `focus` is a mask over the models' labels.

    >>> ratings = Ratings.from_matrix([[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 1, 0]] * 10)
    >>> like_for_like(ratings.where(ratings.rater == 2), ratings.where(ratings.rater < 2)).difference[2].value
    -1.0
    """
    distance = scale_for(humans, scale).distance
    parts = []
    human_disagreement = humans.by_item().disagreement(distance)
    for versus in raters_vs_panel(models, humans, focus, min_labels=2):
        # Averaged over who is left out, the one left out and the remainder both have the shares of the whole item.
        units = versus.units
        model = Kappa.fit(units, versus.disagreement(distance), distance)
        human = Kappa.fit(replace(units, left=units.right), human_disagreement[versus.item], distance)
        scores = model.estimates(), human.estimates(), model.minus(human, paired=True)
        reason = Undefined.NO_TWO_HUMANS
        parts.append(LikeForLike(*(score.undefined_where(units.n == 0, reason) for score in scores)))
    return concatenate(parts)
