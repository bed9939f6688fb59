"""The sample-size planner, as the API, the command and the dashboard offer it."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.domain.errors import InvalidInputError
from kappawatch.scoring.messages.scales import SCALE_WORDS
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Category, Scores
from kappawatch.store.projects.questions import Question

_COMMA_IN_A_NUMBER = re.compile(r"(?<![.\d])\d+,\d+(?![.\d])")
_SUM_TOLERANCE = 1e-6
_CURVE_CATEGORIES = 40  # each point of the curve solves for their square


class Goal(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"kappa0": 0.4, "kappa1": 0.6}]})

    kappa0: FiniteFloat = Field(description="The kappa to rule out.")
    kappa1: FiniteFloat = Field(description="The kappa that you expect.")
    alpha: FiniteFloat = Field(default=0.05, description="The test's level.")
    power: FiniteFloat = 0.8
    two_sided: bool = True
    dropout: FiniteFloat = Field(default=0, description="The share of items that will not get both labels.")


class GoalWithShares(Goal):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"marginals": [0.4, 0.5, 0.1], "kappa0": 0.4, "kappa1": 0.6}]}
    )

    marginals: Annotated[list[FiniteFloat], Field(description="Each category's share, as fractions or percentages.")]


class SamplePlan(BaseModel):
    n: int = Field(description="Items that two raters must both label.", examples=[136])
    n_with_dropout: int = Field(description="Items to start with.", examples=[136])
    marginals: list[float]


def plan(goal: Goal, marginals: list[float], names: Mapping[str, str] | None = None) -> SamplePlan:
    """Return the items needed. A refusal calls `kappa0`, `kappa1` and `marginals` by these `names`, if given."""
    if len(marginals) > limits.PLANNED_CATEGORIES:
        raise InvalidInputError(f"The planner takes at most {limits.PLANNED_CATEGORIES} categories.")
    try:
        fractions = _as_fractions(marginals)
        found = stats.sample_size(fractions, **goal.model_dump(exclude={"marginals"}))
    except stats.PlanError as error:
        raise InvalidInputError(f"{error.worded(names or {})}.") from None
    return SamplePlan(n=found.n, n_with_dropout=found.n_with_dropout, marginals=fractions)


def curve(goal: Goal, marginals: list[float]) -> list[tuple[float, int]]:
    """Return the items needed at each of several kappas around the expected one, in rising order of kappa.

    It starts at a little over half the expected gap, since the need grows without bound as the gap closes.
    """
    gap = goal.kappa1 - goal.kappa0
    steps = range(4, 15) if len(marginals) <= _CURVE_CATEGORIES else (4, 6, 9)
    points = []
    for sixths in steps:
        kappa = round(goal.kappa0 + gap * sixths / 6, 4)
        with suppress(InvalidInputError):  # a kappa that cannot be
            points.append((kappa, plan(goal.model_copy(update={"kappa1": kappa}), marginals).n))
    return sorted(points)


def parse_shares(text: str) -> list[float]:
    """Return the numbers in a typed list of shares, such as "45%, 35%, 20%". `plan` checks their sum."""
    spaced = len(re.findall(r"[^\s;%]+", text)) > 1
    if spaced and (unclear := _COMMA_IN_A_NUMBER.search(text)):
        raise InvalidInputError(
            f"{unclear[0]} could be one number or two. Write shares with a decimal point, such as 45.5, 34.5, 20."
        )
    try:
        numbers = [float(part) for part in re.findall(r"[^\s,;%]+", text)]
    except ValueError:
        raise InvalidInputError("Give each category's share as a number, such as 45, 35, 20.") from None
    if "%" in text and _sums_to(numbers, 1):
        raise InvalidInputError("Percentages must sum to 100, not 1.")
    return numbers


def check_covered(connection: Connection, question: Question | None) -> None:
    """Raise `InvalidInputError` unless the question is scored by unweighted kappa, which is all the method covers."""
    if question is None:
        return
    scored = [scores.scale for scores in published.rows(connection, question, Scores)]
    scale = question.declaration.scale or next(iter(scored), "nominal")
    if question.unsupported:
        cause = "is not scored"
    elif scale != "nominal":
        cause = f"is {SCALE_WORDS[scale].name}"
    elif isinstance(question.declaration.weights, list):
        cause = "has weights"
    else:
        return
    raise InvalidInputError(f"The planner covers only unweighted kappa on nominal questions, and this one {cause}.")


def shares_of(connection: Connection, question: Question | None) -> list[float]:
    """Return the shares of the categories that the question's raters have used."""
    check_covered(connection, question)
    counts = [row.count for row in published.rows(connection, question, Category) if row.count]
    if len(counts) < 2:
        raise InvalidInputError("The planner needs the shares of two or more categories, and the scores hold none yet.")
    return [count / sum(counts) for count in counts]


def _as_fractions(marginals: list[float]) -> list[float]:
    if _sums_to(marginals, 1):
        return marginals
    if _sums_to(marginals, 100):
        return [share / 100 for share in marginals]
    raise stats.PlanError(f"$marginals must sum to 1, or as percentages to 100, not {sum(marginals):.7g}")


def _sums_to(numbers: list[float], total: int) -> bool:
    return math.isclose(sum(numbers), total, rel_tol=_SUM_TOLERANCE)
