"""Categories as subjects, each against all the others together."""

import numpy as np

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.scoring.labels import windows
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import quoted
from kappawatch.scoring.results import Category, Coefficient, Verdict
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.subjects import Subjects, coefficients
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import number

LABELS_NEEDED = 10
_ORDERED = "Categories on an ordered scale are not judged one by one, because that would count near misses as errors."
_BINARY = "With two categories this is the project's own score, so it is judged as the project."


class CategorySubjects(Subjects):
    """Indexed like the selection's categories, which are the declared ones or else those on pairable items."""

    kind = "category"

    @property
    def names(self) -> list[str]:
        return self.basis.labels.coding.categories

    @cached_property
    def _windows(self) -> tuple[Ints, Ints]:
        return windows.of_categories(self.basis.labels, self.basis.size)

    @property
    def first_item(self) -> Ints:
        return self._windows[0] if self.basis.recent else np.zeros(len(self.names), dtype=np.int64)

    @cached_property
    def agreement(self) -> stats.CategoryAgreement:
        labels = self.basis.labels
        first = self.first_item if self.basis.recent else None
        return stats.category_agreement(labels.ratings, labels.coding.scale, first_item=first)

    @cached_property
    def _counts(self) -> dict[str, int]:
        """Over all labels, those on single items included."""
        sheet = self.basis.sheet
        counts = sheet.coding.count_categories(sheet.ratings.category[self.basis.labels.mask])
        return dict(zip(sheet.coding.categories, counts.tolist(), strict=True))

    @cached_property
    def _n_labels(self) -> int:
        return int(self.basis.labels.mask.sum())

    def share(self, name: str) -> float:
        return self._counts[name] / max(self._n_labels, 1)

    @cached_property
    def rare(self) -> Bools:
        return np.array([self.share(name) < self.basis.policy.rare_below for name in self.names], dtype=bool)

    @cached_property
    def is_binary(self) -> bool:
        labels = self.basis.labels
        return labels.coding.scale_name != "multilabel" and np.count_nonzero(labels.ratings.by_item().totals) == 2

    @cached_property
    def judged(self) -> Judged:
        basis, found = self.basis, self.agreement
        thresholds = np.array(basis.policy.thresholds_of_categories(self.names))
        enough = (found.count >= LABELS_NEEDED) & (found.kappa.n >= basis.policy.min_overlap)
        enough &= not basis.labels.coding.scale.ordered
        if self.is_binary:
            enough &= (
                self.rare | (found.kappa.value >= thresholds) | (thresholds > basis.policy.threshold_of("project"))
            )
        if basis.recent:
            looks = evidence.looks_at_recent(self._windows[1], np.maximum(found.count, 1))
        else:
            looks = evidence.looks_at_all(found.n_items)
        return basis.judge(found.kappa, thresholds, enough, looks)

    def missing(self, index: int) -> str:
        count, score = int(self.agreement.count[index]), self.judged.score[index]
        if self.basis.labels.coding.scale.ordered:
            return _ORDERED
        if score.n >= self.basis.policy.min_overlap and count < LABELS_NEEDED:
            return _too_few(count)
        return (
            _BINARY if score.n >= self.basis.policy.min_overlap and score.value is not None else super().missing(index)
        )

    def subject(self, index: int) -> list[str]:
        return [self.names[index]]

    def find(self, subject: list[str]) -> int | None:
        return self.basis.labels.coding.category_index(subject[0])

    def describe(self, index: int) -> str:
        name = self.names[index]
        what = f"{'rare ' * bool(self.rare[index])}category {quoted(name)} ({self.share(name):.1%} of the labels)"
        return f"The raters agree on the {what} at kappa {self._stands(index)}."

    def advise(self, index: int) -> str:
        advice = (
            f"When one rater picks it, another does too {self.agreement.specific_agreement[index]:.0%} of the time."
        )
        if index not in self._confused:
            return f"{advice} Read the items where only some pick it, and give the guideline examples of it."
        other, n_items = self._confused[index]
        return (
            f"{advice} It is most often confused with {quoted(self.names[other])}. {wording.read_those(n_items)}, and "
            "give the guideline examples that tell the two apart."
        )

    def untested(self, index: int) -> str | None:
        labels = self.basis.labels
        run = windows.items_without(labels, labels.coding.choosing(index)[labels.ratings.category])
        return f"Nobody has picked it on the last {run:,} shared items." if run else super().untested(index)

    def items_filter(self, index: int) -> dict[str, str]:
        other = {"confused_with": self.names[self._confused[index][0]]} if index in self._confused else {}
        return {"category": self.names[index], **other}

    def confused_with(self, index: int) -> tuple[int, int] | None:
        """Return the category that is chosen in this one's place on most items of its window, and on how many."""
        labels = self.basis.labels
        members = labels.coding.scale.members
        if members is None:
            return self._confused.get(index)
        # One label holds this category and not the other, and another label holds the other and not this one.
        items = labels.ratings.by_item()
        in_window = items.code[items.cell_item] >= self.first_item[index]
        holds_it = labels.coding.choosing(index)[items.cell_category]
        holding = np.where(holds_it, items.cell_count, 0.0)
        n_holding, beside = items.per_item(holding), items.matrix(holding) @ members
        instead = (items.matrix((in_window & ~holds_it).astype(float)) @ members).tocoo()
        if not instead.nnz:
            return None
        swapped = (instead.data > 0) & (beside[instead.row, instead.col] < n_holding[instead.row])
        counts = np.bincount(instead.col[swapped], minlength=1)
        return (int(counts.argmax()), int(counts.max())) if counts.any() else None

    @cached_property
    def _confused(self) -> dict[int, tuple[int, int]]:
        """For each category, the one that shares most items of its window with it, and how many."""
        labels = self.basis.labels
        if not labels.coding.answers_recur:
            return {}
        items = labels.ratings.by_item()
        given = items.matrix(np.ones(len(items.cell_count)))
        in_window = items.matrix((items.code[items.cell_item] >= self.first_item[items.cell_category]).astype(float))
        together = (in_window.T @ given).tocoo()
        order = np.lexsort((-together.col, together.data))
        order = order[(together.row != together.col)[order] & (together.data[order] > 0)]
        cells = zip(
            *(part[order].astype(int).tolist() for part in (together.row, together.col, together.data)), strict=True
        )
        return {row: (column, count) for row, column, count in cells}  # the largest comes last

    def rows(self) -> list[Category]:
        """In the scale's order. Continuous values have no categories."""
        if self.basis.sheet.coding.scale.continuous:
            return []
        index_of = {name: index for index, name in enumerate(self.names)}
        shown = [name for name, count in self._counts.items() if count or name in index_of]
        kept = set(sorted(shown, key=self._counts.__getitem__, reverse=True)[: limits.CATEGORIES])
        kappas = coefficients(self.agreement.kappa)
        return [
            self._row(index_of[name], kappas[index_of[name]]) if name in index_of else self._unpaired_row(name)
            for name in shown
            if name in kept
        ]

    def _row(self, index: int, kappa: Coefficient) -> Category:
        found, name = self.agreement, self.names[index]
        return Category(
            **vars(self.verdict(index)),
            category=name,
            count=int(found.count[index]) if self.basis.recent else self._counts[name],
            n_pairable=int(found.count[index]),
            prevalence=number(found.prevalence[index]) if self.basis.recent else self.share(name),
            rare=bool(self.rare[index]),
            kappa=kappa,
            specific_agreement=number(found.specific_agreement[index]),
            confused_with=self.names[self._confused[index][0]] if index in self._confused else None,
        )

    def _unpaired_row(self, name: str) -> Category:
        (threshold,) = self.basis.policy.thresholds_of_categories([name])
        return Category(
            **vars(Verdict(status="insufficient", threshold=threshold, reason=_too_few(0))),
            category=name,
            count=0 if self.basis.recent else self._counts[name],
            n_pairable=0,
            prevalence=None if self.basis.recent else self.share(name),
            rare=self.share(name) < self.basis.policy.rare_below,
            kappa=Coefficient(reason="nobody chose this category on an item with two or more labels"),
            specific_agreement=None,
        )


def _too_few(count: int) -> str:
    return f"Judging takes {LABELS_NEEDED} labels of this category on shared items, and it has {count}."
