"""The forms that change a project's channels."""

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.api.paging import RowId
from kappawatch.dashboard import channel_forms, forms
from kappawatch.dashboard.access import AdminRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.pages.settings import back_to_settings
from kappawatch.dashboard.sessions import Notice
from kappawatch.dashboard.visits import InProject
from kappawatch.notify import outbox
from kappawatch.notify.channels import manage

router = page_router(AdminRoute, PROJECT)


@router.post("/channels")
def add_channel(visit: InProject, fields: Fields) -> Response:
    channel = manage.add(visit.runtime, visit.project, channel_forms.parse(fields))
    signing = " This secret signs its calls, and is shown only this once." if channel.secret else ""
    return back_to_settings(visit, Notice(text=f"The channel has been added.{signing}", secret=channel.secret))


@router.post("/channels/{channel_id}/test")
def send_test(visit: InProject, channel_id: RowId) -> Response:
    delivery = manage.send_test(visit.runtime, visit.project, channel_id)
    details = [attempt.detail for attempt in delivery.attempts]
    if delivery.state == "delivered":
        return back_to_settings(visit, Notice(text="The test message was delivered.", details=details))
    return back_to_settings(visit, Notice(text="The test message was not delivered.", details=details, failed=True))


@router.post("/channels/{channel_id}/digest")
def switch_digest(visit: InProject, channel_id: RowId, fields: Fields) -> Response:
    channel = manage.change(visit.runtime, visit.project, channel_id, forms.parse(manage.ChannelChanges, fields))
    return back_to_settings(
        visit, "A digest will be sent every Monday." if channel.weekly_digest else "The digest is off."
    )


@router.post("/channels/{channel_id}/delete")
def delete_channel(visit: InProject, channel_id: RowId) -> Response:
    manage.remove(visit.runtime, visit.project, channel_id)
    return back_to_settings(visit, "The channel has been deleted.")


@router.post("/channels/{channel_id}/deliveries/{delivery_id}/retry")
def retry(visit: InProject, channel_id: RowId, delivery_id: RowId) -> Response:
    outbox.send_again(visit.runtime, visit.project, channel_id, delivery_id)
    return visit.done("The message is in the queue again.", visit.links.to("alerts"))
