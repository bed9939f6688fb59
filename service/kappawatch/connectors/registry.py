"""The tools that can be connected."""

from kappawatch.connectors.argilla.api import Argilla
from kappawatch.connectors.label_studio.api import LabelStudio
from kappawatch.connectors.tool_api import ToolApi
from kappawatch.domain.annotations import Tool

TOOLS: dict[Tool, type[ToolApi]] = {"label-studio": LabelStudio, "argilla": Argilla}
