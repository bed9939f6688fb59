"""File imports."""

from dataclasses import replace
from typing import Annotated

from fastapi import Form

from kappawatch.api.access import (
    CallerName,
    CurrentCaller,
    CurrentRuntime,
    ProjectToIngest,
    ProjectToManage,
    ProjectToRead,
    project_router,
)
from kappawatch.api.bodies import ImportForm
from kappawatch.api.lanes import UPLOAD_TURN
from kappawatch.api.paging import Page, Pages, RowId, by_position
from kappawatch.domain import clock, limits
from kappawatch.domain.errors import ForbiddenError
from kappawatch.intake.imports import importer, uploads
from kappawatch.intake.imports.account import Imported
from kappawatch.store.imports import imports
from kappawatch.store.imports.imports import Import
from kappawatch.store.imports.undo import Undone

router = project_router("imports")


@router.post("/imports", max_body_size=limits.UPLOAD_BYTES, dependencies=[UPLOAD_TURN])
def import_files(
    runtime: CurrentRuntime,
    project: ProjectToIngest,
    caller: CurrentCaller,
    form: Annotated[ImportForm, Form(media_type="multipart/form-data")],
) -> Imported:
    """Checks the files whole, then stores their labels. A 2xx reply means that all are committed.

    Messages name each option as the command's flag: `--by-position` is the field `by_position`.
    """
    manages = caller.may("manage")
    if not manages and ((form.codebook and form.codebook.filename) or form.scale or form.categories):
        raise ForbiddenError("Only the admin token or a manage token may send a codebook, a scale or categories.")
    if not manages and form.remove_missing:
        raise ForbiddenError("An ingest token may not remove missing labels, since others may have sent them.")
    return uploads.receive(runtime, project.id, replace(form.upload(), may_declare=manages, sender=caller.name))


@router.get("/imports", response_model=Page[Import])
def list_imports(runtime: CurrentRuntime, project: ProjectToRead, pages: Pages) -> object:
    """The unfinished ones first and then the newest, with how far each has come."""
    with runtime.database.read() as connection:
        return pages.reply(by_position(imports.of_project(connection, project.id, clock.now())))


@router.post("/imports/{import_id}/undo")
def undo_import(runtime: CurrentRuntime, project: ProjectToManage, by: CallerName, import_id: RowId) -> Undone:
    """Restores the labels and declarations from before the import, and keeps whatever has arrived since."""
    return importer.take_back(runtime.database, project.id, import_id, by)


@router.delete("/imports/{import_id}", status_code=204)
def forget_import(runtime: CurrentRuntime, project: ProjectToManage, import_id: RowId) -> None:
    """Forgets the import, whose labels stay for good.

    An interrupted import is then no fault, and the same files can be written again.
    """
    with runtime.database.write() as connection:
        imports.remove(connection, project.id, import_id, clock.now())
