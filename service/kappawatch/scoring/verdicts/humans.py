"""Human raters as subjects, each against the other humans."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import RaterMeasurements
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages import subsets as subset_messages
from kappawatch.scoring.messages.raters import Blame
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.results import CoefficientName, Standing
from kappawatch.scoring.verdicts import excuses, settling
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.gold import HumansAgainstGold
from kappawatch.scoring.verdicts.project import PROJECT, ProjectSubject
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.scoring.verdicts.subsets import SubsetSubjects
from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.stats.raters.partners import yardstick_items


class HumanSubjects(RaterSubjects):
    kind = "rater"
    reference = messages.THE_OTHERS

    def __init__(
        self,
        window: WindowLabels,
        project: ProjectSubject,
        against_gold: HumansAgainstGold,
        subsets: Sequence[SubsetSubjects],
    ) -> None:
        super().__init__(window)
        self._subsets = subsets
        self._project = project
        self._against_gold = against_gold

    @property
    def labels(self) -> LabelSet:
        return self.scored.pairable

    @property
    def time(self) -> Ints:
        return self.scored.made_at

    def items_needed(self) -> Ints:
        return np.concatenate([super().items_needed(), yardstick_items(self.labels.ratings, self._in_window)])

    @cached_property
    def measurements(self) -> RaterMeasurements:
        return self.labels.measure_raters(self.focus)

    @property
    def judged_by(self) -> CoefficientName:
        return self.measurements.judged_by

    @cached_property
    def by_score_alone(self) -> Statuses:
        """The statuses whoever is at fault."""
        return self._judge(self.measurements.score, self.source.has_role("human"))

    @cached_property
    def statuses(self) -> Statuses:
        plain = self.by_score_alone
        is_at_fault = self._is_worse.copy()
        is_at_fault[list(self.excuses)] = False
        return plain.changed(plain.confirmed & ~is_at_fault, "low")

    @cached_property
    def _is_worse(self) -> Bools:
        """A mask of the raters who are confirmed low, and clearly worse than the others."""
        # One poor rater drags every partner's score down, so confirming one takes being worse than the others too.
        plain = self.by_score_alone
        _, upper_bound = self.measurements.difference.interval(plain.z)
        return plain.confirmed & (upper_bound < 0) & ~self.backed_by_gold

    @cached_property
    def excuses(self) -> dict[int, str]:
        """By rater code, a sentence on the slice or the teams that make them look worse than the others."""
        if not self.window.all_time("has subsets", lambda: any(each.n_subsets for each in self._subsets)):
            return {}
        find_all = cache(self._find_excuses)
        found = {
            code: self.window.all_time(("excuse", code), partial(lambda code: find_all().get(code), code))
            for code in np.flatnonzero(self._is_worse).tolist()
        }
        return {code: excuse for code, excuse in found.items() if excuse}

    def _find_excuses(self) -> dict[int, str]:
        found = {}
        for subjects in reversed(self._subsets):
            # A comparison on the same items has allowed for hard ones already.
            asking = self._is_worse & ~self.measurements.paired if subjects.kind == "slice" else self._is_worse
            for code, index in excuses.find(subjects, asking, self.focus, self.by_score_alone.z).items():
                found[code] = subset_messages.excuse(subjects.kind, subjects.names_of(index))
        return found

    @cached_property
    def backed_by_gold(self) -> Bools:
        """A mask of the raters who agree with gold more than the others do, and so differ from them by being right."""
        gold = self._against_gold
        backed = gold.statuses.having("ok") if gold.most_fall_short else np.zeros(self.labels.n_raters, dtype=bool)
        is_low = self.by_score_alone.confirmed
        if is_low.any() and gold.mask.any():
            # Gold is sparse, so its own window reaches further back, and can hide that the others have just drifted.
            in_window = self.scored.is_pairable.copy()
            in_window[self.scored.is_pairable] = self._in_window
            backed |= is_low & gold.leads_on(in_window)
        return backed

    @cached_property
    def without_yardstick(self) -> Bools:
        """A mask of the raters with one partner, or with isolated partners. Only their pairs can be judged."""
        found, needed = self.measurements, self.policy.min_overlap
        has_yardstick = found.difference.defined & (found.difference.n >= needed)
        lacking: Bools = (found.score.n >= needed) & ~has_yardstick
        return lacking

    def _items_to_confirm(self) -> Floats:
        """It also takes being clearly worse than the others, with no excuse."""
        to_stand_out = self._items_to_reach(settling.clearance(self.measurements.difference, 0))
        needed: Floats = np.maximum(super()._items_to_confirm(), to_stand_out)
        needed[self.backed_by_gold] = np.nan
        needed[list(self.excuses)] = np.nan
        return needed

    def _own_reason(self, index: int) -> Reason:
        reason = super()._own_reason(index)
        n_rulings = int(np.count_nonzero(self.source.all.rater[self.source.rulings] == index))
        return reason.followed_by(messages.own_rulings_left_out(n_rulings)) if n_rulings else reason

    def standing(self, index: int) -> Standing | None:
        """Return how a flagged rater stands beside the others in a flagged project, or None."""
        if not (self.statuses.flagged[index] and self._project.statuses.flagged[PROJECT]):
            return None
        if self.statuses.confirmed[index]:
            return "worse"
        if index in self.excuses:
            return None
        difference = self.measurements.difference[index]
        low, high = difference.interval()
        if low is None or high is None or self.without_yardstick[index] or self.backed_by_gold[index]:
            return None
        if high < 0:
            return "maybe_worse"
        if index in self.leanings:  # their offset is a cause of their own
            return None
        return "better" if low > 0 else "shared"

    def advise(self, index: int) -> str:
        if self.standing(index) in ("shared", "better"):
            return messages.START_WITH_THE_TEAM
        return super().advise(index)

    def describe(self, index: int) -> str:
        if not self.statuses.flagged[index]:
            return super().describe(index)
        if excuse := self.excuses.get(index):
            score = self.judged_score(index)._replace(status="confirmed")
            return f"{messages.describe(self._shown(index), self.reference, score)} {excuse}"
        if (standing := self.standing(index)) in ("shared", "better"):
            others = self.measurements.others.value[index]
            return messages.describe_in_low_team(
                self._shown(index), self.judged_score(index), others=others, is_better=standing == "better"
            )
        return messages.describe_low_human(
            self._shown(index),
            self.judged_score(index)._replace(status=self.by_score_alone[index]),
            self._blame(index),
            others=self.measurements.others[index].value,
            earlier=self._earlier_score(index).value if self.has_fallen(index) else None,
        )

    def _blame(self, index: int) -> Blame:
        if self.backed_by_gold[index]:
            return Blame.BACKED_BY_GOLD
        if self.measurements.others[index].value is None:
            return Blame.NO_YARDSTICK
        on_the_same_items = self.measurements.paired[index]
        is_spared = self.by_score_alone.confirmed[index] and not self.statuses.confirmed[index]
        if is_spared:
            return Blame.LIKE_THE_OTHERS if on_the_same_items else Blame.MAYBE_THE_PARTNER
        return Blame.ON_THE_SAME_ITEMS if on_the_same_items else Blame.ON_OTHER_ITEMS

    def has_fallen(self, index: int) -> bool:
        """Return whether a rater is confirmed in the recent window, and was clearly better before it."""
        if not (self.window.is_recent and self.statuses.confirmed[index]):
            return False
        earlier = self._earlier_score(index)
        if earlier.n < self.policy.min_overlap or earlier.low is None:
            return False
        return bool(earlier.low > self.statuses.score.high[index])

    def _earlier_score(self, index: int) -> stats.Estimate:
        return self.window.all_time(("earlier score", index), lambda: self._earlier[index])

    @cached_property
    def _earlier(self) -> stats.Estimates:
        """The confirmed raters' scores before their windows."""
        focus = ~self._recent_windows.mask & self.statuses.confirmed[self.labels.rater]
        return self.labels.measure_raters(focus).score
