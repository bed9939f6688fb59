"""The life of a preview: its files wait, are read again with each choice, and go once it is confirmed or left."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from pydantic import BaseModel
from sqlalchemy import Connection

from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError, NotFoundError
from kappawatch.files.codebook import Codebook, read_codebook
from kappawatch.files.mapping_text import read_mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports import uploads
from kappawatch.intake.imports.account import Imported
from kappawatch.intake.imports.contents import Upload
from kappawatch.intake.imports.trial import Trial, import_as_tried, try_upload
from kappawatch.runtime import Runtime
from kappawatch.store.imports import previews, remembered
from kappawatch.store.projects import projects

LIFETIME = timedelta(hours=1)  # from the last change

_OF_ONE_FILE = {"by_position", "last_row", "retest", "rater_name", "encoding"}
_KEPT_BY_THE_PROJECT = {"role", "scale", "categories", "min_iou"}  # whose settings may change them later
_NOT_REMEMBERED = _OF_ONE_FILE | _KEPT_BY_THE_PROJECT


class Preview(BaseModel):
    """All that is kept of an upload that waits, beside the contents of its files."""

    names: list[str]  # of the label files
    codebook: str | None = None  # the names of these files, whose contents follow the others'
    mapping: str | None = None
    again: bool = False
    remove_missing: bool = False
    version: int = 1  # so that a page acts only on what it shows
    trial: Trial = Trial(options=ReadOptions())

    def upload(self, contents: list[bytes]) -> Upload:
        rest = iter(contents)
        files = [InputFile(name, next(rest)) for name in self.names]
        codebook = read_codebook(InputFile(self.codebook, next(rest))) if self.codebook else Codebook()
        mapping = read_mapping(InputFile(self.mapping, next(rest))) if self.mapping else None
        return Upload(
            files, self.trial.options, codebook, again=self.again, remove_missing=self.remove_missing, mapping=mapping
        )

    def reading_with(self, options: ReadOptions) -> "Preview":
        """Return the preview with other options, yet to be tried."""
        trial = Trial(options=options, shape=self.trial.shape, is_remembered=self.trial.is_remembered)
        return self.model_copy(update={"trial": trial})


@dataclass(frozen=True)
class Previews:
    """The previews of one session in one project."""

    runtime: Runtime
    project_id: int
    session_id: str

    def start(self, files: list[InputFile], codebook: InputFile | None, mapping: InputFile | None) -> int:
        """Try the files and hold them, and return the id of their preview."""
        preview = Preview(
            names=[file.name for file in files],
            codebook=codebook.name if codebook else None,
            mapping=mapping.name if mapping else None,
        )
        contents = [file.content for file in (*files, codebook, mapping) if file]
        preview.trial = self._try(preview.upload(contents), recall=True)
        with self.runtime.database.write() as connection:
            preview_id = previews.begin(connection, self.project_id, self.session_id, clock.now() + LIFETIME)
        previews.add_files(self.runtime.database, preview_id, contents, clock.now())
        self._save(preview_id, preview)
        return preview_id

    def get(self, preview_id: int, version: int | None = None) -> Preview:
        """Return a preview. Refuse one that has ended, or that is no longer at this version."""
        with self.runtime.database.read() as connection:
            return self._get(connection, preview_id, version)

    def change(self, preview_id: int, changed: Preview) -> None:
        """Try the files again as the changed preview says, and keep that as its next version."""
        # Files in another encoding show their shape only once that has been picked.
        trial = self._try(self._upload(preview_id, changed), recall=changed.trial.shape is None)
        trial.is_remembered = trial.is_remembered or changed.trial.is_remembered
        successor = changed.model_copy(update={"trial": trial, "version": changed.version + 1})
        self._save(preview_id, successor, replacing=changed.version)

    def confirm(self, preview_id: int, version: int, *, sender: str | None) -> Imported | None:
        """Import what the preview shows. If the files now read another way, show that instead and return None."""
        preview = self.get(preview_id, version)
        trial = preview.trial
        if trial.digest is None:
            raise ConflictError(f"The files cannot be imported yet. {trial.problem}")
        upload = replace(self._upload(preview_id, preview), sender=sender)
        imported = uploads.run(partial(import_as_tried, digest=trial.digest), self.runtime, self.project_id, upload)
        if imported is None:
            self.change(preview_id, preview)
            return None
        with self.runtime.database.write() as connection:
            # An erasure meanwhile has ended the preview, whose flags may name that rater.
            is_open = previews.state_of(connection, self.project_id, self.session_id, preview_id, clock.now())
            if trial.shape and is_open:
                flags = trial.options.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_REMEMBERED)
                remembered.put(connection, self.project_id, trial.shape, flags, imported.id)
        self._end(preview_id)
        return imported

    def discard(self, preview_id: int) -> None:
        """Delete a preview with its files."""
        self.get(preview_id)
        self._end(preview_id)

    def _end(self, preview_id: int) -> None:
        with self.runtime.database.write() as connection:
            previews.end(connection, preview_id)
        delete_ended(self.runtime, self.project_id)

    def _try(self, upload: Upload, *, recall: bool) -> Trial:
        return uploads.run(partial(try_upload, recall=recall), self.runtime, self.project_id, upload)

    def _get(self, connection: Connection, preview_id: int, version: int | None) -> Preview:
        state = previews.state_of(connection, self.project_id, self.session_id, preview_id, clock.now())
        if state is None:
            raise NotFoundError("This preview has ended, and its files are gone. Choose them again under Sources.")
        preview = Preview.model_validate_json(state)
        if version not in (None, preview.version):
            raise ConflictError("This preview has been changed in another tab. Reload the page to see it.")
        return preview

    def _upload(self, preview_id: int, preview: Preview) -> Upload:
        with self.runtime.database.read() as connection:
            contents = previews.contents_of(connection, preview_id)
            self._get(connection, preview_id, preview.version)  # still open, so no chunk had been deleted
        return preview.upload(contents)

    def _save(self, preview_id: int, preview: Preview, replacing: int | None = None) -> None:
        now = clock.now()
        with self.runtime.database.write() as connection:
            projects.lock(connection, self.project_id)
            if replacing is not None:
                self._get(connection, preview_id, replacing)
            previews.save(connection, preview_id, preview.model_dump_json(), now, now + LIFETIME)


def delete_ended(runtime: Runtime, project_id: int) -> None:
    """Delete the project's previews that have expired or ended, or whose user has signed out."""
    previews.delete_ended(runtime.database, project_id, clock.now())
