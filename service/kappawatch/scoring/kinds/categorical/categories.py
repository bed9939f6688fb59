"""Each category of a categorical question on its own, and what it is mixed up with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.kinds.extras import Categories
from kappawatch.scoring.kinds.measurements import CategoryMeasurements, MixUp
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property


@dataclass(frozen=True)
class CodedCategories(Categories):
    ratings: stats.Ratings
    coding: Coding
    label_set: Callable[[stats.Ratings, Coding], LabelSet]

    @property
    def names(self) -> list[str]:
        return self.coding.categories

    @property
    def are_ordered(self) -> bool:
        return self.coding.scale.ordered

    @property
    def are_continuous(self) -> bool:
        return self.coding.scale.continuous

    @cached_property
    def are_binary(self) -> bool:
        return self.coding.answers_are_categories and bool(np.count_nonzero(self.ratings.by_item().totals) == 2)

    @property
    def are_combined(self) -> bool:
        return not self.coding.answers_are_categories

    def find(self, name: str) -> int | None:
        return self.coding.category_index(name)

    def counts(self) -> Ints:
        by_answer = np.bincount(self.ratings.category, minlength=len(self.coding.answers))
        return np.asarray(self.coding.by_category(by_answer), dtype=np.int64)

    def counts_by_item(self) -> Any:
        items = self.ratings.by_item()
        return self.coding.by_category(items.matrix(items.cell_count.astype(np.float64)))

    def labels_choosing(self, index: int) -> Bools:
        return self.coding.choosing(index)[self.ratings.category]

    def chosen_by_label(self, indices: Ints) -> Any:
        by_answer = self.coding.by_category(sparse.eye_array(len(self.coding.answers), format="csr"))
        return by_answer[:, indices].astype(np.int32)[self.ratings.category]

    def measure(self, first_item: Ints | None) -> CategoryMeasurements:
        found = stats.category_agreement(self.ratings, self.coding.scale, first_item=first_item)
        return CategoryMeasurements(
            score=found.kappa,
            judged_by="kappa",
            count=found.count,
            n_items=found.n_items,
            prevalence=found.prevalence,
            specific_agreement=found.specific_agreement,
        )

    def mix_ups(self, first_item: Ints) -> dict[int, MixUp]:
        """Return for each category the one that shares most items of its window with it."""
        if not self.coding.answers_recur:
            return {}
        items = self.ratings.by_item()
        given = items.matrix(np.ones(len(items.cell_count)))
        in_window = items.code[items.cell_item] >= first_item[items.cell_category]
        together = (items.matrix(in_window.astype(float)).T @ given).tocoo()
        is_mix_up = (together.row != together.col) & (together.data > 0)
        rarest_first = np.lexsort((-together.col, together.data))
        cells = rarest_first[is_mix_up[rarest_first]]
        rows, columns, counts = (
            part[cells].astype(int).tolist() for part in (together.row, together.col, together.data)
        )
        commonest = dict(zip(rows, zip(columns, counts, strict=True), strict=True))  # each row's last cell stays
        return {row: MixUp(*cell) for row, cell in commonest.items()}

    def swaps(self, index: int) -> tuple[Ints, Ints]:
        """Return the item's code and the other category for each swap of this one.

        In a swap one label holds this category and not the other, and another holds the other and not this one.
        """
        items = self.ratings.by_item()
        holds_it = self.coding.choosing(index)[items.cell_category]
        holding = np.where(holds_it, items.cell_count, 0.0)
        n_holding = items.per_item(holding)
        beside = self.coding.by_category(items.matrix(holding))
        instead = self.coding.by_category(items.matrix((~holds_it).astype(float))).tocoo()
        if not instead.nnz:
            return super().swaps(index)
        swapped = (instead.data > 0) & (beside[instead.row, instead.col] < n_holding[instead.row])
        return items.code[instead.row[swapped]], instead.col[swapped]

    def search_mix_up(self, index: int, first_item: Ints) -> MixUp | None:
        """Return, on a multi-label scale, the category that is swapped for this one on most items of its window."""
        if not self.are_combined:
            return None
        item, other = self.swaps(index)
        counts = np.bincount(other[item >= first_item[index]], minlength=1)
        return MixUp(int(counts.argmax()), int(counts.max())) if counts.any() else None

    def merged(self, new_names: Mapping[str, str]) -> LabelSet:
        old = self.ratings
        renamed = [tuple(sorted({new_names.get(name, name) for name in answer})) for answer in self.coding.answers]
        # The old answers keep their codes, since declared weights go by those. Only sets of categories can be new.
        answers = list(dict.fromkeys([*self.coding.answers, *renamed]))
        code_of = {answer: code for code, answer in enumerate(answers)}
        new_code = np.array([code_of[answer] for answer in renamed])
        ratings = stats.Ratings(old.item, old.rater, new_code[old.category], old.n_raters, len(answers))
        has_new_answers = len(answers) > len(self.coding.answers)
        return self.label_set(ratings, replace(self.coding, answers=answers) if has_new_answers else self.coding)
