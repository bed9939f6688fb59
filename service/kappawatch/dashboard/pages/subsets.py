"""The pages of slices and of teams."""

from collections import defaultdict

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.pages.items import ListPart, Start
from kappawatch.dashboard.visits import OnQuestion
from kappawatch.domain.fields import Name
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Flag, RaterScores
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.store.labels import item_attributes
from kappawatch.store.results.lists import ResultFilter

router = page_router(prefix=PROJECT)

_ROWS = 100


@router.get("/slices")
def slices_page(visit: OnQuestion, attribute: Name | None = None, start: Start = 0) -> Response:
    with visit.runtime.database.read() as connection:
        found = published.rows(connection, visit.question, SliceScores, visit.window, ResultFilter(name=attribute))
        flags = published.rows(connection, visit.question, Flag, visit.window, ResultFilter("slice"))
        attributes = item_attributes.names(connection, visit.project.id)
    part = ListPart(start, _ROWS, len(found))
    rows = found[start : start + _ROWS]
    return visit.page("slices.html", rows=rows, flags=flags, attributes=attributes, attribute=attribute, part=part)


@router.get("/teams")
def teams_page(visit: OnQuestion, start: Start = 0) -> Response:
    with visit.runtime.database.read() as connection:
        found = published.rows(connection, visit.question, TeamScores, visit.window)
        flags = published.rows(connection, visit.question, Flag, visit.window, ResultFilter("team"))
        raters = published.rows(connection, visit.question, RaterScores, visit.window, ResultFilter("human"))
    members: dict[str | None, list[str]] = defaultdict(list)
    for row in sorted(raters, key=lambda row: (row.team is None, row.team or "", row.rater)):
        if not row.excluded:
            members[row.team].append(row.rater)
    part = ListPart(start, _ROWS, len(found))
    return visit.page("teams.html", rows=found[start : start + _ROWS], flags=flags, members=members, part=part)
