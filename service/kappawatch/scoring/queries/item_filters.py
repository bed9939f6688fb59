"""Which disputed items a list is to hold: those of a rater, a pair or a category."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from kappawatch.domain import attributes
from kappawatch.domain.attributes import Slice, parse_slice
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.fields import Name, Text
from kappawatch.domain.policy import Window
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import MistakePattern
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.queries import choices
from kappawatch.scoring.queries.comparison import shared_labels
from kappawatch.scoring.queries.item_labels import LoadedItems
from kappawatch.scoring.results import CauseName
from kappawatch.scoring.verdicts.window import WindowVerdicts
from kappawatch.stats.arrays import Floats, Ints

_NO_CAUSES = "Only a question of spans or boxes can be filtered by cause."

Where = Annotated[attributes.Where, Field(description="Only one slice, such as `language:ja`.")]


class ItemFilter(BaseModel):
    """Give one of: `rater`; `a` and `b`; two teams; `category`. The other fields narrow those, and `where` any list."""

    model_config = ConfigDict(frozen=True)

    rater: Name | None = Field(default=None, description="Items on which someone differs from this rater.")
    against_gold: bool = Field(default=False, description="With `rater`: differs from gold, not from the humans.")
    outvoted: bool = Field(
        default=False, description="With `rater`: only where they differ from the majority, the clearest first."
    )
    picks: Text | None = Field(default=None, description="With `rater`: their answer.")
    others_pick: Text | None = Field(default=None, description="With `rater`: the others' commonest answer instead.")
    misses: Text | None = Field(default=None, description="With `rater`: an uncommon category that only others chose.")
    a: Name | None = Field(default=None, description="With `b`: items on which these two differ.")
    b: Name | None = None
    a_value: Text | None = Field(default=None, description="With `b_value`: what `a` or `team_a` picks.")
    b_value: Text | None = None
    category: Text | None = Field(default=None, description="Items on which only some chose it.")
    confused_with: Text | None = Field(default=None, description="With `category`: and some chose this.")
    project_window: bool = Field(
        default=False,
        description="With `category`: recent means the project's latest items, as in `confusions`. A category's own "
        "window may reach further back.",
    )
    team_a: Name | None = Field(default=None, description="With `team_b`: items on which these two teams differ.")
    team_b: Name | None = Field(default=None, description="The same as `team_a` for the disputes within that team.")
    where: Where | None = None
    cause: CauseName | None = Field(
        default=None,
        description="For spans and boxes: why regions do not match. `picks`, `others_pick`, `a_value` and `b_value` "
        "then name categories. It also goes without a rater, for a difference between any two.",
    )
    alert: int | None = Field(default=None, ge=1, lt=2**31, description="With `sent`: the alert's id.")
    sent: int | None = Field(
        default=None,
        ge=1,
        lt=2**31,
        description="From the link in a notification: the items that it meant, whatever the other fields say.",
    )

    @property
    def in_slice(self) -> Slice | None:
        return None if self.where is None else parse_slice(self.where)

    def check(self) -> None:
        """Raise `InvalidInputError` unless the fields go together."""
        if (self.alert is None) != (self.sent is None):
            raise InvalidInputError("Give both alert and sent, as the link in a notification does, or neither.")
        given = set(self.model_dump(exclude_defaults=True, exclude={"where", "alert", "sent"}))
        forms = [
            ({"rater"}, {"against_gold", "picks", "others_pick", "cause"}),
            ({"rater", "misses"}, set()),
            ({"rater", "outvoted"}, set()),
            ({"a", "b"}, {"a_value", "b_value", "cause"}),
            ({"team_a", "team_b"}, set()),
            ({"team_a", "team_b", "a_value", "b_value"}, set()),
            ({"team_a", "team_b", "cause"}, {"a_value", "b_value"}),
            ({"category"}, {"confused_with", "cause", "project_window"}),
            ({"cause"}, {"picks", "others_pick"}),
        ]
        if given and not any(needed <= given <= needed | optional for needed, optional in forms):
            raise InvalidInputError(
                "Filter by rater (with against_gold, picks, others_pick, or with misses or outvoted), by a and b or "
                "by team_a and team_b (with a_value, b_value), or by category (with confused_with, project_window). "
                "For spans and boxes, cause narrows each."
            )


def matching(loaded: LoadedItems, window: Window, only: ItemFilter) -> Ints:
    """Return the codes of the loaded items that pass the filter, in any slice."""
    return passing(WindowVerdicts(WindowLabels(loaded.scored, window)), loaded, only)


def passing(verdicts: WindowVerdicts, loaded: LoadedItems, only: ItemFilter) -> Ints:
    """Return what `matching` does, given verdicts on the loaded items."""
    if only.rater is not None:
        return _of_rater(verdicts, only.rater, only)
    if only.category is not None:
        return _of_category(verdicts, only.category, only)
    if only.team_a and only.team_b:
        return _of_teams(verdicts, only.team_a, only.team_b, only)
    if only.a and only.b:
        raters = [verdicts.source.code_of(only.a), verdicts.source.code_of(only.b)]
        return verdicts.pairs.in_window(raters, _of_pair(loaded.scored, only.a, only.b, only))
    codes = _showing(loaded.scored.pairable, MistakePattern(only.cause, only.picks, only.others_pick))
    if codes is None:
        codes = np.flatnonzero(loaded.disagreement > 0)
    return codes[codes >= verdicts.window.first_item]


def outvoted(loaded: LoadedItems, window: Window, name: str) -> tuple[Ints, Floats]:
    """Return the codes of the items on which a rater differs from the majority, and how clearly, from 0 to 1."""
    verdicts = WindowVerdicts(WindowLabels(loaded.scored, window))
    code = verdicts.source.code_of(name)
    own, others = verdicts.against_humans_of(code).sides(code)
    items, added = own.disagreement_added_to(others)
    return items[added > 0], added[added > 0]


def _of_teams(verdicts: WindowVerdicts, a: str, b: str, only: ItemFilter) -> Ints:
    index = verdicts.teams.find(sorted((a, b)))
    if index is None:
        return np.zeros(0, dtype=np.int64)
    if only.cause is None and only.a_value is None:
        return verdicts.teams.disputed_items(index)
    if a == b:
        raise InvalidInputError("To filter by what each team picks, name two different teams.")
    if only.a_value is None or only.b_value is None or only.cause:
        found = verdicts.teams.items_showing(index, a, MistakePattern(only.cause, only.a_value, only.b_value))
        if found is None:
            raise InvalidInputError(_NO_CAUSES)
        return found
    answers = (only.a_value, only.b_value) if a < b else (only.b_value, only.a_value)
    return verdicts.teams.items_answered(index, *answers)


def _showing(labels: LabelSet, pattern: MistakePattern, others: LabelSet | None = None) -> Ints | None:
    """Return the items with a pattern of unmatched regions. Return None without a pattern, or on another kind."""
    if pattern == MistakePattern():
        return None
    found = labels.diagnostics.items_showing(pattern, others)
    if found is None and pattern.cause and len(labels):
        raise InvalidInputError(_NO_CAUSES)
    return found


def _of_rater(verdicts: WindowVerdicts, name: str, only: ItemFilter) -> Ints:
    code = verdicts.source.code_of(name)
    if only.misses is not None:
        index = verdicts.neglect.find([name, only.misses])
        return np.zeros(0, dtype=np.int64) if index is None else verdicts.neglect.missed_items(index)
    subjects = verdicts.against_gold_of(code) if only.against_gold else verdicts.against_humans_of(code)
    own, others = subjects.sides(code)
    others = others.where(np.isin(others.item, own.item, kind="table"))  # few of a crowd's labels are on their items
    if (found := _showing(own, MistakePattern(only.cause, only.picks, only.others_pick), others)) is not None:
        return found
    own = _giving(own, only.picks)
    if only.others_pick is None:
        mine, theirs = _on_shared_items(own, others, verdicts.source.n_items)
        return np.unique(others.item[theirs[own.differ(own.answer[mine], others.answer[theirs])]])
    answer = own.find_answer(only.others_pick)
    return own.item[:0] if answer is None else own.items_overruled_by(others, answer)


def _of_pair(scored: ScoredLabels, a: str, b: str, only: ItemFilter) -> Ints:
    source = scored.source
    codes = [source.code_of(a), source.code_of(b)]
    labels = shared_labels(scored, codes).pairable
    first, second = (labels.where(labels.rater == code) for code in codes)
    if (found := _showing(first, MistakePattern(only.cause, only.a_value, only.b_value), second)) is not None:
        return found
    first, second = _giving(first, only.a_value), _giving(second, only.b_value)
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


def _of_category(verdicts: WindowVerdicts, category: str, only: ItemFilter) -> Ints:
    if verdicts.source.all.categories.find(category) is None:
        raise NotFoundError(f'This question has no category "{category}".')
    columns = columns_of(verdicts.scored, category, only.confused_with)
    if columns is None:
        return np.zeros(0, dtype=np.int64)
    codes = _showing(verdicts.scored.pairable, MistakePattern(only.cause, category, only.confused_with))
    categories = verdicts.scored.pairable.categories
    if categories.are_combined and only.confused_with is not None:
        item, other = categories.swaps(columns[0])
        codes = item[other == columns[1]]
    elif codes is None:
        codes = choices.split_over(choices.of_items(verdicts.scored), *columns)
    first_item = verdicts.window.first_item if only.project_window else verdicts.categories.first_item[columns[0]]
    in_window: Ints = codes[codes >= first_item]
    return in_window


def columns_of(scored: ScoredLabels, category: str, confused_with: str | None) -> list[int] | None:
    """Return the one or two categories' places among those on pairable items, or None if any has none."""
    found = [scored.pairable.categories.find(name) for name in (category, confused_with) if name is not None]
    known = [index for index in found if index is not None]
    return known if known == found else None
