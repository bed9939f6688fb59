"""What a report can be asked for."""

from typing import Annotated

from pydantic import BaseModel, Field

from kappawatch.domain.attributes import Where
from kappawatch.domain.fields import AnyTime, Name, Text

MOST_EXAMPLES = 50


class ReportOptions(BaseModel):
    question: Annotated[Name | None, Field(description="Only this question.")] = None
    since: Annotated[AnyTime | None, Field(description="Only labels made from this day or time on.")] = None
    until: Annotated[AnyTime | None, Field(description="Only labels made before this day or time.")] = None
    marker: Annotated[Text | None, Field(description="Only labels made since the marker with this id or note.")] = None
    where: Annotated[Where | None, Field(description="Only one slice, such as `language:ja`.")] = None
    anonymise: Annotated[bool, Field(description="Number the raters and teams in place of their names.")] = False
    examples: Annotated[
        int, Field(ge=0, le=MOST_EXAMPLES, description="How many of each question's most disputed items to show.")
    ] = 0

    @property
    def has_period(self) -> bool:
        return bool(self.since or self.until or self.marker)

    @property
    def is_partial(self) -> bool:
        """Whether the report covers only some of a question's labels."""
        return self.has_period or self.where is not None
