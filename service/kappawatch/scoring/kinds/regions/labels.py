"""The coefficients of spans and boxes, all from `kappawatch.stats.regions`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kappawatch import stats
from kappawatch.domain.declaration import ScaleName
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import (
    ComparisonMeasurement,
    ItemConsensus,
    PairMeasurements,
    PanelMeasurements,
    ProjectMeasurement,
    RaterMeasurements,
)
from kappawatch.scoring.kinds.regions.categories import RegionCategories
from kappawatch.scoring.kinds.regions.consensus import merged_answers
from kappawatch.scoring.kinds.regions.diagnostics import RegionDiagnostics
from kappawatch.scoring.kinds.regions.parsing import RegionAnswers
from kappawatch.scoring.messages import regions as messages
from kappawatch.scoring.results import AnswerValue, CategoryComparison, CoefficientName, ComparisonDetails
from kappawatch.stats import regions
from kappawatch.stats.arrays import Bools, Floats, Ints, find, ratio
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import float_or_none
from kappawatch.stats.regions.chance import chance_f1
from kappawatch.stats.regions.items import alike_answers, share_unmatched

_ALPHA: CoefficientName = "krippendorff_alpha"


@dataclass(frozen=True)
class RegionLabels(LabelSet):
    """Two answers count as the same if they match wholly, however their coordinates differ."""

    answers: RegionAnswers
    listed: Ints  # the codes of the categories that have rows
    borrowed_chance: float | None = None

    @cached_property
    def region_ratings(self) -> regions.RegionRatings:
        return regions.RegionRatings(self.ratings, self.answers.matcher)

    @property
    def scale_name(self) -> ScaleName:
        return self.answers.scale

    @property
    def min_iou(self) -> float:
        return self.answers.matcher.min_iou

    def value_of(self, answer: int) -> AnswerValue:
        return self.answers.values[answer]

    def name_of(self, answer: int) -> str:
        return messages.answer_in_words(self.answers.scale, int(self.answers.regions.size[answer]))

    def find_answer(self, name: str) -> int | None:
        return None  # no name tells one answer from another

    def narrowed(self) -> Self:
        if self.answers.are_declared:
            return self
        listed = self.listed[self.categories.counts() > 0]
        return self if len(listed) == len(self.listed) else replace(self, listed=listed)

    def consensus(self, known: Mapping[int, int], rater_groups: Ints, start: stats.WarmStart | None) -> ItemConsensus:
        """Return each item's merged regions, in which all raters count alike."""
        return merged_answers(self.region_ratings, self.answers)

    def measure_project(self) -> ProjectMeasurement:
        found = regions.project_agreement(self.region_ratings)
        return ProjectMeasurement(
            coefficients={_ALPHA: found.alpha},
            judged_by=_ALPHA,
            shares={"f1": found.f1, "strict_f1": found.strict_f1},
            observed_agreement=found.f1.value,
            expected_agreement=found.chance,
            n_regions=found.n_regions,
        )

    def measure_pairs(self, min_overlap: int) -> Iterator[PairMeasurements]:
        yield self._measure_pairs(self.region_ratings, min_overlap)

    def measure_pair(self, a: int, b: int, min_overlap: int) -> PairMeasurements:
        return self._measure_pairs(self.region_ratings.where(np.isin(self.rater, (a, b))), min_overlap)

    def _measure_pairs(self, labels: regions.RegionRatings, min_overlap: int) -> PairMeasurements:
        found = regions.pair_agreement(labels, min_overlap=min_overlap, chance=self.chance_for_pairs())
        return PairMeasurements(
            a=found.a,
            b=found.b,
            overlap=found.overlap,
            coefficients={_ALPHA: found.alpha},
            judged_by=_ALPHA,
            shares={"f1": found.f1, "strict_f1": found.strict_f1},
            observed_agreement=found.f1.value,
            expected_agreement=found.chance,
        )

    def chance_for_pairs(self) -> float | None:
        if self.borrowed_chance is not None:
            return self.borrowed_chance
        return float_or_none(self.region_ratings.chance)

    def borrowing(self, chance: float | None) -> Self:
        return replace(self, borrowed_chance=chance)

    def compare(self, a: int, b: int) -> ComparisonMeasurement:
        by_category = {"categories": self._compare_categories(a, b)}
        return replace(super().compare(a, b), details=ComparisonDetails.none().model_copy(update=by_category))

    def _compare_categories(self, a: int, b: int) -> list[CategoryComparison]:
        """Return each category's precision and recall, with `a` taken as the truth."""
        table = self.answers.regions
        both = self.region_ratings.where(np.isin(self.rater, (a, b)))
        shared = both.ratings.by_item().label
        of_a, of_b = (
            np.bincount(table.category[table.of_answers(answers)[0]], minlength=table.n_categories)
            for answers in (both.answer[shared[both.ratings.rater[shared] == rater]] for rater in (a, b))
        )
        f1 = regions.category_agreement(both).f1.value
        matched = np.round(f1 * (of_a + of_b) / 2)
        precision, recall = ratio(matched, of_b), ratio(matched, of_a)
        return [
            CategoryComparison(
                category=table.category_names[code],
                support=int(of_a[code]),
                precision=float_or_none(precision[code]),
                recall=float_or_none(recall[code]),
                f1=float_or_none(f1[code]),
            )
            for code in np.flatnonzero(of_a + of_b).tolist()
        ]

    def measure_raters(self, focus: Bools | None) -> RaterMeasurements:
        found = regions.rater_agreement(self.region_ratings, focus=focus)
        return RaterMeasurements(
            score=found.alpha,
            judged_by=_ALPHA,
            others=found.others,
            difference=found.difference,
            paired=found.paired,
            shares={"f1": found.f1, "strict_f1": found.strict_f1},
        )

    def measure_against(self, panel: Self, focus: Bools | None) -> PanelMeasurements:
        found = regions.panel_agreement(self.region_ratings, panel.region_ratings, focus=focus)
        return PanelMeasurements(
            score=found.alpha,
            judged_by=_ALPHA,
            observed_agreement=found.item_agreement,
            accuracy=found.accuracy,
            shares={"f1": found.f1, "strict_f1": found.strict_f1, "precision": found.precision, "recall": found.recall},
        )

    def measure_items(self) -> Floats:
        return share_unmatched(self.region_ratings)

    def score_without_each_rater(self) -> Floats:
        return regions.alpha_without(self.region_ratings)

    def like_for_like(self, humans: Self, focus: Bools | None) -> stats.LikeForLike:
        return regions.like_for_like(self.region_ratings, humans.region_ratings, focus=focus)

    def lead_over_peers(self, panel: Self, focus: Bools | None) -> Floats:
        return regions.lead_over_peers(self.region_ratings, panel.region_ratings, focus=focus)

    def chance_disagreement(self) -> float:
        return float(np.nan_to_num(1 - chance_f1(self.answers.matcher, self.answer)))

    # Which answers are the same

    def differ(self, answers: Ints, others: Ints) -> Bools:
        different: Bools = self.answers.matcher.distances(answers, others)[0] > 0
        return different

    def differs_from_another(self) -> Bools:
        labels = self.region_ratings
        differs = np.zeros(len(self), dtype=bool)
        for side in (labels.pairs.first, labels.pairs.second):
            differs[side[labels.distances[0] > 0]] = True
        return differs

    def majorities(self) -> stats.ItemDisagreement:
        return regions.item_disagreement(self.region_ratings)

    def shows_tie_breaks(self) -> bool:
        return stats.tie_breaks_by_pattern(alike_answers(self.region_ratings))

    def shows_tie_breaks_in(self, order: Ints) -> bool:
        # Where answers seldom match wholly, a third rater is called in only on the worse mismatches.
        if stats.tie_breaks_by_order(self.ratings, order, alike=self._in_closer_half):
            return True
        return stats.tie_breaks_by_order(alike_answers(self.region_ratings), order)

    def _in_closer_half(self, answers: Ints, others: Ints) -> Bools:
        """Return which two answers leave no larger a share of their regions unmatched than is usual among these."""
        matcher = self.answers.matcher
        share = matcher.distances(answers, others)[0] / np.maximum(matcher.sizes(answers, others), 1)
        is_closer: Bools = share <= np.median(share)
        return is_closer

    def disputes(self) -> stats.Disputes:
        # Gold is seldom made for an item with nothing on it. That is no preference for disputes.
        is_marked = np.isin(self.item, self.item[self.region_ratings.size > 0])
        return stats.Disputes.among(regions.item_disagreement(self.region_ratings.where(is_marked)))

    def representative(self, disputes: stats.Disputes, gold: Self) -> Bools:
        """Return the same as for any kind. Gold confirms an item if most of its regions match the majority's."""
        row, is_listed = find(disputes.item, gold.item)
        majority = np.where(is_listed & (disputes.majority[row] >= 0), disputes.majority[row], gold.answer)
        matcher = self.answers.matcher
        confirms = 2 * matcher.distances(gold.answer, majority)[0] <= matcher.sizes(gold.answer, majority)
        answer = np.where(confirms, majority, gold.answer)
        recoded = stats.Ratings(gold.item, gold.rater, answer, gold.n_raters, gold.ratings.n_categories)
        return disputes.representative(self.ratings, recoded)

    # These hold the arrays and not this object, since a cycle would keep a question's labels in memory.

    @cached_property
    def categories(self) -> RegionCategories:
        return RegionCategories(self.diagnostics, self.answers, self.listed, RegionLabels)

    @cached_property
    def diagnostics(self) -> RegionDiagnostics:
        return RegionDiagnostics(self.region_ratings)
