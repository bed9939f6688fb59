"""Who marked which regions on which item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Ints, owners, spans
from kappawatch.stats.caching import cached_property
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.regions.chance import chance_f1
from kappawatch.stats.regions.matcher import DEFAULT_MIN_IOU, Matcher
from kappawatch.stats.regions.table import Regions

STRICT_IOU = {"spans": 1.0, "boxes": 0.75}


class LabelPairs(NamedTuple):
    """Each two labels of one item, in the order of the items."""

    item: Ints  # its place among the pairable items
    first: Ints  # the index of a label
    second: Ints


@dataclass(frozen=True)
class RegionRatings:
    """Labels whose answers are lists of regions. The category codes of `ratings` are the numbers of those answers."""

    ratings: Ratings
    matcher: Matcher

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Any]], *, min_iou: float = DEFAULT_MIN_IOU) -> Self:
        """Build ratings from (item, rater, regions) rows, with regions as `Regions.of` takes them.

        An empty list is the answer that there is nothing to mark. None is missing.

        >>> name = {"label": "name", "start": 0, "end": 4}
        >>> RegionRatings.from_rows([("a", "ann", [name]), ("a", "bo", []), ("b", "bo", None)]).size
        array([1, 0])
        """
        rows = list(rows)
        if any(len(row) != 3 for row in rows):
            raise RatingsError("a row needs an item, a rater and a list of regions")
        given = [row for row in rows if row[2] is not None]
        answers = [answer for _, _, answer in given]
        regions = Regions.of(answers)
        are_spans = any("start" in answer[0] for answer in answers if answer)
        ratings = Ratings.from_rows((item, rater, number) for number, (item, rater, _) in enumerate(given))
        return cls(ratings, Matcher(regions, min_iou, STRICT_IOU["spans" if are_spans else "boxes"]))

    def where(self, mask: ArrayLike) -> Self:
        """Return the labels where the mask is true. Codes and names stay as they are."""
        ratings = self.ratings.where(mask)
        return self if ratings is self.ratings else type(self)(ratings, self.matcher)

    def __len__(self) -> int:
        return len(self.ratings)

    @property
    def regions(self) -> Regions:
        return self.matcher.regions

    @property
    def answer(self) -> Ints:
        """The number of each label's answer."""
        return self.ratings.category

    @property
    def size(self) -> Ints:
        """The number of regions in each label."""
        return self.regions.size[self.answer]

    @cached_property
    def chance(self) -> float:
        """The chance F1 of the pairable labels, or NaN if they hold no region."""
        return chance_f1(self.matcher, self.answer[self.ratings.by_item().label])

    @cached_property
    def pairs(self) -> LabelPairs:
        items = self.ratings.by_item()
        place = np.arange(len(items.label))
        n_later = items.label_bounds[1:][items.label_item] - place - 1
        first = owners(n_later)
        return LabelPairs(items.label_item[first], items.label[first], items.label[spans(place + 1, n_later)])

    @property
    def paired_answers(self) -> tuple[Ints, Ints]:
        """The two answers of each of `pairs`."""
        return self.answer[self.pairs.first], self.answer[self.pairs.second]

    @cached_property
    def distances(self) -> Ints:
        """`Matcher.distances` of each of `pairs`."""
        return self.matcher.distances(*self.paired_answers)
