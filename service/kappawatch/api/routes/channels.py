"""Channels and their deliveries."""

from kappawatch.api.access import CurrentRuntime, ProjectToAdminister, project_router
from kappawatch.api.paging import Page, Pages, Place, RowId, by_position
from kappawatch.notify import outbox
from kappawatch.notify.channels import manage
from kappawatch.notify.channels.kinds import NewChannel
from kappawatch.notify.channels.manage import Channel, ChannelChanges, CreatedChannel
from kappawatch.notify.outbox import Delivery
from kappawatch.store.deliveries import DeliveryState

router = project_router("channels")


@router.post("/channels", status_code=201)
def create_channel(runtime: CurrentRuntime, project: ProjectToAdminister, new: NewChannel) -> CreatedChannel:
    """Sends the project's alerts to a channel of the given `kind`, starting with those that are firing now."""
    return manage.add(runtime, project, new)


@router.get("/channels", response_model=Page[Channel])
def list_channels(runtime: CurrentRuntime, project: ProjectToAdminister, pages: Pages) -> object:
    return pages.reply(by_position(manage.of_project(runtime, project)))


@router.get("/channels/{channel_id}")
def get_channel(runtime: CurrentRuntime, project: ProjectToAdminister, channel_id: RowId) -> Channel:
    return manage.get(runtime, project, channel_id)


@router.patch("/channels/{channel_id}")
def change_channel(
    runtime: CurrentRuntime, project: ProjectToAdminister, channel_id: RowId, changes: ChannelChanges
) -> Channel:
    """Switches the channel's weekly digest on or off."""
    return manage.change(runtime, project, channel_id, changes)


@router.delete("/channels/{channel_id}", status_code=204)
def delete_channel(runtime: CurrentRuntime, project: ProjectToAdminister, channel_id: RowId) -> None:
    """Deletes the channel and its deliveries, sent or not."""
    manage.remove(runtime, project, channel_id)


@router.post("/channels/{channel_id}/test")
def test_channel(runtime: CurrentRuntime, project: ProjectToAdminister, channel_id: RowId) -> Delivery:
    """Sends a test message and waits for the outcome: `state` is `delivered` or `failed`, and the attempt says why."""
    return manage.send_test(runtime, project, channel_id)


@router.get("/channels/{channel_id}/deliveries", response_model=Page[Delivery])
def list_deliveries(
    runtime: CurrentRuntime,
    project: ProjectToAdminister,
    channel_id: RowId,
    pages: Pages,
    state: DeliveryState | None = None,
) -> object:
    """Newest first, each with all its attempts."""

    def fetch(after: Place, limit: int) -> list[tuple[Place, Delivery]]:
        found = outbox.history(
            runtime, project, channel_id, state=state, before=after[0] if after else None, limit=limit
        )
        return [((delivery.id,), delivery) for delivery in found]

    return pages.reply(fetch)


@router.post("/channels/{channel_id}/deliveries/{delivery_id}/retry", status_code=202)
def retry_delivery(
    runtime: CurrentRuntime, project: ProjectToAdminister, channel_id: RowId, delivery_id: RowId
) -> Delivery:
    """Queues a failed delivery again under the same message id, or ends the wait of a pending one."""
    return outbox.send_again(runtime, project, channel_id, delivery_id)
