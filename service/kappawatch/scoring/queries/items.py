"""Items with everyone's label: the ones that raters disagree on, and each one's majority."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.events import Role
from kappawatch.domain.fields import Name, Text
from kappawatch.domain.policy import Window
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.queries.comparison import shared_labels
from kappawatch.scoring.results import AnswerValue
from kappawatch.scoring.verdicts.window import WindowVerdicts
from kappawatch.stats.arrays import Bools, Floats, Ints, keys_of
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import float_or_none
from kappawatch.store.labels import ids
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question


class ItemFilter(BaseModel):
    """Give one of: `rater`; `a` and `b`; `category`. The other fields narrow those."""

    model_config = ConfigDict(frozen=True)

    rater: Name | None = Field(default=None, description="Items on which someone differs from this rater.")
    against_gold: bool = Field(default=False, description="With `rater`: differs from gold, not from the humans.")
    picks: Text | None = Field(default=None, description="With `rater`: their answer.")
    others_pick: Text | None = Field(default=None, description="With `rater`: the others' commonest answer instead.")
    misses: Text | None = Field(default=None, description="With `rater`: an uncommon category that only others chose.")
    a: Name | None = Field(default=None, description="With `b`: items on which these two differ.")
    b: Name | None = None
    a_value: Text | None = Field(default=None, description="With `b_value`: one cell of their confusion matrix.")
    b_value: Text | None = None
    category: Text | None = Field(default=None, description="Items on which only some chose it.")
    confused_with: Text | None = Field(default=None, description="With `category`: and some chose this.")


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


@dataclass(frozen=True)
class ItemListing:
    """Item codes in the order in which they are listed."""

    source: QuestionLabels
    is_scored: Bools  # a mask of the labels
    disagreement: Floats  # by item code; NaN with fewer than two scored labels
    codes: Ints

    @cached_property
    def _is_vote(self) -> Bools:
        return self.source.votes

    @cached_property
    def _majorities(self) -> stats.ItemDisagreement:
        return self.source.all.where(self._is_vote).majorities()

    def __len__(self) -> int:
        return len(self.codes)

    def page(self, connection: Connection, after: tuple[int, ...], limit: int) -> list[tuple[tuple[int, ...], Item]]:
        """Return some of the items, each with the place that the next page starts `after`."""
        labels, item_ids = self.source.all, self.source.item_ids
        start = after[0] if after else 0
        codes = self.codes[start : start + limit]
        by_item: dict[int, list[ItemLabel]] = {code: [] for code in codes.tolist()}
        shown = np.flatnonzero(np.isin(labels.item, codes))
        for label in shown[np.argsort(labels.rater[shown], kind="stable")].tolist():
            by_item[int(labels.item[label])].append(self._label(label))
        details = ids.items_by_id(connection, item_ids[codes].tolist())
        return [
            ((position,), self._item(code, details[int(item_ids[code])], given))
            for position, (code, given) in enumerate(by_item.items(), start + 1)
        ]

    def _label(self, index: int) -> ItemLabel:
        labels = self.source.all
        rater = self.source.raters[labels.rater[index]]
        return ItemLabel(
            rater=rater.name,
            display_name=rater.display_name,
            role=rater.role,
            value=labels.value_of(labels.answer[index]),
            scored=bool(self.is_scored[index]),
            votes=bool(self._is_vote[index]),
        )

    def _item(self, code: int, details: tuple[str, str | None, str | None], given: list[ItemLabel]) -> Item:
        name, url, text = details
        item = partial(Item, item=name, url=url, text=text, labels=given, template=self.source.kind.item_template)
        if not any(label.votes for label in given):
            return item(disagreement=None, majority=None, support=0, n_labels=0, tied=False)
        found = self._majorities
        row = int(np.searchsorted(found.item, code))
        return item(
            disagreement=float_or_none(self.disagreement[code]),
            majority=None if found.tied[row] else self.source.all.value_of(found.majority[row]),
            support=int(found.support[row]),
            n_labels=int(found.n_labels[row]),
            tied=bool(found.tied[row]),
        )


def majority(connection: Connection, project: Project, question: Question | None) -> ItemListing:
    """List every item that has a vote, in the order in which the items were first seen, whatever starts scoring."""
    source = load_labels(connection, project, question)
    is_scored = select(source).mask
    if source.start:
        scored_keys = _label_keys(source)[is_scored]
        source = load_labels(connection, project, question, whole=True)
        is_scored = np.isin(_label_keys(source), scored_keys)
    codes = np.unique(source.all.item[source.votes])
    disagreement = _disagreement(ScoredLabels.of(source, is_scored))
    return ItemListing(source, is_scored, disagreement, codes[np.argsort(source.item_ids[codes])])


def _label_keys(source: QuestionLabels) -> Ints:
    """Return a key for each label that is the same however the question was loaded."""
    return keys_of(source.item_ids[source.all.item], source.all.rater, len(source.raters))


def disagreements(source: QuestionLabels, window: Window, only: ItemFilter) -> ItemListing:
    """List the disputed items that pass the filter: the most disputed first, and among equals the latest."""
    _check(only)
    scored = select(source)
    verdicts = WindowVerdicts(WindowLabels(scored, window))
    by_item = _disagreement(scored)
    disagreement = np.nan_to_num(by_item)
    if only.rater is not None:
        codes = _of_rater(verdicts, only.rater, only)
    elif only.category is not None:
        codes = _of_category(verdicts, only.category, only.confused_with)
    else:
        codes = _of_pair(source, only.a, only.b, only) if only.a and only.b else np.flatnonzero(disagreement > 0)
        codes = codes[codes >= verdicts.window.first_item]
    return ItemListing(source, scored.mask, by_item, codes[np.lexsort((-codes, -disagreement[codes]))])


def _disagreement(scored: ScoredLabels) -> Floats:
    """Return the disagreement by item code, with NaN where an item is not pairable."""
    by_item = np.full(scored.source.n_items, np.nan)
    by_item[scored.pairable.pairable_items] = scored.pairable.measure_items()
    return by_item


def _check(only: ItemFilter) -> None:
    given = set(only.model_dump(exclude_defaults=True))
    forms = [
        ({"rater"}, {"against_gold", "picks", "others_pick"}),
        ({"rater", "misses"}, set()),
        ({"a", "b"}, {"a_value", "b_value"}),
        ({"category"}, {"confused_with"}),
    ]
    if given and not any(needed <= given <= needed | optional for needed, optional in forms):
        raise InvalidInputError(
            "Filter by rater (with against_gold, picks, others_pick, or with misses), by a and b (with a_value, "
            "b_value), or by category (with confused_with)."
        )


def _of_rater(verdicts: WindowVerdicts, name: str, only: ItemFilter) -> Ints:
    code = verdicts.source.code_of(name)
    if only.misses is not None:
        index = verdicts.neglect.find([name, only.misses])
        return np.zeros(0, dtype=np.int64) if index is None else verdicts.neglect.missed_items(index)
    subjects = verdicts.against_gold_of(code) if only.against_gold else verdicts.against_humans_of(code)
    own, others = subjects.sides(code)
    own = _giving(own, only.picks)
    if only.others_pick is None:
        mine, theirs = _on_shared_items(own, others, verdicts.source.n_items)
        return np.unique(others.item[theirs[own.differ(own.answer[mine], others.answer[theirs])]])
    answer = own.find_answer(only.others_pick)
    return own.item[:0] if answer is None else own.items_overruled_by(others, answer)


def _of_pair(source: QuestionLabels, a: str, b: str, only: ItemFilter) -> Ints:
    codes = [source.code_of(a), source.code_of(b)]
    labels = shared_labels(source, codes).pairable
    first = _giving(labels.where(labels.rater == codes[0]), only.a_value)
    second = _giving(labels.where(labels.rater == codes[1]), only.b_value)
    of_first, of_second = _on_shared_items(first, second, source.n_items)
    items = second.item[of_second]
    if only.a_value is not None and only.b_value is not None:  # a cell on the diagonal is listed when asked for
        return items
    return items[labels.differ(first.answer[of_first], second.answer[of_second])]


def _giving(labels: LabelSet, name: str | None) -> LabelSet:
    """Return the labels that give the answer with this name, or with None all."""
    if name is None:
        return labels
    answer = labels.find_answer(name)
    return labels.where(np.zeros(len(labels), dtype=bool) if answer is None else labels.answer == answer)


def _on_shared_items(own: LabelSet, others: LabelSet, n_items: int) -> tuple[Ints, Ints]:
    """Return the indices of one rater's label and of another label, for each two that are on the same item."""
    label_on_item = np.full(n_items, -1)
    label_on_item[own.item] = np.arange(len(own))
    faced = label_on_item[others.item]
    is_shared = faced >= 0
    return faced[is_shared], np.flatnonzero(is_shared)


def _of_category(verdicts: WindowVerdicts, category: str, confused_with: str | None) -> Ints:
    labels, n_items = verdicts.scored.pairable, verdicts.source.n_items
    if verdicts.source.all.categories.find(category) is None:
        raise NotFoundError(f'This question has no category "{category}".')

    def votes_for(name: str) -> Ints:
        index = labels.categories.find(name)
        if index is None:
            return np.zeros(n_items, dtype=np.int64)
        return np.bincount(labels.item[labels.categories.labels_choosing(index)], minlength=n_items)

    votes = votes_for(category)
    is_wanted = (votes > 0) & (votes < np.bincount(labels.item, minlength=n_items))
    if confused_with is not None:
        is_wanted &= votes_for(confused_with) > 0
    codes = np.flatnonzero(is_wanted)
    index = labels.categories.find(category)
    return codes if index is None else codes[codes >= verdicts.categories.first_item[index]]
