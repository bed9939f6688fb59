"""Makes, takes back and lists rulings. A ruling is an adjudication label, so it moves no agreement score."""

import json
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue
from sqlalchemy import Connection

from kappawatch.consensus.values import ValueReader
from kappawatch.domain.answers import CheckedAnswer
from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.errors import ConflictError, InvalidInputError, NotFoundError
from kappawatch.domain.events import LabelEvent
from kappawatch.domain.fields import Name, Text
from kappawatch.domain.quoting import quoted
from kappawatch.domain.regions import scale_of, without_text
from kappawatch.domain.values import Value, folded
from kappawatch.scoring.queries.listing import Place
from kappawatch.store.consensus import rulings
from kappawatch.store.consensus.rulings import Ruling
from kappawatch.store.labels import ids, label_arrays, notes, write
from kappawatch.store.projects import projects, questions, raters
from kappawatch.store.projects.questions import Question

LONGEST_NOTE = 2_000


class NewRuling(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"item": "review-1", "value": "neutral", "note": "Sarcasm."}]}
    )

    item: Name
    value: CheckedAnswer
    question: Name | None = Field(default=None, description="Needed only where the project has several.")
    note: Text | None = Field(default=None, max_length=LONGEST_NOTE)
    replaces: int | None = Field(default=None, description="For an item that is settled: the `id` of what settled it.")


class ItemRuling(BaseModel):
    id: int = Field(examples=[4021])
    item: str = Field(examples=["review-1"])
    url: str | None
    text: str | None
    value: JsonValue = Field(examples=["neutral"])
    note: str | None
    ruled_by: str | None = Field(description="A token's name, or the rater who ruled. Null for an erased reviewer.")
    display_name: str | None = Field(description="Of the rater who ruled, where `ruled_by` is a tool's number, say.")
    ruled_at: datetime
    is_correction: bool = Field(description="Whether it is a reviewer's edit in a tool, which only the tool can undo.")


class RulingBook:
    """The rulings on one question."""

    def __init__(self, connection: Connection, project_id: int, question: Question) -> None:
        self._connection = connection
        self._project_id = project_id
        self._question = question
        self._reader = ValueReader(connection, question)

    @classmethod
    def to_write(cls, connection: Connection, project_id: int, question_name: str | None) -> "RulingBook":
        """Lock the project, and return the book of the question that is meant."""
        projects.lock(connection, project_id)
        question = questions.choose(connection, project_id, question_name)
        if question is None:
            raise NotFoundError("The project has no labels yet, so there is nothing to rule on.")
        return cls(connection, project_id, question)

    def add(self, new: NewRuling, ruler: str, now: datetime) -> ItemRuling:
        """Store a ruling. Raise `ConflictError` if the item is settled by anything but what it `replaces`."""
        item_id = self._item_id(new.item)
        before = self._in_force(item_id)
        if (before.label_id if before else None) != new.replaces:
            raise ConflictError(self._why_not_replaced(new.item, item_id, before))
        self._check_ruler(ruler)
        self._write(new.item, ruler, self._to_store(item_id, new.value), now, (new.note or "").strip() or None)
        after = self._in_force(item_id)
        assert after is not None
        if not self._reader.read([after.raw_value_id]):  # the caller's transaction is rolled back
            raise InvalidInputError("The value is not of the kind that this question's raters give.")
        return self.describe({item_id: after})[0]

    def take_back(self, ruling_id: int, item_id: int, now: datetime) -> str:
        """Retract a ruling, and return its item's name. Another person's earlier ruling then holds again."""
        ruling = self._in_force(item_id)
        if ruling is None or ruling.label_id != ruling_id or ruling.decided_by == "gold":
            raise NotFoundError(f"There is no ruling {ruling_id} in force. It may have been replaced or taken back.")
        (shown,) = self.describe({item_id: ruling})
        if shown.is_correction or shown.ruled_by is None:
            raise ConflictError("This is a reviewer's correction in the labeling tool. Change it there, or rule anew.")
        self._write(shown.item, shown.ruled_by, None, now)
        return shown.item

    def listed(self, *, item: str | None = None, with_note: bool = False) -> dict[int, Ruling]:
        """Return the adjudications in force by item id, the latest first."""
        item_ids = None if item is None else [self._item_id(item)]
        found = rulings.load(self._connection, self._question.id, item_ids, with_gold=False)
        if with_note:
            noted = notes.of_labels(self._connection, (ruling.label_id for ruling in found.values()))
            found = {item_id: ruling for item_id, ruling in found.items() if ruling.label_id in noted}
        return dict(sorted(found.items(), key=lambda each: each[1].label_id, reverse=True))

    def latest_by(self, ruler: str, n: int) -> list[ItemRuling]:
        """Return those of someone's last `n` rulings that are in force, the latest first."""
        rater = raters.find(self._connection, self._project_id, ruler)
        if rater is None:
            return []
        item_ids = rulings.last_ruled_by(self._connection, self._question.id, rater.id, n)
        found = rulings.load(self._connection, self._question.id, item_ids)
        shown = self.describe({item_id: found[item_id] for item_id in item_ids if item_id in found})
        return [ruling for ruling in shown if ruling.ruled_by == ruler and not ruling.is_correction]

    def count_by_category(self, found: Mapping[int, Ruling]) -> Counter[str]:
        values = self._values(found)
        return Counter(name for ruling in found.values() for name in categories_in(values[ruling.raw_value_id]))

    def choosing(self, found: Mapping[int, Ruling], category: str | None) -> Mapping[int, Ruling]:
        """Return the rulings that choose a category, or with None all."""
        if category is None:
            return found
        wanted = folded(category)
        fitting = {each for each, value in self._values(found).items() if wanted in map(folded, categories_in(value))}
        return {item_id: ruling for item_id, ruling in found.items() if ruling.raw_value_id in fitting}

    def page(self, found: Mapping[int, Ruling], after: Place, limit: int) -> list[tuple[Place, ItemRuling]]:
        """Return some of the listed rulings, each with the place that the next page starts `after`."""
        rest = [(item_id, ruling) for item_id, ruling in found.items() if not after or ruling.label_id < after[0]]
        return [((ruling.id,), ruling) for ruling in self.describe(dict(rest[:limit]))]

    def describe(self, found: Mapping[int, Ruling]) -> list[ItemRuling]:
        """Return rulings, given by item id, as people read them."""
        details = ids.items_by_id(self._connection, found)
        noted = notes.of_labels(self._connection, (ruling.label_id for ruling in found.values()))
        team = raters.of_project(self._connection, self._project_id)
        names = {rater.id: rater.name for rater in team}
        display_names = {rater.id: rater.display_name for rater in team}
        values = self._values(found)
        return [
            ItemRuling(
                id=ruling.label_id,
                item=details[item_id].name,
                url=details[item_id].url,
                text=details[item_id].text,
                value=values[ruling.raw_value_id],
                note=noted.get(ruling.label_id),
                ruled_by=names.get(ruling.ruler_id),
                display_name=display_names.get(ruling.ruler_id),
                ruled_at=from_micros(ruling.time),
                is_correction=ruling.entered_by is not None,
            )
            for item_id, ruling in found.items()
        ]

    def _values(self, found: Mapping[int, Ruling]) -> dict[int, Any]:
        """Return the rulings' values by raw value id. One that no longer fits the scale is given as it was sent."""
        raw_value_ids = {ruling.raw_value_id for ruling in found.values()}
        fitting = self._reader.read(raw_value_ids)
        return label_arrays.raw_values(self._connection, raw_value_ids - fitting.keys()) | fitting

    def _item_id(self, name: str) -> int:
        known = ids.known_item_ids(self._connection, self._project_id, [name])
        if name not in known:
            raise NotFoundError(f'This project has no item "{name}".')
        return known[name]

    def _in_force(self, item_id: int) -> Ruling | None:
        return rulings.load(self._connection, self._question.id, [item_id]).get(item_id)

    def _why_not_replaced(self, item: str, item_id: int, before: Ruling | None) -> str:
        if before is None:
            return f"The item {quoted(item)} is no longer settled, so nothing was replaced."
        (shown,) = self.describe({item_id: before})
        who = "Gold" if before.decided_by == "gold" else shown.display_name or shown.ruled_by or "A reviewer"
        value = shown.value if isinstance(shown.value, str) else json.dumps(shown.value, ensure_ascii=False)
        return f"{who} has already settled {quoted(item)} as {quoted(value)} (ruling {shown.id}). Yours was not stored."

    def _check_ruler(self, ruler: str) -> None:
        """Raise `ConflictError` if a label under this name would not count."""
        known = raters.find(self._connection, self._project_id, ruler)
        if (known and known.excluded) or raters.erased_among(self._connection, self._project_id, [ruler]):
            raise ConflictError(
                f"Your token has the name of the rater {quoted(ruler)}, who is excluded or erased, so your ruling "
                "would not count. Use a token with another name."
            )

    def _to_store(self, item_id: int, value: Value) -> Value:
        """Return the value as it is stored. Spans keep their text only beside the item's."""
        has_text = ids.items_by_id(self._connection, [item_id])[item_id].text
        is_spans = isinstance(value, list) and scale_of(value) == "spans"
        return without_text(value) if isinstance(value, list) and is_spans and not has_text else value

    def _write(self, item: str, ruler: str, value: Value | None, now: datetime, note: str | None = None) -> None:
        """Store an adjudication that wins over all earlier ones, even those from a clock that runs ahead."""
        last = rulings.last_time(self._connection, self._question.id, self._item_id(item))
        at = from_micros(max(to_micros(now), last + 1))
        event = LabelEvent(item, ruler, value, self._question.name, labeled_at=at, adjudication=True, note=note)
        for _, cause in write.find_misfits({self._question.name: self._question.declaration}, [event]):
            raise InvalidInputError(f"The value {cause.removesuffix('.')}.")
        write.add_events(self._connection, self._project_id, [event], now, live=True)


def take_back(connection: Connection, project_id: int, ruling_id: int, now: datetime) -> str:
    """Retract a project's ruling by its id, and return its item's name."""
    projects.lock(connection, project_id)
    question_id, item_id = rulings.place_of(connection, ruling_id) or (None, 0)
    for question in questions.of_project(connection, project_id).values():
        if question.id == question_id:
            return RulingBook(connection, project_id, question).take_back(ruling_id, item_id, now)
    raise NotFoundError(f"There is no ruling {ruling_id}.")


def categories_in(value: JsonValue) -> set[str]:
    """Return the categories that an answer chooses, or gives to its regions."""
    if isinstance(value, list):
        return {name for part in value for name in categories_in(part)}
    return categories_in(value.get("label", [])) if isinstance(value, dict) else {str(value)}
