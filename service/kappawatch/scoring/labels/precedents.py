"""What all of a question's labels have decided, so that a few of its items can be scored as they are among all."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from kappawatch.scoring.messages.reasons import Reason


@dataclass(frozen=True)
class Precedents:
    """`selection.precedents_of` finds these."""

    witnesses: list[int]  # ids of items whose answers fix the scale: one for each category, say, or the extremes
    first_raw_values: list[int]  # ids of the oldest, which name the categories even when no label uses them
    is_second_round: bool  # whether older labels that were sent again after the marker count
    rulings: list[tuple[int, int]]  # ids of the item and the rater
    last_time: int  # of any label; later ones have not been searched for rulings
    leaves_out_tie_breaks: bool
    why_no_verdict: Reason | None
    is_team_of_two: bool
    gold_on_disputes: bool


class Excerpt(NamedTuple):
    """Some items of a question. The witnesses are loaded with them."""

    item_ids: Collection[int]
    precedents: Precedents
