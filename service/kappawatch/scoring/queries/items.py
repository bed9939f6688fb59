"""Items with everyone's label: the ones that raters disagree on, and each one's majority."""

from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.events import Role
from kappawatch.domain.fields import Name, Text
from kappawatch.domain.policy import Window
from kappawatch.scoring.labels import windows
from kappawatch.scoring.labels.question import Sheet, load
from kappawatch.scoring.labels.selection import Selection, select
from kappawatch.scoring.queries.comparison import shared_labels
from kappawatch.scoring.verdicts.subjects import Basis
from kappawatch.scoring.verdicts.window import Assessment
from kappawatch.stats.arrays import Bools, Floats, Ints, keys_of
from kappawatch.stats.caching import cached_property
from kappawatch.stats.commonest import against_commonest
from kappawatch.stats.estimates import number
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
    value: str | list[str] = Field(examples=["neutral"])
    scored: bool = Field(description="Whether it counts in the project's scores.")
    votes: bool = Field(description="Whether it counts in the majority, as a tie-break does too.")


class Item(BaseModel):
    item: str = Field(examples=["review-17"])
    url: str | None
    text: str | None
    disagreement: float | None = Field(description="The mean distance between two of its scored labels, from 0 to 1.")
    majority: str | list[str] | None = Field(description="The most common vote. Null for a tie.")
    support: int = Field(description="How many chose the most common answer.")
    n_labels: int = Field(description="How many labels vote.")
    tied: bool
    labels: list[ItemLabel]


@dataclass(frozen=True)
class Listing:
    """Item codes in the order in which they are listed."""

    sheet: Sheet
    scored: Bools  # over the sheet's labels
    disagreement: Floats  # by item code; NaN with fewer than two scored labels
    codes: Ints

    @cached_property
    def _tally(self) -> stats.ItemDisagreement:
        return stats.item_disagreement(self.sheet.ratings.where(self.sheet.votes))

    def __len__(self) -> int:
        return len(self.codes)

    def page(self, connection: Connection, after: tuple[int, ...], limit: int) -> list[tuple[tuple[int, ...], Item]]:
        sheet, votes, start = self.sheet, self.sheet.votes, after[0] if after else 0
        codes = self.codes[start : start + limit]
        by_item: dict[int, list[ItemLabel]] = {code: [] for code in codes.tolist()}
        shown = np.flatnonzero(np.isin(sheet.ratings.item, codes))
        for label in shown[np.argsort(sheet.ratings.rater[shown], kind="stable")].tolist():
            rater, value = sheet.raters[sheet.ratings.rater[label]], sheet.coding.value(sheet.ratings.category[label])
            about = {"rater": rater.name, "display_name": rater.display_name, "role": rater.role, "value": value}
            counts = {"scored": bool(self.scored[label]), "votes": bool(votes[label])}
            by_item[int(sheet.ratings.item[label])].append(ItemLabel.model_validate(about | counts))
        details = ids.items_by_id(connection, sheet.item_ids[codes].tolist())
        return [
            ((position,), self._item(code, details[int(sheet.item_ids[code])], given))
            for position, (code, given) in enumerate(by_item.items(), start + 1)
        ]

    def _item(self, code: int, details: tuple[str, str | None, str | None], given: list[ItemLabel]) -> Item:
        about = dict(zip(("item", "url", "text"), details, strict=True))
        if not any(label.votes for label in given):
            nothing = {"disagreement": None, "majority": None, "support": 0, "n_labels": 0, "tied": False}
            return Item.model_validate(about | nothing | {"labels": given})
        summary, row = self._tally, int(np.searchsorted(self._tally.item, code))
        figures = {
            "disagreement": number(self.disagreement[code]),
            "majority": None if summary.tied[row] else self.sheet.coding.value(summary.majority[row]),
            "support": int(summary.support[row]),
            "n_labels": int(summary.n_labels[row]),
            "tied": bool(summary.tied[row]),
        }
        return Item.model_validate(about | figures | {"labels": given})


def majority(connection: Connection, project: Project, question: Question | None) -> Listing:
    """List every item that has a vote, in the order in which the items were first seen, whatever starts scoring."""
    sheet = load(connection, project, question)
    whole = load(connection, project, question, whole=True) if sheet.start else sheet
    scored = select(sheet).mask
    if whole is not sheet:
        scored = np.isin(_label_keys(whole), _label_keys(sheet)[scored])
    codes = np.unique(whole.ratings.item[whole.votes])
    return Listing(whole, scored, _disagreement(whole, scored), codes[np.argsort(whole.item_ids[codes])])


def _label_keys(sheet: Sheet) -> Ints:
    """Return a key for each label that is the same in any sheet of the question."""
    return keys_of(sheet.item_ids[sheet.ratings.item], sheet.ratings.rater, len(sheet.raters))


def disagreements(sheet: Sheet, window: Window, only: ItemFilter) -> Listing:
    """The most disputed first, and among equals the latest."""
    _check(only)
    labels = select(sheet)
    assessment = Assessment(Basis(labels, window))
    by_item = _disagreement(sheet, labels.mask)
    disagreement = np.nan_to_num(by_item)
    if only.rater is not None:
        codes = _of_rater(assessment, only.rater, only)
    elif only.category is not None:
        codes = _of_category(assessment, only.category, only.confused_with)
    else:
        codes = _of_pair(sheet, only.a, only.b, only) if only.a and only.b else np.flatnonzero(disagreement > 0)
        if window == "recent":
            codes = codes[codes >= windows.first_recent_item(labels, assessment.basis.size)]
    return Listing(sheet, labels.mask, by_item, codes[np.lexsort((-codes, -disagreement[codes]))])


def _disagreement(sheet: Sheet, scored: Bools) -> Floats:
    labels = Selection.of(sheet, scored)
    found = stats.item_disagreement(labels.ratings, labels.coding.scale)
    by_item = np.full(len(sheet.item_ids), np.nan)
    by_item[found.item] = found.disagreement
    return by_item


def _check(only: ItemFilter) -> None:
    given = set(only.model_dump(exclude_defaults=True))
    forms = [
        ({"rater"}, {"against_gold", "picks", "others_pick"}),
        ({"a", "b"}, {"a_value", "b_value"}),
        ({"category"}, {"confused_with"}),
    ]
    if given and not any(needed <= given <= needed | optional for needed, optional in forms):
        raise InvalidInputError(
            "Filter by rater (with against_gold, picks, others_pick), by a and b (with a_value, b_value), or by "
            "category (with confused_with)."
        )


def _of_rater(assessment: Assessment, name: str, only: ItemFilter) -> Ints:
    sheet = assessment.basis.sheet
    code = sheet.code_of(name)
    section = assessment.against_gold_of(code) if only.against_gold else assessment.against_humans_of(code)
    own, others = section.sides(code)
    coding = section.coding
    if only.picks is not None:
        own = own.where(own.category == coding.answer_code(only.picks))
    if only.others_pick is not None:
        found = against_commonest(own, others)
        is_wanted = (found.commonest == coding.answer_code(only.others_pick)) & (found.commonest != found.own)
        return np.unique(found.item[is_wanted])
    answer = np.full(len(sheet.item_ids), -1)
    answer[own.item] = own.category
    faced = answer[others.item]
    return np.unique(others.item[(faced >= 0) & (faced != others.category)])


def _of_pair(sheet: Sheet, a: str, b: str, only: ItemFilter) -> Ints:
    codes = [sheet.code_of(a), sheet.code_of(b)]
    labels = shared_labels(sheet, codes)
    answers = np.full((2, len(sheet.item_ids)), -1)
    for row, code in zip(answers, codes, strict=True):
        own = labels.ratings.rater == code
        row[labels.ratings.item[own]] = labels.ratings.category[own]
    wanted: Bools = np.all(answers >= 0, axis=0)
    for row, value in zip(answers, (only.a_value, only.b_value), strict=True):
        if value is not None:
            wanted &= row == labels.coding.answer_code(value)
    if only.a_value is None or only.b_value is None:  # a cell on the diagonal is listed when asked for
        wanted &= answers[0] != answers[1]
    return np.flatnonzero(wanted)


def _of_category(assessment: Assessment, category: str, confused_with: str | None) -> Ints:
    labels = assessment.basis.labels
    ratings, coding, size = labels.ratings, labels.coding, len(labels.sheet.item_ids)
    if labels.sheet.coding.category_index(category) is None:
        raise NotFoundError(f'This question has no category "{category}".')

    def votes(name: str) -> Ints:
        chooses = coding.choosing(coding.category_index(name))
        return np.bincount(ratings.item[chooses[ratings.category]], minlength=size)

    chosen, index = votes(category), coding.category_index(category)
    wanted = (chosen > 0) & (chosen < np.bincount(ratings.item, minlength=size))
    if confused_with is not None:
        wanted &= votes(confused_with) > 0
    codes = np.flatnonzero(wanted)
    return codes if index is None else codes[codes >= assessment.categories.first_item[index]]
