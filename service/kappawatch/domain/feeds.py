"""A feed: a tool's answers listed one by one in order of time, rather than task by task."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any, Literal

from kappawatch.domain.annotations import Annotation, Task
from kappawatch.domain.values import Scalar

FeedRecord = dict[str, Any]  # JSON: what a connector keeps of one answer, with its id under "id"

_ONE_MOMENT = timedelta(seconds=1)  # between the answers of one run of a model, at most


@dataclass(frozen=True, slots=True)
class FeedEntry:
    """One answer of a feed, as its connector reads it."""

    name: str  # its id in the tool
    item: str
    question: str
    rater: str
    role: Literal["human", "model"]
    value: Scalar
    given_at: datetime  # by the tool's clock, which an edit may leave as it was
    record: FeedRecord  # kept so that it can be read again under other options
    part: str = ""  # of the item, if the answer is about only that part
    edited_at: datetime | None = None  # when we saw an edit that left `given_at` as it was
    url: str | None = field(default=None, compare=False)  # of the item

    @property
    def time(self) -> datetime:
        """When its present value was given, as far as we know."""
        return max(self.given_at, self.edited_at or self.given_at)


def as_task(item: str, entries: Sequence[FeedEntry], origin: str, url: str | None) -> Task:
    """Return the task that all of an item's entries make, with at most one annotation for each rater and question."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.question, entry.rater].append(entry)
    annotations = [_as_annotation(last) for group in groups.values() if (last := _last_word(group))]
    return Task(item, created_at=None, annotations=annotations, origin=origin, url=url)


def _last_word(entries: Sequence[FeedEntry]) -> FeedEntry | None:
    """Return the latest of a rater's answers to a question, or None if several are the latest and they differ.

    Those are the answers given at one moment, or to different parts of the item. To pick one would be a guess.
    """
    in_order = sorted(entries, key=attrgetter("time", "name"))
    latest_of_part = {entry.part: entry.time for entry in in_order}
    values = {entry.value for entry in in_order if latest_of_part[entry.part] - entry.time < _ONE_MOMENT}
    return in_order[-1] if len(values) == 1 else None


def _as_annotation(entry: FeedEntry) -> Annotation:
    # Any change makes another annotation. So a value never stands under an earlier author, nor passes for a rename.
    content = json.dumps([entry.name, entry.item, entry.question, entry.rater, entry.value])
    annotation_id = hashlib.blake2b(content.encode(), digest_size=16).hexdigest()
    return Annotation(annotation_id, entry.rater, entry.given_at, entry.time, {entry.question: entry.value}, entry.role)
