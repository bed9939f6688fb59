"""The list of projects, and a project's overview."""

from dataclasses import dataclass

from fastapi import Response
from fastapi.responses import PlainTextResponse
from sqlalchemy import Connection

from kappawatch.api.access import PROJECT
from kappawatch.api.bodies import ProjectChanges
from kappawatch.dashboard import forms, health, overview, trends
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.health import ProjectHealth
from kappawatch.dashboard.links import Links
from kappawatch.dashboard.overview import WORST_FIRST
from kappawatch.dashboard.trends import Trend
from kappawatch.dashboard.visits import AnyVisit, InProject, OnQuestion
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError
from kappawatch.scoring.queries.coverage import UnjudgedQuestion, unjudged_questions
from kappawatch.scoring.results import Scores
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import Project, checked_slug

router = page_router()


@dataclass(frozen=True)
class ProjectCard:
    """A project, by its worst question."""

    project: Project
    health: ProjectHealth
    links: Links
    n_questions: int
    scores: Scores | None
    trend: Trend | None
    unjudged: list[UnjudgedQuestion]  # other than the question that is shown

    def rank(self) -> tuple[bool, bool, bool, tuple[int, float]]:
        """Return a key that sorts the worst project first. One that is not being watched may be the worst of all."""
        overdue = self.health.freshness.overdue
        by_score = _rank(self.scores) if self.scores else (0, 0)
        return not overdue, not self.health.alerts, self.scores is None, by_score


@router.get("/")
def projects_page(visit: AnyVisit) -> Response:
    with visit.runtime.database.read() as connection:
        found = [_card(connection, each) for each in projects.visible_to(connection, visit.session.caller.project_id)]
    etag = health.etag_of([each.health.etag for each in found])
    address = f"{visit.runtime.public_url()}/api/v1/projects"
    return visit.page(
        "projects.html", summaries=sorted(found, key=ProjectCard.rank), address=address, etag=etag, etag_link="/pulse"
    )


@router.get("/pulse")
def etag_of_projects(visit: AnyVisit) -> Response:
    with visit.runtime.database.read() as connection:
        visible = projects.visible_to(connection, visit.session.caller.project_id)
        return PlainTextResponse(health.etag_of([health.of_project(connection, each).etag for each in visible]))


@router.post("/projects")
def create_project(visit: AnyVisit, fields: Fields) -> Response:
    slug = checked_slug((fields.get("slug") or "").strip())
    changes = forms.parse(ProjectChanges, {"title": fields.get("title")})
    with visit.runtime.database.write() as connection:
        if not projects.create(connection, slug, clock.now()):
            raise ConflictError(f'There already is a project "{slug}". Choose another short name.')
        projects.change(connection, projects.get(connection, slug).id, changes.model_dump(exclude_unset=True))
    return visit.done("The project has been created. Now give it some labels.", Links(slug).to("sources"))


@router.get(PROJECT)
def project_page(visit: OnQuestion) -> Response:
    with visit.runtime.database.read() as connection:
        found = overview.load(connection, visit.project, visit.question, visit.window)
        by_question = overview.scores_by_question(connection, visit.project, visit.window)
        unjudged = unjudged_questions(connection, visit.project.id)
    return visit.page("project.html", overview=found, by_question=by_question, unjudged=unjudged)


@router.get(f"{PROJECT}/pulse")
def etag_of_project(visit: InProject) -> Response:
    return PlainTextResponse(visit.health.etag)


def _card(connection: Connection, project: Project) -> ProjectCard:
    state = health.of_project(connection, project)
    known = overview.scores_by_question(connection, project, "all")
    labelled = [(question, scores) for question, scores in known if scores.n_labels]
    unjudged = unjudged_questions(connection, project.id)
    if not labelled:
        return ProjectCard(project, state, Links(project.slug), len(known), None, None, unjudged)
    question, scores = min(labelled, key=lambda each: _rank(each[1]))
    links = Links(project.slug, question.name if len(known) > 1 else None)
    others = [each for each in unjudged if each.question != question.name]
    return ProjectCard(
        project, state, links, len(known), scores, trends.of_project(connection, question, "all"), others
    )


def _rank(scores: Scores) -> tuple[int, float]:
    return WORST_FIRST.index(scores.status), scores.krippendorff_alpha.value or 0
