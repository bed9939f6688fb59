"""Langfuse's entry in the registry."""

from kappawatch.connectors.base import Connector
from kappawatch.connectors.langfuse.api import LangfuseApi

CONNECTOR = Connector(tool="langfuse", title="Langfuse", api=LangfuseApi)
