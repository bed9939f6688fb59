"""Imports files: checks them whole, decides what is to be written, and gives an account of it."""

import gc
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from kappawatch.connectors.registry import FILE_READER
from kappawatch.domain import clock
from kappawatch.domain.annotations import GOLD_RATER
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import ConflictError, ForbiddenError, InvalidInputError
from kappawatch.files.codebook import Context
from kappawatch.files.reader import Reading
from kappawatch.files.tables import TableSource
from kappawatch.intake import resettling
from kappawatch.intake.imports import account, copies
from kappawatch.intake.imports.account import FilesRead, Imported
from kappawatch.intake.imports.contents import Contents, Upload
from kappawatch.intake.imports.writer import ImportOutcome, ImportProgress, Writer
from kappawatch.store.db.database import Database
from kappawatch.store.imports import file_labels, imports, remembered, undo
from kappawatch.store.imports.imports import Import
from kappawatch.store.imports.undo import Undone
from kappawatch.store.projects import projects, questions, raters
from kappawatch.store.tools import installations

_RECORDS_AT_ONCE = 5_000


def tune_process() -> None:
    """Make garbage collection rare, in a process that only imports.

    Its millions of rows hold no cycles, and looking for some doubles the time.
    """
    gc.set_threshold(200_000)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Collect nothing while files are read, since even rare collections then take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def check(database: Database, project_id: int, upload: Upload) -> Reading:
    """Return what the files hold for this project, or raise the reason to refuse them. Nothing is stored."""
    with database.read() as connection:
        known = questions.of_project(connection, project_id)
        declared = {name: question.declaration for name, question in known.items()}
        team_of = {rater.name: rater.team for rater in raters.of_project(connection, project_id)}
    known_raters = list(team_of)
    reading = read(upload, declared, known_raters)
    if upload.options.retest:
        reading = _as_retests(reading)
    if not upload.may_declare and (change := next(_declared_changes(reading, known, team_of), None)):
        raise ForbiddenError(
            f"The files would {change}, which only the admin token or a manage token may do. Nothing was stored. "
            "Import them with one of those, or set that first."
        )
    with database.read() as connection:
        for export in reading.annotations:
            installations.check_export(connection, project_id, export.tasks)
        originals = {copies.original(table.rater) for table in reading.tables if table.rater}
        erased = raters.erased_among(connection, project_id, originals)
    if erased and not upload.options.rater_name:
        # A copy of an erased rater's file must not bring them back as "Ann (1)".
        return copies.under_known_names(reading, copies.KnownRaters([*erased, *known_raters]))
    return reading


def _as_retests(reading: Reading) -> Reading:
    if reading.annotations:
        raise InvalidInputError("--retest is for tables of labels. A tool's export holds first answers.")
    events = [event if event.adjudication else event._replace(retest=True) for event in reading.events]
    note = "The labels are retests: each is kept beside its rater's first answer, and only compared with that."
    return replace(reading, events=events, notes=[*reading.notes, note])


@_without_garbage_collection()
def read(upload: Upload, declared: Mapping[str, Declaration], rater_names: list[str]) -> Reading:
    """Read the files for a project with these questions and raters."""
    if upload.options.rater_name:
        context = Context(upload.options, upload.codebook, declared, rater_names)
        return FILE_READER.read_files(upload.files, context, upload.mapping)
    known_raters = copies.KnownRaters(rater_names)
    # The reader takes a lone file for a coder's only if it knows the name.
    stems = (TableSource(file.name).path.stem for file in upload.files)
    aliases = [stem for stem in stems if known_raters.is_alias(stem)]
    context = Context(upload.options, upload.codebook, declared, [*rater_names, *aliases])
    reading = FILE_READER.read_files(upload.files, context, upload.mapping)
    return copies.under_known_names(reading, known_raters)


def store(
    database: Database, project_id: int, upload: Upload, reading: Reading, progress: ImportProgress | None = None
) -> Imported:
    """Write what `check` has read, and return the account of it. A dry run writes nothing."""
    contents = Contents(upload, reading)
    digest, by_rater = contents.digest(), contents.count_by_rater()
    with database.read() as connection:
        earlier = imports.find(connection, project_id, digest, clock.now())
        is_changed_file = not earlier and contents.lacks_ids and contents.has_known_items(connection, project_id)
        if is_changed_file and not upload.again:
            raise ConflictError(
                f"{upload.name} has no item ids, and differs from a file of that name which was imported before. If it "
                "holds other items, rename it. If its rows are the same items in the same order, say --again."
            )
        missing = contents.find_missing(connection, project_id, earlier)
        dropped = sum(by_rater[name] for name in raters.erased_among(connection, project_id, by_rater))
    writer = Writer(database, project_id, contents, missing if upload.remove_missing else {}, progress)
    if earlier and earlier.state == "finished" and not upload.again:
        outcome = _repeat(database, project_id, writer, contents, earlier, digest)
    elif upload.dry_run:
        outcome = writer.dry_run()
    else:
        outcome = writer.write(digest)
    resettling.finish(database, project_id)

    counts = outcome.counts
    notes = list(reading.notes)
    advice = []
    if dropped:
        notes.append(f"Labels left out because their rater has been erased: {dropped:,}.")
    if counts["replaced"]:
        advice.append(account.on_replaced(counts["replaced"], from_tool=not reading.events))
    if missing and not upload.remove_missing:
        advice.append(account.on_missing(len(missing)))
    return Imported(
        id=None if upload.dry_run else outcome.import_id,
        dry_run=upload.dry_run,
        received=by_rater.total(),
        repeat=outcome.repeat,
        **{name: counts[name] for name in ("new", "changed", "unchanged", "replaced", "removed")},
        missing=len(missing),
        declarations=outcome.declarations,
        advice=advice,
        tables=reading.tables,
        unmatched=reading.unmatched,
        notes=notes,
    )


def store_unrecorded(database: Database, project_id: int, upload: Upload, reading: Reading) -> FilesRead:
    """Write what `check` has read to a throwaway database: in one transaction, with no record and no undo."""
    contents = Contents(upload, reading)
    with database.write() as connection:
        projects.lock(connection, project_id)
        contents.declare(connection, project_id)
        start = 0
        while start < contents.total:
            end = contents.end_of_step(start, _RECORDS_AT_ONCE)
            contents.write(connection, project_id, start, end)
            start = end
    resettling.finish(database, project_id)
    received = contents.count_by_rater().total()
    return FilesRead(received=received, tables=reading.tables, unmatched=reading.unmatched, notes=reading.notes)


def take_back(database: Database, project_id: int, import_id: int, by: str | None = None) -> Undone:
    """Undo an import. Raises `ConflictError`, with the reason, if it cannot be undone."""
    undone = undo.undo(database, project_id, import_id, by)
    with database.write() as connection:
        remembered.forget_import(connection, project_id, import_id)
    resettling.finish(database, project_id)
    return undone


def _repeat(
    database: Database, project_id: int, writer: Writer, contents: Contents, earlier: Import, digest: str
) -> ImportOutcome:
    """Leave the labels of files that were imported before as they are now, and apply only what else was asked for."""
    upload = contents.upload
    with database.read() as connection:
        standing = file_labels.count_if_all_stand(connection, project_id, earlier)
    tried = writer.dry_run() if standing is None else ImportOutcome(counts=Counter(unchanged=standing))
    if tried.counts["changed"] and contents.has_dates_alone and _has_been_revised(database, project_id, earlier):
        # An answer that is changed back on the same day makes the file what it was before.
        return tried if upload.dry_run else writer.write(digest)
    outcome = writer.dry_run(labels=False)
    outcome.import_id, outcome.repeat = earlier.id, True
    if not upload.dry_run and (outcome.declarations or outcome.counts["removed"]):
        outcome = replace(writer.write(f"beside {digest}", labels=False), repeat=True)
    differing = tried.counts["new"] + tried.counts["changed"]
    outcome.counts["unchanged"] = tried.counts["unchanged"] + differing
    outcome.counts["replaced"] = tried.counts["replaced"] + differing
    return outcome


def _has_been_revised(database: Database, project_id: int, earlier: Import) -> bool:
    """Return whether a later version of the import's file has changed labels."""
    with database.read() as connection:
        later = [each for each in imports.of_project(connection, project_id, clock.now()) if each.id > earlier.id]
    revisions = [each for each in later if each.changed and each.state == "finished"]
    names = {copies.original(TableSource(each.name).path.stem) for each in revisions}
    return copies.original(TableSource(earlier.name).path.stem) in names


def _declared_changes(
    reading: Reading, known: Mapping[str, questions.Question], team_of: Mapping[str, str | None]
) -> Iterator[str]:
    """Yield each role or declaration that the files would set, in words that follow "would"."""
    for name, role in reading.roles.items():
        yield f'mark the rater "{name}" as {role}'
    for name, details in reading.rater_details.items():
        if "role" in details:
            yield f'mark the rater "{name}" as {details["role"]}'
    for name, team in reading.teams.items():
        if team_of.get(name) not in (None, team):
            yield f'move the rater "{name}" to the team "{team}"'
    tasks = (task for export in reading.annotations for task in export.tasks)
    if GOLD_RATER not in team_of and any(annotation.gold for task in tasks for annotation in task.annotations):
        yield f'mark the rater "{GOLD_RATER}" as gold'
    for name in reading.declarations:
        yield f'declare the scale of the question "{name}"'
    for name in reading.unsupported:
        if name not in known or not known[name].unsupported:
            yield f'mark the question "{name}" as not scored'
