"""The items that raters disagree on, which is where an alert's link leads."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import Query, Response

from kappawatch.alerting.notifications import Alert
from kappawatch.api.access import PROJECT
from kappawatch.dashboard import forms
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.visits import OnQuestion, QuestionVisit
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.queries import items, published
from kappawatch.scoring.queries.items import ItemFilter
from kappawatch.scoring.results import Confusion

router = page_router(prefix=PROJECT)

Start = Annotated[int, Query(ge=0, lt=2**31)]
_ITEMS = 50
_SPLITS = 6


@dataclass(frozen=True)
class ListPart:
    """The part of a list that one page shows."""

    start: int
    size: int
    total: int


@router.get("/items")
def items_page(visit: OnQuestion, start: Start = 0) -> Response:
    asked = {name: value for name, value in visit.request.query_params.items() if name in ItemFilter.model_fields}
    only = forms.parse(ItemFilter, asked)
    with visit.runtime.costly_read() as connection:
        listing = items.disagreements(load_labels(connection, visit.project, visit.question), visit.window, only)
        found = [item for _, item in listing.page(connection, (start,), _ITEMS)]
        splits = published.rows(connection, visit.question, Confusion, visit.window, limit=_SPLITS)
    alerts = _alerts(visit, only)
    part = ListPart(start, _ITEMS, len(listing))
    return visit.page("items.html", items=found, only=only, asked=asked, part=part, alerts=alerts, splits=splits)


def _alerts(visit: QuestionVisit, only: ItemFilter) -> list[Alert]:
    on = partial(visit.health.alerts_on, visit.links.question)
    if only.misses is not None:
        return on(("neglect",), [only.rater, only.misses])
    if only.rater:
        return [alert for alert in on(("rater", "model"), [only.rater]) if alert.against_gold == only.against_gold]
    if only.a:
        return on(("pair",), [only.a, only.b])
    return on(("category",), [only.category]) or on(("project",), [])
