"""CVAT's entry in the registry."""

from kappawatch.connectors.base import Connector, Signature, ToolWebhook
from kappawatch.connectors.cvat import webhook
from kappawatch.connectors.cvat.api import CvatApi
from kappawatch.connectors.cvat.client import project_name, remote_id

_SIGNATURE = Signature(
    verify=webhook.is_signed,
    header=webhook.SIGNATURE_HEADER,
    scheme="cvatSignature",
    description="`sha256=`, and then the body's HMAC-SHA256 in hexadecimal.",
    check_secret=webhook.check_secret,
    check_remote_id=remote_id,
)

CONNECTOR = Connector(
    tool="cvat",
    title="CVAT",
    project_word="project or task",
    project_name=project_name,
    webhook=ToolWebhook(webhook.read, example={"event": "ping"}, signature=_SIGNATURE),
    api=CvatApi,
)
