"""One request by someone who is signed in, and the two ways to answer it: a page, or word that a form is done."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from sqlalchemy import Connection

from kappawatch.api.access import Caller
from kappawatch.dashboard import sessions
from kappawatch.dashboard.health import ProjectHealth
from kappawatch.dashboard.links import Links, local_path
from kappawatch.dashboard.rendering import page, redirect
from kappawatch.dashboard.sessions import Notice, Session
from kappawatch.domain.fields import Name
from kappawatch.domain.policy import Window
from kappawatch.runtime import Runtime
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Scores
from kappawatch.store.labels import current_labels
from kappawatch.store.projects import questions, raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question


@dataclass
class Visit:
    request: Request
    runtime: Runtime
    session: Session

    @property
    def caller(self) -> Caller:
        return self.session.caller

    def frame(self) -> dict[str, Any]:
        """Return the template variables of the header and footer."""
        url = self.request.url
        return {
            "signed_in": True,
            "role": self.caller.role,
            "admin": self.caller.may("admin"),
            "manages": self.caller.may("manage"),
            "here": url.path + (f"?{url.query}" if url.query else ""),
        }

    def page(self, template: str, **context: Any) -> Response:
        # A refresh in one tab must not take the notice that is meant for another.
        refreshing = "kappawatch-refresh" in self.request.headers
        notice = None if refreshing else sessions.take_notice(self.runtime, self.session)
        return page(template, **self.frame() | context, notice=notice)

    def done(self, notice: Notice | str, then: str) -> Response:
        """Leave the notice, and return a redirect to the page that the form's `back` names, or else to `then`."""
        self._leave(Notice(text=notice) if isinstance(notice, str) else notice)
        return redirect(self.request, local_path(self.request.query_params.get("back")) or then)

    def _leave(self, notice: Notice) -> None:
        sessions.leave_notice(self.runtime, self.session, notice)


@dataclass
class ProjectVisit(Visit):
    project: Project
    health: ProjectHealth
    links: Links

    def frame(self) -> dict[str, Any]:
        about = {"project": self.project, "health": self.health, "links": self.links}
        return super().frame() | about | {"etag": self.health.etag, "etag_link": self.links.to("pulse")}

    def _leave(self, notice: Notice) -> None:
        origin = {"project_slug": self.project.slug, "project_title": self.project.title or self.project.slug}
        super()._leave(notice.model_copy(update=origin))


@dataclass
class QuestionVisit(ProjectVisit):
    """A visit to a page about one question in one window."""

    question: Question | None
    window: Window
    shown: dict[str, str]  # what people call each rater
    question_names: list[str]
    why_empty: str | None  # why no list in this window can hold anything

    def frame(self) -> dict[str, Any]:
        about = {"question": self.question, "window": self.window, "shown": self.shown, "why_empty": self.why_empty}
        return super().frame() | about | {"question_names": self.question_names}


def shown_names(connection: Connection, project: Project) -> dict[str, str]:
    return {rater.name: rater.shown for rater in raters.of_project(connection, project.id)}


async def _visit(request: Request) -> Any:
    return request.state.visit


AnyVisit = Annotated[Visit, Depends(_visit)]
InProject = Annotated[ProjectVisit, Depends(_visit)]


def on_question(visit: InProject, question: Name | None = None, window: Window = "all") -> QuestionVisit:
    """Return the visit with its question. Unlike in the API, the default is the first that has labels to score."""
    known = sorted(visit.health.questions.values(), key=lambda each: bool(each.unsupported))
    with visit.runtime.database.read() as connection:
        if question is None and known:
            with_labels = (
                each for each in known if not each.unsupported and current_labels.has_any(connection, each.id)
            )
            question = next(with_labels, known[0]).name
        chosen = questions.choose_among(connection, visit.health.questions, question)
        shown = shown_names(connection, visit.project)
        why_empty = _why_empty(connection, chosen, window)
    links = replace(visit.links, question=chosen.name if chosen else None, window=window)
    names = [each.name for each in known]
    in_project = vars(replace(visit, links=links))
    return QuestionVisit(
        **in_project, question=chosen, window=window, shown=shown, question_names=names, why_empty=why_empty
    )


def _why_empty(connection: Connection, question: Question | None, window: Window) -> str | None:
    if question and question.unsupported:
        return reasons.unsupported(question.unsupported).text
    recent = published.rows(connection, question, Scores, window) if window == "recent" else []
    return next((scores.reason for scores in recent if scores.reason_code == reasons.NO_TIMES.code), None)


OnQuestion = Annotated[QuestionVisit, Depends(on_question)]
