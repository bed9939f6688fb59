"""Polls a tool's feed. Each poll makes only a few calls, and the next goes on where it stopped.

A *sweep* is one listing of the feed, which may take many polls. A recent sweep brings new answers. A full sweep finds
edits, and answers that are missing. A later poll asks for those by name, since a tool's lists can lag.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection

from kappawatch.connectors.feed_api import FeedApi, FeedPage
from kappawatch.connectors.registry import CONNECTORS
from kappawatch.connectors.tool_api import OVERLAP, ToolError
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError
from kappawatch.domain.feeds import FeedEntry, FeedRecord, as_read_again, entries_after, is_older_copy
from kappawatch.intake import listings
from kappawatch.platform import retries
from kappawatch.runtime import Runtime
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.imports import imports
from kappawatch.store.tools import feed_labels, sources
from kappawatch.store.tools.feed_entries import StoredFeed
from kappawatch.store.tools.sources import Source

_STATE = "sweeps"  # the key of our part of the source's state
_REST = 10  # a full sweep is followed by a rest in which this many times its calls could be made
_LOOKED_UP = 50  # in one call
_READ_AGAIN = 100  # in one transaction


class Polled(NamedTuple):
    """How a poll has ended."""

    has_everything: bool  # a full sweep has ended, now or before
    pause: timedelta  # before the next poll


class _Sweep(BaseModel):
    began_at: datetime
    since: datetime | None = None
    cursor: str | None = None
    pages: int = 0
    read: int = 0
    oldest: datetime | None = None  # when the oldest answer that it has listed was given


class _Sweeps(BaseModel):
    """Where polling stands. It is saved with each page."""

    options: dict[str, Any] | None = None  # under which the stored entries were read
    rules: Any = None  # likewise
    full: _Sweep | None = None  # these two while they are under way
    recent: _Sweep | None = None
    listed_up_to: datetime | None = None  # when the latest sweep that has ended began
    rests_until: datetime | None = None
    missing_since: datetime | None = None  # entries not seen since then wait to be asked for
    oldest_listed: datetime | None = None  # by the latest full sweep that has ended


def poll(runtime: Runtime, source: Source, api: FeedApi, interval: timedelta) -> Polled:
    """Poll once, with as many calls as the tool allows in `interval`, the time between polls."""
    polling = _Poll(runtime, source, api, interval)
    pause = interval
    try:
        polling.run()
    except ToolError as error:
        pause = max(pause, min(error.retry_after or pause, retries.LONGEST_RETRY_AFTER))
        is_only_slowed = error.status == 429 and polling.steps_done > 0
        if not is_only_slowed:
            raise
    finally:
        polling.keep_backfill_alive(clock.now() + pause)
    return Polled(polling.has_everything, pause)


class _Poll:
    def __init__(self, runtime: Runtime, source: Source, api: FeedApi, interval: timedelta) -> None:
        self._runtime = runtime
        self._source = source
        self._api = api
        self._most_calls = int(api.calls_per_minute * (interval / timedelta(minutes=1)))
        self._sweeps = _Sweeps.model_validate(api.state.get(_STATE, {}))
        self._origin = ""
        self._missing_since = self._sweeps.missing_since  # as an earlier poll left it
        self.steps_done = 0

    @property
    def has_everything(self) -> bool:
        return self._sweeps.listed_up_to is not None

    def run(self) -> None:
        self._origin = listings.remote_project(self._source, self._api).origin
        self._follow_rules()
        self._begin_sweep()
        # Each step makes one call and says whether it has more to do. They take turns, so that none starves.
        steps: list[Callable[[], bool]] = [
            step
            for step, is_due in (
                (self._list_recent, self._sweeps.recent),
                (self._list_all, self._sweeps.full),
                (self._ask_for_missing, self._missing_since),
            )
            if is_due
        ]
        while steps and (self._api.calls < self._most_calls or not self.steps_done):
            step = steps.pop(0)
            if step():
                steps.append(step)
            self.steps_done += 1

    def keep_backfill_alive(self, next_poll_at: datetime) -> None:
        """Keep the first sweep, which counts as an import, from passing for interrupted before the next poll."""
        if not self.has_everything:
            with self._runtime.database.write() as connection:
                if backfill := imports.find(connection, self._source.project_id, self._backfill, clock.now()):
                    imports.note_alive(connection, backfill.id, next_poll_at)

    @property
    def _backfill(self) -> str:
        return f"{imports.SOURCE}{self._source.id}"

    def _follow_rules(self) -> None:
        """Read the stored records again if they now mean something else."""
        sweeps, rules = self._sweeps, self._api.rules()
        if (sweeps.options, sweeps.rules) == (self._source.options, rules):
            return
        last = ""
        while True:
            with short_transaction(self._runtime.database, self._source.project_id) as connection:
                stored = self._feed(connection).after(last, _READ_AGAIN)
                entries = [as_read_again(each, read) for each in stored if (read := self._api.read(each.record))]
                self._replace(connection, {each.name: each for each in stored}, entries)
            if len(stored) < _READ_AGAIN:
                break
            last = stored[-1].name
        if sweeps.options != self._source.options:  # they may choose what is listed
            sweeps.full = sweeps.recent = sweeps.rests_until = None
        sweeps.options, sweeps.rules = self._source.options, rules

    def _begin_sweep(self) -> None:
        """Begin a full sweep if one is due, and otherwise a recent one."""
        sweeps, now = self._sweeps, clock.now()
        is_asked_for = self._source.full_due_at is None
        has_rested = sweeps.rests_until is None or sweeps.rests_until <= now
        with short_transaction(self._runtime.database, self._source.project_id) as connection:
            if sweeps.full is None and (is_asked_for or has_rested):
                sweeps.full = _Sweep(began_at=now)
                sources.change(connection, self._source.id, full_due_at=now)
            elif sweeps.recent is None and sweeps.listed_up_to:
                sweeps.recent = _Sweep(began_at=now, since=sweeps.listed_up_to - OVERLAP)
            self._save(connection)

    def _list_recent(self) -> bool:
        sweep = self._sweeps.recent
        assert sweep is not None
        page = self._next_page(sweep)
        with short_transaction(self._runtime.database, self._source.project_id) as connection:
            self._store(connection, sweep, page)
            if page.cursor is None:
                self._sweeps.recent = None
            self._save(connection)
        return page.cursor is not None

    def _list_all(self) -> bool:
        sweep = self._sweeps.full
        assert sweep is not None
        page = self._next_page(sweep)
        is_backfill = not self.has_everything
        with short_transaction(self._runtime.database, self._source.project_id) as connection:
            self._store(connection, sweep, page)
            sources.change(connection, self._source.id, tasks_read=sweep.read)
            if is_backfill:
                self._note_backfill(connection, sweep.read, has_ended=page.cursor is None)
            if page.cursor is None:
                rest = timedelta(minutes=_REST * sweep.pages / self._api.calls_per_minute)
                self._sweeps.full = None
                self._sweeps.rests_until = clock.now() + rest
                self._sweeps.missing_since = sweep.began_at
                self._sweeps.oldest_listed = sweep.oldest
            self._save(connection)
        return page.cursor is not None

    def _next_page(self, sweep: _Sweep) -> FeedPage:
        try:
            page = self._api.page(sweep.since, sweep.cursor)
        except ToolError as error:
            if error.status == 400 and sweep.cursor:
                self._begin_again(sweep)  # the cursor no longer holds, as after an upgrade of the tool
            raise
        if page.cursor is not None and page.cursor == sweep.cursor:
            raise ToolError(f"{CONNECTORS[self._source.tool].title} sends the same page again and again.")
        return page

    def _begin_again(self, sweep: _Sweep) -> None:
        sweep.cursor, sweep.pages, sweep.read = None, 0, 0
        with short_transaction(self._runtime.database, self._source.project_id) as connection:
            self._save(connection)

    def _store(self, connection: Connection, sweep: _Sweep, page: FeedPage) -> None:
        """Store a page, and move its sweep on."""
        entries = self._read(page.records)
        feed = self._feed(connection)
        stored = feed.of_answers(entries.keys())
        listed = []
        for entry in filter(None, entries.values()):
            sweep.oldest = min(entry.given_at, sweep.oldest or entry.given_at)
            # An answer that has been given again may be listed twice, and then its older copy comes last.
            if is_older_copy(entry, stored) and feed.seen_since(entry.name, sweep.began_at):
                stored = {name: each for name, each in stored.items() if each.record["id"] != entry.name}
            else:
                listed.append(entry)
        self._apply(connection, stored, listed)
        feed.note_seen(entries.keys(), clock.now())
        sweep.cursor = page.cursor
        sweep.pages += 1
        sweep.read += len(page.records)
        if page.cursor is None:
            self._sweeps.listed_up_to = max(sweep.began_at, self._sweeps.listed_up_to or sweep.began_at)

    def _ask_for_missing(self) -> bool:
        """Ask for some entries that a full sweep has not shown, and remove those that the tool does not have."""
        since = self._missing_since
        assert since is not None
        expired_before = self._api.expired_before(clock.now(), self._sweeps.oldest_listed)
        with self._runtime.database.read() as connection:
            missing = self._feed(connection).unseen(since, expired_before, _LOOKED_UP)
        found = self._read(self._api.look_up([entry.record for entry in missing])) if missing else {}
        has_more = len(missing) == _LOOKED_UP
        with short_transaction(self._runtime.database, self._source.project_id) as connection:
            feed, ids = self._feed(connection), {entry.record["id"] for entry in missing}
            self._apply(connection, feed.of_answers(ids), [entry for name in ids if (entry := found.get(name))])
            feed.note_seen(ids, clock.now())
            if not has_more and self._sweeps.missing_since == since:
                self._sweeps.missing_since = None
            self._save(connection)
        return has_more

    def _read(self, records: Sequence[FeedRecord]) -> dict[str, FeedEntry | None]:
        """Return what the records mean, by their ids. Of two with one id, the first counts."""
        return {record["id"]: self._api.read(record) for record in reversed(records)}

    def _apply(self, connection: Connection, stored: Mapping[str, FeedEntry], listed: Sequence[FeedEntry]) -> None:
        """Make the stored entries of some answers follow what the tool has listed of them."""
        now = clock.now()
        self._replace(connection, stored, [entry for each in listed for entry in entries_after(each, stored, now)])

    def _replace(self, connection: Connection, stored: Mapping[str, FeedEntry], entries: Sequence[FeedEntry]) -> None:
        if sources.find_by_id(connection, self._source.id) is None:
            raise ConflictError("The source has been disconnected.")
        if stored or entries:
            one_of_each = {entry.question: entry for entry in entries}
            told = {name: self._api.question(entry) for name, entry in one_of_each.items()}
            feed_labels.apply(connection, self._source.project_id, self._origin, stored, entries, told, clock.now())

    def _note_backfill(self, connection: Connection, read: int, *, has_ended: bool) -> None:
        """Record the first sweep as an import, so that no alert rests on a part of it. A feed tells no total."""
        project_id, name, now = self._source.project_id, listings.backfill_name(self._source), clock.now()
        import_id = imports.begin(connection, project_id, self._backfill, name, read, now)
        if import_id is not None:
            imports.advance(connection, import_id, read, now)
            imports.change_total(connection, import_id, read)
            if has_ended:
                imports.finish(connection, project_id, import_id, name, now)

    def _save(self, connection: Connection) -> None:
        self._api.state[_STATE] = self._sweeps.model_dump(mode="json")
        sources.change(connection, self._source.id, state=self._api.state, notes=self._api.notes())

    def _feed(self, connection: Connection) -> StoredFeed:
        return StoredFeed(connection, self._source.project_id, self._origin)
