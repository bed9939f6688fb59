"""The coefficients of categorical labels, all from `kappawatch.stats`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kappawatch import stats
from kappawatch.domain.declaration import ScaleName
from kappawatch.scoring.kinds.base import MOST_LANDMARKS, LabelSet
from kappawatch.scoring.kinds.categorical import comparison, consensus
from kappawatch.scoring.kinds.categorical.categories import CodedCategories
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.kinds.categorical.diagnostics import CategoricalDiagnostics
from kappawatch.scoring.kinds.groups import GroupMeasurements
from kappawatch.scoring.kinds.measurements import (
    ComparisonMeasurement,
    ItemConsensus,
    PairMeasurements,
    PanelMeasurements,
    ProjectMeasurement,
    RaterMeasurements,
)
from kappawatch.scoring.results import COEFFICIENTS, LARGEST_MATRIX, AnswerValue, CoefficientName, WeightsName
from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import without_noise
from kappawatch.stats.pairs import pair_agreement_in_blocks

_SPREAD = LARGEST_MATRIX + 1  # numbers are enough to make a scale continuous, and too many to tabulate


@dataclass(frozen=True)
class CategoricalLabels(LabelSet):
    coding: Coding

    @property
    def scale_name(self) -> ScaleName:
        return self.coding.scale_name

    @property
    def weights(self) -> WeightsName:
        return self.coding.weights

    def value_of(self, answer: int) -> AnswerValue:
        return self.coding.value(answer)

    def name_of(self, answer: int) -> str:
        return self.coding.name(answer)

    def find_answer(self, name: str) -> int | None:
        """Return the code of an answer as `name_of` gives it, or of a category as someone has typed it, or None."""
        index = self.coding.category_index(name) if self.coding.answers_are_categories else None
        return super().find_answer(name) if index is None else index

    def narrowed(self) -> Self:
        used = np.bincount(self.answer, minlength=len(self.coding.answers)) > 0
        coding = self.coding.narrowed(used)
        if len(coding.answers) == len(self.coding.answers):
            return replace(self, coding=coding)
        new_code = np.cumsum(used, dtype=np.int32) - 1
        ratings = stats.Ratings(self.item, self.rater, new_code[self.answer], self.n_raters, len(coding.answers))
        return replace(self, ratings=ratings, coding=coding)

    def landmark_items(self) -> Ints:
        """Return an item for each category or, where those are too many, for some from the lowest to the highest."""
        item_of_answer = np.full(len(self.coding.answers), -1)
        item_of_answer[self.answer[::-1]] = self.item[::-1]
        used = np.flatnonzero(item_of_answer >= 0)
        if not self.coding.answers_are_categories:
            first_answers = {name: code for code in used[::-1].tolist() for name in self.coding.answers[code]}
            used = np.array([*used[:1], *first_answers.values()][:MOST_LANDMARKS], dtype=np.int64)
        elif len(used) > (_SPREAD if self.coding.scale.continuous else MOST_LANDMARKS):
            used = used[np.linspace(0, len(used) - 1, _SPREAD).round().astype(np.int64)]
        return np.unique(item_of_answer[used])

    def measure_project(self) -> ProjectMeasurement:
        found = stats.project_agreement(self.ratings, self.coding.scale)
        return ProjectMeasurement(
            coefficients={name: getattr(found, name) for name in COEFFICIENTS} | {"pabak": found.brennan_prediger},
            judged_by="krippendorff_alpha",
            second_opinion="fleiss_kappa",
            typical_rater=None if self.coding.scale.why_no_kappa else "fleiss_kappa",
            observed_agreement=found.observed_agreement,
            expected_agreement=found.expected_agreement,
        )

    def measure_groups(self, group: Ints) -> GroupMeasurements:
        found = stats.group_agreement(self.ratings, self.coding.scale, group=group)
        return GroupMeasurements(
            coefficients={name: getattr(found, name) for name in COEFFICIENTS},
            judged_by="krippendorff_alpha",
            observed_agreement=found.observed_agreement,
            expected_agreement=found.expected_agreement,
        )

    def measure_pairs(self, min_overlap: int) -> Iterator[PairMeasurements]:
        for found in pair_agreement_in_blocks(self.ratings, self.coding.scale, min_overlap=min_overlap):
            yield PairMeasurements(
                a=found.a,
                b=found.b,
                overlap=found.overlap,
                coefficients={name: getattr(found, name) for name in COEFFICIENTS},
                judged_by=self._pair_coefficient,
                observed_agreement=found.observed_agreement,
                expected_agreement=found.expected_agreement,
            )

    def compare(self, a: int, b: int) -> ComparisonMeasurement:
        found = stats.compare(self.ratings, a, b, self.coding.scale)
        return ComparisonMeasurement(
            overlap=found.overlap,
            coefficients={name: getattr(found, name) for name in COEFFICIENTS},
            judged_by=self._pair_coefficient,
            observed_agreement=found.observed_agreement,
            expected_agreement=found.expected_agreement,
            details=comparison.details(found, self.coding),
        )

    @property
    def _pair_coefficient(self) -> CoefficientName:
        return "krippendorff_alpha" if self.coding.scale.why_no_kappa else "cohen_kappa"

    def measure_raters(self, focus: Bools | None) -> RaterMeasurements:
        found = stats.rater_agreement(self.ratings, self.coding.scale, focus=focus)
        return RaterMeasurements(
            score=found.kappa, judged_by="kappa", others=found.others, difference=found.difference, paired=found.paired
        )

    def measure_against(self, panel: Self, focus: Bools | None) -> PanelMeasurements:
        if len(self):
            found = stats.panel_agreement(self.ratings, panel.ratings, self.coding.scale, focus=focus)
        else:  # most projects have no model and no gold, and need no scale built for them
            nobody = stats.Estimates.undefined(np.zeros(self.n_raters, np.int64), stats.Undefined.NO_SHARED_ITEM)
            found = stats.PanelAgreement(nobody, nobody.value, nobody.value)
        return PanelMeasurements(
            score=found.kappa, judged_by="kappa", observed_agreement=found.observed_agreement, accuracy=found.accuracy
        )

    def measure_items(self) -> Floats:
        return without_noise(self.ratings.by_item().disagreement(self.coding.scale.distance))

    def consensus(self, known: Mapping[int, int], rater_groups: Ints, start: stats.WarmStart | None) -> ItemConsensus:
        scale = consensus.scale_of(self.coding)
        found = stats.consensus(self.ratings, scale, known=known, rater_groups=rater_groups, start=start)
        return consensus.with_values(found, self.coding, scale)

    def score_without_each_rater(self) -> Floats:
        return stats.alpha_without(self.ratings, self.coding.scale)

    def like_for_like(self, humans: Self, focus: Bools | None) -> stats.LikeForLike:
        return stats.like_for_like(self.ratings, humans.ratings, self.coding.scale, focus=focus)

    def lead_over_peers(self, panel: Self, focus: Bools | None) -> Floats:
        return stats.lead_over_peers(self.ratings, panel.ratings, self.coding.scale, focus=focus)

    def chance_disagreement(self) -> float:
        return stats.chance_disagreement(self.ratings, self.coding.scale)

    def disputes(self) -> stats.Disputes:
        return stats.Disputes.of(self.ratings, self.coding.scale)

    # These hold the arrays and not this object, since a cycle would keep a question's labels in memory.

    @cached_property
    def categories(self) -> CodedCategories:
        return CodedCategories(self.ratings, self.coding, CategoricalLabels)

    @cached_property
    def diagnostics(self) -> CategoricalDiagnostics:
        return CategoricalDiagnostics(self.ratings, self.coding)
