"""Where labels come from: files, labeling tools and programs."""

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.api.bodies import NewSource
from kappawatch.api.paging import RowId
from kappawatch.connectors.registry import CONNECTORS, SourceTool
from kappawatch.dashboard import forms, option_forms
from kappawatch.dashboard.access import AdminRoute, ManageRoute, page_router
from kappawatch.dashboard.forms import Fields
from kappawatch.dashboard.sessions import Notice
from kappawatch.dashboard.visits import InProject
from kappawatch.domain import clock, limits
from kappawatch.domain.attributes import as_attribute_name
from kappawatch.domain.errors import InvalidInputError
from kappawatch.intake import connections
from kappawatch.intake.imports import account, importer
from kappawatch.store.imports import imports
from kappawatch.store.labels import item_attributes
from kappawatch.store.tools.sources import Source

router = page_router(ManageRoute, PROJECT)
admin_router = page_router(AdminRoute, PROJECT)

_LABELS = {
    "text_field": "Field with the items’ text",
    "attribute_fields": "Fields to slice by",
    "remote_id": "Id of the project",
}


class ToolToConnect(NewSource):
    tool: SourceTool


@router.get("/sources")
def sources_page(visit: InProject) -> Response:
    with visit.runtime.database.read() as connection:
        attributes = item_attributes.names(connection, visit.project.id)
    return visit.page(
        "sources.html",
        unfound_fields={source.id: _unfound_fields(source, attributes) for source in visit.health.sources},
        address=f"{visit.runtime.public_url()}/api/v1/projects/{visit.project.slug}",
        tools_with_api=[(each.tool, each.title) for each in CONNECTORS.values() if each.api],
        option_fields=option_forms.fields_of,
        upload_bytes=limits.UPLOAD_BYTES,
    )


def _unfound_fields(source: Source, attributes: list[str]) -> list[str]:
    """Return the fields to slice by that have given no item a value."""
    return [name for name in source.attribute_fields if as_attribute_name(name) not in attributes]


@router.post("/imports/{import_id}/undo")
def undo_import(visit: InProject, import_id: RowId) -> Response:
    undone = importer.take_back(visit.runtime.database, visit.project.id, import_id, visit.caller.name)
    text, *details = account.of_undo(undone)
    return visit.done(Notice(text=text, details=details), visit.links.to("sources"))


@router.post("/imports/{import_id}/forget")
def forget_import(visit: InProject, import_id: RowId) -> Response:
    with visit.runtime.database.write() as connection:
        imports.remove(connection, visit.project.id, import_id, clock.now())
    return visit.done("The import is forgotten. The labels that it wrote stay.", visit.links.to("sources"))


@admin_router.post("/sources")
def connect(visit: InProject, fields: Fields) -> Response:
    common = {name: value for name, value in fields.items() if "." not in name}  # the others are tools' options
    new = forms.parse(
        ToolToConnect, forms.filled(common | {"attribute_fields": _named_fields(fields) or None}), _LABELS
    )
    if not (new.url and new.token) and not (new.remote_id and new.secret):
        raise InvalidInputError("Fill in the address and the API token, or the id and the webhook’s secret.")
    new.options = forms.filled(option_forms.parse(new.tool, fields))
    connected = connections.connect_and_backfill(visit.runtime, visit.project.slug, **new.model_dump())
    outlook = "Its labels are being fetched." if connected.source.url else "Its webhooks are accepted from now on."
    notice = Notice(text=f"Connected to {CONNECTORS[new.tool].title}. {outlook}")
    if connected.event_arrived is False:
        notice.details = [
            f"No test event arrived at {connected.webhook_url}. If the tool cannot reach that address, set "
            "KAPPAWATCH_PUBLIC_URL to one that it can, and connect again. Until then new labels come a little later."
        ]
    # A source's notes stand on the Sources page.
    return visit.done(notice, visit.links.to("sources") if connected.source.notes else visit.links.to())


@admin_router.post("/sources/{tool}/options")
def change_options(visit: InProject, tool: SourceTool, fields: Fields) -> Response:
    connections.change_options(visit.runtime, visit.project.slug, tool, option_forms.parse(tool, fields))
    return visit.done("Saved. All labels will be fetched again, and read in this way.", visit.links.to("sources"))


@admin_router.post("/sources/{tool}/attributes")
def name_attribute_fields(visit: InProject, tool: SourceTool, fields: Fields) -> Response:
    names = forms.parse(NewSource, {"attribute_fields": _named_fields(fields)}, _LABELS).attribute_fields or []
    source = connections.name_attribute_fields(visit.runtime, visit.project.slug, tool, names)
    outlook = "Every task will be fetched again." if source.url else "It holds for the tasks of later webhooks."
    return visit.done(f"Saved. {outlook}", visit.links.to("sources"))


def _named_fields(fields: Fields) -> list[str]:
    return forms.lines((fields.get("attribute_fields") or "").replace(",", "\n"))


@router.post("/sources/{tool}/reconcile")
def reconcile(visit: InProject, tool: SourceTool) -> Response:
    connections.reconcile_soon(visit.runtime, visit.project.id, tool)
    return visit.done("Every task will be fetched again in a few seconds.", visit.links.to("sources"))


@admin_router.post("/sources/{tool}/disconnect")
def disconnect(visit: InProject, tool: SourceTool) -> Response:
    connections.disconnect_tool(visit.runtime, visit.project.id, tool)
    return visit.done(f"{CONNECTORS[tool].title} is disconnected. Its labels stay.", visit.links.to("sources"))
