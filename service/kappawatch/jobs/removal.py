"""Deleting a project or a question, and erasing a rater. Each takes effect at once, and a job removes the rest."""

import logging

from kappawatch.alerting import closing
from kappawatch.alerting.redaction import Redaction
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError, NotFoundError
from kappawatch.intake import connections, listings, webhooks
from kappawatch.intake.imports import previewing
from kappawatch.runtime import Runtime
from kappawatch.store.imports import previews, remembered
from kappawatch.store.projects import erasure, project_deletion, projects, question_deletion, questions, raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import recomputes
from kappawatch.store.tools import sources

logger = logging.getLogger(__name__)


def delete_project(runtime: Runtime, project: Project) -> None:
    with runtime.database.write() as connection:
        connected = sources.of_project(connection, project.id)
        project_deletion.begin(connection, project.id, clock.now())
    logger.info("The project %s has been deleted.", project.slug, extra={"project": project.slug})
    for source in connected:
        connections.remove_webhook(runtime, source)


def finish_deleting(runtime: Runtime, project_id: int) -> None:
    previewing.delete_ended(runtime, project_id)
    project_deletion.finish(runtime.database, project_id)


def delete_question(runtime: Runtime, project: Project, name: str) -> None:
    """Delete a question with its labels, and return once all is gone. If this process dies, a job finishes it."""
    public_url, now = runtime.public_url(), clock.now()
    with runtime.database.write() as connection:
        projects.lock(connection, project.id)
        question = questions.of_project(connection, project.id).get(name)
        if question is None:
            raise NotFoundError(f'There is no question "{name}".')
        if recomputes.freshness(connection, project.id, now).importing:
            raise ConflictError(
                "An import is running, which could bring a part of the question back. Wait for its end."
            )
        question_deletion.begin(connection, project.id, question, now)
        closing.close_question(connection, project, name, public_url, now)
    logger.info("A question of the project %s has been deleted.", project.slug, extra={"project": project.slug})
    finish_deleting_question(runtime, question.id)


def finish_deleting_question(runtime: Runtime, question_id: int) -> None:
    question_deletion.finish(runtime.database, question_id)


def erase_rater(runtime: Runtime, project: Project, name: str) -> None:
    """Erase a rater with their labels, and return once all is gone. If this process dies, a job finishes it."""
    with runtime.database.write() as connection:
        projects.lock(connection, project.id)
        rater = raters.find(connection, project.id, name)
        if rater is None:
            if raters.erased_among(connection, project.id, [name]):
                return
            absent = f'The project has no rater "{name}".'
            raise NotFoundError(f"{absent} Give the `rater` of their labels, not a display name.", on_a_page=absent)
        placeholder = erasure.begin(connection, project.id, rater.id, rater.name)
        Redaction(project.slug, rater, placeholder).apply(connection, project.id)
        previews.end_all(connection, project.id)  # any of their files may hold the rater's labels
        remembered.forget_naming(connection, project.id, rater.name)
        listings.forget_erased_raters(connection, project.id)
    logger.info("A rater of the project %s has been erased.", project.slug, extra={"project": project.slug})
    finish_erasing(runtime, rater.id)


def finish_erasing(runtime: Runtime, rater_id: int) -> None:
    with runtime.database.read() as connection:
        if (project_id := erasure.project_of(connection, rater_id)) is None:
            return
        connected = sources.of_project(connection, project_id)
    for source in connected:
        webhooks.work_off_backlog(runtime, source)  # it holds their name, and now drops their labels
    previewing.delete_ended(runtime, project_id)
    erasure.finish(runtime.database, project_id, rater_id)
