"""The list of final labels, and the review queue."""

import numpy as np
from pydantic import BaseModel, Field, JsonValue

from kappawatch.consensus import latest_fits, settled
from kappawatch.consensus.final import DecidedBy, FinalLabel, final_labels
from kappawatch.domain.attributes import Slice
from kappawatch.domain.policy import Window
from kappawatch.scoring.queries import items
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.listing import Keys, Listing, Place, in_steps, keys_of_items
from kappawatch.scoring.queries.remembered import Remembered
from kappawatch.stats.arrays import Ints, find
from kappawatch.store.consensus import labels as consensus_labels
from kappawatch.store.labels import ids
from kappawatch.store.projects.questions import Question

_LONGEST_STEP = 10_000  # items
_by_doubt = Remembered[Keys](8)


class FinalRow(BaseModel):
    item: str = Field(examples=["review-17"])
    value: JsonValue = Field(examples=["neutral"])
    decided_by: DecidedBy
    confidence: float = Field(description="From 0 to 1, and 1 once settled. It ranks items, and is no probability.")
    n_labels: int = Field(description="How many labels vote.")


def final(labels: ItemLabels, where: Slice | None = None) -> Listing:
    """List every item that has a vote, a ruling or gold, in the order in which the items were first seen."""
    voted, ruled = items.majority(labels), np.unique(settled.item_ids(labels))
    _, has_vote = find(voted.item_ids, ruled)
    return items.within(labels, voted.merged(keys_of_items(ruled[~has_vote])), where)


def queue(labels: ItemLabels, window: Window, only: ItemFilter) -> Listing:
    """List the disputed items that pass the filter and that nobody has settled, the most doubtful first."""
    only.check()
    if labels.question is None or labels.question.unsupported:
        return Listing(keys_of_items(np.empty(0, np.int64)))
    listing = Listing(_disputes(labels, labels.question))
    if window == "all" and only == ItemFilter(where=only.where):  # then every vote counts, scored or not
        listing = items.within(labels, listing, only.in_slice)
    else:
        wanted = items.disagreements(labels, window, only).item_ids
        listing = listing.where(np.isin(listing.item_ids, wanted))
        # A model, say, may differ from humans who all agree.
        listing = listing.merged(_keys(labels, labels.question, wanted[~np.isin(wanted, listing.item_ids)]))
    return listing.without(settled.item_ids(labels))


def _disputes(labels: ItemLabels, question: Question) -> Keys:
    """Return the keys of the items whose votes differ."""

    def read() -> Keys:
        item_ids, confidence = consensus_labels.disputes(labels.connection, question.id)
        return keys_of_items(item_ids, in_steps(confidence))

    state = latest_fits.stored_state(labels.connection, labels.project.id)
    return _by_doubt.get((labels.connection.engine, labels.project.created_at, question.id, state), read)


def _keys(labels: ItemLabels, question: Question, item_ids: Ints) -> Keys:
    """Return the keys of those of these items that have a consensus."""
    rows = consensus_labels.of_items(labels.connection, question.id, item_ids.tolist())
    confidence = np.array([row.confidence for row in rows.values()], dtype=np.float64)
    return keys_of_items(np.array(list(rows), dtype=np.int64), in_steps(confidence))


def page(labels: ItemLabels, listing: Listing, after: Place, limit: int) -> list[tuple[Place, FinalRow]]:
    """Return some of a list's final labels, each with its place. Items that the job has yet to reach are left out."""
    found: list[tuple[Place, FinalLabel]] = []
    step = limit
    while labels.question and len(found) < limit and (places := listing.page(after, step)):
        decided = final_labels(labels.connection, labels.question, [place[-1] for place in places])
        found += [(place, decided[place[-1]]) for place in places if place[-1] in decided]
        after = places[-1]
        step = min(4 * step, _LONGEST_STEP)  # before the first fit, every item is left out
    names = ids.items_by_id(labels.connection, (place[-1] for place, _ in found[:limit]))
    return [(place, FinalRow(item=names[place[-1]].name, **label._asdict())) for place, label in found[:limit]]
