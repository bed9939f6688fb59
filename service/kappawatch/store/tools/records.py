"""Which task or annotation a tool means by an id. Plain logic, with no SQL.

Tools delete by id alone, and may give the id out again. So each bearer of an id is a *life*, known by its creation
time, and at most one life of an id is not deleted.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

# How long one webhook can lag behind another. After this, one that has not come was lost.
_LAG = 60 * 10**6


@dataclass(slots=True)
class Life:
    """Times are microseconds since 1970."""

    name: str
    created_at: int  # by the tool's clock
    exact: bool  # otherwise `created_at` is only the latest that it can have been
    received_at: int
    deleted_at: int | None = None  # by our clock
    superseded: bool = False  # known to be deleted only because its id has been reused
    id: int | None = None


@dataclass(slots=True)
class TaskLife(Life):
    origin: str | None = None
    tool_id: str | None = None


@dataclass(slots=True)
class AnnotationLife(Life):
    task_id: int | None = None  # these three are None while only its deletion is known
    item_id: int | None = None
    rater_id: int | None = None
    snapshots: str = "[]"


L = TypeVar("L", bound=Life)
_created_at = attrgetter("created_at")


def meet(lives: list[L], met: L) -> L:
    """The life among an id's `lives` that `met` stands for. It is added to them if it is new."""
    if known := _same(lives, met):
        if not known.exact:
            known.created_at, known.exact = min(known.created_at, met.created_at), met.exact
        return known
    now = met.received_at
    newest = max(lives, key=_created_at, default=None)
    if newest and newest.created_at > met.created_at:
        met.deleted_at, met.superseded = now, True
        if newest.deleted_at is not None and now - newest.deleted_at < _LAG:
            newest.deleted_at, met.superseded = None, False  # that deletion was this life's, and overtook it
    else:
        for older in lives:
            if older.deleted_at is None:
                older.deleted_at, older.superseded = now, True
    lives.append(met)
    return met


def _same(lives: list[L], met: L) -> L | None:
    if met.exact:
        same = [life for life in lives if life.exact and life.created_at == met.created_at]
        return next(
            iter(same or [life for life in lives if not life.exact and met.created_at <= life.created_at]), None
        )
    possible = [
        life
        for life in lives
        if (not life.exact or life.created_at <= met.created_at)
        and (life.deleted_at is None or life.deleted_at >= met.created_at)
    ]
    return max(possible, key=_created_at, default=None)


def delete(lives: list[L], deleted: L) -> None:
    """`deleted` is exact if the tool said which life it means, and otherwise stands for any made until now."""
    now = deleted.received_at
    if deleted.exact or not lives:
        meant = [meet(lives, deleted)]
    else:
        meant = [life for life in lives if min(life.created_at, life.received_at) <= now]
    awaited = [life for life in meant if life.superseded and now - (life.deleted_at or 0) < _LAG]
    if awaited:
        awaited[0].superseded = False
        return
    for life in meant:
        if life.deleted_at is None:
            life.deleted_at = now


def confirm(lives: list[L], listed: L, listed_at: int) -> None:
    """The tool's API has listed this life, which outweighs whatever we concluded before the listing began."""
    if listed.deleted_at is None or (listed.deleted_at >= listed_at and not listed.superseded):
        return
    if any(life.received_at >= listed_at and life.created_at > listed.created_at for life in lives):
        return
    for life in lives:
        life.deleted_at = life.deleted_at or listed_at
    listed.deleted_at, listed.superseded = None, False
