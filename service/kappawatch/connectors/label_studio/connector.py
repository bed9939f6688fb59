"""Label Studio's entry in the registry."""

from kappawatch.connectors.base import Connector, ToolWebhook
from kappawatch.connectors.label_studio import export_files, webhook
from kappawatch.connectors.label_studio.api import LabelStudioApi
from kappawatch.files.exports import ExportFormat
from kappawatch.files.tables import Records, Table

CONNECTOR = Connector(
    tool="label-studio",
    title="Label Studio",
    webhook=ToolWebhook(webhook.read, example={"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 7}]}),
    api=LabelStudioApi,
    exports=[
        ExportFormat("label-studio-json", Records, export_files.read_exports, export_files.guess_exports),
        ExportFormat("label-studio-table", Table, export_files.read_exports, export_files.guess_exports),
    ],
)
