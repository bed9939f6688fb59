"""The labeling tools. Routes, commands, pages and the recognition of exports all follow from this list."""

from typing import TYPE_CHECKING, Literal

from kappawatch.connectors import doccano, mturk, prodigy
from kappawatch.connectors.argilla import connector as argilla
from kappawatch.connectors.cvat import connector as cvat
from kappawatch.connectors.label_studio import connector as label_studio
from kappawatch.connectors.langfuse import connector as langfuse
from kappawatch.files.reader import FileReader

# Exports are recognised in this order.
_ALL = (
    prodigy.CONNECTOR,
    label_studio.CONNECTOR,
    argilla.CONNECTOR,
    cvat.CONNECTOR,
    langfuse.CONNECTOR,
    mturk.CONNECTOR,
    doccano.CONNECTOR,
)

CONNECTORS = {connector.tool: connector for connector in _ALL}
FILE_READER = FileReader([export for connector in _ALL for export in connector.exports])

# Tools' names as types, from which the API and the commands take their choices.
if TYPE_CHECKING:
    SourceTool = str
    ApiTool = str
else:
    SourceTool = Literal[tuple(connector.tool for connector in _ALL if connector.api or connector.webhook)]
    ApiTool = Literal[tuple(connector.tool for connector in _ALL if connector.api)]
