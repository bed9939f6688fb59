"""Items with everyone's label: the ones that raters disagree on, and each one's majority."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from kappawatch.domain.attributes import Slice
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.events import Role
from kappawatch.domain.policy import Window
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.queries import choices, item_filters
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_index import DIFFERS, RECENT, ItemIndex, voted_items
from kappawatch.scoring.queries.item_labels import NO_ITEMS, ItemLabels, LoadedItems
from kappawatch.scoring.queries.listing import Listing, in_steps, keys_of_items
from kappawatch.scoring.results import AnswerValue
from kappawatch.stats.arrays import Bools, Ints, keys_of
from kappawatch.stats.estimates import float_or_none
from kappawatch.store import alert_items
from kappawatch.store.labels import ids, item_attributes
from kappawatch.store.labels.ids import StoredItem


class ItemLabel(BaseModel):
    rater: str = Field(examples=["ana"])
    display_name: str | None
    role: Role
    value: AnswerValue = Field(examples=["neutral"])
    scored: bool = Field(description="Whether it counts in the project's scores.")
    votes: bool = Field(description="Whether it counts in the majority, as a tie-break does too.")


class Item(BaseModel):
    item: str = Field(examples=["review-17"])
    url: str | None
    text: str | None
    disagreement: float | None = Field(description="The mean distance between two of its scored labels, from 0 to 1.")
    majority: AnswerValue | None = Field(description="The most common vote. Null for a tie.")
    support: int = Field(description="How many chose the most common answer.")
    n_labels: int = Field(description="How many labels vote.")
    tied: bool
    labels: list[ItemLabel]
    template: SkipJsonSchema[str] = Field(default="", exclude=True)  # by which its kind shows it on a page
    min_iou: SkipJsonSchema[float | None] = Field(default=None, exclude=True)  # at which that page matches regions
    declaration: SkipJsonSchema[Declaration | None] = Field(default=None, exclude=True)  # by which it orders answers


def majority(labels: ItemLabels, where: Slice | None = None) -> Listing:
    """List every item that has a vote, in the order in which the items were first seen, whatever starts scoring."""
    stored = NO_ITEMS if labels.index is None else labels.index.voted
    listing = Listing(keys_of_items(stored, is_sorted=True))
    if labels.index is None or len(labels.changed):
        voted = voted_items(labels.load(labels.changed, whole=True).scored)
        if labels.index:
            voted = voted[np.isin(voted, labels.changed)]
        listing = listing.without(labels.changed).merged(keys_of_items(voted, is_sorted=True))
    return within(labels, listing, where)


def disagreements(labels: ItemLabels, window: Window, only: ItemFilter) -> Listing:
    """List the disputed items that pass the filter: the most disputed first, and among equals the latest."""
    only.check()
    if only.alert and only.sent:
        return _sent(labels, only.alert, only.sent)
    if window == "recent" and only.in_slice and only == ItemFilter(where=only.where):
        return _recent_in_slice(labels, only.in_slice)
    if only.rater is not None and only.outvoted:
        return within(labels, _outvoted(deciding(labels, window, only), window, only.rater), only.in_slice)
    listing = _from_index(labels, labels.index, only) if labels.index and window == "all" else None
    if listing is None:
        loaded = deciding(labels, window, only)
        listing = Listing(loaded.keys_of(item_filters.matching(loaded, window, only)), descending=True)
    return within(labels, listing, only.in_slice)


def _sent(labels: ItemLabels, alert_id: int, list_id: int) -> Listing:
    """List the items that a message meant, in their order of that time, as far as they still have labels."""
    connection, question = labels.connection, labels.question
    sent = alert_items.find(connection, question.id, alert_id, list_id) if question else None
    if question is None or sent is None:
        raise NotFoundError("The items of that message are no longer kept.")
    there = alert_items.still_there(connection, question.id, sent)
    item_ids = np.array(sent.item_ids, dtype=np.int64)
    # A marker that has since come to start scoring must not hide them.
    source = labels.load(np.array(sorted(there), dtype=np.int64), whole=True).scored.source
    is_left = np.isin(item_ids, list(there)) & np.isin(item_ids, source.item_ids[source.all.item])
    return Listing(keys_of_items(item_ids, np.arange(len(item_ids))), whole=True).where(is_left)


def _outvoted(loaded: LoadedItems, window: Window, rater: str) -> Listing:
    """List the items on which a rater differs from the majority: the clearest first, and among equals the latest."""
    codes, clarity = item_filters.outvoted(loaded, window, rater)
    source = loaded.scored.source
    return Listing(keys_of_items(source.item_ids[codes], in_steps(clarity), source.item_time[codes]), descending=True)


def _recent_in_slice(labels: ItemLabels, where: Slice) -> Listing:
    """List the disputed items among a slice's own latest, which its recent score rests on."""
    members = item_attributes.item_ids_in(labels.connection, labels.project.id, where)
    loaded = labels.load(members)
    timed = loaded.scored.timed_items
    own = timed[np.isin(loaded.scored.source.item_ids[timed], members)]
    latest = own[-WindowLabels(loaded.scored, "recent").size :]
    return Listing(loaded.keys_of(latest[loaded.disagreement[latest] > 0]), descending=True)


def within(labels: ItemLabels, listing: Listing, where: Slice | None) -> Listing:
    """Return the part of a list that is in a slice, or with None all of it."""
    if where is None:
        return listing
    members = item_attributes.item_ids_in(labels.connection, labels.project.id, where)
    return listing.where(np.isin(listing.item_ids, members))


def _from_index(labels: ItemLabels, index: ItemIndex, only: ItemFilter) -> Listing | None:
    """Return a list over all labels as the index has it, with the changed items anew, or None if it has no such."""
    given = only.model_dump(exclude_defaults=True, exclude={"where"})
    if not given:
        stored = index.disputed
    elif set(given) == {"rater"} and (rater := labels.human(given["rater"])):
        stored = index.keys[index.rows_of_rater(rater.id, DIFFERS)]
    elif only.category is not None and labels.has_indexed_categories and _is_listed_by_index(labels, only):
        columns = item_filters.columns_of(labels.load_rows().scored, only.category, only.confused_with)
        if columns is None:
            return None
        stored = index.keys[choices.split_over(index.choices, *columns)]
    else:
        return None
    listing = Listing(stored, descending=True)
    if not len(labels.changed):
        return listing
    loaded = labels.load_rows()
    codes = item_filters.matching(loaded, "all", only)
    changed = codes[np.isin(loaded.scored.source.item_ids[codes], labels.changed)]
    return listing.without(labels.changed).merged(loaded.keys_of(changed))


def _is_listed_by_index(labels: ItemLabels, only: ItemFilter) -> bool:
    """Return whether the index alone tells which items pass a filter by category. It knows no causes or swaps."""
    categories = labels.load_rows().scored.pairable.categories
    knows_mix_ups = categories.are_rivals and not categories.are_combined
    return not only.cause and (knows_mix_ups or only.confused_with is None)


def deciding(labels: ItemLabels, window: Window, only: ItemFilter) -> LoadedItems:
    """Load all items that may pass a filter, and those that mark out its window."""
    rows = labels.index and _deciding_rows(labels, labels.index, window, only)
    return labels.load_rows(*rows) if rows else labels.load(None)


def _deciding_rows(labels: ItemLabels, index: ItemIndex, window: Window, only: ItemFilter) -> list[Ints] | None:
    is_recent = window == "recent"
    if only.team_a is not None:
        return None
    if only.rater is not None:
        rows = _rows_of_rater(labels, index, only.rater, window, only)
        return None if rows is None else [rows]
    if only.category is not None:
        if not labels.has_indexed_categories:
            return None
        if is_recent:
            return [index.recent_by_category]
        columns = item_filters.columns_of(labels.load_rows().scored, only.category, None)
        if columns is None or _is_listed_by_index(labels, only):
            return [NO_ITEMS]
        return [choices.split_over(index.choices, *columns)]
    if only.a and only.b:
        return _rows_of_pair(labels, index, only.a, only.b, window)
    return [index.recent] if is_recent else None


def _rows_of_pair(labels: ItemLabels, index: ItemIndex, a: str, b: str, window: Window) -> list[Ints]:
    if window == "all":
        return [labels.rows_shared_by(a, b)]
    first, second = labels.human(a), labels.human(b)
    if first and second:
        return [index.rows_of_rater(first.id, RECENT), index.rows_of_rater(second.id, RECENT)]
    return [index.recent, labels.rows_shared_by(a, b)]


def _rows_of_rater(labels: ItemLabels, index: ItemIndex, name: str, window: Window, only: ItemFilter) -> Ints | None:
    if only.misses is not None:  # it takes all labels to tell which categories are uncommon
        return None
    if only.against_gold:
        if index.facts.precedents.gold_on_disputes:  # and to thin those to a fair sample
            return None
        with_gold = [index.rows_of_rater(rater.id) for rater in labels.team.values() if rater.role == "gold"]
        return np.intersect1d(labels.rows_shared_by(name), np.concatenate([NO_ITEMS, *with_gold]))
    human = labels.human(name)
    if human and window == "recent":
        return index.rows_of_rater(human.id, RECENT)
    if human and (only.outvoted or only.picks is not None or only.others_pick is not None):
        return index.rows_of_rater(human.id, DIFFERS)
    return labels.rows_shared_by(name)


def show(labels: ItemLabels, item_ids: Sequence[int], *, whole: bool = False) -> list[Item]:
    """Return the items with these ids. Labels from before a marker that starts scoring come only in the `whole`."""
    if not item_ids:
        return []
    wanted = np.array(item_ids, dtype=np.int64)
    loaded = labels.load(wanted)
    scored = loaded.scored
    source = labels.load(wanted, whole=True).scored.source if whole else scored.source
    is_shown = np.isin(source.item_ids, wanted)[source.all.item]
    is_vote = source.votes & is_shown
    is_scored = (
        scored.mask[is_shown] if source is scored.source else _among(source, is_shown, scored.source, scored.mask)
    )

    given = defaultdict(list)
    for item_id, label in _labels(source, is_shown, is_scored, is_vote):
        given[item_id].append(label)
    majorities = source.all.where(is_vote).majorities()
    row_of = {item_id: row for row, item_id in enumerate(source.item_ids[majorities.item].tolist())}
    codes = np.flatnonzero(np.isin(scored.source.item_ids, wanted))
    disagreement = dict(zip(scored.source.item_ids[codes].tolist(), loaded.disagreement[codes].tolist(), strict=True))

    def item(item_id: int, stored: StoredItem) -> Item:
        described = partial(
            Item,
            item=stored.name,
            url=stored.url,
            text=stored.text,
            labels=given[item_id],
            template=source.kind.item_template,
            min_iou=source.all.min_iou,
            declaration=source.question.declaration,
        )
        row = row_of.get(item_id)
        if row is None:
            return described(disagreement=None, majority=None, support=0, n_labels=0, tied=False)
        return described(
            disagreement=float_or_none(disagreement.get(item_id, np.nan)),
            majority=None if majorities.tied[row] else source.all.value_of(majorities.majority[row]),
            support=int(majorities.support[row]),
            n_labels=int(majorities.n_labels[row]),
            tied=bool(majorities.tied[row]),
        )

    details = ids.items_by_id(labels.connection, item_ids)
    return [item(item_id, details[item_id]) for item_id in item_ids]


def _labels(
    source: QuestionLabels, is_shown: Bools, is_scored: Bools, is_vote: Bools
) -> Iterator[tuple[int, ItemLabel]]:
    """Yield the shown labels by rater, each with its item's id. `is_scored` is a mask of those alone."""
    labels = source.all.where(is_shown)
    columns = source.item_ids[labels.item], labels.rater, labels.answer, is_scored, is_vote[is_shown]
    by_rater = np.argsort(labels.rater, kind="stable")
    for item_id, code, answer, scored, votes in zip(*(column[by_rater].tolist() for column in columns), strict=True):
        rater = source.raters[code]
        value = labels.value_of(answer)
        yield (
            item_id,
            ItemLabel(
                rater=rater.name,
                display_name=rater.display_name,
                role=rater.role,
                value=value,
                scored=scored,
                votes=votes,
            ),
        )


def _among(source: QuestionLabels, mask: Bools, other: QuestionLabels, others_mask: Bools) -> Bools:
    """Return for each label in a mask whether it is in a mask of the same question's labels, loaded another way."""

    def label_keys(loaded: QuestionLabels, wanted: Bools) -> Ints:
        return keys_of(loaded.item_ids[loaded.all.item[wanted]], loaded.all.rater[wanted], len(loaded.raters))

    return np.isin(label_keys(source, mask), label_keys(other, others_mask))
