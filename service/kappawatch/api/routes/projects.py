"""Projects, and their questions and raters."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Path, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from kappawatch.api.access import (
    PROJECT,
    CurrentRuntime,
    Manager,
    ProjectToAdminister,
    ProjectToManage,
    ProjectToRead,
    Reader,
    guarded_router,
    project_for,
    project_router,
)
from kappawatch.api.bodies import ProjectChanges, QuestionChanges, RaterChanges
from kappawatch.api.paging import Page, Pages, by_position
from kappawatch.domain import clock
from kappawatch.domain.declaration import ScaleName, Weights
from kappawatch.domain.events import Role
from kappawatch.domain.fields import Name
from kappawatch.domain.policy import Overrides, Policy, SubjectKind
from kappawatch.domain.values import Scalar
from kappawatch.jobs import removal
from kappawatch.scoring.queries.coverage import UnjudgedQuestion, unjudged_questions
from kappawatch.store.labels import current_labels
from kappawatch.store.projects import faults, projects, questions, raters
from kappawatch.store.projects.faults import Fault
from kappawatch.store.projects.projects import checked_slug
from kappawatch.store.results import recomputes
from kappawatch.store.tools import declarations

router = guarded_router("projects")
per_project = project_router("projects")

_STALE = "Labels or settings are newer than the published results."
_OVERDUE = "Recomputing has stopped or keeps failing, so no alert can be relied on."


class ProjectSummary(BaseModel):
    slug: str = Field(examples=["reviews"])
    title: str | None
    created_at: datetime
    last_label_at: datetime | None


class ProjectFreshness(BaseModel):
    computed_at: datetime | None = Field(description="All published results hold the labels up to this time.")
    stale: bool = Field(description=_STALE, examples=[False])
    overdue: bool = Field(description=_OVERDUE)
    recomputed_at: datetime | None = Field(description="When the last recompute began. Some results may be older.")
    importing: bool = Field(description="An import is running, and nothing is scored until it ends.")


class ProjectDetails(ProjectSummary):
    threshold: float
    min_overlap: int
    rare_below: float
    kind_thresholds: dict[SubjectKind, float]
    category_thresholds: dict[str, float]
    score_first: int | Literal["all"] | None
    recent_labels: int
    alert_on: Literal["confirmed", "low"]
    model_margin: float
    remind_hours: int | None
    questions: list[str]
    unjudged_questions: list[UnjudgedQuestion] = Field(description="Those that have no verdict, and why.")
    n_labels: int = Field(description="Current labels, counted now.")
    computed_at: datetime | None
    stale: bool = Field(description=_STALE)
    overdue: bool = Field(description=_OVERDUE)
    faults: list[Fault] = Field(description="What keeps the labels from being complete.")


class QuestionDetails(Overrides):
    name: str = Field(examples=["label"])
    scale: ScaleName | None
    categories: list[Scalar] | None
    weights: Weights | None
    merge: list[list[Scalar]] | None = Field(description="Groups of categories that are scored as one.")
    min_iou: float | None = Field(description="The least overlap at which two regions match. Null stands for 0.5.")
    unsupported: str | None = Field(description="Why its labels cannot be scored, if they cannot.")


class RaterDetails(BaseModel):
    name: str = Field(examples=["gpt-judge"])
    display_name: str | None
    role: Role
    excluded: bool
    team: str | None


@router.get("/projects", response_model=Page[ProjectSummary])
def list_projects(runtime: CurrentRuntime, caller: Reader, pages: Pages) -> object:
    """The projects that the token may read."""
    with runtime.database.read() as connection:
        found = projects.visible_to(connection, caller.project_id)
    return pages.reply(by_position([ProjectSummary.model_validate(each, from_attributes=True) for each in found]))


@router.put(PROJECT, responses={201: {"model": ProjectDetails, "description": "The project was created."}})
def put_project(
    runtime: CurrentRuntime,
    caller: Manager,
    slug: Annotated[str, Path(examples=["reviews"])],
    response: Response,
    changes: ProjectChanges,
) -> ProjectDetails:
    """Creates a project or changes its settings. `{}` is enough. Only the admin creates one."""
    with runtime.database.write() as connection:
        if caller.may("admin") and projects.create(connection, checked_slug(slug), clock.now()):
            response.status_code = 201
        project = project_for(connection, caller, slug)
        projects.change(connection, project.id, changes.model_dump(exclude_unset=True))
    with runtime.database.read() as connection:
        return project_details(connection, projects.get(connection, slug))


@per_project.get("")
def get_project(runtime: CurrentRuntime, project: ProjectToRead) -> ProjectDetails:
    """The settings in force, the number of labels, and whether the results are up to date."""
    with runtime.database.read() as connection:
        return project_details(connection, project)


@per_project.get("/freshness")
def get_freshness(runtime: CurrentRuntime, project: ProjectToRead) -> ProjectFreshness:
    """How up to date the results are. It counts no labels, so it may be asked often."""
    with runtime.database.read() as connection:
        freshness = recomputes.freshness(connection, project.id, clock.now())
    return ProjectFreshness.model_validate(freshness, from_attributes=True)


@per_project.delete("", status_code=204)
def delete_project(runtime: CurrentRuntime, project: ProjectToAdminister) -> None:
    """Deletes the project with its labels, scores, alerts, channels and tokens, for good. Its slug is free at once."""
    removal.delete_project(runtime, project)


@per_project.get("/questions", response_model=Page[QuestionDetails])
def list_questions(runtime: CurrentRuntime, project: ProjectToRead, pages: Pages) -> object:
    with runtime.database.read() as connection:
        found = questions.of_project(connection, project.id)
    return pages.reply(by_position([_question_details(question) for question in found.values()]))


@per_project.put("/questions/{name:path}")
def put_question(
    runtime: CurrentRuntime, project: ProjectToManage, name: Name, changes: QuestionChanges
) -> QuestionDetails:
    """Declares a question's scale, or gives it thresholds of its own. Its stored labels are scored again."""
    with runtime.database.write() as connection:
        question = declarations.change_by_hand(connection, project.id, name, changes.model_dump(exclude_unset=True))
    return _question_details(question)


@per_project.delete("/questions/{name:path}", status_code=204)
def delete_question(runtime: CurrentRuntime, project: ProjectToManage, name: Name) -> None:
    """Deletes the question with its labels, scores and history for good, and closes its alerts."""
    removal.delete_question(runtime, project, name)


@per_project.put("/raters/{name:path}")
def put_rater(runtime: CurrentRuntime, project: ProjectToManage, name: Name, changes: RaterChanges) -> RaterDetails:
    """Sets a rater's role or team, or excludes them from the scores. Fields that are left out stay as they are."""
    with runtime.database.write() as connection:
        rater = raters.put(connection, project.id, name, **changes.model_dump(exclude_unset=True))
    return RaterDetails.model_validate(rater, from_attributes=True)


@per_project.delete("/raters/{name:path}", status_code=204)
def erase_rater(runtime: CurrentRuntime, project: ProjectToManage, name: Name) -> None:
    """Erases the rater's name, labels and history for good. Later labels under that name are dropped."""
    removal.erase_rater(runtime, project, name)


def project_details(connection: Connection, project: projects.Project) -> ProjectDetails:
    now = clock.now()
    freshness = recomputes.freshness(connection, project.id, now)
    return ProjectDetails(
        **ProjectSummary.model_validate(project, from_attributes=True).model_dump(),
        **asdict(Policy.of(project.overrides)),
        remind_hours=project.remind_hours,
        questions=list(questions.of_project(connection, project.id)),
        unjudged_questions=unjudged_questions(connection, project.id),
        n_labels=current_labels.count(connection, project.id),
        computed_at=freshness.computed_at,
        stale=freshness.stale,
        overdue=freshness.overdue,
        faults=faults.of_project(connection, project.id, now),
    )


def _question_details(question: questions.Question) -> QuestionDetails:
    return QuestionDetails(
        name=question.name,
        unsupported=question.unsupported,
        **question.declaration.model_dump(),
        **question.overrides.model_dump(),
    )
