"""What a labeling tool hands to the store, whichever tool it is and whether by webhook, API or export."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from kappawatch.domain import limits
from kappawatch.domain.attributes import Attributes, as_attribute_name, check_attribute_value
from kappawatch.domain.declaration import Declaration, ScaleName
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import Role
from kappawatch.domain.values import Scalar, as_number

RecordKey = tuple[str, str]  # "task" or "annotation", and its id in the tool

GOLD_RATER = "ground truth"
SLICE = 500  # tasks, deletions and answers that one short transaction takes
_DEEPEST = 20


@dataclass(frozen=True, slots=True)
class Annotation:
    """A snapshot of one rater's answers on one task. Its id and creation time together say which annotation it is."""

    id: str
    rater: str | None  # None where the tool has forgotten who it was
    created_at: datetime
    updated_at: datetime
    answers: Mapping[str, Any]  # JSON by question; empty for a skip or a draft
    role: Role = "human"
    editor: str | None = None  # who saved this snapshot, if it is an edit
    gold: bool = False  # marked as the task's ground truth; several that are marked at one moment make no gold
    copied: bool = False  # made from a prediction, with no person looking at it
    partial: bool = False  # it tells only of the questions that it names, with None for a blank, and of no flag
    submitted: bool = False  # a person handed it in, even if empty: it is no skip, draft or prediction
    has_parent: bool = False  # it began as a copy of another annotation, so it is no independent opinion


@dataclass(frozen=True, slots=True)
class Task:
    """An item as its tool knows it."""

    name: str
    created_at: datetime | None
    annotations: Sequence[Annotation] = ()
    origin: str | None = None  # the tool's project or dataset
    tool_id: str | None = None  # what the tool's API calls it, if not `name`
    url: str | None = None
    text: str | None = None
    attributes: Attributes | None = None
    # Its data and metadata, which are never stored: `Changes.with_attributes` takes what the admin has named.
    fields: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Deletion:
    """A task or an annotation that the tool has deleted."""

    kind: Literal["task", "annotation"]
    name: str
    created_at: datetime | None = None  # of what was deleted, where the tool says


@dataclass(frozen=True, slots=True)
class ToolQuestion:
    """What a tool says of one of its questions."""

    scale: ScaleName | None = None
    categories: list[Scalar] | None = None
    unsupported: str | None = None  # why it cannot be scored
    configured_at: datetime | None = None  # the time of the tool's config; None if inferred from answers
    blank_is_answer: bool | None = None  # if it is multi-label, ticking nothing says "none of them"; None if unknown
    renamed: Mapping[str, str] = field(default_factory=dict)  # the present name of categories, by their earlier ones


@dataclass(frozen=True)
class Changes:
    """The news that one webhook, one page of a listing or one export brings."""

    tasks: Sequence[Task] = ()
    deletions: Sequence[Deletion] = ()
    questions: Mapping[str, ToolQuestion] = field(default_factory=dict)
    display_names: Mapping[str, str] = field(default_factory=dict)  # by rater
    origin: str | None = None  # the tool's project whose whole config `questions` holds, if it does
    exported_after: datetime | None = None  # if read from a file, its last edit: all that it tells of its age

    def with_attributes(self, field_names: Sequence[str]) -> "Changes":
        """Return these changes with the named fields of each task as its attributes, and without its other fields."""
        tasks = [
            replace(task, fields=None, attributes=attributes_in(task.fields, field_names) or task.attributes)
            if task.fields is not None
            else task
            for task in self.tasks
        ]
        return replace(self, tasks=tasks) if tasks else self

    def slices(self, size: int = SLICE) -> Iterator["Changes"]:
        """Yield parts that can be stored one by one, in any order. There is at least one, and no task is split."""
        start = weight = 0
        for end, task in enumerate(self.tasks, 1):
            weight += 1 + sum(len(annotation.answers) or 1 for annotation in task.annotations)
            if weight >= size or end == len(self.tasks):
                yield replace(self, tasks=self.tasks[start:end], deletions=())
                start, weight = end, 0
        step = max(size // 10, 1)  # a deletion stands for answers that are not in sight
        for start in range(0, len(self.deletions), step):
            yield replace(self, tasks=(), deletions=self.deletions[start : start + step])
        if not self.tasks and not self.deletions:
            yield self


def creation_times(tasks: Sequence[Task]) -> dict[RecordKey, datetime]:
    """Return when each task and annotation was created, where the tool says."""
    times = {("task", task.name): task.created_at for task in tasks if task.created_at}
    return times | {("annotation", each.id): each.created_at for task in tasks for each in task.annotations}


def ids_of_another_installation(
    incoming: Mapping[RecordKey, datetime], known: Mapping[RecordKey, Collection[datetime]]
) -> list[RecordKey]:
    """Return the ids that clash if the incoming records come from another installation of a tool, or else none.

    Ids start again in each installation, so most of the shared ones then have another creation time. A few such ids
    have only been reused.
    """
    shared = [key for key in incoming if known.get(key)]
    clashing = [key for key in shared if incoming[key] not in known[key]]
    return clashing if len(clashing) > max(len(shared) / 2, 1) else []


def configured(scale: ScaleName, categories: Sequence[Scalar] | None, at: datetime) -> ToolQuestion:
    """Return a question as a tool configures it. Categories that cannot be declared appear on first use."""
    listed = list(dict.fromkeys(categories or ()))
    try:
        Declaration(scale=scale, categories=listed)
    except ValueError:
        return ToolQuestion(scale, configured_at=at)
    # Choices such as 1 to 5 may be codes or a rating scale, and only the admin knows which.
    undecided = scale == "nominal" and len(listed) >= 3 and all(as_number(name) is not None for name in listed)
    return ToolQuestion(None if undecided else scale, listed, configured_at=at)


def model_rater(version: str | None) -> str:
    """Return the name of a model as a rater. The prefix keeps a model called "2" apart from the user with that id."""
    return storable_name(f"model:{version}") if version else "model"


def storable_name(text: str, longest: int = limits.NAME_LENGTH) -> str:
    """Return the text without what a database refuses. It is mended, since a tool cannot correct what it sent."""
    return text[:longest].replace("\x00", "?").encode(errors="replace").decode()


def storable(value: Any, depth: int = 0) -> Any:
    """Return the value as JSON that can be stored and sent again, with 2.0 written as 2."""
    if isinstance(value, str):
        return storable_name(value, len(value))
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) <= limits.NUMBER else value
    if isinstance(value, list):
        return [storable(member, depth + 1) for member in value] if depth < _DEEPEST else None
    if isinstance(value, dict):
        return {storable(key): storable(value[key], depth + 1) for key in sorted(value)} if depth < _DEEPEST else None
    return value


def item_text(data: Mapping[str, Any], text_field: str | None) -> str | None:
    """Return the start of the text in one field of a task's data, or None if it has none."""
    text = data.get(text_field) if text_field else None
    return storable_name(text, limits.TEXT_LENGTH) if isinstance(text, str) else None


def task_fields(data: object, metadata: object, metadata_name: str) -> dict[str, Any]:
    """Return a task's data and its metadata as one, with the metadata also under the name that its tool gives it."""
    own, meta = (each if isinstance(each, dict) else {} for each in (data, metadata))
    return {metadata_name: meta, **meta, **own}


def attributes_in(fields: Mapping[str, Any], names: Sequence[str]) -> dict[str, str | None]:
    """Return the attributes in the named fields. A dot reaches into an object, and a list or object is no value."""
    found = {}
    for name in names:
        value: Any = fields
        for key in [name] if name in fields else name.split("."):
            value = value.get(key, {}) if isinstance(value, Mapping) else {}
        if not isinstance(value, Mapping | list):
            with suppress(InvalidInputError):  # a tool cannot correct it, and its labels must not be lost
                found[as_attribute_name(name)] = check_attribute_value(value)
    return found
