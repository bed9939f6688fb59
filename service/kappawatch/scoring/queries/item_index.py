"""A question's items in the order of its lists, with who labelled each and what they chose.

A job makes it from all labels, now and then. A reader takes it for the items that have not changed since, and loads
only the others: see `item_labels`.
"""

import io
import zlib
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import TypeAdapter
from scipy import sparse

from kappawatch.scoring.kinds.base import MOST_LANDMARKS
from kappawatch.scoring.labels import windows
from kappawatch.scoring.labels.precedents import Precedents
from kappawatch.scoring.labels.selection import ScoredLabels, precedents_of
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.queries import choices
from kappawatch.scoring.queries.listing import Keys, in_steps, order_of
from kappawatch.scoring.queries.pair_context import PairContext
from kappawatch.stats.arrays import Floats, Ints, bounds_of, find
from kappawatch.stats.caching import cached_property

DIFFERS, RECENT = 1, 2  # the marks of a scored label: it differs from another on its item; it is among its rater's last
_SPARE = 2  # a window is kept at this many times its size, since retractions make it reach further back


class IndexFacts(NamedTuple):
    precedents: Precedents
    precedents_of_whole: Precedents  # of the labels that include those from before a marker that starts scoring
    pairs: PairContext
    categories: list[str] | None  # the columns of `choices`; None if they are too many


_FACTS = TypeAdapter(IndexFacts)


@dataclass(frozen=True)
class ItemIndex:
    """An item's *row* is its place in `keys`."""

    facts: IndexFacts
    keys: Keys  # disagreement, time and id, rising
    voted: Ints  # the ids of the items that have a vote, rising
    recent: Ints  # the rows of the project's recent window
    recent_by_category: Ints  # and those of all categories' windows
    rater_ids: Ints  # rising
    rater_bounds: Ints  # of each rater's part of the next two
    label_row: Ints
    label_marks: Ints
    choice_bounds: Ints  # these three are `choices`, by category
    choice_row: Ints
    choice_by: Ints

    @classmethod
    def of(cls, scored: ScoredLabels, whole: ScoredLabels) -> Self:
        """Index a question's labels. The `whole` ones also hold those from before a marker that starts scoring."""
        source, pairable = scored.source, scored.pairable
        keys = item_keys(scored, disagreement_by_item(scored))
        order = order_of(keys)
        row_of = np.argsort(order)
        size = _SPARE * WindowLabels(scored).size

        marks = np.zeros(len(source.all), dtype=np.int8)
        marks[scored.is_pairable] = np.where(pairable.differs_from_another(), DIFFERS, 0)
        marks[np.flatnonzero(scored.is_pairable)[windows.of_raters(pairable, scored.made_at, size).mask]] |= RECENT
        label_rater = np.array([rater.id for rater in source.raters], dtype=np.int64)[source.all.rater]
        label_row = row_of[source.all.item]
        by_rater = np.argsort(label_rater * source.n_items + label_row)
        rater_ids, n_labels = np.unique(label_rater, return_counts=True)

        categories = pairable.categories
        is_indexed = not categories.are_continuous and len(categories.names) <= MOST_LANDMARKS
        recent = in_windows = scored.timed_items[-size:]
        chosen = sparse.csc_array((source.n_items, 0), dtype=np.int8)
        if is_indexed:
            chosen = (choices.of_items(scored) if categories.are_rivals else choices.unmatched(scored))[order].tocsc()
            first_item = windows.of_categories(scored, size).first_item
            in_windows = np.union1d(recent, choices.of_items(scored, first_item).tocoo().row)

        precedents = precedents_of(scored)
        return cls(
            facts=IndexFacts(
                precedents,
                precedents if whole is scored else precedents_of(whole),
                PairContext.of(scored),
                categories.names if is_indexed else None,
            ),
            keys=keys[order],
            voted=voted_items(whole),
            recent=row_of[recent],
            recent_by_category=row_of[in_windows],
            rater_ids=rater_ids,
            rater_bounds=bounds_of(n_labels),
            label_row=label_row[by_rater],
            label_marks=marks[by_rater],
            choice_bounds=chosen.indptr,
            choice_row=chosen.indices,
            choice_by=chosen.data,
        )

    @cached_property
    def item_ids(self) -> Ints:
        """The items' ids, by row."""
        return np.ascontiguousarray(self.keys[:, -1])

    @cached_property
    def disputed(self) -> Keys:
        return self.keys[np.searchsorted(self.keys[:, 0], 0, "right") :]

    def rows_of_rater(self, rater_id: int, mark: int = 0) -> Ints:
        """Return the rows that a rater has labelled, rising: all of them, or those on which their label has a mark."""
        (place,), (is_known,) = find(self.rater_ids, np.array([rater_id]))
        labels = slice(*self.rater_bounds[place : place + 2]) if is_known else slice(0)
        rows: Ints = self.label_row[labels][(self.label_marks[labels] & mark) == mark]
        return rows

    @cached_property
    def choices(self) -> Any:
        """The table of `choices.of_items`, or for regions of `choices.unmatched`, by row."""
        shape = len(self.keys), len(self.choice_bounds) - 1
        return sparse.csc_array((self.choice_by, self.choice_row, self.choice_bounds), shape)

    @cached_property
    def choices_by_row(self) -> Any:
        return self.choices.tocsr()

    @cached_property
    def splits(self) -> Any:
        """The table of `choices.count_splits`."""
        return choices.count_splits(self.choices, self.choices_by_row)

    def to_bytes(self) -> bytes:
        """Return the index packed. Each array is stored as the steps between its entries, which are mostly small."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "facts"}
        packed: dict[str, Any] = {name: _narrowest(np.diff(each, axis=0, prepend=0)) for name, each in arrays.items()}
        file = io.BytesIO()
        np.savez(file, facts=np.frombuffer(_FACTS.dump_json(self.facts), dtype=np.uint8), **packed)
        return zlib.compress(file.getbuffer(), level=1)

    @classmethod
    def from_bytes(cls, body: bytes) -> Self:
        packed = dict(np.load(io.BytesIO(zlib.decompress(body))))
        facts = _FACTS.validate_json(packed.pop("facts").tobytes())
        return cls(facts, **{name: _narrowest(np.cumsum(steps, axis=0)) for name, steps in packed.items()})


def _narrowest(numbers: Ints) -> Ints:
    """Return an array of one dimension in the smallest signed type that holds it."""
    if numbers.ndim > 1:
        return numbers
    largest = max(int(numbers.max(initial=0)), -int(numbers.min(initial=0)))
    return numbers.astype(np.min_scalar_type(-largest - 1))


def disagreement_by_item(scored: ScoredLabels) -> Floats:
    """Return the disagreement by item code, with NaN where an item is not pairable."""
    by_item = np.full(scored.source.n_items, np.nan)
    by_item[scored.pairable.pairable_items] = scored.pairable.measure_items()
    return by_item


def item_keys(scored: ScoredLabels, disagreement: Floats) -> Keys:
    """Return the keys by item code that sort a list of disagreements: the most disputed and the latest are highest."""
    return np.column_stack([in_steps(np.nan_to_num(disagreement)), scored.source.item_time, scored.source.item_ids])


def voted_items(scored: ScoredLabels) -> Ints:
    """Return the ids of the items that have a vote, rising."""
    source = scored.source
    return np.sort(source.item_ids[np.bincount(source.all.item[source.votes], minlength=source.n_items) > 0])
