"""The list of projects, and a project's overview."""

from fastapi import Response
from fastapi.responses import PlainTextResponse

from kappawatch.api.access import PROJECT
from kappawatch.api.bodies import ProjectChanges
from kappawatch.api.spreadsheet import flat_csv_reply
from kappawatch.dashboard import forms, next_steps, overview, project_cards
from kappawatch.dashboard.access import AdminRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.links import Links
from kappawatch.dashboard.list_views import AskedView
from kappawatch.dashboard.pages.items import LinkedId
from kappawatch.dashboard.rendering import redirect
from kappawatch.dashboard.visits import AnyVisit, InProject, QuestionVisit, on_question
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError
from kappawatch.domain.fields import Name
from kappawatch.domain.policy import Window
from kappawatch.scoring.queries.coverage import unjudged_questions
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import checked_slug

router = page_router()
admin_router = page_router(AdminRoute)


@router.get("/")
def projects_page(visit: AnyVisit, view: AskedView) -> Response:
    with visit.runtime.database.read() as connection:
        states = project_cards.states(connection, visit.session.caller.project_id)
        cards = project_cards.cards(connection, states)
    etag = project_cards.etag_of(states)
    address = f"{visit.runtime.public_url()}/api/v1/projects"
    return visit.page(
        "projects.html",
        view=view,
        n_projects=len(cards),
        summaries=view.choose(card.entry() for card in cards),
        address=address,
        etag=etag,
        etag_link="/pulse",
    )


@router.get("/projects.csv")
def download_projects(visit: AnyVisit, view: AskedView) -> Response:
    with visit.runtime.database.read() as connection:
        cards = project_cards.cards(connection, project_cards.states(connection, visit.session.caller.project_id))
    return flat_csv_reply("projects", (card.row() for card in view.choose(card.entry() for card in cards)))


@router.get("/pulse")
def etag_of_projects(visit: AnyVisit) -> Response:
    with visit.runtime.database.read() as connection:
        states = project_cards.states(connection, visit.session.caller.project_id)
    return PlainTextResponse(project_cards.etag_of(states))


@admin_router.post("/projects")
def create_project(visit: AnyVisit, fields: Fields) -> Response:
    slug = checked_slug((fields.get("slug") or "").strip())
    changes = forms.parse(ProjectChanges, {"title": fields.get("title")})
    with visit.runtime.database.write() as connection:
        if not projects.create(connection, slug, clock.now()):
            raise ConflictError(f'There already is a project "{slug}". Choose another short name.')
        projects.change(connection, projects.get(connection, slug).id, changes.model_dump(exclude_unset=True))
    return visit.done("The project has been created. Now give it some labels.", Links(slug).to("sources"))


@router.get(PROJECT)
def project_page(
    visit: InProject, question: Name | None = None, window: Window = "all", alert: LinkedId = None
) -> Response:
    """Show the overview. A message's link names its `alert`, of which the overview shows nothing once it resolves."""
    if alert and all(each.id != alert for each in visit.health.alerts):
        return redirect(visit.request, visit.links.to_card(alert))
    return _overview_page(on_question(visit, question, window))


def _overview_page(visit: QuestionVisit) -> Response:
    with visit.runtime.database.read() as connection:
        found = overview.load(connection, visit.project, visit.question, visit.window)
        by_question = overview.scores_by_question(
            connection, visit.project, visit.health.questions.values(), visit.window
        )
        unjudged = unjudged_questions(connection, visit.project.id)
        queue = visit.question and next_steps.queue_length(connection, visit.project, visit.question)
    return visit.page("project.html", overview=found, by_question=by_question, unjudged=unjudged, queue=queue)


@router.get(f"{PROJECT}/pulse")
def etag_of_project(visit: InProject) -> Response:
    return PlainTextResponse(visit.health.etag)
