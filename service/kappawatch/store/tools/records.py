"""Which task or annotation a tool means by an id. Plain logic, with no SQL.

Tools delete by id alone, and may give the id out again. So each task or annotation that has had an id is a *record*,
known by its creation time. Of the records of one id, at most one is not deleted.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

# How long one webhook can lag behind another. After this, one that has not come was lost.
_LAG = 60 * 10**6


@dataclass(slots=True)
class ToolRecord:
    """A task or an annotation in a tool. Times are microseconds since 1970."""

    name: str
    created_at: int  # by the tool's clock
    exact: bool  # otherwise `created_at` is only the latest that it can have been
    received_at: int
    deleted_at: int | None = None  # by our clock
    superseded: bool = False  # known to be deleted only because its id has been reused
    id: int | None = None


@dataclass(slots=True)
class TaskRecord(ToolRecord):
    origin: str | None = None
    tool_id: str | None = None


@dataclass(slots=True)
class AnnotationRecord(ToolRecord):
    task_id: int | None = None  # these three are None while only its deletion is known
    item_id: int | None = None
    rater_id: int | None = None
    snapshots: str = "[]"


AnyToolRecord = TypeVar("AnyToolRecord", bound=ToolRecord)
_created_at = attrgetter("created_at")


def find_or_add(records: list[AnyToolRecord], incoming: AnyToolRecord) -> AnyToolRecord:
    """Return the record that `incoming` stands for among the `records` of its id, or add it to them.

    Adding a newer record marks the older ones as deleted.
    """
    if known := _find(records, incoming):
        if not known.exact:
            known.created_at = min(known.created_at, incoming.created_at)
            known.exact = incoming.exact
        return known
    now = incoming.received_at
    newest = max(records, key=_created_at, default=None)
    if newest and newest.created_at > incoming.created_at:
        _supersede(incoming, now)
        if newest.deleted_at is not None and now - newest.deleted_at < _LAG:
            # That deletion was meant for the incoming record, and overtook it.
            newest.deleted_at = None
            incoming.superseded = False
    else:
        for older in records:
            if older.deleted_at is None:
                _supersede(older, now)
    records.append(incoming)
    return incoming


def _supersede(record: ToolRecord, now: int) -> None:
    record.deleted_at = now
    record.superseded = True


def _find(records: list[AnyToolRecord], incoming: AnyToolRecord) -> AnyToolRecord | None:
    """Return the record whose creation time fits that of `incoming`, if there is one."""
    if incoming.exact:
        certain = [each for each in records if each.exact and each.created_at == incoming.created_at]
        possible = [each for each in records if not each.exact and incoming.created_at <= each.created_at]
        return next(iter(certain or possible), None)
    made_by_then = [each for each in records if not each.exact or each.created_at <= incoming.created_at]
    possible = [each for each in made_by_then if each.deleted_at is None or each.deleted_at >= incoming.created_at]
    return max(possible, key=_created_at, default=None)


def delete(records: list[AnyToolRecord], deleted: AnyToolRecord) -> None:
    """Mark as deleted those of an id's `records` that a deletion means.

    `deleted` is exact if the tool said which record it means. Otherwise it stands for any that was made until now.
    """
    now = deleted.received_at
    if deleted.exact or not records:
        meant = [find_or_add(records, deleted)]
    else:
        meant = [record for record in records if min(record.created_at, record.received_at) <= now]
    awaited = [record for record in meant if record.superseded and now - (record.deleted_at or 0) < _LAG]
    if awaited:
        awaited[0].superseded = False
        return
    for record in meant:
        if record.deleted_at is None:
            record.deleted_at = now


def confirm(records: list[AnyToolRecord], listed: AnyToolRecord, listed_at: int) -> None:
    """Bring back a record that the tool's API has listed, unless news since the listing began says otherwise."""
    if listed.deleted_at is None:
        return
    deleted_since = listed.deleted_at >= listed_at and not listed.superseded
    replaced_since = any(each.received_at >= listed_at and each.created_at > listed.created_at for each in records)
    if deleted_since or replaced_since:
        return
    for record in records:
        record.deleted_at = record.deleted_at or listed_at
    listed.deleted_at = None
    listed.superseded = False
