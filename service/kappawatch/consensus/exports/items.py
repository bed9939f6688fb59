"""Reads the items of an export part by part, each with its final labels."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from kappawatch.consensus.final import FinalLabel, final_labels
from kappawatch.consensus.values import ValueReader
from kappawatch.domain.attributes import Slice
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.quoting import quoted
from kappawatch.store.consensus import exported_items
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects.questions import Question

_ITEMS_AT_ONCE = 2_000


class FinalItem(NamedTuple):
    id: int
    name: str
    url: str | None
    text: str | None
    attributes: dict[str, str]
    labels: dict[int, FinalLabel]  # by question id


class FinalItems:
    """The items that have a final label on any of some questions, in the order in which they were first seen."""

    def __init__(self, snapshot: Connection, project_id: int, asked: Sequence[Question], where: Slice | None) -> None:
        if where:
            item_attributes.check_known(snapshot, project_id, where)
        self.snapshot = snapshot
        self.project_id = project_id
        self.asked = asked
        self.readers = {question.id: ValueReader(snapshot, question) for question in asked}
        self._where = where

    def __iter__(self) -> Iterator[FinalItem]:
        for part in exported_items.in_parts(self.snapshot, self.project_id, self._where, _ITEMS_AT_ONCE):
            item_ids = list(part)
            attributes = item_attributes.of_items(self.snapshot, item_ids)
            found = {each.id: final_labels(self.snapshot, each, item_ids, self.readers[each.id]) for each in self.asked}
            for item_id, (name, url, text) in part.items():
                labels = {question_id: own[item_id] for question_id, own in found.items() if item_id in own}
                if labels:
                    yield FinalItem(item_id, name, url, text, attributes.get(item_id, {}), labels)

    def regions(self) -> Iterator[tuple[FinalItem, list[dict[str, Any]]]]:
        """Yield each item with its regions, where the only question asks for those."""
        (question,) = self.asked
        for item in self:
            value = item.labels[question.id].value
            if not isinstance(value, list) or not all(isinstance(region, dict) for region in value):
                raise InvalidInputError(f"The final label of the item {quoted(item.name)} is no list of regions.")
            yield item, value
