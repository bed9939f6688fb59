"""Writes an import in short transactions that can be taken up again, or tries it in ones that are rolled back."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import Connection

from kappawatch.domain import clock
from kappawatch.intake.imports.account import DeclarationChange
from kappawatch.intake.imports.contents import Contents
from kappawatch.store.db.database import UNAVAILABLE, Database
from kappawatch.store.db.transactions import Pace, short_transaction
from kappawatch.store.imports import file_labels, imports, journal
from kappawatch.store.imports.journal import Step

ImportProgress = Callable[[int, int], None]  # records written, and their total

_DRY_RUN = "rehearsal"  # the digest of a record that is never committed


@dataclass
class ImportOutcome:
    import_id: int | None = None
    repeat: bool = False
    counts: Counter[str] = field(default_factory=Counter)  # as `journal.outcomes` names them
    declarations: list[DeclarationChange] = field(default_factory=list)

    def add_declarations(self, changes: list[DeclarationChange]) -> None:
        self.declarations += [change for change in changes if change not in self.declarations]


class Writer:
    """Writes one import, and then retracts the labels in `retractions`, which gives each one's item id by its id."""

    def __init__(
        self,
        database: Database,
        project_id: int,
        contents: Contents,
        retractions: Mapping[int, int],
        progress: ImportProgress | None,
    ) -> None:
        self._database = database
        self._project_id = project_id
        self._contents = contents
        self._retractions = retractions
        self._progress = progress or (lambda _written, _total: None)

    def write(self, digest: str, *, labels: bool = True) -> ImportOutcome:
        """Write the import, or the rest of an earlier one with this digest, and return the outcome.

        Meanwhile the project is not scored. Without `labels`, only declarations and retractions are written.
        """
        total = self._contents.total if labels else 0
        name, sender = self._contents.upload.name, self._contents.upload.sender
        with self._database.write() as connection:
            import_id = imports.begin_anyway(connection, self._project_id, digest, name, total, clock.now(), sender)
            outcome = ImportOutcome(import_id)
            with self._recording(connection, import_id):
                outcome.add_declarations(self._contents.declare(connection, self._project_id))
        try:
            self._write_records(outcome, import_id, total)
            self._retract(outcome, import_id)
            with short_transaction(self._database, self._project_id) as connection:
                outcome.counts = imports.progress(connection, import_id)[1] or outcome.counts
                imports.finish(connection, self._project_id, import_id, name, clock.now())
        except BaseException:
            with suppress(*UNAVAILABLE), self._database.write() as connection:
                imports.abandon(connection, import_id, clock.now())
            raise
        return outcome

    def dry_run(self, *, labels: bool = True) -> ImportOutcome:
        """Return what `write` would, and store nothing."""
        outcome = ImportOutcome(counts=Counter(removed=len(self._retractions)))
        total = self._contents.total if labels else 0
        pace = Pace()
        start = 0
        while True:
            with short_transaction(self._database, self._project_id) as connection, pace.timed() as count:
                savepoint = connection.begin_nested()
                import_id = imports.begin_anyway(connection, self._project_id, _DRY_RUN, "", total, clock.now())
                end = min(self._contents.end_of_step(start, count), total)
                with self._recording(connection, import_id) as step:
                    outcome.add_declarations(self._contents.declare(connection, self._project_id))
                    outcome.add_declarations(self._contents.write(connection, self._project_id, start, end))
                savepoint.rollback()
            outcome.counts += step.counts
            if end == total:
                return outcome
            self._progress(end, total)
            start = end

    def _write_records(self, outcome: ImportOutcome, import_id: int, total: int) -> None:
        pace, end = Pace(), 0
        while end < total:
            with self._step(outcome, import_id) as (connection, start), pace.timed() as count:
                end = self._contents.end_of_step(start, count)
                outcome.add_declarations(self._contents.write(connection, self._project_id, start, end))
                imports.advance(connection, import_id, end, clock.now())
            self._progress(end, total)

    def _retract(self, outcome: ImportOutcome, import_id: int) -> None:
        pace = Pace()
        waiting = iter(self._retractions.items())
        left = len(self._retractions)
        while left > 0:
            with self._step(outcome, import_id) as (connection, _), pace.timed() as count:
                file_labels.retract(connection, self._project_id, dict(islice(waiting, count)), clock.now())
                imports.note_alive(connection, import_id, clock.now())
                left -= count

    @contextmanager
    def _step(self, outcome: ImportOutcome, import_id: int) -> Iterator[tuple[Connection, int]]:
        """Yield a short transaction's connection, and the number of records written so far."""
        with short_transaction(self._database, self._project_id) as connection:
            written, counts = imports.progress(connection, import_id)
            with self._recording(connection, import_id) as step:
                yield connection, written
            imports.note_counts(connection, import_id, counts + step.counts)
        outcome.counts += step.counts

    def _recording(self, connection: Connection, import_id: int) -> AbstractContextManager[Step]:
        return journal.recording(connection, self._project_id, import_id, again=self._contents.upload.again)
