"""Sentences about a rater who leaves out a category that the others pick."""

from collections.abc import Sequence
from typing import NamedTuple

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import counted, named


class Use(NamedTuple):
    """How often a rater picked a category, on the items where anyone did."""

    rater: str
    category: str
    n_items: int
    n_picked: int
    expected: float  # by an average other rater of those items
    is_recent: bool


def describe_neglect(use: Use) -> str:
    how = "has stopped picking" if use.is_recent else "hardly ever picks"
    return f"{named(use.rater)} {how} {quoted(use.category)}. {describe_use(use)}"


def describe_use(use: Use) -> str:
    items = f"{'last ' if use.is_recent else ''}{counted(use.n_items, 'shared item')}"
    return (
        f"On the {items} where anyone picked {quoted(use.category)}, {named(use.rater)} picked it "
        f"{counted(use.n_picked, 'time')}, and an average other rater {counted(round(use.expected), 'time')}."
    )


def advise(rater: str, n_missed: int) -> str:
    return (
        f"Kappa hardly shows that, since the category is uncommon. Read the {counted(n_missed, 'item')} where only "
        f"others picked it, and check that {named(rater)} knows the category and is offered it."
    )


def backed_by_gold(use: Use) -> str:
    return f"{describe_use(use)} But where only the others picked it, gold mostly sides with {named(use.rater)}."


def neglected_by(raters: Sequence[str]) -> str:
    verb = "picks" if len(raters) == 1 else "pick"
    return f"{wording.first_few([named(rater) for rater in raters])} hardly ever {verb} it where others do."
