"""The only routes that a rater's token opens."""

from typing import Annotated

from fastapi import Depends

from kappawatch.api.access import CurrentCaller, CurrentRuntime, ProjectOfRater, project_router
from kappawatch.api.paging import Page, Pages, by_position
from kappawatch.api.query import OneQuestion
from kappawatch.api.routes.items import read_for
from kappawatch.consensus import own_view
from kappawatch.consensus.own_view import OwnScores, SettledMistake, SettledMistakes
from kappawatch.domain import clock
from kappawatch.domain.policy import Window

router = project_router("a rater's own view")


async def _rater(caller: CurrentCaller) -> str:
    assert caller.rater is not None
    return caller.rater


OwnName = Annotated[str, Depends(_rater)]


@router.get("/me/scores", response_model=Page[OwnScores])
def list_own_scores(
    runtime: CurrentRuntime, project: ProjectOfRater, rater: OwnName, pages: Pages, window: Window = "all"
) -> object:
    """The scores of the token's rater, with a row for each question that they have answered."""
    with runtime.database.read() as connection:
        return pages.reply(by_position(own_view.scores(connection, project.id, rater, window, clock.now())))


@router.get("/me/mistakes", response_model=Page[SettledMistake])
def list_own_mistakes(
    runtime: CurrentRuntime, project: ProjectOfRater, rater: OwnName, pages: Pages, question: OneQuestion = None
) -> object:
    """The items on which a ruling or gold differs from the answer of the token's rater, the latest settled first."""
    with read_for(pages, runtime, project, question) as labels:
        return pages.reply(SettledMistakes(labels, rater).page, list(SettledMistake.model_fields))
