"""The entries of a tool's feed as they were last seen, by which edits and deletions are found.

They belong to the project and outlast its source, so that connecting again finds what changed meanwhile.
"""

from collections.abc import Collection, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from kappawatch.domain.feeds import FeedEntry, correction_name
from kappawatch.store.db.tables.sources import feed_entries

_FIELDS = [each.name for each in fields(FeedEntry) if each.name in feed_entries.c]


class StoredFeed:
    """The entries from one project of a tool. Whoever writes holds the project's lock."""

    def __init__(self, connection: Connection, project_id: int, origin: str) -> None:
        self._connection = connection
        self._owner = {"project_id": project_id, "origin": origin}
        self._ours = feed_entries.c.project_id == project_id, feed_entries.c.origin == origin

    def of_answers(self, ids: Collection[str]) -> dict[str, FeedEntry]:
        """Return the entries of these answers and of their corrections, by name."""
        return {entry.name: entry for entry in self._where(_of_answers(ids))}

    def seen_since(self, answer_id: str, time: datetime) -> bool:
        """Return whether the tool has listed an answer since a time."""
        return bool(self._where(_of_answers([answer_id]), feed_entries.c.seen_at >= time))

    def of_items(self, items: Collection[str]) -> list[FeedEntry]:
        return self._where(feed_entries.c.item.in_(items))

    def after(self, name: str, count: int) -> list[FeedEntry]:
        """Return the next entries in the order of their names."""
        return self._where(feed_entries.c.name > name, order_by=feed_entries.c.name, count=count)

    def unseen(self, since: datetime, given_from: datetime | None, count: int) -> list[FeedEntry]:
        """Return some entries that the tool has not listed since a time, leaving out those before `given_from`."""
        recent = [feed_entries.c.given_at >= given_from] if given_from else []
        return self._where(feed_entries.c.seen_at < since, *recent, count=count)

    def add(self, entries: Sequence[FeedEntry], now: datetime) -> None:
        if entries:
            rows = [self._owner | _row(entry) | {"seen_at": now} for entry in entries]
            self._connection.execute(insert(feed_entries), rows)

    def change(self, entry: FeedEntry) -> None:
        this = feed_entries.c.name == entry.name
        self._connection.execute(update(feed_entries).where(*self._ours, this).values(_row(entry)))

    def note_seen(self, ids: Collection[str], now: datetime) -> None:
        self._connection.execute(update(feed_entries).where(*self._ours, _of_answers(ids)).values(seen_at=now))

    def remove(self, names: Collection[str]) -> None:
        self._connection.execute(delete(feed_entries).where(*self._ours, feed_entries.c.name.in_(names)))

    def _where(self, *conditions: Any, order_by: Any = None, count: int | None = None) -> list[FeedEntry]:
        query = select(*feed_entries.c[tuple(_FIELDS)]).where(*self._ours, *conditions).order_by(order_by).limit(count)
        found = self._connection.execute(query).mappings()
        return [FeedEntry(**{**row, "value": row["value"][0]}) for row in found]


def _of_answers(ids: Collection[str]) -> ColumnElement[bool]:
    return feed_entries.c.name.in_([*ids, *map(correction_name, ids)])


def _row(entry: FeedEntry) -> dict[str, Any]:
    # The value is in a list, since SQLite would turn a bare JSON number into one of its own.
    return {name: getattr(entry, name) for name in _FIELDS} | {"value": [entry.value]}
