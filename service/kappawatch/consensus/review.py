"""One turn in the review queue: the item to settle next, and the answers to choose from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import JsonValue

from kappawatch.consensus import settled
from kappawatch.consensus.final import final_labels
from kappawatch.consensus.settled import ItemWithRuling
from kappawatch.domain.declaration import REGION_SCALES, ScaleName
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.items import ItemLabel
from kappawatch.scoring.queries.listing import Listing, Place

_CANDIDATES = 100  # far more than people who review at once
_MERGED = "Merged"
_KEYED = 9  # so many categories each have a key of their own
_LISTED = 200  # categories that a form offers


@dataclass(frozen=True)
class OfferedAnswer:
    value: JsonValue
    raters: list[str]  # whose answer it is
    n_votes: int
    is_consensus: bool


@dataclass(frozen=True)
class Turn:
    place: Place
    item: ItemWithRuling
    scale: ScaleName
    choices: list[OfferedAnswer]
    categories: list[str]  # of which another answer can be made

    @property
    def has_regions(self) -> bool:
        return self.scale in REGION_SCALES


def next_turn(
    labels: ItemLabels, queue: Listing, after: Place, take_first: Callable[[Sequence[int]], int | None]
) -> Turn | None:
    """Return the turn of the item that `take_first` picks among the next in the queue, or None if it picks none."""
    place_of = {place[-1]: place for place in queue.page(after, _CANDIDATES)}
    if not place_of or labels.question is None:
        return None
    source = labels.load(np.array(list(place_of)), whole=True).scored.source
    final = final_labels(labels.connection, labels.question, place_of)
    labelled = set(source.item_ids.tolist())  # the queue may be older than a retraction
    item_id = take_first([each for each in place_of if each in labelled and each in final])
    if item_id is None:
        return None
    (item,) = settled.show(labels, [item_id], whole=True)
    answers, consensus = source.all, final[item_id].value
    categories = answers.categories
    is_listed = not categories.are_continuous and len(categories.names) <= _LISTED
    choices = _choices(item, consensus, answers)
    if answers.scale_name in REGION_SCALES:  # merged regions may be nobody's, and must be seen to be chosen
        merged = {"rater": _MERGED, "display_name": None, "role": "model", "scored": True, "votes": False}
        item.labels.insert(0, ItemLabel.model_validate(merged | {"value": consensus}))
    return Turn(place_of[item_id], item, answers.scale_name, choices, categories.names if is_listed else [])


def _choices(item: ItemWithRuling, consensus: JsonValue, answers: LabelSet) -> list[OfferedAnswer]:
    """Return the answers to offer. A few categories keep their order, so that each has the same key on every item."""
    given = item.model_dump(mode="json", include={"labels"})["labels"]

    def choice(value: JsonValue) -> OfferedAnswer:
        same = [label for label in given if label["value"] == value]
        n_votes = sum(1 for label in same if label["votes"])
        return OfferedAnswer(value, [label["rater"] for label in same], n_votes, is_consensus=value == consensus)

    names = answers.categories.names
    has_few = answers.diagnostics.answers_recur and len(names) <= _KEYED
    values: list[JsonValue] = [*names] if has_few else []
    answered = [label["value"] for label in given]
    for value in (consensus, *sorted(answered, key=answered.count, reverse=True)):
        if value not in values:
            values.append(value)
    if (declaration := item.declaration) and declaration.ordered:
        values.sort(key=lambda value: declaration.place_of(str(value)))
    return list(map(choice, values))
