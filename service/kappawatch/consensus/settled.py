"""Shows beside the raters' answers what people have settled, so that no list silently contradicts a ruling."""

from collections.abc import Sequence
from typing import Literal, cast

import numpy as np
from pydantic import Field, JsonValue

from kappawatch.consensus.final import final_labels
from kappawatch.domain.merges import Merger
from kappawatch.domain.regions import Region, scale_of
from kappawatch.scoring.queries import items
from kappawatch.scoring.queries.item_labels import NO_ITEMS, ItemLabels
from kappawatch.scoring.queries.items import Item
from kappawatch.scoring.queries.listing import Listing, Place
from kappawatch.scoring.queries.region_marks import match_wholly
from kappawatch.stats.arrays import Ints
from kappawatch.store.consensus import rulings


class ItemWithRuling(Item):
    decided_by: Literal["adjudication", "gold"] | None = Field(default=None, description="Null until it is settled.")
    ruling: JsonValue = Field(default=None, description="What settled it. This is its final label, not the majority.")
    overruled: bool = Field(default=False, description="Whether the ruling differs from the majority.")


def page(
    labels: ItemLabels, listing: Listing, after: Place, limit: int, *, whole: bool = False
) -> list[tuple[Place, ItemWithRuling]]:
    """Return some of a list's items, each with the place that the next page starts `after`."""
    places = listing.page(after, limit)
    item_ids = [place[-1] for place in places]
    return list(zip(places, show(labels, item_ids, whole=whole or listing.whole), strict=True))


def show(labels: ItemLabels, item_ids: Sequence[int], *, whole: bool = False) -> list[ItemWithRuling]:
    """Return what `items.show` does, with the rulings."""
    if labels.question is None:
        return []
    ruled = rulings.load(labels.connection, labels.question.id, item_ids)
    final = final_labels(labels.connection, labels.question, ruled.keys()) if ruled else {}
    merger = Merger(labels.question.declaration)  # only the `whole` labels keep merged categories apart

    def with_ruling(item_id: int, item: Item) -> ItemWithRuling:
        if item_id not in ruled:
            return ItemWithRuling(**vars(item))
        value = final[item_id].value
        majority = item.model_dump(include={"majority"})["majority"]
        overruled = majority is not None and not _is_same(majority, value if whole else merger.value(value), item)
        return ItemWithRuling(**vars(item), decided_by=ruled[item_id].decided_by, ruling=value, overruled=overruled)

    return list(map(with_ruling, item_ids, items.show(labels, item_ids, whole=whole)))


def _is_same(one: JsonValue, other: JsonValue, item: Item) -> bool:
    """Return whether two answers on an item are the same. Regions need only match, and a list's order is free."""
    if item.min_iou and scale_of(one) and scale_of(one) == scale_of(other):
        return match_wholly(cast("list[Region]", one), cast("list[Region]", other), item.min_iou)
    if isinstance(one, list) and isinstance(other, list):
        return all(part in other for part in one) and all(part in one for part in other)
    return one == other


def item_ids(labels: ItemLabels) -> Ints:
    """Return the ids of the items that have a ruling or gold, some perhaps twice."""
    connection, question, index = labels.connection, labels.question, labels.index
    if question is None:
        return NO_ITEMS
    if index is None:
        return np.array(rulings.settled_items(connection, question.id), dtype=np.int64)
    # Nothing in the database leads to a rater's labels, but the index does.
    gold = [rater for rater in labels.team.values() if rater.role == "gold" and not rater.excluded]
    had_gold = np.concatenate([NO_ITEMS, *(index.item_ids[index.rows_of_rater(rater.id)] for rater in gold)])
    changed = rulings.load(connection, question.id, labels.changed.tolist()) if gold else {}
    parts = had_gold[~np.isin(had_gold, labels.changed)], list(changed), rulings.adjudicated(connection, question.id)
    return np.concatenate([np.asarray(part, dtype=np.int64) for part in parts])
