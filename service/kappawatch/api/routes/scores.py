"""Published results."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Depends, Query

from kappawatch.api.access import CurrentRuntime, ProjectToRead, project_router
from kappawatch.api.paging import Page, Pages, Paging, Place
from kappawatch.api.query import OneQuestion
from kappawatch.domain import clock
from kappawatch.domain.attributes import Where, parse_slice
from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import Role
from kappawatch.domain.fields import AnyTime, Name
from kappawatch.domain.policy import SubjectKind, Window
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries import one_off, published
from kappawatch.scoring.queries.coverage import ProjectScores, unjudged_questions
from kappawatch.scoring.results import (
    Category,
    Confusion,
    Flag,
    HistoryPoint,
    Pair,
    PeriodScores,
    RaterScores,
    Status,
)
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.store.projects import questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.results.lists import ResultFilter

router = project_router("scores")


@router.get("/scores")
def get_scores(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    question: OneQuestion = None,
    window: Window = "all",
    raters: Annotated[list[Name] | None, Query(description="Score only these raters, now.")] = None,
    since: Annotated[AnyTime | None, Query(description="Score only labels made from this time on, now.")] = None,
    until: Annotated[AnyTime | None, Query(description="Score only labels made before this time, now.")] = None,
    where: Annotated[Where | None, Query(description="Score only this slice, such as `language:ja`, now.")] = None,
) -> ProjectScores:
    """The project's published scores or, with a filter, a one-off score."""
    filtered = raters or since or until or where
    with runtime.costly_read() if filtered else runtime.database.read() as connection:
        chosen = questions.choose(connection, project.id, question)
        if filtered:
            only = parse_slice(where) if where else None
            scores = one_off.scores(connection, project, chosen, window, raters or [], (since, until), only)
            scores.computed_at = clock.now()
        else:
            scores = published.scores(connection, project, chosen, window, clock.now())
        return ProjectScores(**vars(scores), unjudged_questions=unjudged_questions(connection, project.id))


class _ResultLists:
    def __init__(
        self, runtime: CurrentRuntime, pages: Pages, question: OneQuestion = None, window: Window = "all"
    ) -> None:
        self.runtime: Runtime = runtime
        self.pages: Paging = pages
        self.question = question
        self.window: Window = window

    def reply(self, project: Project, model: type[published.Row], only: ResultFilter | None = None) -> object:
        if self.window != "all" and model in (Pair, PeriodScores):
            raise InvalidInputError("This list covers all labels, and has no recent window.")
        with self.runtime.database.read() as connection:
            chosen = questions.choose(connection, project.id, self.question)
            return self.pages.reply(
                partial(published.page, connection, chosen, self.window, model, only or ResultFilter())
            )


Lists = Annotated[_ResultLists, Depends()]


@router.get("/pairs", response_model=Page[Pair])
def list_pairs(project: ProjectToRead, lists: Lists, rater: Name | None = None, status: Status | None = None) -> object:
    """The pairs that share `min_overlap` items: lowest Cohen's kappa first, undefined last."""
    return lists.reply(project, Pair, ResultFilter(name=rater, status=status))


@router.get("/categories", response_model=Page[Category])
def list_categories(project: ProjectToRead, lists: Lists, status: Status | None = None) -> object:
    """The categories' scores, in the scale's order."""
    return lists.reply(project, Category, ResultFilter(status=status))


@router.get("/raters", response_model=Page[RaterScores])
def list_raters(
    project: ProjectToRead,
    lists: Lists,
    rater: Name | None = None,
    role: Role | None = None,
    status: Status | None = None,
) -> object:
    """Humans, models and gold: the worst first, `insufficient` last."""
    return lists.reply(project, RaterScores, ResultFilter(role, rater, status))


@router.get("/slices", response_model=Page[SliceScores])
def list_slices(
    project: ProjectToRead, lists: Lists, attribute: Name | None = None, status: Status | None = None
) -> object:
    """The items that share a value of an attribute: confirmed slices first, then the lowest, `insufficient` last."""
    return lists.reply(project, SliceScores, ResultFilter(name=attribute, status=status))


@router.get("/teams", response_model=Page[TeamScores])
def list_teams(project: ProjectToRead, lists: Lists, team: Name | None = None, status: Status | None = None) -> object:
    """Agreement within each team and between each two, pooled over their raters, in the order of `slices`."""
    return lists.reply(project, TeamScores, ResultFilter(name=team, status=status))


@router.get("/confusions", response_model=Page[Confusion])
def list_confusions(project: ProjectToRead, lists: Lists) -> object:
    """The categories that are mixed up most."""
    return lists.reply(project, Confusion)


@router.get("/flags", response_model=Page[Flag])
def list_flags(
    project: ProjectToRead,
    lists: Lists,
    kind: SubjectKind | None = None,
    subject: Annotated[
        Name | None, Query(description="The name of a rater, category, attribute, value or team.")
    ] = None,
    status: Literal["low", "confirmed"] | None = None,
) -> object:
    """Every subject below its threshold, confirmed ones first."""
    return lists.reply(project, Flag, ResultFilter(kind, subject, status))


@router.get("/trend", response_model=Page[PeriodScores])
def list_trend(project: ProjectToRead, lists: Lists) -> object:
    """The scores of consecutive runs of items, by when they were labelled. It needs labels with times."""
    return lists.reply(project, PeriodScores)


@router.get("/history", response_model=Page[HistoryPoint])
def list_history(
    project: ProjectToRead,
    lists: Lists,
    kind: Literal["project", "category", "rater", "model"] = "project",
    subject: Annotated[Name | None, Query(description="The category's, rater's or model's name.")] = None,
    since: AnyTime | None = None,
    until: AnyTime | None = None,
) -> object:
    """The scores as they were published, oldest first."""
    if (kind == "project") != (subject is None):
        raise InvalidInputError("Give `subject` together with a `kind` of category, rater or model.")
    with lists.runtime.database.read() as connection:
        chosen = questions.choose(connection, project.id, lists.question)
        read = partial(published.history_page, connection, project, chosen, lists.window, (kind, subject or ""))

        def fetch(after: Place, limit: int) -> list[tuple[Place, HistoryPoint]]:
            points = read(since=from_micros(after[0]) if after else since, until=until, limit=limit)
            return [((to_micros(point.computed_at) + 1,), point) for point in points]

        return lists.pages.reply(fetch)
