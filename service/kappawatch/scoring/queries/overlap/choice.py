"""Chooses the items for second labels, and who could give them. Plain logic, with no SQL."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.attributes import Slice
from kappawatch.scoring.labels.attention import scrambled
from kappawatch.scoring.queries.overlap import doubts
from kappawatch.scoring.queries.overlap.doubts import Doubt, ScoredSubject
from kappawatch.scoring.queries.overlap.singles import Singles
from kappawatch.stats.arrays import Ints, places
from kappawatch.store.projects.raters import Rater

MOST_ITEMS = 1_000
MOST_RATERS = 20  # that are named for one item
ROUTINE_POOL = 2_000  # the latest single-rated items, over whose raters the routine checks are spread
_ROUTINE_WEIGHT = 1.0
_ROUTINE_SHARE = 0.3  # at least, since a suspect is judged against how the others agree among themselves

ItemsOfSlice = Callable[[Slice], Ints]  # the ids


class ChosenItem(NamedTuple):
    item_id: int
    first_rater: Rater
    raters: list[Rater]
    doubt: Doubt | None  # None for a routine check


class Queue(NamedTuple):
    """The items that are wanted for one subject, the most wanted first."""

    doubt: Doubt | None
    places: Ints
    raters: Sequence[Rater]  # who could give the second label


class Chooser:
    """`partners` are those of the `humans` who label this question. `subjects` hold both windows' verdicts."""

    def __init__(
        self,
        humans: Sequence[Rater],
        partners: Sequence[Rater],
        subjects: Sequence[ScoredSubject],
        in_doubt: Sequence[Doubt],
        items_of_slice: ItemsOfSlice,
    ) -> None:
        self._humans = {rater.id: rater for rater in humans}
        self._by_name = {rater.name: rater for rater in humans}
        self._partners = [rater for rater in partners if not is_anonymous(rater.name)]
        self._doubts = in_doubt
        self._items_of_slice = items_of_slice
        flagged = (each for each in subjects if each.kind == "rater" and each.status in ("low", "confirmed"))
        self._low_raters = {each.names[0] for each in flagged}

    def places_needed(self, singles: Singles) -> Ints:
        """Return the places of the few items that the choice can fall on."""
        latest = np.arange(min(len(singles), ROUTINE_POOL))
        return np.unique(np.concatenate([latest, *(queue.places for queue in self._queues(singles))]))

    def choose(self, singles: Singles, n: int = MOST_ITEMS) -> list[ChosenItem]:
        """Return up to `n` items. Any first part of the list is shared out by weight, so one may stop anywhere."""
        queues = self._queues(singles)
        weights = [queue.doubt.weight for queue in queues if queue.doubt]
        weights.append(max(_ROUTINE_WEIGHT, sum(weights) * _ROUTINE_SHARE / (1 - _ROUTINE_SHARE)))
        queues.append(Queue(None, _routine(singles), self._partners))
        turn = [(np.arange(len(each.places)) + 0.5) / weight for each, weight in zip(queues, weights, strict=True)]
        owner = np.repeat(np.arange(len(queues)), [len(each.places) for each in queues])
        place = np.concatenate([each.places for each in queues])
        order = np.argsort(np.concatenate(turn), kind="stable")
        _, first_turn = np.unique(place[order], return_index=True)
        # An item that several queues want comes at its first turn, and with the weightiest one's reason.
        _, weightiest = np.unique(place, return_index=True)
        listed = weightiest[np.argsort(first_turn)[:n]]

        ranked = [self._sound_and_low(queue.raters) for queue in queues]
        chosen = singles.take(place[listed])
        columns = owner[listed], chosen.item_id, chosen.rater_id, scrambled(-chosen.item_id)
        choices = []
        for index, item_id, rater_id, start in zip(*(column.tolist() for column in columns), strict=True):
            first, doubt = self._humans[rater_id], queues[index].doubt
            subject = doubt.subject if doubt else None
            in_turn = chain.from_iterable(_rotated(group, start) for group in ranked[index])
            raters = list(islice((each for each in in_turn if _can_partner(each, first, subject)), MOST_RATERS))
            choices.append(ChosenItem(item_id, first, raters, doubt))
        return choices

    def _sound_and_low(self, raters: Sequence[Rater]) -> tuple[list[Rater], list[Rater]]:
        """Return the raters in two groups. A disagreement with one who is low would say little of the other."""
        sound = [rater for rater in raters if rater.name not in self._low_raters]
        return sound, [rater for rater in raters if rater.name in self._low_raters]

    def _queues(self, singles: Singles) -> list[Queue]:
        """Return the queues of the most doubtful subjects that have single-rated items."""
        queues = (self._queue(singles, doubt) for doubt in self._doubts)
        return list(islice((queue for queue in queues if len(queue.places)), doubts.MOST_DOUBTS))

    def _queue(self, singles: Singles, doubt: Doubt) -> Queue:
        subject, everyone = doubt.subject, self._partners
        if subject.kind == "rater":
            own = [self._by_name[name].id for name in subject.names if name in self._by_name]
            return Queue(doubt, singles.places_of_raters(own, MOST_ITEMS), everyone)
        if subject.kind == "team":
            members = [rater for rater in everyone if rater.team in subject.names]
            can_pair = len(members) > 1 and {rater.team for rater in members} == set(subject.names)
            own = [rater.id for rater in members] if can_pair else []
            return Queue(doubt, singles.places_of_raters(own, MOST_ITEMS), members)
        found = singles.places_of_items(self._items_of_slice(Slice(*subject.names)))[:MOST_ITEMS]
        # Not everyone can work on every slice, as with a language.
        at_work = set(singles.rater_id[found].tolist())
        regulars = [rater for rater in everyone if rater.id in at_work]
        return Queue(doubt, found, regulars if len(regulars) > 1 else everyone)


def _routine(singles: Singles) -> Ints:
    """Return the places of the latest items, in an order that gives each rater a share as large as their work."""
    _, rater, sizes = np.unique(singles.rater_id[:ROUTINE_POOL], return_inverse=True, return_counts=True)
    by_rater = np.argsort(rater, kind="stable")
    # Each rater's turns start at a point of chance, or the busiest would always come first.
    start = scrambled(singles.item_id[by_rater[np.cumsum(sizes) - sizes]])
    turn = (places(rater[by_rater]) + start[rater[by_rater]]) / sizes[rater[by_rater]]
    return by_rater[np.argsort(turn, kind="stable")]


def _rotated(raters: list[Rater], start: float) -> Iterator[Rater]:
    """Yield the raters from a share of the way through, so that no one of them becomes a suspect's only partner."""
    first = int(start * len(raters))
    return (raters[(first + step) % len(raters)] for step in range(len(raters)))


def _can_partner(rater: Rater, first: Rater, subject: ScoredSubject | None) -> bool:
    if subject and subject.kind == "team" and {rater.team, first.team} != set(subject.names):
        return False
    return rater.id != first.id
