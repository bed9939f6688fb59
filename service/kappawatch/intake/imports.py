"""Imports files: checks them whole, then writes them in short transactions that can be taken up again."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from kappawatch import clock
from kappawatch.errors import ConflictError, ForbiddenError
from kappawatch.intake import digests, resettling
from kappawatch.sources.annotations import GOLD_RATER, storable_name
from kappawatch.sources.events import LabelEvent
from kappawatch.sources.files.codebook import Codebook, Context
from kappawatch.sources.files.entries import Description
from kappawatch.sources.files.options import ReadOptions
from kappawatch.sources.files.reader import Reading, read_files
from kappawatch.sources.files.tables import InputFile, Source, listed
from kappawatch.store import annotations, imports, installations, labels, names, projects, questions, raters
from kappawatch.store.database import UNAVAILABLE, Database
from kappawatch.store.turns import turn

Progress = Callable[[int, int], None]  # records written, and their total
Write = Callable[[Connection, int, int], None]  # stores the records from a start to before an end

# A webhook must answer within a second, and waits for at most one step.
STEP_SECONDS = 0.15
_FIRST_STEP = 100
_LONGEST_STEP = 20_000
_TABLES_SHOWN = 12


@dataclass(frozen=True)
class Upload:
    """Files, and what the user says about them."""

    files: Sequence[InputFile]
    options: ReadOptions = field(default_factory=ReadOptions)
    codebook: Codebook = field(default_factory=Codebook)
    again: bool = False  # write labels that were imported before, which undoes any edit made since
    may_declare: bool = True  # false for an ingest token, whose files may change no role and no declaration

    @property
    def name(self) -> str:
        first = storable_name(Source(self.files[0].name).path.name)
        return first if len(self.files) == 1 else f"{first} and {len(self.files) - 1:,} more"


class Imported(BaseModel):
    received: int = Field(description="The labels in the files.", examples=[1776])
    repeat: bool = Field(description="The same labels had been imported before, so none was written.")
    tables: list[Description] = Field(description="How each file or sheet was read.")
    unmatched: dict[str, list[str]] = Field(description="By file or sheet, the ids that no other coder has.")
    notes: list[str]

    def account(self) -> Iterator[str]:
        """A line for each file or sheet, and for all that was left out."""
        for table in self.tables[:_TABLES_SHOWN]:
            layout = table.layout if table.layout[0].isupper() or " " in table.layout else f"{table.layout} layout"
            parts = [layout, *([f"rater {listed([table.rater])}"] if table.rater else [])]
            parts += [f"{role} {listed(names, 6)}" for role, names in table.columns.items() if names]
            yield f"{table}: {'; '.join(parts)}."
        if len(self.tables) > _TABLES_SHOWN:
            yield f"{len(self.tables) - _TABLES_SHOWN:,} more files or sheets were read."
        for place, ids in self.unmatched.items():
            yield f"{place}: no other coder has {len(ids):,} of its ids: {listed(ids, 20)}."
        yield from self.notes


def tune_process() -> None:
    """For a process that only imports. Its millions of rows hold no cycles, and looking for some doubles the time."""
    gc.set_threshold(200_000)


def check(database: Database, project_id: int, upload: Upload) -> Reading:
    """Reads the files for this project, and stores nothing."""
    with database.read() as connection:
        known = questions.of_project(connection, project_id)
        declared = {name: question.declaration for name, question in known.items()}
        team = [rater.name for rater in raters.of_project(connection, project_id)]
    reading = read_files(upload.files, Context(upload.options, upload.codebook, declared, team))
    if not upload.may_declare and (change := next(_declared_changes(reading, known, team), None)):
        raise ForbiddenError(
            f"The files would {change}, which only the admin token may do. Nothing was stored. Have the admin import "
            "them, or set that first."
        )
    with database.read() as connection:
        for export in reading.annotations:
            installations.check_export(connection, project_id, export.tasks)
    return reading


def store(
    database: Database, project_id: int, upload: Upload, reading: Reading, progress: Progress | None = None
) -> Imported:
    events = _by_item(reading.events)
    tasks = [(export, task) for export in reading.annotations for task in export.tasks]
    digest = _digest(events, reading)

    def prepare(connection: Connection) -> None:
        if upload.again:
            imports.forget_finished(connection, project_id, digest)
        elif _lacks_ids(reading) and not imports.has(connection, project_id, digest):
            _check_rows_are_new(connection, project_id, upload, events)
        _declare(connection, project_id, reading)

    def write(connection: Connection, start: int, end: int) -> None:
        if some := events[start:end]:
            labels.add(connection, project_id, some, clock.now(), live=False)
        rest = tasks[max(start - len(events), 0) : max(end - len(events), 0)]
        for export in reading.annotations:
            if own := [task for source, task in rest if source is export]:
                annotations.apply(connection, project_id, replace(export, tasks=own), clock.now())

    total = len(events) + len(tasks)
    wrote = write_in_steps(database, project_id, upload.name, digest, total, write, progress, prepare=prepare)
    resettling.finish(database, project_id)
    counts = _count_by_rater(reading)
    with database.read() as connection:
        dropped = sum(counts[name] for name in raters.erased_among(connection, project_id, counts))
    notes = reading.notes + [f"Labels left out because their rater has been erased: {dropped:,}."] * bool(dropped)
    return Imported(
        received=counts.total(), repeat=not wrote, tables=reading.tables, unmatched=reading.unmatched, notes=notes
    )


def write_in_steps(
    database: Database,
    project_id: int,
    name: str,
    digest: str,
    total: int,
    write: Write,
    progress: Progress | None = None,
    *,
    prepare: Callable[[Connection], None] | None = None,
) -> bool:
    """Writes `total` records, going on from where an earlier run with this digest stopped. False if one finished.

    Meanwhile the project is stale and is not scored. `prepare` runs in the first transaction, in either case.
    """
    with database.write() as connection:
        if prepare:
            prepare(connection)
        import_id = imports.begin(connection, project_id, digest, name, total, clock.now())
    if import_id is None:
        return False
    step = _FIRST_STEP
    try:
        while True:
            with turn(database, project_id) as connection:
                began = time.monotonic()
                start = imports.written(connection, import_id)
                end = min(start + step, total)
                write(connection, start, end)
                imports.advance(connection, import_id, end, clock.now())
                if end == total:
                    imports.finish(connection, project_id, import_id, name, clock.now())
                seconds = time.monotonic() - began
            if progress:
                progress(end, total)
            if end == total:
                return True
            step = max(1, min(int(step * STEP_SECONDS / max(seconds, 1e-3)), step * 4, _LONGEST_STEP))
    except BaseException:
        with suppress(*UNAVAILABLE), database.write() as connection:
            imports.abandon(connection, import_id, clock.now())
        raise


def _declared_changes(reading: Reading, known: Mapping[str, questions.Question], team: list[str]) -> Iterator[str]:
    """Yield each role or declaration that the files would set, in words that follow "would"."""
    for name, role in reading.roles.items():
        yield f'mark the rater "{name}" as {role}'
    for name, details in reading.rater_details.items():
        if "role" in details:
            yield f'mark the rater "{name}" as {details["role"]}'
    tasks = (task for export in reading.annotations for task in export.tasks)
    if GOLD_RATER not in team and any(annotation.gold for task in tasks for annotation in task.annotations):
        yield f'mark the rater "{GOLD_RATER}" as gold'
    for name in reading.declarations:
        yield f'declare the scale of the question "{name}"'
    for name in reading.unsupported:
        if name not in known or not known[name].unsupported:
            yield f'mark the question "{name}" as not scored'


def _lacks_ids(reading: Reading) -> bool:
    return all(table.layout == "wide" and "item" not in table.columns for table in reading.tables)


def _check_rows_are_new(connection: Connection, project_id: int, upload: Upload, events: list[LabelEvent]) -> None:
    if names.known_item_ids(connection, project_id, (event.item for event in events)):
        raise ConflictError(
            f"{upload.name} has no item ids, and differs from a file of that name which was imported before. If it "
            "holds other items, rename it. If its rows are the same items in the same order, say --again."
        )


def _digest(events: list[LabelEvent], reading: Reading) -> str:
    tasks = (task for export in reading.annotations for task in export.tasks)
    if _lacks_ids(reading):
        # Such items are named for their file, and a copy under another name must not double them.
        return digests.of_import((event._replace(item=event.item.rpartition(" ")[2]) for event in events), tasks)
    return digests.of_import(events, tasks)


def _declare(connection: Connection, project_id: int, reading: Reading) -> None:
    projects.lock(connection, project_id)
    for name, declaration in reading.declarations.items():
        scored = {"unsupported": None} if declaration.scale else {}
        questions.change(connection, project_id, name, declaration.model_dump() | scored)
    # Unlike a webhook, a file brings back a question that was deleted.
    questions.ensure(connection, project_id, (name for export in reading.annotations for name in export.questions))
    for name, reason in reading.unsupported.items():
        questions.change(connection, project_id, name, {"unsupported": reason})
    for name, details in reading.rater_details.items():
        with suppress(ConflictError):  # they have been erased
            raters.change(connection, project_id, name, details)
    for name, role in reading.roles.items():
        with suppress(ConflictError):  # they have been erased
            raters.change(connection, project_id, name, {"excluded": True} if role == "excluded" else {"role": role})


def _by_item(events: list[LabelEvent]) -> list[LabelEvent]:
    """Each step reads the stored labels of its items, so an item's labels go together. Their order is kept."""
    groups: dict[str, list[LabelEvent]] = {}
    for event in events:
        groups.setdefault(event.item, []).append(event)
    return list(chain.from_iterable(groups.values()))


def _count_by_rater(reading: Reading) -> Counter[str]:
    counts = Counter(event.rater for event in reading.events)
    for annotation in (each for export in reading.annotations for task in export.tasks for each in task.annotations):
        counts[annotation.rater or ""] += sum(answer is not None for answer in annotation.answers.values())
    return counts
