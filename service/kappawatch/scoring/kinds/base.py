"""What a kind of question provides. Everything outside `kinds` goes through these classes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from kappawatch import stats
from kappawatch.domain.declaration import Declaration, ScaleName
from kappawatch.scoring.kinds.extras import Categories, Diagnostics
from kappawatch.scoring.kinds.groups import GroupMeasurements
from kappawatch.scoring.kinds.measurements import (
    ComparisonMeasurement,
    ItemConsensus,
    PairMeasurements,
    PanelMeasurements,
    ProjectMeasurement,
    RaterMeasurements,
    not_applicable,
)
from kappawatch.scoring.results import AnswerValue, WeightsName
from kappawatch.stats.arrays import Bools, Floats, Ints, owners, run_bounds, sort_with_order
from kappawatch.stats.caching import cached_property
from kappawatch.stats.commonest import against_commonest
from kappawatch.stats.estimates import concatenate, float_or_none, without_noise
from kappawatch.stats.pairs import count_pairs

_SAMPLE = 1_000
MOST_LANDMARKS = 1_000  # a question with more categories has no landmark for each


@dataclass(frozen=True)
class RawValues:
    """The distinct values that a question's labels have had, by their ids."""

    by_id: Mapping[int, Any]  # oldest first
    in_use: Container[int]  # by a current label
    deciding: Collection[int]  # by a label that counts; only these may choose the scale and the categories' names

    @cached_property
    def sample(self) -> list[Any]:
        """Some of the deciding values, spread from the oldest to the newest, by which to recognise their kind."""
        deciding = list(self.deciding)
        return [self.by_id[raw_value] for raw_value in deciding[:: len(deciding) // _SAMPLE + 1]]


@dataclass(frozen=True)
class ParsedValues:
    """A question's distinct answers, numbered from 0. Each raw value in use is in `codes` or in `misfits`."""

    n_answers: int
    codes: Mapping[int, int]  # the answer that a raw value stands for
    misfits: Mapping[int, str]  # why a raw value cannot be scored, as in "the value is not a number"
    label_set: Callable[[stats.Ratings], "LabelSet"]

    def labels(self, item: Ints, rater: Ints, answer: Ints, n_raters: int) -> "LabelSet":
        """Return the set of labels with these item, rater and answer codes."""
        return self.label_set(stats.Ratings(item, rater, answer, n_raters, self.n_answers))


@dataclass(frozen=True)
class QuestionKind:
    """One entry of the registry."""

    scales: tuple[ScaleName, ...]
    recognises: Callable[[Sequence[Any]], bool]  # the values of a question that declares no scale
    parse: Callable[[Declaration, RawValues], ParsedValues]
    item_template: str  # the dashboard's template for the answers to one item


@dataclass(frozen=True)
class LabelSet(ABC):
    """Some labels of one question, and what their kind can measure on them.

    A kind adds its table of answers as a field, and writes the abstract methods. The other methods work on any kind,
    by comparing answers for equality; a kind overrides those for which it knows better.

    A `focus` is a mask of the labels to score. The labels outside it still serve as their partners.
    """

    ratings: stats.Ratings  # its categories are the answers' codes

    @property
    @abstractmethod
    def scale_name(self) -> ScaleName: ...

    @abstractmethod
    def value_of(self, answer: int) -> AnswerValue:
        """Return an answer as the API shows it."""

    @abstractmethod
    def measure_project(self) -> ProjectMeasurement:
        """Return the agreement of all raters together."""

    @abstractmethod
    def measure_pairs(self, min_overlap: int) -> Iterator[PairMeasurements]:
        """Yield the agreement of each two raters who share at least this many items, in one block or more."""

    @abstractmethod
    def measure_raters(self, focus: Bools | None) -> RaterMeasurements:
        """Return each rater's agreement with the other raters."""

    @abstractmethod
    def measure_against(self, panel: Self, focus: Bools | None) -> PanelMeasurements:
        """Return each rater's agreement with the panel's labels of the same items."""

    @abstractmethod
    def measure_items(self) -> Floats:
        """Return the disagreement on each of the `pairable_items`, from 0 to 1."""

    # Who labelled what

    @property
    def item(self) -> Ints:
        return self.ratings.item

    @property
    def rater(self) -> Ints:
        return self.ratings.rater

    @property
    def answer(self) -> Ints:
        """Each label's answer, as a code that says only which answers are equal."""
        return self.ratings.category

    @property
    def n_raters(self) -> int:
        """The number of rater codes, whether or not they occur here."""
        return self.ratings.n_raters

    @cached_property
    def pairable_items(self) -> Ints:
        """The codes of the items with two or more labels, in rising order."""
        return np.flatnonzero(np.bincount(self.item) > 1).astype(self.item.dtype)

    @property
    def labels_per_pairable_item(self) -> Ints:
        return self.ratings.by_item().size

    def count_pairs(self, min_overlap: int) -> int:
        """Return how many pairs `measure_pairs` would yield."""
        return count_pairs(self.ratings, min_overlap=min_overlap)

    def __len__(self) -> int:
        return len(self.ratings)

    def where(self, mask: Bools) -> Self:
        """Return the labels in the mask, with the same codes."""
        ratings = self.ratings.where(mask)
        return self if ratings is self.ratings else replace(self, ratings=ratings)

    def rearranged(self, labels: Ints, item: Ints, rater: Ints) -> Self:
        """Return the answers of the labels with these indices, as labels of these items and raters."""
        ratings = stats.Ratings(item, rater, self.answer[labels], max(self.n_raters, 2), self.ratings.n_categories)
        return replace(self, ratings=ratings)

    def narrowed(self) -> Self:
        """Return these labels, to be scored as if no other answers had been given. Answers may get new codes."""
        return self

    def first_on_each_item(self, order: Ints, n: int) -> Bools:
        """Return a mask of each item's first `n` labels, given a time or rank for each label."""
        return stats.first_labels(self.ratings, order, n)

    # Answers

    @property
    def weights(self) -> WeightsName:
        return "none"

    @property
    def min_iou(self) -> float | None:
        """The least overlap at which two regions match, or None if the answers are no regions."""
        return None

    def name_of(self, answer: int) -> str:
        """Return an answer as one text."""
        return str(self.value_of(answer))

    def find_answer(self, name: str) -> int | None:
        """Return the code of the answer that `name_of` calls so, or None."""
        return next((code for code in range(self.ratings.n_categories) if self.name_of(code) == name), None)

    def differ(self, answers: Ints, others: Ints) -> Bools:
        """Return for each two answers whether they count as a disagreement in a list of items."""
        different: Bools = answers != others
        return different

    def differs_from_another(self) -> Bools:
        """Return a mask of the labels that `differ` from some other label on their item."""
        items = self.ratings.by_item(min_labels=1)
        cell_of_label = owners(items.cell_count)
        differs = np.zeros(len(items.cell_count), dtype=bool)
        # Each answer meets the next on its item, then the one after, until it has found one that differs.
        waiting = np.flatnonzero(items.n_cells[items.cell_item] > 1)
        step = 1
        while len(waiting):
            item = items.cell_item[waiting]
            first = items.cell_bounds[item]
            other: Ints = first + np.mod(waiting - first + step, items.n_cells[item])
            differs[waiting] = self.differ(items.cell_category[waiting], items.cell_category[other])
            step += 1
            waiting = waiting[~differs[waiting] & (step < items.n_cells[item])]
        mask = np.zeros(len(self), dtype=bool)
        mask[items.label] = differs[cell_of_label]
        return mask

    def landmark_items(self) -> Ints:
        """Return the codes of a few items whose answers give any other items the kind, categories and scale of all."""
        names = self.categories.names
        if not names or len(names) > MOST_LANDMARKS or not len(self.pairable_items):
            return self.item[:1]
        chosen = sparse.csc_array(self.categories.counts_by_item())
        chosen.eliminate_zeros()
        first_cells = chosen.indptr[:-1][np.diff(chosen.indptr) > 0]
        return np.unique(self.pairable_items[chosen.indices[first_cells]])

    def majorities(self) -> stats.ItemDisagreement:
        """Return each labelled item's commonest answer, with its support."""
        return stats.item_disagreement(self.ratings)

    def consensus(self, known: Mapping[int, int], rater_groups: Ints, start: stats.WarmStart | None) -> ItemConsensus:
        """Return one answer for each labelled item. The arguments are those of `stats.consensus`."""
        found = stats.consensus(self.ratings, known=known, rater_groups=rater_groups)
        assert found.category is not None
        answers, value = np.unique(found.category, return_inverse=True)
        values = [self.value_of(answer) for answer in answers.tolist()]
        return ItemConsensus(found.item, found.n_labels, ~found.unanimous, found.confidence, value, values)

    def items_overruled_by(self, others: Self, answer: int) -> Ints:
        """Return the items on which the others' commonest answer is this one, and the label here is another."""
        found = against_commonest(self.ratings, others.ratings)
        return np.unique(found.item[(found.commonest == answer) & (found.commonest != found.own)])

    def disagreement_added_to(self, others: Self) -> tuple[Ints, Floats]:
        """Return the items that one rater shares with the others, and how much their label adds to the disagreement.

        The figure is the label's mean distance from the others, less the mean distance between two of those. It is 1
        against a unanimous panel, and 0 or less where the rater is with the majority or there is none.
        """
        own = self.where(np.isin(self.item, others.item))
        others = others.where(np.isin(others.item, own.item))
        items, n_others = np.unique(others.item, return_counts=True)
        if not len(items):
            return items, np.zeros(0)
        sides = (own.item, others.item), (own.rater, others.rater), (own.answer, others.answer)
        item, rater, answer = map(np.concatenate, sides)
        together = replace(self, ratings=stats.Ratings(item, rater, answer, self.n_raters, self.ratings.n_categories))
        among_others = np.zeros(len(items))
        if (n_others > 1).any():
            among_others[n_others > 1] = others.measure_items()
        # Of all two labels on an item, 2 in every n + 1 hold the rater's.
        return items, without_noise((together.measure_items() - among_others) * (n_others + 1) / 2)

    # Further measurements

    def measure_groups(self, group: Ints) -> GroupMeasurements:
        """Return `measure_project` for each group of items, given each label's. Groups count from 0, with no gap."""
        ordered, labels = sort_with_order(group)
        groups = (
            self.rearranged(own, self.item[own], self.rater[own]) for own in np.split(labels, run_bounds(ordered)[1:-1])
        )
        return concatenate([GroupMeasurements.of_one(each.measure_project()) for each in groups])

    def measure_pair(self, a: int, b: int, min_overlap: int) -> PairMeasurements:
        """Return the entry that `measure_pairs` has for these two raters, if any, from their labels alone."""
        return concatenate(list(self.where(np.isin(self.rater, (a, b))).measure_pairs(min_overlap)))

    def chance_for_pairs(self) -> float | None:
        """Return the chance agreement that each pair borrows from all these labels, or None if each has its own."""
        return None

    def borrowing(self, chance: float | None) -> Self:
        """Return these labels, with the `chance_for_pairs` of the labels that they are a part of."""
        return self

    def compare(self, a: int, b: int) -> ComparisonMeasurement:
        """Return the agreement of two raters, however few items they share."""
        pairs = self.measure_pair(a, b, min_overlap=1)
        if not len(pairs.overlap):
            score = stats.Estimates.undefined(np.array([0]), stats.Undefined.NO_SHARED_ITEM)[0]
            return ComparisonMeasurement(overlap=0, coefficients={pairs.judged_by: score}, judged_by=pairs.judged_by)
        return ComparisonMeasurement(
            overlap=int(pairs.overlap[0]),
            coefficients={name: scores[0] for name, scores in pairs.coefficients.items()},
            judged_by=pairs.judged_by,
            shares={name: scores[0] for name, scores in pairs.shares.items()},
            observed_agreement=float_or_none(pairs.observed_agreement[0]),
            expected_agreement=float_or_none(pairs.expected_agreement[0]),
        )

    def score_without_each_rater(self) -> Floats:
        """Return by rater code the project's score without that rater's labels, or NaN where it is undefined."""
        scores = [self.where(self.rater != code).measure_project().score.value for code in range(self.n_raters)]
        return np.array(scores, dtype=np.float64)

    def like_for_like(self, humans: Self, focus: Bools | None) -> stats.LikeForLike:
        """Return each model's score beside that of a human who is left out, against the same remaining humans."""
        nobody = not_applicable(np.zeros(self.n_raters, dtype=np.int64))
        return stats.LikeForLike(nobody, nobody, nobody)

    def lead_over_peers(self, panel: Self, focus: Bools | None) -> Floats:
        """Return by how many standard errors each rater agrees with the panel more than the other raters do."""
        return stats.lead_over_peers(self.ratings, panel.ratings, focus=focus)

    def chance_disagreement(self) -> float:
        """Return the disagreement to expect between two of these labels that are drawn at random."""
        return stats.chance_disagreement(self.ratings)

    # How the items were handed out

    def shows_tie_breaks(self) -> bool:
        """Return whether items with two labels mostly agree, while those with more almost never do."""
        return stats.tie_breaks_by_pattern(self.ratings)

    def shows_tie_breaks_in(self, order: Ints) -> bool:
        """Return whether third labels come only after two that differ, given a time for each label."""
        return stats.tie_breaks_by_order(self.ratings, order)

    def disputes(self) -> stats.Disputes:
        """Return how disputed each pairable item is."""
        return stats.Disputes.of(self.ratings)

    def representative(self, disputes: stats.Disputes, gold: Self) -> Bools:
        """Return a mask of these labels on gold's items, thinned to each rater's usual share of disputes."""
        return disputes.representative(self.ratings, gold.ratings)

    # Optional parts

    @cached_property
    def categories(self) -> Categories:
        return Categories()

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics()
