"""The digests by which a repeated batch or import is known.

They are stored, so the text that is hashed must never change, whatever becomes of the classes. Its fields are listed
here. A field that a class gains later is hashed only where it differs from its default.
"""

import dataclasses
import hashlib
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

from kappawatch.domain.annotations import Annotation, Task
from kappawatch.domain.events import LabelEvent

_EVENT = ("item", "rater", "value", "question", "labeled_at", "adjudication", "item_url", "item_text")
_ENDING = slice(_EVENT.index("question"), None)
_LATER_UNSET = LabelEvent("", "", None)[len(_EVENT) :]  # the fields that follow in most events, and add no text
_TASK = ("name", "created_at", "annotations", "origin", "tool_id", "url", "text")
_ANNOTATION = ("id", "rater", "created_at", "updated_at", "answers", "role", "editor", "gold", "copied", "partial")


def of_batch(events: Iterable[LabelEvent]) -> str:
    """Return the digest of a batch of labels."""

    # `_EVENT` written out, here and below, since `_record` would add a fifth to the time that storing takes.
    def ending_of(event: LabelEvent) -> str:
        return (
            f"question={event.question!r}, labeled_at={_time(event.labeled_at)}, adjudication={event.adjudication}, "
            f"item_url={event.item_url!r}, item_text={event.item_text!r}{_later_fields_of_event(event)}"
        )

    records = ", ".join(
        f"LabelEvent(item={event.item!r}, rater={event.rater!r}, value={event.value!r}, {ending})"
        for event, ending in _with_endings(events, ending_of)
    )
    return hashlib.sha256(f"[{records}]".encode()).hexdigest()


def of_import(events: Iterable[LabelEvent], tasks: Iterable[Task]) -> str:
    """Return the digest of what files hold. One of their bytes would miss a file that was only saved again."""

    def ending_of(event: LabelEvent) -> str:
        return (
            f"{event.question!a}, {_time(event.labeled_at)}, {event.adjudication}, {event.item_url!a}, "
            f"{event.item_text!a}{_later_fields_of_event(event)}"
        )

    digest = hashlib.sha256()
    for event, ending in _with_endings(events, ending_of):
        digest.update(f"({event.item!a}, {event.rater!a}, {event.value!a}, {ending})".encode())
    for task in tasks:
        digest.update(_record("Task", task, _TASK, _with_annotations).encode())
    return digest.hexdigest()


def _with_endings(
    events: Iterable[LabelEvent], ending_of: Callable[[LabelEvent], str]
) -> Iterator[tuple[LabelEvent, str]]:
    """Yield each event with the text of its fields from `question` on. Most end like the one before."""
    fields, text = None, ""
    for event in events:
        if event[_ENDING] != fields or event.item_attributes:  # equal attributes may differ in their order
            fields, text = event[_ENDING], ending_of(event)
        yield event, text


def _record(kind: str, record: object, names: tuple[str, ...], literal: Callable[[Any], str]) -> str:
    parts = []
    for name in names:
        value = getattr(record, name)
        parts.append(f"{name}={_time(value) if isinstance(value, datetime) else literal(value)}")
    return f"{kind}({', '.join(parts)}{_later_fields(record, names)})"


def _with_annotations(value: object) -> str:
    """Spell a task's field, which may be its list of annotations."""
    if isinstance(value, list):
        annotations: list[Annotation] = value
        return f"[{', '.join(_record('Annotation', each, _ANNOTATION, ascii) for each in annotations)}]"
    return ascii(value)


def _time(time: datetime | None) -> str:
    if time is None:
        return "None"
    time = time.astimezone(UTC)
    text = f"{time.year}, {time.month}, {time.day}, {time.hour}, {time.minute}"
    if time.second or time.microsecond:
        text += f", {time.second}"
    if time.microsecond:
        text += f", {time.microsecond}"
    return f"datetime.datetime({text}, tzinfo=datetime.timezone.utc)"


def _later_fields_of_event(event: LabelEvent) -> str:
    return "" if event[len(_EVENT) :] == _LATER_UNSET else _later_fields(event, _EVENT)


def _later_fields(record: object, listed: tuple[str, ...]) -> str:
    text = ""
    kind: type = type(record)
    for name, default in _later_defaults(kind, listed):
        if (value := getattr(record, name)) != default:
            text += f", {name}={_time(value) if isinstance(value, datetime) else ascii(value)}"
    return text


@cache
def _later_defaults(kind: Any, listed: tuple[str, ...]) -> list[tuple[str, object]]:
    """Return the name and default of each field of a named tuple or data class that is not listed, by name."""
    if dataclasses.is_dataclass(kind):
        defaults = {
            field.name: field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
            for field in dataclasses.fields(kind)
            if field.compare
        }
    else:
        defaults = kind._field_defaults
    return [(name, defaults[name]) for name in sorted(defaults) if name not in listed]
