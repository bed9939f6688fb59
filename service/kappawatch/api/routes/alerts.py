"""Alerts: listing, acknowledging and silencing."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from kappawatch.alerting import lifecycle, views
from kappawatch.alerting.notifications import Alert
from kappawatch.api.access import CallerName, CurrentRuntime, ProjectToManage, ProjectToRead, project_router
from kappawatch.api.paging import Page, Pages, Place, RowId
from kappawatch.domain import clock
from kappawatch.domain.fields import AnyTime
from kappawatch.store import alerts

router = project_router("alerts")


class Silence(BaseModel):
    model_config = ConfigDict(extra="forbid")

    until: AnyTime | None = Field(description="Null ends the silence.", examples=["2027-03-01T09:00:00Z"])


@router.get("/alerts", response_model=Page[Alert])
def list_alerts(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    resolved: Annotated[bool | None, Query(description="`false` gives the open ones. By default, both.")] = None,
) -> object:
    """The alerts of every question, newest first."""
    public_url, now = runtime.public_url(), clock.now()
    with runtime.database.read() as connection:

        def fetch(after: Place, limit: int) -> list[tuple[Place, Alert]]:
            found = alerts.page(
                connection, project.id, resolved=resolved, before=after[0] if after else None, limit=limit
            )
            return [((alert.id,), views.view(alert, public_url, now)) for alert in found]

        return pages.reply(fetch)


@router.get("/alerts/{alert_id}")
def get_alert(runtime: CurrentRuntime, project: ProjectToRead, alert_id: RowId) -> Alert:
    with runtime.database.read() as connection:
        alert = alerts.get(connection, project.id, alert_id)
    return views.view(alert, runtime.public_url(), clock.now())


@router.post("/alerts/{alert_id}/acknowledge")
def acknowledge_alert(runtime: CurrentRuntime, project: ProjectToManage, by: CallerName, alert_id: RowId) -> Alert:
    """Says that someone is on it, which stops its reminders."""
    with runtime.database.write() as connection:
        alert = lifecycle.acknowledge(connection, project, alert_id, by, clock.now())
    return views.view(alert, runtime.public_url(), clock.now())


@router.delete("/alerts/{alert_id}/acknowledge")
def take_back_acknowledgement(runtime: CurrentRuntime, project: ProjectToManage, alert_id: RowId) -> Alert:
    """Says that nobody is on it after all, which starts its reminders again."""
    with runtime.database.write() as connection:
        alert = lifecycle.take_back_acknowledgement(connection, project, alert_id)
    return views.view(alert, runtime.public_url(), clock.now())


@router.post("/alerts/{alert_id}/silence")
def silence_alert(
    runtime: CurrentRuntime, project: ProjectToManage, by: CallerName, alert_id: RowId, silence: Silence
) -> Alert:
    """Keeps its subject quiet until a time. If it is still firing then, people are told again."""
    with runtime.database.write() as connection:
        alert = lifecycle.silence(connection, project, alert_id, silence.until, by, clock.now())
    return views.view(alert, runtime.public_url(), clock.now())
