"""Each rater's use of each uncommon category as a subject, judged on the items where someone chose it."""

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.labels.question import UNKNOWN_TIME
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import neglect as messages
from kappawatch.scoring.results import CoefficientName, Flag
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Ints, ratio
from kappawatch.stats.caching import cached_property
from kappawatch.stats.raters.neglect import CategoryPicks, Stretches

_THRESHOLD = 0.25  # of the others' use
_UNCOMMON = 0.2  # of the labels; leaving out a commoner category shows in the rater's kappa
_LABELS_NEEDED = 10  # fewer can never be evidence enough
_PICKS_EXPECTED = 3  # with fewer a subject has no part in the level, since it cannot be confirmed
_RECENT_ITEMS = 100  # on which anyone picked the category; that is evidence enough with any overlap
_GOLD_ITEMS_NEEDED = 3


class CategoryUses:
    """The raters' use of a question's uncommon categories, which one pass measures for both windows."""

    def __init__(self, scored: ScoredLabels) -> None:
        self.scored = scored

    @cached_property
    def _watched(self) -> Ints:
        """The indices of the categories that a rater can be said to neglect."""
        scored, categories = self.scored, self.scored.pairable.categories
        if categories.are_ordered or scored.is_team_of_two or scored.why_no_verdict:
            return np.zeros(0, dtype=np.int64)
        counts = categories.counts()
        most = max(_UNCOMMON, scored.source.policy.rare_below) * len(scored.pairable)
        return np.flatnonzero((counts >= _LABELS_NEEDED) & (counts < most))

    @cached_property
    def names(self) -> list[str]:
        names = self.scored.pairable.categories.names
        return [names[index] for index in self._watched.tolist()]

    @cached_property
    def picks(self) -> CategoryPicks:
        labels = self.scored.pairable
        return CategoryPicks(labels.ratings, labels.categories.chosen_by_label(self._watched), self.scored.made_at)

    @cached_property
    def stretches(self) -> tuple[Stretches, Stretches]:
        """Those over all labels, and the latest."""
        return self.picks.stretches(_THRESHOLD, _RECENT_ITEMS) if len(self._watched) else (Stretches.none(),) * 2


class NeglectSubjects(Subjects):
    """Indexed like the stretches. A score is how often the rater picks the category for each time that others do.

    `low` only keeps an alert from flapping, and is no flag: some of so many subjects always fall short by chance.
    """

    kind = "neglect"
    needs_all_labels = True

    def __init__(self, window: WindowLabels, uses: CategoryUses) -> None:
        super().__init__(window)
        self._uses = uses

    @property
    def _found(self) -> Stretches:
        whole, latest = self._uses.stretches
        return latest if self.window.is_recent else whole

    @property
    def judged_by(self) -> CoefficientName:
        return "kappa"  # no sentence names it

    @cached_property
    def statuses(self) -> Statuses:
        found, (whole, _) = self._found, self._uses.stretches
        n_subjects = max(int(np.count_nonzero(whole.expected >= _PICKS_EXPECTED)), 1)
        needed = np.log(n_subjects * self.source.n_questions * found.n_starts / evidence.LEVEL)
        use = ratio(found.n_picked, found.expected)
        no_interval = np.full(len(use), np.nan)
        score = stats.Estimates.of(use, no_interval, found.n_items, no_interval, no_interval, ceiling=np.inf)

        is_judged = score.defined & ~self.source.is_anonymous[found.rater]
        if self.window.is_recent and len(use):
            is_judged &= self.scored.made_at[self._uses.picks.order[found.start]] != UNKNOWN_TIME
        is_low = is_judged & (use <= 2 * _THRESHOLD) & (found.evidence >= needed / 2)
        is_confirmed = is_low & (use <= _THRESHOLD) & (found.evidence >= needed)
        for index in np.flatnonzero(is_low).tolist():
            is_low[index] = not self.is_backed_by_gold(index)
            is_confirmed[index] = is_confirmed[index] and is_low[index] and self._rests_on_several(index, needed[index])
        status = np.select([~is_judged, is_confirmed, is_low], ["insufficient", "confirmed", "low"], "ok")
        return Statuses(score, np.full(len(use), _THRESHOLD), status, no_interval)

    def _rests_on_several(self, index: int, needed: float) -> bool:
        """Return whether it holds without the keenest partner, whose overuse would make all seem to miss it."""
        strength, expected = self._uses.picks.without_keenest_partner(self._found, index)
        return bool(strength >= needed and self._found.n_picked[index] <= _THRESHOLD * expected)

    def is_backed_by_gold(self, index: int) -> bool:
        """Return whether gold mostly lacks the category too, on the items where only the others picked it."""
        if not len(self._gold):
            return False
        category = self._gold.categories.find(self._category(index))
        on_missed = np.isin(self._gold.item, self.missed_items(index))
        if category is None or on_missed.sum() < _GOLD_ITEMS_NEEDED:
            return False
        return bool(self._gold.categories.labels_choosing(category)[on_missed].mean() < 0.5)

    @cached_property
    def _gold(self) -> LabelSet:
        return self.source.all.where(self.source.by_role("gold"))

    def missed_items(self, index: int) -> Ints:
        """Return the codes of the items in a subject's window on which only other raters picked the category."""
        return self._uses.picks.missed_items(self._found, index)

    def without(self, indices: list[int]) -> ScoredLabels:
        """Return the labels that would count without those in which these subjects' raters miss their categories."""
        labels, mask = self.source.all, self.scored.mask.copy()
        for index in indices:
            mask &= (labels.rater != self._found.rater[index]) | ~np.isin(labels.item, self.missed_items(index))
        return ScoredLabels.of(self.source, mask, self.scored.note, self.scored.design_fault)

    @cached_property
    def raters_neglecting(self) -> dict[str, list[int]]:
        """The codes of the raters who are confirmed to neglect it, by the name of each category that has any."""
        raters: dict[str, list[int]] = {}
        for index in np.flatnonzero(self.statuses.confirmed).tolist():
            raters.setdefault(self._category(index), []).append(int(self._found.rater[index]))
        return raters

    def _category(self, index: int) -> str:
        return self._uses.names[int(self._found.category[index])]

    def names_of(self, index: int) -> list[str]:
        return [self.source.raters[self._found.rater[index]].name, self._category(index)]

    def find(self, names: list[str]) -> int | None:
        rater, category = names
        if rater not in self.source.rater_codes or category not in self._uses.names:
            return None
        is_own = self._found.rater == self.source.rater_codes[rater]
        matches = np.flatnonzero(is_own & (self._found.category == self._uses.names.index(category)))
        return int(matches[0]) if len(matches) else None

    def describe(self, index: int) -> str:
        found = self._found
        use = messages.Use(
            self._shown(found.rater[index]),
            self._category(index),
            int(found.n_items[index]),
            int(found.n_picked[index]),
            float(found.expected[index]),
            self.window.is_recent,
        )
        if self.statuses.flagged[index]:
            return messages.describe_neglect(use)
        return messages.backed_by_gold(use) if self.is_backed_by_gold(index) else messages.describe_use(use)

    def advise(self, index: int) -> str:
        found = self._found
        return messages.advise(self._shown(found.rater[index]), int(found.n_items[index] - found.n_picked[index]))

    def items_filter(self, index: int) -> dict[str, str]:
        rater, category = self.names_of(index)
        return {"rater": rater, "misses": category}

    def last_time(self, index: int) -> int:
        labels = self.scored.pairable
        is_own = labels.rater == self._found.rater[index]
        return int(np.maximum(self.scored.made_at[is_own], self.source.item_time[labels.item[is_own]]).max())

    def n_labels(self, index: int) -> int:
        whole, _ = self._uses.stretches
        return int(whole.n_items[index])

    def flags(self) -> list[Flag]:
        return [self.flag(index) for index in np.flatnonzero(self.statuses.confirmed).tolist()]
