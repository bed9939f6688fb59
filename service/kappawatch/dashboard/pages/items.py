"""The items that raters disagree on, which is where an alert's link leads."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Annotated

from fastapi import Query, Response

from kappawatch.alerting import views
from kappawatch.alerting.notifications import Alert
from kappawatch.api.access import PROJECT
from kappawatch.api.paging import Cursor, cursor_of, place_of
from kappawatch.consensus import settled
from kappawatch.dashboard import forms
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.health import ProjectHealth
from kappawatch.dashboard.visits import InProject, QuestionVisit, on_question
from kappawatch.domain import clock
from kappawatch.domain.fields import Name
from kappawatch.domain.policy import Window
from kappawatch.scoring.queries import item_labels, items, published
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.results import Confusion
from kappawatch.store import alert_items
from kappawatch.store import alerts as stored_alerts
from kappawatch.store.alert_items import SentItems

router = page_router(prefix=PROJECT)

Start = Annotated[int, Query(ge=0, lt=2**31)]
LinkedId = Annotated[int | None, Query(ge=1, lt=2**31)]
_ITEMS = 50
_SPLITS = 6
_RESOLVED_SEARCHED = 100
_LATELY = timedelta(days=14)
PATIENCE_SECONDS = 20  # a person would rather wait than be told to come back


@dataclass(frozen=True)
class ListPart:
    """The part of a list that one page shows."""

    start: int
    size: int
    total: int
    cursor: str | None = None  # after which the next page starts, in a list that is paged by key


def reading(visit: QuestionVisit) -> AbstractContextManager[ItemLabels]:
    """Return the labels of the question that is visited, to be read in one snapshot."""
    return item_labels.reading(visit.runtime, visit.project, visit.links.question, PATIENCE_SECONDS)


def asked_filter(visit: QuestionVisit) -> tuple[dict[str, str], ItemFilter]:
    """Return the filter in the address, as its fields and parsed."""
    asked = {name: value for name, value in visit.request.query_params.items() if name in ItemFilter.model_fields}
    return asked, forms.parse(ItemFilter, asked)


@router.get("/items")
def items_page(
    visit: InProject,
    question: Name | None = None,
    window: Window = "all",
    start: Start = 0,
    cursor: Cursor = "",
    alert: LinkedId = None,
    sent: LinkedId = None,
) -> Response:
    """Show a list. The link in a message names its `alert`, and as `sent` the items that it meant."""
    if alert is None or sent is None:
        return _list_page(on_question(visit, question, window), start, cursor)
    with visit.runtime.database.read() as connection:
        stored = stored_alerts.find(connection, visit.project.id, alert)
        asked = visit.health.questions.get(question or "")
        kept = alert_items.find(connection, asked.id, alert, sent) if asked else None
    if stored is None or kept is None:
        then = visit.links.to_card(stored.id) if stored else visit.links.to("alerts")
        return visit.done("The items of that message are no longer kept.", then)
    linked = views.view(stored, "", clock.now())
    return _list_page(on_question(visit, question, window), start, cursor, linked, kept)


def _list_page(
    visit: QuestionVisit, start: int, cursor: str, linked: Alert | None = None, sent: SentItems | None = None
) -> Response:
    asked, only = asked_filter(visit)
    after = place_of(cursor) or (start,)
    with reading(visit) as labels:
        listing = items.disagreements(labels, visit.window, only)
        rows = settled.page(labels, listing, after, _ITEMS)
        splits = published.rows(labels.connection, visit.question, Confusion, visit.window, limit=_SPLITS)
    found = [item for _, item in rows]
    alerts = [linked] if linked else _alerts(visit.health, visit.links.question, only) or _lately_resolved(visit, only)
    part = ListPart(listing.start_of(after), _ITEMS, len(listing), cursor_of(rows[-1][0]) if rows else None)
    context = {"items": found, "only": only, "asked": asked, "part": part, "splits": splits}
    return visit.page("items.html", **context, alerts=alerts, sent=sent)


def _lately_resolved(visit: QuestionVisit, only: ItemFilter) -> list[Alert]:
    """Return the last alert to resolve on the list's subject, for someone whose link may be an alert's own `url`."""
    if "window" not in visit.request.query_params:  # that always names it
        return []
    now = clock.now()
    with visit.runtime.database.read() as connection:
        past = stored_alerts.page(connection, visit.project.id, resolved=True, before=None, limit=_RESOLVED_SEARCHED)
    lately = [views.view(each, "", now) for each in past if each.resolved_at and now - each.resolved_at < _LATELY]
    return _alerts(replace(visit.health, alerts=lately), visit.links.question, only)[:1]


def _alerts(health: ProjectHealth, question: str | None, only: ItemFilter) -> list[Alert]:
    on = partial(health.alerts_on, question)
    if only.misses is not None:
        return on(("neglect",), [only.rater, only.misses])
    if only.rater:
        return [alert for alert in on(("rater", "model"), [only.rater]) if alert.against_gold == only.against_gold]
    if only.team_a:
        return on(("team",), [only.team_a, only.team_b])
    if only.in_slice and (on_slice := on(("slice",), only.in_slice)):
        return on_slice
    if only.a:
        return on(("pair",), [only.a, only.b])
    of_category, of_project = on(("category",), [only.category]), on(("project",), [])
    if only.confused_with is not None:  # the project's alert links to its commonest split
        return of_category + of_project
    return of_category or of_project
