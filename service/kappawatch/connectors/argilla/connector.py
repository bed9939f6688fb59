"""Argilla's entry in the registry."""

from kappawatch.connectors.argilla import webhook
from kappawatch.connectors.argilla.api import ArgillaApi, dataset_id
from kappawatch.connectors.base import Connector, Signature, ToolWebhook

_SIGNATURE = Signature(
    verify=webhook.is_signed,
    header="webhook-signature",
    scheme="signature",
    description="A Standard Webhooks signature, with the headers webhook-id and webhook-timestamp.",
    check_secret=webhook.check_secret,
    check_remote_id=dataset_id,
)

CONNECTOR = Connector(
    tool="argilla",
    title="Argilla",
    project_word="dataset",
    webhook=ToolWebhook(webhook.read, example={"type": "ping", "data": {}}, signature=_SIGNATURE),
    api=ArgillaApi,
)
