"""A feed: a tool's answers listed one by one in order of time, rather than task by task."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any, Literal

from kappawatch.domain.annotations import Annotation, Task
from kappawatch.domain.events import Role
from kappawatch.domain.values import Scalar

FeedRecord = dict[str, Any]  # JSON: what a connector keeps of one answer, with its id under "id"

_ONE_MOMENT = timedelta(seconds=1)  # between the answers of one run of a model, at most
_AN_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True, slots=True)
class FeedEntry:
    """One answer of a feed, as its connector reads it, or a reviewer's correction that has overwritten one."""

    name: str  # its id in the tool, or for a correction the `correction_name` of that
    item: str
    question: str
    rater: str
    role: Literal["human", "model", "reviewer"]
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


def correction_name(name: str) -> str:
    """Return the name of the entry that corrects an answer."""
    return f"{name}\ncorrection"


def entries_after(listed: FeedEntry, stored: Mapping[str, FeedEntry], now: datetime) -> list[FeedEntry]:
    """Return the entries that stand for an answer, now that the tool has listed it in this form.

    A tool may name only who saved an answer last, even if they just added a comment. Someone who saves another's answer
    has seen it, so theirs is no independent opinion. It is kept as a correction, beside the first person's answer.
    """
    own, correction = stored.get(listed.name), stored.get(correction_name(listed.name))
    shown = correction or own
    if shown is None or "model" in (listed.role, shown.role) or _place(shown) != _place(listed):
        return [listed]
    if correction is None or correction.value != listed.value:
        if own and own.rater == listed.rater:
            return [listed]
        correction = replace(listed, name=correction_name(listed.name), role="reviewer", edited_at=now)
    return [own, correction] if own else [correction]


def is_older_copy(listed: FeedEntry, stored: Mapping[str, FeedEntry]) -> bool:
    """Return whether the answer has been given again since."""
    names = listed.name, correction_name(listed.name)
    return any(listed.given_at < stored[name].given_at for name in names if name in stored)


def as_read_again(stored: FeedEntry, read: FeedEntry) -> FeedEntry:
    """Return a stored entry with the meaning that its record has now. A correction stays one."""
    return replace(read, name=stored.name, role="reviewer") if stored.role == "reviewer" else read


def as_task(item: str, entries: Sequence[FeedEntry], origin: str, url: str | None) -> Task:
    """Return the task that all of an item's entries make, with at most one annotation for each rater and question."""
    corrections = {(entry.name, entry.question): entry for entry in entries if entry.role == "reviewer"}
    groups = defaultdict(list)
    for entry in entries:
        if entry.role != "reviewer":
            groups[entry.question, entry.rater].append(entry)
    annotations = []
    for group in groups.values():
        if last := _last_word(group):
            annotations += _snapshots(last, corrections.get((correction_name(last.name), last.question)))
    return Task(item, created_at=None, annotations=annotations, origin=origin, url=url)


def _place(entry: FeedEntry) -> tuple[str, str]:
    return entry.item, entry.question


def _last_word(entries: Sequence[FeedEntry]) -> FeedEntry | None:
    """Return the latest of a rater's answers to a question, or None if several are the latest and they differ.

    Those are the answers given at one moment, or to different parts of the item. To pick one would be a guess.
    """
    in_order = sorted(entries, key=attrgetter("time", "name"))
    latest_of_part = {entry.part: entry.time for entry in in_order}
    values = {entry.value for entry in in_order if latest_of_part[entry.part] - entry.time < _ONE_MOMENT}
    return in_order[-1] if len(values) == 1 else None


def _snapshots(entry: FeedEntry, correction: FeedEntry | None) -> list[Annotation]:
    """Return an answer's annotation as its author saved it and, if it has been corrected, as the reviewer did."""
    # Any change makes another annotation. So a value never passes for a rename, and a correction can be taken back.
    content = [entry.name, entry.item, entry.question, entry.rater, entry.value]
    if correction:
        content += [correction.value, correction.time.isoformat()]
    annotation_id = hashlib.blake2b(json.dumps(content).encode(), digest_size=16).hexdigest()
    role: Role = "model" if entry.role == "model" else "human"
    own = Annotation(annotation_id, entry.rater, entry.given_at, entry.time, {entry.question: entry.value}, role)
    if correction is None:
        return [own]
    corrected_at = max(correction.time, entry.time + _AN_INSTANT)  # the tool's clock may be ahead of ours
    answers = {entry.question: correction.value}
    return [own, replace(own, updated_at=corrected_at, answers=answers, editor=correction.rater)]
