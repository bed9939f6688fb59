"""One question's labels as codes, ready to be measured."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, repeat

import numpy as np

from kappawatch.domain import anonymous
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.events import Role
from kappawatch.domain.policy import Policy
from kappawatch.scoring.kinds import registry
from kappawatch.scoring.kinds.base import LabelSet, QuestionKind, RawValues
from kappawatch.scoring.labels import reviews
from kappawatch.scoring.labels.attributes import CodedAttributes
from kappawatch.scoring.labels.precedents import Precedents
from kappawatch.scoring.labels.retests import Retests
from kappawatch.scoring.labels.rounds import END
from kappawatch.stats.arrays import Bools, Ints, compact, keys_of
from kappawatch.stats.caching import cached_property
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.markers import Marker
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

UNKNOWN_TIME = 0  # before any real one
_FIRST_RAW_VALUES = 300


@dataclass(frozen=True)
class QuestionLabels:
    """Every label that can be scored, by raters of every role. Items are numbered by when they became pairable.

    Times are in microseconds. A mask, here and in the rest of scoring, is over `all` unless it says otherwise.
    """

    question: Question
    kind: QuestionKind
    policy: Policy
    raters: list[Rater]  # by code
    all: LabelSet
    time: Ints  # when each label was made or, if it came in bulk, when it arrived
    in_bulk: Bools
    arrival: Ints | None  # as in `LabelArrays`
    item_ids: Ints  # by code
    item_time: Ints  # by code, or UNKNOWN_TIME
    authored_gold: Bools  # labels that were made into their item's gold
    unscored: Counter[str]  # how many other labels there are, by why they do not fit
    n_adjudications: int
    n_corrections: int
    first_raw_values: list[int]  # ids of the oldest few
    start: Marker | None = None  # human labels from before it have been left out
    n_edited: int = 0  # labels from before the start that have been corrected since, and are left out all the same
    n_questions: int = 1  # that the project scores, since each gives chance more tries
    is_second_round: bool = False  # older labels that were sent again after the start are included
    retests: Retests | None = None  # loaded only with all the labels that are scored
    precedents: Precedents | None = None  # where these are only some of the question's items
    attributes: CodedAttributes = field(default_factory=CodedAttributes)  # loaded only where slices are scored

    @property
    def is_whole(self) -> bool:
        """Whether loading the `whole` would give the same labels."""
        return self.start is None and not self.question.declaration.merge

    @property
    def n_items(self) -> int:
        return len(self.item_ids)

    @cached_property
    def made_at(self) -> Ints:
        """When each label was made, or UNKNOWN_TIME."""
        return _made_at(self.time, self.in_bulk)

    def has_role(self, role: Role) -> Bools:
        """Return by rater code who has this role and is not excluded."""
        return _has_role(self.raters, role)

    def by_role(self, role: Role) -> Bools:
        """Return a mask of the labels by raters who have this role and are not excluded."""
        return self.by_raters(self.has_role(role))

    def by_raters(self, chosen: Bools) -> Bools:
        """Return a mask of the labels by these raters, given a mask by rater code."""
        return chosen.take(self.all.rater) if chosen.any() else np.zeros(len(self.all), dtype=bool)

    @cached_property
    def rulings(self) -> Bools:
        """A mask of the labels that a reviewer added as ground truth. They are gold, and nobody's opinion."""
        found = reviews.rulings(self.all, self.time, self.by_role("human"), self.authored_gold)
        if self.precedents is None or not self.authored_gold.any():
            return found
        found &= self.time > self.precedents.last_time
        known = set(self.precedents.rulings)
        starred = np.flatnonzero(self.authored_gold)
        found[starred] |= np.array([place in known for place in self.places_of(starred)])
        return found

    def places_of(self, labels: Ints) -> list[tuple[int, int]]:
        """Return the ids of the item and the rater of the labels with these indices."""
        item_ids = self.item_ids[self.all.item[labels]].tolist()
        return [(item_id, self.raters[code].id) for item_id, code in zip(item_ids, self.all.rater[labels], strict=True)]

    @property
    def votes(self) -> Bools:
        """A mask of the independent answers of the humans who are not excluded, tie-breaks included."""
        return self.by_role("human") & ~self.rulings

    @cached_property
    def rater_codes(self) -> dict[str, int]:
        return {rater.name: code for code, rater in enumerate(self.raters)}

    @cached_property
    def is_anonymous(self) -> Bools:
        """By rater code, which are only places among an item's labels. They count for the project, and are nobody."""
        return np.array([anonymous.is_anonymous(rater.name) for rater in self.raters], dtype=bool)

    def code_of(self, rater: str) -> int:
        """Return a rater's code. Raise `NotFoundError` for an unknown name."""
        if rater not in self.rater_codes or anonymous.is_anonymous(rater):
            raise NotFoundError(f'This project has no rater "{rater}".')
        return self.rater_codes[rater]


def build_labels(question: Question, policy: Policy, team: list[Rater], arrays: LabelArrays) -> QuestionLabels:
    """Return the stored labels as codes, with their answers parsed by the question's kind."""
    rater = _codes(arrays.rater, {member.id: code for code, member in enumerate(team)})
    is_human = _has_role(team, "human")
    included = np.array([not member.excluded for member in team], dtype=bool)[rater]
    in_use = _as_keys(arrays.raw_value)
    decides = next((mask for mask in (is_human[rater], included) if mask.any()), None)
    deciding = in_use if decides is None or decides.all() else _as_keys(arrays.raw_value[decides])
    raw_values = RawValues(arrays.values, in_use, deciding)
    kind = registry.kind_of(question.declaration, raw_values)
    parsed = kind.parse(question.declaration, raw_values)
    answer = _codes(arrays.raw_value, parsed.codes)

    unscored: Counter[str] = Counter()
    if parsed.misfits:
        fits = answer >= 0
        for raw_value, count in _tally(arrays.raw_value[included & ~fits]).items():
            unscored[parsed.misfits[raw_value]] += count
        arrays = arrays.where(fits)
        answer = answer[fits]
        rater = rater[fits]

    in_bulk = np.zeros(len(rater), dtype=bool) if arrays.in_bulk is None else arrays.in_bulk
    item_ids, item_time, item = _number_by_time(arrays.item, _made_at(arrays.time, in_bulk), is_human[rater])
    return QuestionLabels(
        question=question,
        kind=kind,
        policy=policy,
        raters=team,
        all=parsed.labels(item, rater, answer, len(team)),
        time=arrays.time,
        in_bulk=in_bulk,
        arrival=arrays.arrival,
        item_ids=item_ids,
        item_time=item_time,
        authored_gold=_authored_gold(arrays, team),
        unscored=unscored,
        n_adjudications=arrays.n_adjudications,
        n_corrections=arrays.n_corrections,
        first_raw_values=list(islice(arrays.values, _FIRST_RAW_VALUES)),
    )


def _has_role(team: list[Rater], role: Role) -> Bools:
    return np.array([rater.role == role and not rater.excluded for rater in team], dtype=bool)


def _made_at(time: Ints, in_bulk: Bools) -> Ints:
    return np.where(in_bulk, UNKNOWN_TIME, time) if in_bulk.any() else time


def _authored_gold(arrays: LabelArrays, team: list[Rater]) -> Bools:
    if not len(arrays.gold_items):
        return np.zeros(len(arrays.item), dtype=bool)
    size = max(member.id for member in team) + 1
    gold = keys_of(arrays.gold_items, arrays.gold_authors, size)
    return np.isin(keys_of(arrays.item, arrays.rater, size), gold)


def _distinct(ids: Ints) -> tuple[Ints, Ints]:
    """Return the distinct ids in rising order, and each entry's place among them."""
    lowest = int(ids.min()) if len(ids) else 0
    distinct, position = compact(ids - lowest)
    return distinct + lowest, position


def _as_keys(ids: Ints) -> dict[int, None]:
    """Return the distinct ids as a set that keeps them in rising order."""
    return dict.fromkeys(_distinct(ids)[0].tolist())


def _tally(ids: Ints) -> dict[int, int]:
    distinct, position = _distinct(ids)
    return dict(zip(distinct.tolist(), np.bincount(position).tolist(), strict=True))


def _codes(ids: Ints, code_of: Mapping[int, int]) -> Ints:
    """Return each id's code, or -1 if it has none."""
    distinct, position = _distinct(ids)
    codes: Ints = np.fromiter(map(code_of.get, distinct.tolist(), repeat(-1)), np.int32)[position]
    return codes


def _number_by_time(item: Ints, made_at: Ints, counts: Bools) -> tuple[Ints, Ints, Ints]:
    """Return the items' ids and times, oldest first, and each label's place among them.

    An item's time is that of the second label that counts, or of its only one. A later label must not move it: disputed
    items are the ones that get more, and would fill the recent window.
    """
    ids, position = _distinct(item)
    time = np.where(counts, made_at, END)
    first, second = np.full((2, len(ids)), END)
    np.minimum.at(first, position, time)
    is_first = time == first[position]
    time[is_first] = END
    np.minimum.at(second, position, time)
    at_once = np.bincount(position[is_first], minlength=len(ids)) > 1
    pairable_at = np.select([first == END, at_once | (second == END)], [UNKNOWN_TIME, first], second)
    order = np.argsort(pairable_at, kind="stable")
    code = np.empty(len(ids), dtype=np.int32)
    code[order] = np.arange(len(ids))
    return ids[order], pairable_at[order], code[position]
