"""Loads as few of a question's labels as a list or page needs, with the help of its index of items."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import reduce

import numpy as np
from sqlalchemy import Connection

from kappawatch.runtime import Runtime
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.labels.precedents import Excerpt
from kappawatch.scoring.labels.selection import ScoredLabels, select
from kappawatch.scoring.queries.item_index import ItemIndex, disagreement_by_item, item_keys
from kappawatch.scoring.queries.listing import Keys, order_of
from kappawatch.scoring.queries.remembered import Remembered
from kappawatch.stats.arrays import Floats, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.store.projects import markers, projects, questions, raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater
from kappawatch.store.results import item_indexes

NO_ITEMS: Ints = np.empty(0, dtype=np.int64)
_LARGE_EXCERPT = 20_000  # items; loading more waits for a turn, as loading all does
_LOADS_KEPT = 3
_unpacked = Remembered[ItemIndex](8)  # by their digests


@dataclass(frozen=True)
class LoadedItems:
    """Some items with their labels. They may be more than were asked for."""

    scored: ScoredLabels
    asked: Ints | None  # the ids; None for all

    def covers(self, item_ids: Ints | None) -> bool:
        return self.asked is None or (item_ids is not None and bool(np.isin(item_ids, self.asked).all()))

    @cached_property
    def disagreement(self) -> Floats:
        """By item code; NaN with fewer than two scored labels."""
        return disagreement_by_item(self.scored)

    def keys_of(self, codes: Ints) -> Keys:
        """Return these items' keys in a list of disagreements, rising."""
        keys = item_keys(self.scored, self.disagreement)[codes]
        return keys[order_of(keys)]


class ItemLabels:
    """One question's labels in one snapshot. Without an `index`, whatever is asked for loads them all."""

    def __init__(
        self,
        connection: Connection,
        project: Project,
        question: Question | None,
        wait_for_turn: Callable[[], object] = lambda: None,
    ) -> None:
        self.connection = connection
        self.project = project
        self.question = question
        self._wait_for_turn = wait_for_turn
        self._has_turn = False
        self._loaded: dict[bool, list[LoadedItems]] = {True: [], False: []}  # by `whole`
        self.index: ItemIndex | None = None
        self.digest = ""  # of the index
        self.changed = NO_ITEMS  # the ids of the items of which the index is wrong
        if question and (stored := item_indexes.find(connection, project.id, question.id)):
            self.digest = stored.digest
            self.index = _unpacked.get(
                stored.digest, lambda: ItemIndex.from_bytes(item_indexes.body(connection, question.id))
            )
            self.changed = np.array(sorted(stored.changed), dtype=np.int64)

    def load(self, item_ids: Ints | None, *, whole: bool = False) -> LoadedItems:
        """Return at least these items, or with None all. `whole` is as for `load_labels`."""
        whole = whole and self._differs_from_whole
        kept = self._loaded[whole]
        found = next((each for each in kept if each.covers(item_ids)), None)
        if found is None:
            found = self._load(item_ids, whole)
            kept[:] = [found, *kept][:_LOADS_KEPT]
        return found

    @cached_property
    def _differs_from_whole(self) -> bool:
        if self.question and self.question.declaration.merge:
            return True
        return any(marker.starts_scoring for marker in markers.of_project(self.connection, self.project.id))

    def load_rows(self, *rows: Ints) -> LoadedItems:
        """Return at least the items in these rows of the index, and those that have changed."""
        assert self.index
        return self.load(reduce(np.union1d, (self.index.item_ids[each] for each in rows), self.changed))

    @cached_property
    def team(self) -> dict[str, Rater]:
        return {rater.name: rater for rater in raters.of_project(self.connection, self.project.id)}

    def human(self, name: str) -> Rater | None:
        """Return the rater of this name if they are a human who is not excluded."""
        rater = self.team.get(name)
        return rater if rater and rater.role == "human" and not rater.excluded else None

    def rows_shared_by(self, *names: str) -> Ints:
        """Return the rows of the index that all of these raters have labelled."""
        assert self.index
        if not all(name in self.team for name in names):
            return NO_ITEMS
        return reduce(np.intersect1d, (self.index.rows_of_rater(self.team[name].id) for name in names))

    @cached_property
    def has_indexed_categories(self) -> bool:
        """Whether the index has the categories, and they are still the same."""
        indexed = self.index and self.index.facts.categories
        return indexed is not None and self.load_rows().scored.pairable.categories.names == indexed

    @cached_property
    def changed_rows(self) -> Ints:
        """The rows of the index that are out of date."""
        assert self.index
        return np.flatnonzero(np.isin(self.index.item_ids, self.changed)) if len(self.changed) else NO_ITEMS

    def _load(self, item_ids: Ints | None, whole: bool) -> LoadedItems:
        excerpt = None
        if self.index and item_ids is not None and not self._is_most(item_ids):
            facts = self.index.facts
            excerpt = Excerpt(item_ids.tolist(), facts.precedents_of_whole if whole else facts.precedents)
        if not self._has_turn and (excerpt is None or len(excerpt.item_ids) > _LARGE_EXCERPT):
            self._wait_for_turn()
            self._has_turn = True
        labels = load_labels(self.connection, self.project, self.question, whole=whole, only=excerpt)
        return LoadedItems(select(labels), item_ids if excerpt else None)

    def _is_most(self, item_ids: Ints) -> bool:
        """Return whether these are so many that it is quicker to load all."""
        assert self.index
        return len(item_ids) > max(_LARGE_EXCERPT, len(self.index.keys) // 2)


@contextmanager
def reading(runtime: Runtime, project: Project, question: str | None, patience: float | None) -> Iterator[ItemLabels]:
    """Yield a question's labels in a new snapshot.

    A load of very many waits up to `patience` seconds for its turn, and with None takes no turn.
    """
    with runtime.database.read() as connection, ExitStack() as turn:
        project = projects.find_by_id(connection, project.id) or project  # with the settings that the index has seen

        def wait_for_turn() -> None:
            if patience is not None:
                turn.enter_context(runtime.costly_turn(patience))

        yield ItemLabels(connection, project, questions.choose(connection, project.id, question), wait_for_turn)
