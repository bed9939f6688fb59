"""What the admin can say of a CVAT project."""

from typing import Literal

from pydantic import Field

from kappawatch.connectors.options import ToolOptions

ItemNaming = Literal["task", "file"]


class CvatOptions(ToolOptions):
    items: ItemNaming = Field(
        default="task",
        title="Images are told apart by",
        description="With “file”, images of one file name in several tasks are one item. It cannot be changed later.",
    )
    trust_assignees: bool = Field(
        default=False,
        title="Trust assignees",
        description="A finished job is then its assignee’s work. Only if no job is ever assigned to its reviewer.",
    )
    count_prelabels: bool = Field(
        default=False,
        title="Count untouched pre-labels",
        description="Only if annotators upload their own work. A model’s shapes would make them seem to agree.",
    )
