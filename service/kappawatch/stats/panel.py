"""Outside subjects against a panel: models against the humans, or humans against gold."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Floats, ratio, sums
from kappawatch.stats.estimates import NO_SHARED_ITEM, Estimates, joined, tidy
from kappawatch.stats.kappa import Kappa
from kappawatch.stats.rater_vs_others import facing_panel
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for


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
    """Each subject's kappa against the panel's labels of the same items; Cohen's kappa if the panel is one rater.

    Both must use the same item and category codes. `focus` is a mask over the subjects' labels.

    >>> ratings = Ratings.from_table([[40, 9], [6, 45]])
    >>> panel_agreement(ratings.where(ratings.rater == 1), ratings.where(ratings.rater == 0)).accuracy
    array([ nan, 0.85])
    """
    distance, parts = scale_for(panel, scale).distance, []
    for facing in facing_panel(subjects, panel, focus, least=1):
        units = facing.units
        fit = Kappa.fit(units, facing.apart(distance), distance)
        matches = facing.mean(np.equal(facing.other, facing.category[facing.unit]).astype(np.float64))
        kappa = fit.estimates().unless(units.n == 0, NO_SHARED_ITEM)
        parts.append(PanelAgreement(kappa, tidy(1 - fit.plain.observed), ratio(units.total(matches), units.n)))
    return joined(parts)


def lead_over_peers(
    subjects: Ratings, panel: Ratings, scale: Scale | None = None, *, focus: ArrayLike | None = None
) -> Floats:
    """How much closer each subject is to the panel than the other subjects of the same items, in standard errors.

    With two subjects this is McNemar's z. It is 0 where they never differ. `focus` is a mask over the subjects' labels.

    >>> ratings = Ratings.from_matrix([[0, 0, 1]] * 9 + [[1, 1, 1]] * 5)
    >>> lead_over_peers(ratings.where(ratings.rater > 0), ratings.where(ratings.rater == 0))
    array([ 0.,  3., -3.])
    """
    distance, n_items, parts = scale_for(panel, scale).distance, panel.by_item(1).n, []
    total, count = np.zeros((2, n_items))
    for facing in facing_panel(subjects, panel, None, least=1):
        total += sums(facing.item, facing.apart(distance), n_items)
        count += np.bincount(facing.item, minlength=n_items)
    for facing in facing_panel(subjects, panel, focus, least=1):
        n = count[facing.item]
        lead = tidy((total[facing.item] - n * facing.apart(distance)) / np.maximum(n - 1, 1))
        summed, squares = (sums(facing.subject, part, facing.n_subjects) for part in (lead, lead**2))
        parts.append(np.nan_to_num(ratio(summed, np.sqrt(squares))))
    return joined(parts)


def chance_disagreement(ratings: Ratings, scale: Scale | None = None) -> float:
    """The mean distance between two labels drawn at random: 0 if they never vary.

    >>> chance_disagreement(Ratings.from_matrix([[0, 1], [1, 1]]))
    0.375
    """
    used, counts = np.unique(ratings.category, return_counts=True)
    shares = counts / len(ratings)
    return float(shares @ scale_for(ratings, scale).distance.toward(np.zeros_like(used), used, shares))


def like_for_like(
    models: Ratings, humans: Ratings, scale: Scale | None = None, *, focus: ArrayLike | None = None
) -> LikeForLike:
    """Is a model as good as a rater? One human is left out, and both are scored against the same remaining humans.

    Every human of an item is left out in turn, so nothing is drawn at random. Only items with the model's label and two
    or more human ones count. `focus` is a mask over the models' labels.

    >>> ratings = Ratings.from_matrix([[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 1, 0]] * 10)
    >>> like_for_like(ratings.where(ratings.rater == 2), ratings.where(ratings.rater < 2)).difference[2].value
    -1.0
    """
    distance, parts = scale_for(humans, scale).distance, []
    among = humans.by_item().disagreement(distance)
    for facing in facing_panel(models, humans, focus, least=2):
        # Averaged over who is left out, the one left out and the remainder both have the shares of the whole item.
        units = facing.units
        model = Kappa.fit(units, facing.apart(distance), distance)
        human = Kappa.fit(replace(units, left=units.right), among[facing.item], distance)
        scores = model.estimates(), human.estimates(), model.minus(human, paired=True)
        reason = "no item has labels from the model and two human raters"
        parts.append(LikeForLike(*(score.unless(units.n == 0, reason) for score in scores)))
    return joined(parts)
