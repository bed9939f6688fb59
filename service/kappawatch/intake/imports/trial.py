"""Tries an upload for its preview, and imports it only if it still reads as it did then."""

from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel

from kappawatch.connectors.registry import FILE_READER
from kappawatch.domain.errors import ConflictError, InvalidInputError
from kappawatch.files.choices import AmbiguousFileError, Choice
from kappawatch.files.codebook import Context
from kappawatch.files.mapping import Mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.reader import Reading, open_files
from kappawatch.files.samples import FileSample, samples_of
from kappawatch.files.shapes import shape_of
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.account import Imported
from kappawatch.intake.imports.contents import Contents, Upload
from kappawatch.intake.imports.tally import Tally, tally_of
from kappawatch.runtime import Runtime
from kappawatch.store.imports import remembered
from kappawatch.store.projects import questions, raters


class Trial(BaseModel):
    """What an upload would do, or else why it cannot be imported as it is."""

    options: ReadOptions
    is_remembered: bool = False  # the options started from a mapping that the project remembers
    shape: str | None = None
    samples: list[FileSample] = []

    problem: str | None = None
    choices: list[Choice] = []  # that answer the problem, the likeliest first

    tally: Tally | None = None
    dry_run: Imported | None = None
    digest: str | None = None  # of the reading


def try_upload(runtime: Runtime, project_id: int, upload: Upload, *, recall: bool) -> Trial:
    """Return what the upload would do. With `recall`, start from the mapping that is remembered for its shape."""
    trial = Trial(options=upload.options)
    try:
        opened = open_files(upload.files, _encoding(upload))
    except InvalidInputError as error:
        trial.problem = str(error)
        return trial
    if not upload.mapping and (shape := shape_of(opened)):
        trial.shape = runtime.vault.digest(shape)
    if recall and trial.shape:
        with runtime.database.read() as connection:
            flags = remembered.find(connection, project_id, trial.shape)
        trial.is_remembered = bool(flags)
        trial.options = ReadOptions.model_validate(flags | upload.options.model_dump(exclude_defaults=True))
        upload = replace(upload, options=trial.options)

    mapping = None
    try:
        reading = importer.check(runtime.database, project_id, upload)
        mapping, trial.tally = reading.mapping, tally_of(reading)
        trial.dry_run = importer.store(runtime.database, project_id, replace(upload, dry_run=True), reading)
        trial.digest = _digest(runtime, upload, reading)
    except (InvalidInputError, ConflictError) as error:
        trial.problem = str(error)
        trial.choices = error.choices if isinstance(error, AmbiguousFileError) else []
    mapping = mapping or upload.mapping or _proposal(runtime, project_id, upload)
    trial.samples = samples_of(opened, mapping) if mapping else []
    return trial


def import_as_tried(runtime: Runtime, project_id: int, upload: Upload, *, digest: str) -> Imported | None:
    """Import the upload. Return None instead if the project has changed so that the files now read another way."""
    with suppress(AmbiguousFileError):
        reading = importer.check(runtime.database, project_id, upload)
        if _digest(runtime, upload, reading) == digest:
            return importer.store(runtime.database, project_id, upload, reading)
    return None


def _encoding(upload: Upload) -> str:
    if upload.mapping and upload.options.encoding == ReadOptions().encoding:
        return upload.mapping.encoding
    return upload.options.encoding


def _digest(runtime: Runtime, upload: Upload, reading: Reading) -> str:
    declared = reading.declarations, reading.roles, reading.teams
    return runtime.vault.digest(f"{Contents(upload, reading).digest()} {[sorted(each.items()) for each in declared]!a}")


def _proposal(runtime: Runtime, project_id: int, upload: Upload) -> Mapping | None:
    """Return the likeliest mapping of files that were refused, so that their rows can still be shown."""
    with runtime.database.read() as connection:
        declared = {name: each.declaration for name, each in questions.of_project(connection, project_id).items()}
        names = [rater.name for rater in raters.of_project(connection, project_id)]
    try:
        mapping, _ = FILE_READER.propose(upload.files, Context(upload.options, upload.codebook, declared, names))
    except InvalidInputError:
        return None
    return mapping
