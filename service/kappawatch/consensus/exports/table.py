"""Final labels as a table: a row for each item, and columns for its attributes and each question."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kappawatch.consensus import votes
from kappawatch.consensus.exports.items import FinalItem, FinalItems
from kappawatch.consensus.exports.options import ExportOptions
from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import holds_regions
from kappawatch.domain.values import as_number
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.stats.arrays import bounds_of, owners
from kappawatch.stats.caching import cached_property
from kappawatch.store.consensus import exported_items
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

MOST_COLUMNS = 16_384  # as many as Excel opens


class Content(Enum):
    TEXT = auto()
    COUNT = auto()
    NUMBER = auto()
    TEXTS = auto()  # a list
    JSON = auto()


class ExportColumn(NamedTuple):
    name: str
    content: Content


Row = dict[int, Any]  # by the column's index, without the empty cells


class ExportTable:
    def __init__(self, items: FinalItems, project: Project, options: ExportOptions) -> None:
        self._items = items
        self.columns: list[ExportColumn] = []
        self._names: set[str] = set()
        self.add("item", Content.TEXT)
        self._questions = [_QuestionColumns(self, items, project, question, options) for question in items.asked]
        details = exported_items.details_in_use(items.snapshot, project.id)
        self._details = {name: self.add(f"item_{name}", Content.TEXT) for name in details}
        attributes = item_attributes.names(items.snapshot, project.id)
        self._attributes = {name: self.add(name, Content.TEXT) for name in attributes}

    def add(self, name: str, content: Content) -> int:
        """Add a column, and return its index. A name that is taken gets a number."""
        if len(self.columns) == MOST_COLUMNS:
            raise TooLargeError(
                f"This export would have more than {MOST_COLUMNS:,} columns. Leave out the raters' answers or the "
                "vote shares, or export one question at a time."
            )
        free, number = name, 1
        while free in self._names:
            number += 1
            free = f"{name} ({number})"
        self._names.add(free)
        self.columns.append(ExportColumn(free, content))
        return len(self.columns) - 1

    def __iter__(self) -> Iterator[Row]:
        for item in self._items:
            row: Row = {0: item.name}
            for columns in self._questions:
                columns.fill(row, item)
            row |= {index: getattr(item, name) for name, index in self._details.items() if getattr(item, name)}
            row |= {self._attributes[name]: value for name, value in item.attributes.items()}
            yield row


class _QuestionColumns:
    """One question's part of the table. Alone, its columns are named as the fields of `GET final` are."""

    def __init__(
        self, table: ExportTable, items: FinalItems, project: Project, question: Question, options: ExportOptions
    ) -> None:
        self._question = question
        self._content = _content_of(question, items.readers[question.id].examples())
        is_alone = len(items.asked) == 1
        prefix = "" if is_alone else f"{question.name}."
        self._value = table.add("value" if is_alone else question.name, self._content)
        self._decided_by = table.add(f"{prefix}decided_by", Content.TEXT)
        self._confidence = table.add(f"{prefix}confidence", Content.NUMBER)
        self._n_labels = table.add(f"{prefix}n_labels", Content.COUNT)
        self._votes = None
        self._raters: dict[int, int] = {}
        self._shares: list[int] = []
        if options.answers or options.shares:
            arrays = votes.read(items.snapshot, question).arrays
            self._votes = _Votes(votes.coded(items.snapshot, project, question, arrays))
        if self._votes and options.shares:
            names = self._votes.categories
            self._shares = [table.add(f"{prefix}share.{name}", Content.NUMBER) for name in names]
        if self._votes and options.answers:
            raters = self._votes.rater_names().items()
            self._raters = {code: table.add(f"{prefix}rater.{name}", self._content) for code, name in raters}

    def fill(self, row: Row, item: FinalItem) -> None:
        label = item.labels.get(self._question.id)
        if label is None:
            return
        row[self._value] = self._typed(label.value, item)
        row[self._decided_by] = label.decided_by
        row[self._confidence] = label.confidence
        row[self._n_labels] = label.n_labels
        if self._votes and self._shares:
            row.update(zip(self._shares, self._votes.shares(item.id), strict=False))
        if self._votes and self._raters:
            row.update((self._raters[code], self._typed(value, item)) for code, value in self._votes.answers(item.id))

    def _typed(self, value: Any, item: FinalItem) -> Any:
        """Return a value as its column holds it. Only a ruling that does not fit the scale can be refused."""
        if self._content is not Content.NUMBER:
            return value
        number = None if isinstance(value, list | dict) else as_number(value)
        if number is None:
            raise InvalidInputError(
                f"The item {quoted(item.name)} is settled with a value that is no number, but the question "
                f"{quoted(self._question.name)} takes numbers. Settle it again."
            )
        return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _content_of(question: Question, examples: list[Any]) -> Content:
    lists = [example for example in examples if isinstance(example, list)]
    if any(map(holds_regions, lists)):
        return Content.JSON
    if lists:  # empty ones alone could be either
        return Content.TEXTS if any(lists) else Content.JSON
    return Content.NUMBER if question.declaration.takes_any_number else Content.TEXT


class _Votes:
    """A question's votes, looked up by the item's id."""

    def __init__(self, source: QuestionLabels) -> None:
        self._source = source
        self._labels = source.all.where(source.votes)
        self._code_of = {item_id: code for code, item_id in enumerate(source.item_ids.tolist())}
        self._order = np.argsort(self._labels.item, kind="stable")
        self._bounds = bounds_of(np.bincount(self._labels.item, minlength=source.n_items))

    @cached_property
    def categories(self) -> list[str]:
        categories = self._labels.categories
        return [] if categories.are_continuous else categories.names

    @cached_property
    def _counts(self) -> csr_array:
        """The items × categories table of how many votes choose each."""
        choosing = self._labels.categories.labels_choosing
        items = [self._labels.item[choosing(index)] for index in range(len(self.categories))]
        sizes = np.array([len(each) for each in items])
        shape = self._source.n_items, len(items)
        return csr_array((np.ones(sizes.sum()), (np.concatenate(items), owners(sizes))), shape=shape)

    def rater_names(self) -> dict[int, str]:
        """Return what people call each rater who votes, by code and in the order of those names."""
        raters = {code: self._source.raters[code] for code in np.unique(self._labels.rater).tolist()}
        uses = Counter(rater.shown for rater in raters.values())
        names = {
            code: rater.shown if uses[rater.shown] == 1 else f"{rater.shown} ({rater.name})"
            for code, rater in raters.items()
        }
        return dict(sorted(names.items(), key=lambda each: each[1]))

    def answers(self, item_id: int) -> list[tuple[int, Any]]:
        """Return the rater's code and the value of each vote on an item."""
        code = self._code_of.get(item_id)
        if code is None:
            return []
        own = self._order[self._bounds[code] : self._bounds[code + 1]]
        values = map(self._labels.value_of, self._labels.answer[own].tolist())
        return list(zip(self._labels.rater[own].tolist(), values, strict=True))

    def shares(self, item_id: int) -> list[float]:
        """Return each category's share of an item's votes, or nothing if it has none."""
        code = self._code_of.get(item_id)
        if code is None or not (n_votes := int(self._bounds[code + 1] - self._bounds[code])):
            return []
        cells = slice(*self._counts.indptr[code : code + 2])
        shares = [0.0] * len(self.categories)
        for index, count in zip(self._counts.indices[cells].tolist(), self._counts.data[cells].tolist(), strict=True):
            shares[index] = round(count / n_votes, 4)
        return shares
