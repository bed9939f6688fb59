"""What the admin may say of a Langfuse project's scores."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field

from kappawatch.connectors.options import ToolOptions
from kappawatch.connectors.payloads import ToolDict, ToolList
from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Name
from kappawatch.domain.values import as_number

_EXAMPLE = "no < 0.5 <= yes"


class Cutoffs(NamedTuple):
    """Turns a number into a category. A number that equals a cut-off takes the category above it."""

    categories: list[str]
    bounds: list[float]  # between them

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the cut-offs in a text such as `bad < 0.3 <= fair < 0.7 <= good`."""
        parts = [part.strip() for part in re.split(r"<([^<]*)(?:<=|≤)", text)]
        categories = parts[::2]
        bounds = [number for part in parts[1::2] if (number := as_number(part)) is not None]
        are_names = all(name and "<" not in name for name in categories)
        if not bounds or len(bounds) != len(categories) - 1 or not are_names:
            raise InvalidInputError(f'write categories and cut-offs in turn, as in "{_EXAMPLE}"')
        if any(lower >= upper for lower, upper in pairwise(bounds)):
            raise InvalidInputError("each cut-off must be higher than the one before it")
        return cls(categories, bounds)

    def category_of(self, number: float) -> str:
        return self.categories[bisect_right(self.bounds, number)]


def _check_cutoffs(text: str) -> str:
    Cutoffs.parse(text)
    return text


class LangfuseOptions(ToolOptions):
    questions: ToolDict[Name, Name] = Field(
        default={},
        max_length=limits.QUESTIONS,
        title="Score names and their questions",
        description="One to a line. Several score names may share a question. Any other is a question of its own.",
        examples=[{"helpful-1": "helpful", "helpful-2": "helpful", "helpful-judge": "helpful"}],
    )
    cutoffs: ToolDict[Name, Annotated[Name, AfterValidator(_check_cutoffs)]] = Field(
        default={},
        max_length=limits.QUESTIONS,
        title="Cut-offs for judges’ numbers",
        description="One score name to a line, with the people’s categories from the lowest number to the highest.",
        examples=[{"helpful-judge": _EXAMPLE}],
    )
    join_on_trace: ToolList[Name] = Field(
        default=[],
        max_length=limits.QUESTIONS,
        title="Scores to join on the trace",
        description="Score names, one to a line. Their scores on an observation count for its whole trace.",
    )
    api_scores: ToolList[Name] = Field(
        default=[],
        max_length=50,  # they are sent in one address
        title="API scores to read",
        description="Score names, one to a line. Each is read as a model. Other scores sent by API are left out.",
    )
    calls_per_minute: int = Field(
        default=20,
        ge=10,
        le=1_000,
        title="Calls a minute",
        description="At most. Langfuse’s smallest plan allows an organization 30, and a self-hosted one has no limit.",
    )
    keep_after_days: int | None = Field(
        default=None,
        ge=1,
        le=10_000,
        title="Keep old labels after (days)",
        description="A score of this age that disappears keeps its label. By default, if Langfuse has let it expire.",
    )
