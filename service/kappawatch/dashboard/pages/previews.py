"""An upload's preview: how its files are read and what they would change, before anything is imported."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response

from kappawatch.api.access import PROJECT
from kappawatch.api.lanes import UPLOAD_TURN
from kappawatch.api.paging import RowId
from kappawatch.dashboard import flag_words, preview_forms
from kappawatch.dashboard.access import ManageRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.rendering import redirect
from kappawatch.dashboard.sessions import Notice
from kappawatch.dashboard.visits import InProject, ProjectVisit
from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports.previewing import Previews

router = page_router(ManageRoute, PROJECT)

Version = Annotated[int, Form()]


async def _files(request: Request) -> dict[str, list[InputFile]]:
    """Return the form's files by field. A file field that was left empty comes as a file without a name."""
    form = await request.form()
    return {
        field: [
            InputFile(file.filename, await file.read())
            for file in form.getlist(field)
            if not isinstance(file, str) and file.filename
        ]
        for field in ("file", "codebook", "mapping")
    }


def _previews(visit: ProjectVisit) -> Previews:
    return Previews(visit.runtime, visit.project.id, visit.session.id)


def _show(visit: ProjectVisit, preview_id: int) -> Response:
    return redirect(visit.request, visit.links.to(f"previews/{preview_id}"))


@router.post("/previews", max_body_size=limits.UPLOAD_BYTES, dependencies=[UPLOAD_TURN])
def start_preview(visit: InProject, files: Annotated[dict[str, list[InputFile]], Depends(_files)]) -> Response:
    if not files["file"]:
        raise InvalidInputError("Choose a file to upload.")
    codebook, mapping = (next(iter(files[field]), None) for field in ("codebook", "mapping"))
    return _show(visit, _previews(visit).start(files["file"], codebook, mapping))


@router.get("/previews/{preview_id}")
def preview_page(visit: InProject, preview_id: RowId) -> Response:
    preview = _previews(visit).get(preview_id)
    address = f"previews/{preview_id}"
    return visit.page("preview.html", preview=preview, address=address, menus=preview_forms, reworded=flag_words)


@router.post("/previews/{preview_id}/menus", dependencies=[UPLOAD_TURN])
def apply_menus(visit: InProject, preview_id: RowId, version: Version, fields: Fields) -> Response:
    previews = _previews(visit)
    previews.change(preview_id, preview_forms.with_menus(previews.get(preview_id, version), fields))
    return _show(visit, preview_id)


@router.post("/previews/{preview_id}/answer", dependencies=[UPLOAD_TURN])
def answer(visit: InProject, preview_id: RowId, version: Version, fields: Fields) -> Response:
    previews = _previews(visit)
    previews.change(preview_id, preview_forms.with_answers(previews.get(preview_id, version), fields))
    return _show(visit, preview_id)


@router.post("/previews/{preview_id}/guess", dependencies=[UPLOAD_TURN])
def guess_afresh(visit: InProject, preview_id: RowId, version: Version) -> Response:
    previews = _previews(visit)
    preview = previews.get(preview_id, version)
    fresh = preview.reading_with(ReadOptions(encoding=preview.trial.options.encoding))
    fresh.trial.is_remembered = False
    previews.change(preview_id, fresh)
    return _show(visit, preview_id)


@router.post("/previews/{preview_id}/import", dependencies=[UPLOAD_TURN])
def confirm(visit: InProject, preview_id: RowId, version: Version) -> Response:
    imported = _previews(visit).confirm(preview_id, version, sender=visit.caller.name)
    if imported is None:
        text = "Nothing was imported. The project has changed, so the files now read another way. Check them again."
        return visit.done(Notice(text=text, failed=True), visit.links.to(f"previews/{preview_id}"))
    notice = Notice(text=imported.summary(), details=list(map(str, imported.declarations)))
    if imported.changed:
        notice.details.insert(0, "If it was the wrong file, undo the import under Sources.")
    return visit.done(notice, visit.links.to())


@router.post("/previews/{preview_id}/discard")
def discard(visit: InProject, preview_id: RowId) -> Response:
    _previews(visit).discard(preview_id)
    return visit.done("Nothing was imported, and the files are deleted.", visit.links.to("sources"))
