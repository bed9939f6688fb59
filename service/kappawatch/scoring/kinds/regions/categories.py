"""Each category of regions on its own, and how raters differ on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.extras import Categories
from kappawatch.scoring.kinds.measurements import CategoryMeasurements, MixUp
from kappawatch.scoring.kinds.regions import mistakes
from kappawatch.scoring.kinds.regions.diagnostics import RegionDiagnostics
from kappawatch.scoring.kinds.regions.parsing import RegionAnswers
from kappawatch.scoring.results import Mistake
from kappawatch.stats import regions
from kappawatch.stats.arrays import Bools, Ints, ratio
from kappawatch.stats.caching import cached_property

_NO_WINDOW = np.iinfo(np.int64).max


@dataclass(frozen=True)
class RegionCategories(Categories):
    """A label chooses the categories of its regions."""

    diagnostics: RegionDiagnostics
    answers: RegionAnswers
    listed: Ints  # by index, the categories' codes among the answers' regions
    label_set: Callable[[stats.Ratings, RegionAnswers, Ints], LabelSet]

    @property
    def _labels(self) -> regions.RegionRatings:
        return self.diagnostics.labels

    @cached_property
    def names(self) -> list[str]:
        return [self.answers.regions.category_names[code] for code in self.listed.tolist()]

    @cached_property
    def _index_of(self) -> dict[int, int]:
        return {code: index for index, code in enumerate(self.listed.tolist())}

    @property
    def are_rivals(self) -> bool:
        return False

    @cached_property
    def are_binary(self) -> bool:
        return bool(np.count_nonzero(self.counts()) == 1)

    def find(self, name: str) -> int | None:
        return mistakes.find_name(self.names, name)

    @cached_property
    def _chosen(self) -> Any:
        """The sparse table of labels × categories, with 1 where a label has a region of one."""
        table = self.answers.regions
        cell, label = table.cells.of_answers(self._labels.answer)
        ones = np.ones(len(cell), dtype=np.int32)
        bounds = np.searchsorted(label, np.arange(len(self._labels) + 1))
        chosen = sparse.csr_array((ones, table.cells.category[cell], bounds), (len(self._labels), table.n_categories))
        return chosen if len(self.listed) == table.n_categories else chosen[:, self.listed]

    def counts(self) -> Ints:
        return np.bincount(self._chosen.indices, minlength=len(self.listed))

    def counts_by_item(self) -> Any:
        items = self._labels.ratings.by_item()
        on_item = sparse.csr_array(
            (np.ones(len(items.label)), items.label, items.label_bounds), (items.n, len(self._labels))
        )
        return on_item @ self._chosen

    def labels_choosing(self, index: int) -> Bools:
        chooses: Bools = self._chosen[:, [index]].toarray()[:, 0] > 0
        return chooses

    def chosen_by_label(self, indices: Ints) -> Any:
        return self._chosen[:, indices]

    def measure(self, first_item: Ints | None) -> CategoryMeasurements:
        windows = None if first_item is None else self._by_code(first_item)
        found = stats.take(regions.category_agreement(self._labels, first_item=windows), self.listed)
        return CategoryMeasurements(
            score=found.alpha,
            judged_by="krippendorff_alpha",
            count=found.count,
            n_items=found.n_items,
            prevalence=ratio(found.count, found.n_labels),
            specific_agreement=found.f1.value,
            shares={"f1": found.f1, "strict_f1": found.strict_f1},
        )

    def _by_code(self, first_item: Ints) -> Ints:
        by_code = np.full(self.answers.regions.n_categories, _NO_WINDOW)
        by_code[self.listed] = first_item
        return by_code

    def _differences(self, first_item: Ints) -> regions.RegionDifferences:
        """Return the differences in each category's window."""
        found = self.diagnostics.between_raters
        return stats.take(found, found.item >= self._by_code(first_item)[found.subject])

    def commonest_mistakes(self, first_item: Ints) -> dict[int, Mistake]:
        found = mistakes.commonest(self._differences(first_item), self.answers.regions.category_names)
        return {self._index_of[code]: mistake for code, mistake in found.items()}

    def mix_ups(self, first_item: Ints) -> dict[int, MixUp]:
        differences = self._differences(first_item)
        found = regions.commonest_differences(stats.take(differences, differences.cause == regions.Cause.RELABELS))
        rows = zip(found.subject.tolist(), found.other_category.tolist(), found.n_items.tolist(), strict=True)
        return {self._index_of[own]: MixUp(self._index_of[other], n_items) for own, other, n_items in rows}

    def merged(self, new_names: Mapping[str, str]) -> LabelSet:
        return self.label_set(self._labels.ratings, self.answers.renamed(new_names), self.listed)
