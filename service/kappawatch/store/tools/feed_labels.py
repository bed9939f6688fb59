"""Stores the entries of a feed, and makes the labels on their items follow."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.domain.annotations import Changes, ToolQuestion
from kappawatch.domain.feeds import FeedEntry, as_task
from kappawatch.store.projects import raters
from kappawatch.store.tools import annotations, config_history
from kappawatch.store.tools.feed_entries import StoredFeed


def apply(
    connection: Connection,
    project_id: int,
    origin: str,
    stored: Mapping[str, FeedEntry],
    entries: Sequence[FeedEntry],
    told: Mapping[str, ToolQuestion],
    now: datetime,
) -> None:
    """Put entries in the place of some stored ones, which are given by name. The caller holds the lock.

    `told` describes the questions that they answer.
    """
    feed = StoredFeed(connection, project_id, origin)
    allowed = _allowed(connection, project_id, entries, told)
    incoming = {entry.name: _dated(entry, stored.get(entry.name), now) for entry in allowed}
    differing = [entry for entry in incoming.values() if entry != stored.get(entry.name)]
    outdated = [entry for entry in stored.values() if entry != incoming.get(entry.name)]

    feed.remove(stored.keys() - incoming.keys())
    feed.add([entry for entry in differing if entry.name not in stored], now)
    for entry in differing:
        if entry.name in stored:
            feed.change(entry)

    urls = {entry.item: entry.url for entry in differing}
    by_item = _by_item(feed, {entry.item for entry in (*differing, *outdated)})
    tasks = [as_task(item, own, origin, urls.get(item)) for item, own in by_item.items()]
    annotations.apply(connection, project_id, Changes(tasks, questions=told), now, listed_at=now)


def _allowed(
    connection: Connection, project_id: int, entries: Sequence[FeedEntry], told: Mapping[str, ToolQuestion]
) -> list[FeedEntry]:
    """Return the entries without those of erased raters and deleted questions."""
    erased = raters.erased_among(connection, project_id, {entry.rater for entry in entries})
    past = config_history.load(connection, project_id)
    questions = annotations.not_deleted(connection, project_id, Changes(questions=told), past)
    return [entry for entry in entries if entry.rater not in erased and entry.question in questions]


def _dated(entry: FeedEntry, stored: FeedEntry | None, now: datetime) -> FeedEntry:
    """Return the entry with the time of its last edit, if the tool has not dated that itself."""
    if stored is None or stored.given_at != entry.given_at:
        return entry
    edited_at = stored.edited_at if entry.record == stored.record else now
    return entry if edited_at == entry.edited_at else replace(entry, edited_at=edited_at)


def _by_item(feed: StoredFeed, items: Collection[str]) -> dict[str, list[FeedEntry]]:
    found = defaultdict(list)
    for entry in feed.of_items(items):
        found[entry.item].append(entry)
    return {item: found[item] for item in sorted(items)}
