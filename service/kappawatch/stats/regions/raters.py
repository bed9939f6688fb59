"""Each rater's regions against the other raters', or against a panel's."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Bools, Floats, Ints, ratio, sums
from kappawatch.stats.coefficients.kappa import Fitted
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.estimates import Estimates, choose, concatenate
from kappawatch.stats.raters.panel import LikeForLike, lead_by_disagreement
from kappawatch.stats.raters.partners import Partners, TwoLabelItems
from kappawatch.stats.raters.rater_vs_others import RaterVsOthers, raters_vs_panel, raters_vs_rest
from kappawatch.stats.raters.scores import prefer_paired
from kappawatch.stats.regions.chance import chance_f1
from kappawatch.stats.regions.f1 import RegionScores, RegionUnits
from kappawatch.stats.regions.matcher import Matcher
from kappawatch.stats.regions.ratings import RegionRatings
from kappawatch.stats.regions.scores import item_totals
from kappawatch.stats.undefined import Undefined


@dataclass(frozen=True)
class RegionRaters(RegionScores):
    """One entry for each rater. `others`, `difference` and `paired` are those of `RaterAgreement`, for alpha."""

    others: Estimates
    difference: Estimates
    paired: Bools


@dataclass(frozen=True)
class RegionPanel(RegionScores):
    """One entry for each rater code of the subjects.

    `precision` is the share of their regions that the panel has, and `recall` the share of the panel's that they have.
    `accuracy` is the share of items that match wholly. `item_agreement` is an item's mean F1, with 1 for an empty one.
    """

    precision: Estimates
    recall: Estimates
    accuracy: Floats
    item_agreement: Floats


class _Comparison:
    """A block of subjects' labels, each against an average other label of its item."""

    def __init__(self, matcher: Matcher, versus: RaterVsOthers) -> None:
        self.versus = versus
        self.each_distance = matcher.distances(versus.category[versus.unit], versus.other)
        self.distances = np.array([versus.mean(row.astype(np.float64)) for row in self.each_distance])
        self.own_size = matcher.regions.size[versus.category]
        self.other_size = versus.mean(matcher.regions.size[versus.other].astype(np.float64))
        self.units = self.units_of(self.own_size + self.other_size)

    def units_of(self, size: Floats | Ints, weight: Floats | None = None) -> RegionUnits:
        return RegionUnits.of(self.versus.n_subjects, self.versus.subject, size, weight)

    def scores(self, chance: float) -> RegionScores:
        return self.units.scores(self.distances, chance, Undefined.NO_SHARED_ITEM)

    @property
    def disagreement(self) -> Floats:
        """The share of each unit's regions that are unmatched, and 0 where there are none."""
        return np.nan_to_num(ratio(self.distances[0], self.units.size))


def rater_agreement(ratings: RegionRatings, *, focus: ArrayLike | None = None) -> RegionRaters:
    """Return every rater's scores against the rest, and how their alpha compares with the rest's among themselves.

    With `focus`, a mask over the labels, each rater is scored only on their labels in it. All borrow the chance F1 of
    the items that are scored.
    """
    plain = ratings.ratings
    scored = ratings if focus is None else _on_items(ratings, plain.item[plain.mask(focus)])
    chance = scored.chance
    items, scored_items = plain.by_item(), scored.ratings.by_item()
    item_distance = np.zeros(items.n)
    item_distance[np.searchsorted(items.code, scored_items.code)] = sums(scored.pairs.item, scored.distances[0])
    has_third_rater = np.count_nonzero(np.bincount(plain.rater)) > 2
    partners = Partners(plain) if has_third_rater and np.any(items.size == 2) else None

    parts = []
    for versus in raters_vs_rest(plain, focus):
        found = _on_own_items(_Comparison(ratings.matcher, versus), item_distance[versus.item], chance)
        if partners and np.any(versus.n_others == 1):
            fit = partial(_fit_two_label_items, ratings.matcher, chance)
            others, difference = partners.compare_by(versus, fit, fit)
            paired = found.paired & prefer_paired(found.difference, difference)
            others, difference = choose(paired, found.others, others), choose(paired, found.difference, difference)
            found = replace(found, others=others, difference=difference, paired=paired)
        parts.append(found)
    return concatenate(parts)


def _on_own_items(own: _Comparison, item_distance: Floats, chance: float) -> RegionRaters:
    """Return the scores of a block of raters, set against the others on the items that have two or more of those."""
    n_others = own.versus.n_others
    weight = (n_others > 1).astype(np.float64)
    among_others = np.maximum(item_distance - n_others * own.distances[0], 0)
    n_pairs = np.maximum(n_others * (n_others - 1) / 2, 1)
    rater = own.units_of(own.units.size, weight).fit(own.distances[0], chance)
    others = own.units_of(2 * own.other_size, weight).fit(among_others / n_pairs, chance)
    difference = rater.minus(others, paired=True)
    paired = difference.defined
    return RegionRaters(
        **vars(own.scores(chance)),
        others=others.estimates().undefined_where(~paired, Undefined.NO_YARDSTICK),
        difference=difference.undefined_where(~paired, Undefined.NO_YARDSTICK),
        paired=paired,
    )


def _fit_two_label_items(matcher: Matcher, chance: float, items: TwoLabelItems) -> Fitted[RegionUnits]:
    units = RegionUnits.of(items.n_subjects, items.subject, matcher.sizes(items.first, items.second), items.weight)
    return units.fit(matcher.distances(items.first, items.second)[0], chance)


def panel_agreement(subjects: RegionRatings, panel: RegionRatings, *, focus: ArrayLike | None = None) -> RegionPanel:
    """Return each subject's scores against the panel's labels of the same items, such as gold's.

    Both must be parts of one `RegionRatings`. `focus` is a mask over the subjects' labels.
    """
    chance = _chance_between(subjects, panel, focus)
    parts = []
    for versus in raters_vs_panel(subjects.ratings, panel.ratings, focus, min_labels=1):
        own = _Comparison(subjects.matcher, versus)
        matched = (own.units.size - own.distances[0]) / 2
        precision, recall = (
            own.units_of(size).matched_share(size - matched, Undefined.NO_SHARED_ITEM)
            for size in (own.own_size, own.other_size)
        )
        matches_wholly = versus.mean((own.each_distance[0] == 0).astype(np.float64))
        accuracy, item_agreement = (
            ratio(own.units.total(values), own.units.n) for values in (matches_wholly, 1 - own.disagreement)
        )
        scores = vars(own.scores(chance))
        parts.append(
            RegionPanel(**scores, precision=precision, recall=recall, accuracy=accuracy, item_agreement=item_agreement)
        )
    return concatenate(parts)


def like_for_like(models: RegionRatings, humans: RegionRatings, *, focus: ArrayLike | None = None) -> LikeForLike:
    """Return each model's alpha and a left-out human's against the same remaining humans, as for categories."""
    chance = _chance_between(models, humans, focus)
    humans = _on_items(humans, models.ratings.item[models.ratings.mask(focus)])
    _, (unmatched, _) = item_totals(humans)
    between_two_humans = 2 * unmatched / humans.ratings.by_item().size
    parts = []
    for versus in raters_vs_panel(models.ratings, humans.ratings, focus, min_labels=2):
        own = _Comparison(models.matcher, versus)
        model = own.units.fit(own.distances[0], chance)
        human = own.units_of(2 * own.other_size).fit(between_two_humans[versus.item], chance)
        reason = Undefined.NO_TWO_HUMANS
        difference = model.minus(human, paired=True).undefined_where(own.units.n == 0, reason)
        parts.append(
            LikeForLike(model.units.estimates(model, reason), human.units.estimates(human, reason), difference)
        )
    return concatenate(parts)


def lead_over_peers(subjects: RegionRatings, panel: RegionRatings, *, focus: ArrayLike | None = None) -> Floats:
    """Return each subject's z score for being closer to the panel than the other subjects of the same items."""
    return lead_by_disagreement(
        subjects.ratings, panel.ratings, lambda versus: _Comparison(subjects.matcher, versus).disagreement, focus
    )


def _on_items(ratings: RegionRatings, items: Ints) -> RegionRatings:
    return ratings.where(np.isin(ratings.ratings.item, items))


def _chance_between(subjects: RegionRatings, panel: RegionRatings, focus: ArrayLike | None) -> float:
    """Return the chance F1 among both sides' labels of the items that they share."""
    if subjects.matcher is not panel.matcher:
        raise RatingsError("the subjects and the panel have different codes: split one RegionRatings with `where`")
    subjects = _on_items(subjects.where(subjects.ratings.mask(focus)), panel.ratings.item)
    panel = _on_items(panel, subjects.ratings.item)
    return chance_f1(subjects.matcher, np.concatenate([subjects.answer, panel.answer]))
