"""The facts that explain the scores of a question of regions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.extras import Diagnostics
from kappawatch.scoring.kinds.measurements import ClashingUnits, Habits, MistakePattern
from kappawatch.scoring.kinds.regions import mistakes
from kappawatch.scoring.results import Confusion, Mistake
from kappawatch.stats import regions
from kappawatch.stats.arrays import Bools, Ints, keys_of
from kappawatch.stats.caching import cached_property
from kappawatch.stats.regions.units import Magnitudes

_CONFUSIONS = 50


@dataclass(frozen=True)
class RegionDiagnostics(Diagnostics):
    labels: regions.RegionRatings

    @property
    def _names(self) -> Sequence[str]:
        return self.labels.regions.category_names

    @cached_property
    def between_raters(self) -> regions.RegionDifferences:
        """How any two raters of an item differ, with the category as the subject."""
        return regions.category_differences(self.labels)

    def _against(self, panel: LabelSet | None, focus: Bools | None = None) -> regions.RegionDifferences:
        others = None if panel is None else regions.RegionRatings(panel.ratings, self.labels.matcher)
        return regions.rater_differences(self.labels, others, focus=focus)

    def confusions(self) -> list[Confusion]:
        found = self.between_raters
        found = stats.take(found, found.cause == regions.Cause.RELABELS)
        found = stats.take(found, found.category < found.other_category)
        size = max(len(self._names), 1)
        keys, n_items = np.unique(keys_of(found.category, found.other_category, size), return_counts=True)
        commonest = np.argsort(-n_items, kind="stable")[:_CONFUSIONS]
        return [
            Confusion(a=self._names[key // size], b=self._names[key % size], n_items=n, alpha_if_merged=None)
            for key, n in zip(keys[commonest].tolist(), n_items[commonest].tolist(), strict=True)
        ]

    def clashing_codes(self, rater_names: Sequence[str]) -> ClashingUnits | None:
        found = Magnitudes(self.labels).among_raters()
        return ClashingUnits(found.raters.tolist(), found.factor) if found else None

    def clashing_codes_of(self, outsiders: Mapping[int, str], humans: Bools) -> dict[int, ClashingUnits]:
        if not outsiders:
            return {}
        magnitudes = Magnitudes(self.labels)
        factors = {code: magnitudes.factor_between(self.labels.ratings.rater == code, humans) for code in outsiders}
        return {code: ClashingUnits([code], factor) for code, factor in factors.items() if factor}

    def habits(self, panel: LabelSet | None, focus: Bools | None) -> Habits:
        return Habits(mistakes.commonest(self._against(panel, focus), self._names))

    def commonest_mistake(self, others: LabelSet | None = None) -> Mistake | None:
        found = self.between_raters if others is None else self._against(others)
        as_one = replace(found, subject=np.zeros_like(found.subject))
        return mistakes.commonest(as_one, self._names).get(0)

    def items_showing(self, pattern: MistakePattern, others: LabelSet | None = None) -> Ints:
        found = self.between_raters if others is None else self._against(others)
        return mistakes.items_showing(found, pattern, self._names)
