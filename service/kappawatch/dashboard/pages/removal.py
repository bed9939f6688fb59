"""Erasing a rater and deleting a question or a project, each after a page that says what goes."""

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.dashboard.access import AdminRoute, ManageRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.visits import InProject
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.fields import Name
from kappawatch.domain.quoting import quoted
from kappawatch.jobs import removal
from kappawatch.store.labels import current_labels
from kappawatch.store.projects import raters

router = page_router(ManageRoute, PROJECT)
admin_router = page_router(AdminRoute, PROJECT)


@router.get("/settings/rater/erase")
def erasure_page(visit: InProject, rater: Name) -> Response:
    with visit.runtime.database.read() as connection:
        found = raters.find(connection, visit.project.id, rater)
        if found is None:
            raise NotFoundError(f"This project has no rater {quoted(rater)}.")
        n_labels = current_labels.count(connection, visit.project.id, rater_id=found.id)
    return visit.page("erase_rater.html", rater=found, n_labels=n_labels)


@router.post("/settings/rater/erase")
def erase_rater(visit: InProject, rater: Name) -> Response:
    removal.erase_rater(visit.runtime, visit.project, rater)
    return visit.done("The rater has been erased. The scores follow in a few seconds.", visit.links.to("settings"))


@router.get("/settings/question/delete")
def question_deletion_page(visit: InProject, question: Name) -> Response:
    with visit.runtime.database.read() as connection:
        found = visit.health.questions.get(question)
        if found is None:
            raise NotFoundError(f"This project has no question {quoted(question)}.")
        n_labels = current_labels.count(connection, visit.project.id, question_id=found.id)
    return visit.page("delete_question.html", name=found.name, n_labels=n_labels)


@admin_router.get("/delete")
def deletion_page(visit: InProject) -> Response:
    with visit.runtime.database.read() as connection:
        named = [rater for rater in raters.of_project(connection, visit.project.id) if not is_anonymous(rater.name)]
        n_labels = current_labels.count(connection, visit.project.id)
    n_questions = len(visit.health.questions)
    return visit.page("delete_project.html", n_questions=n_questions, n_raters=len(named), n_labels=n_labels)


@admin_router.post("/delete")
def delete_project(visit: InProject, fields: Fields) -> Response:
    if (fields.get("slug") or "").strip() != visit.project.slug:
        raise InvalidInputError(f"Nothing was deleted. To delete the project, type {quoted(visit.project.slug)}.")
    removal.delete_project(visit.runtime, visit.project)
    return visit.done("The project has been deleted.", "/")
