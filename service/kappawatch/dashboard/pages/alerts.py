"""Alerts, and the record of who was told."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated

from fastapi import Query, Response
from pydantic import BaseModel, Field

from kappawatch.alerting import lifecycle, views
from kappawatch.api.access import PROJECT
from kappawatch.api.paging import RowId
from kappawatch.dashboard import forms
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.rendering import redirect
from kappawatch.dashboard.visits import InProject, shown_names
from kappawatch.domain import clock
from kappawatch.notify import outbox
from kappawatch.notify.channels import manage
from kappawatch.store import alerts
from kappawatch.store.db.database import UNAVAILABLE

router = page_router(prefix=PROJECT)

_RESOLVED = 20
_DELIVERIES = 10
Before = Annotated[int | None, Query(ge=1)]


class SilenceFor(BaseModel):
    hours: int = Field(ge=0, le=24 * 365)  # 0 ends a silence


@router.get("/alerts")
def alerts_page(visit: InProject, before: Before = None, sent_before: Before = None) -> Response:
    runtime, project, now = visit.runtime, visit.project, clock.now()
    with runtime.database.read() as connection:
        past = alerts.page(connection, project.id, resolved=True, before=before, limit=_RESOLVED + 1)
        shown = shown_names(connection, project)
    channels = manage.of_project(runtime, project) if visit.caller.may("admin") else []
    sent = [outbox.history(runtime, project, each.id, before=sent_before, limit=_DELIVERIES + 1) for each in channels]
    return visit.page(
        "alerts.html",
        shown=shown,
        resolved=[views.view(alert, "", now) for alert in past[:_RESOLVED]],
        more=len(past) > _RESOLVED,
        channels=[(each, own[:_DELIVERIES], len(own) > _DELIVERIES) for each, own in zip(channels, sent, strict=True)],
        sent_before=sent_before,
    )


@router.get("/alerts/{alert_id}/items")
def open_items(visit: InProject, alert_id: RowId) -> Response:
    """Lead from an alert's card to the items that it counts."""
    alert = next((each for each in visit.health.alerts if each.id == alert_id), None)
    if alert is None:
        return redirect(visit.request, visit.links.to_card(alert_id))
    if visit.health.freshness.stale:
        # A database that takes no writes can still show the present list.
        with suppress(*UNAVAILABLE), visit.runtime.database.write() as connection:
            return redirect(visit.request, views.path_for_card(connection, visit.project, alert_id, clock.now()))
    return redirect(visit.request, alert.path)


@router.post("/alerts/{alert_id}/acknowledge")
def acknowledge(visit: InProject, alert_id: RowId) -> Response:
    with visit.runtime.database.write() as connection:
        lifecycle.acknowledge(connection, visit.project, alert_id, visit.caller.name, clock.now())
    return visit.done("Acknowledged. Nobody will be reminded of this alert.", visit.links.to("alerts"))


@router.post("/alerts/{alert_id}/acknowledge/take-back")
def take_back_acknowledgement(visit: InProject, alert_id: RowId) -> Response:
    with visit.runtime.database.write() as connection:
        lifecycle.take_back_acknowledgement(connection, visit.project, alert_id)
    return visit.done("The acknowledgement has been taken back.", visit.links.to("alerts"))


@router.post("/alerts/{alert_id}/silence")
def silence(visit: InProject, alert_id: RowId, fields: Fields) -> Response:
    hours = forms.parse(SilenceFor, fields).hours
    until = clock.now() + timedelta(hours=hours) if hours else None
    with visit.runtime.database.write() as connection:
        alert = lifecycle.silence(connection, visit.project, alert_id, until, visit.caller.name, clock.now())
    if not hours:
        text = "The silence has ended."
    elif alert.remind_at:
        text = "Silenced. If it is still firing when that ends, people are told again."
    else:
        text = "Silenced. It is also acknowledged, so nobody will be reminded when the silence ends."
    return visit.done(text, visit.links.to("alerts"))
