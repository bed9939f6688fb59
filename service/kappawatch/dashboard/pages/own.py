"""The page on which a rater sees their own scores and settled mistakes."""

from typing import cast

from fastapi import Response

from kappawatch.consensus import own_view
from kappawatch.consensus.own_view import SettledMistake, SettledMistakes
from kappawatch.dashboard.access import RaterRoute, page_router
from kappawatch.dashboard.links import OWN_PAGE, Links
from kappawatch.dashboard.pages.items import PATIENCE_SECONDS, Start
from kappawatch.dashboard.visits import AnyVisit
from kappawatch.domain import clock
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.fields import Name
from kappawatch.domain.regions import scale_of
from kappawatch.scoring.queries import item_labels
from kappawatch.scoring.queries.items import Item, ItemLabel
from kappawatch.scoring.results import AnswerValue
from kappawatch.store.projects import projects

router = page_router(RaterRoute)

_MISTAKES = 50


@router.get(OWN_PAGE)
def own_page(visit: AnyVisit, question: Name | None = None, start: Start = 0) -> Response:
    """Show one question. The template is given no `project`, whose frame would tell of alerts and imports."""
    rater, project_id = visit.caller.rater, visit.caller.project_id
    assert rater is not None
    assert project_id is not None
    with visit.runtime.database.read() as connection:
        project = projects.find_by_id(connection, project_id)
        overall, recent = (
            {row.question: row for row in own_view.scores(connection, project_id, rater, window, clock.now())}
            for window in ("all", "recent")
        )
    if project is None:
        raise NotFoundError("The project has been deleted.")
    heading = project.title or project.slug
    question = question or next(iter(overall), None)
    if question is None:
        return visit.page("own.html", heading=heading, asked=None)
    with item_labels.reading(visit.runtime, project, question, PATIENCE_SECONDS) as labels:
        mistakes = SettledMistakes(labels, rater)
        min_iou = labels.question.declaration.min_iou if labels.question else None
        rows = [(mistake, _to_draw(mistake, min_iou)) for _, mistake in mistakes.page((start,), _MISTAKES)]
    return visit.page(
        "own.html",
        heading=heading,
        asked=question,
        answered=list(overall),
        scores=overall.get(question),
        recent=recent.get(question),
        rows=rows,
        total=len(mistakes),
        start=start,
        size=_MISTAKES,
        links=Links(None),
        shown={},
    )


def _to_draw(mistake: SettledMistake, min_iou: float | None) -> Item | None:
    """Return an item of just the two answers if they are spans or boxes, and otherwise None."""
    answers = {"Your answer": mistake.answer, "Settled as": mistake.settled_as}
    if not any(isinstance(value, list) and scale_of(value) for value in answers.values()):
        return None
    labels = [
        ItemLabel(
            rater=title, display_name=None, role="human", value=cast("AnswerValue", value), scored=True, votes=True
        )
        for title, value in answers.items()
    ]
    no_vote = {"disagreement": None, "majority": None, "support": 0, "n_labels": 0, "tied": False}
    return Item(item=mistake.item, url=mistake.url, text=mistake.text, labels=labels, min_iou=min_iou, **no_vote)
