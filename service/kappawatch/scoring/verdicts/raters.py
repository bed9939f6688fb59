"""What raters as subjects have in common, whoever they are compared with."""

from abc import abstractmethod

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.labels import windows
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import quoted
from kappawatch.scoring.results import Habit, Mistake
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property

_HABITS = 3


class RaterSubjects(Subjects):
    """Indexed by rater code. `ratings` holds the subjects' labels that can be compared, and `time` when they count."""

    others: str  # whom they are compared with, and the verb that goes with it
    others_pick: str

    @property
    @abstractmethod
    def coding(self) -> Coding: ...

    @property
    @abstractmethod
    def ratings(self) -> stats.Ratings: ...

    @property
    @abstractmethod
    def time(self) -> Ints: ...

    @property
    def panel(self) -> stats.Ratings | None:
        """The labels that they are compared with, unless those are each other's."""
        return None

    @cached_property
    def _latest(self) -> windows.Latest:
        return windows.latest(self.ratings.rater, self.ratings.n_raters, self.time, self.basis.size)

    @property
    def focus(self) -> Bools | None:
        return self._latest.mask if self.basis.recent else None

    def sides(self, index: int) -> tuple[stats.Ratings, stats.Ratings]:
        """A rater's own labels in the window, and those that they are compared with."""
        ratings, is_own = self.ratings, self.ratings.rater == index
        others = ratings.where(~is_own) if self.panel is None else self.panel
        return ratings.where(is_own & ratings.mask(self.focus)), others

    def last_time(self, index: int) -> int:
        """A label enters the window when a second rater reaches its item, which may be long after it was made."""
        own = self._latest.mask & (self.ratings.rater == index)
        return int(np.max(np.maximum(self.time[own], self.basis.sheet.item_time[self.ratings.item[own]]), initial=0))

    def n_labels(self, index: int) -> int:
        return int(np.count_nonzero(self.ratings.rater == index))

    def _judge(self, kappa: stats.Estimates, eligible: Bools) -> Judged:
        basis = self.basis
        looks = basis.looks(kappa.n, self._latest.seen if basis.recent else kappa.n)
        return basis.judge(
            kappa, basis.policy.threshold_of(self.kind), eligible & (kappa.n >= basis.policy.min_overlap), looks
        )

    def subject(self, index: int) -> list[str]:
        return [self.basis.sheet.raters[index].name]

    def find(self, subject: list[str]) -> int | None:
        return self.basis.sheet.rater_codes.get(subject[0])

    def describe(self, index: int) -> str:
        return f"{self._shown(index)} agrees with {self.others} at kappa {self._stands(index)}."

    def advise(self, index: int) -> str:
        mistake = self.mistakes.get(index)
        if mistake is None:
            habits = [
                f"{self._shown(index)} picks {quoted(habit.category)} for {habit.share:.0%} of these items, and "
                f"{self.others} for {habit.others_share:.0%}. "
                for habit in (*self.overuses.get(index, [])[:1], *self.underuses.get(index, [])[:1])
            ]
            return f"{''.join(habits)}Read the items on which they differ."
        return (
            f"Most often {self._shown(index)} picks {quoted(mistake.picks)} where {self.others_pick} "
            f"{quoted(mistake.others_pick)}. {wording.read_those(mistake.n_items)}."
        )

    def items_filter(self, index: int) -> dict[str, str]:
        mistake = self.mistakes.get(index)
        cell = {"picks": mistake.picks, "others_pick": mistake.others_pick} if mistake else {}
        return {"rater": self.subject(index)[0], **({"against_gold": "true"} if self.against_gold else {}), **cell}

    @cached_property
    def _habits(self) -> stats.RaterHabits:
        return stats.rater_habits(self.ratings, self.coding.scale, focus=self.focus, panel=self.panel, top=1)

    @cached_property
    def mistakes(self) -> dict[int, Mistake]:
        """Each rater's most frequent disagreement, where answers recur often enough to have one."""
        if not self.coding.answers_recur:
            return {}
        found, name = self._habits.confusions, self.coding.name
        return {
            int(rater): Mistake(picks=name(own), others_pick=name(instead), n_items=int(n))
            for rater, own, instead, n in zip(found.rater, found.category, found.instead, found.n_items, strict=True)
        }

    @cached_property
    def overuses(self) -> dict[int, list[Habit]]:
        return self._clear_habits(1)

    @cached_property
    def underuses(self) -> dict[int, list[Habit]]:
        return self._clear_habits(-1)

    def _clear_habits(self, sign: int) -> dict[int, list[Habit]]:
        """The categories that each rater uses more (1) or less (-1) than the others, by more than chance explains."""
        if self.coding.scale.continuous:
            return {}
        use = self._habits.use
        clear = np.flatnonzero(sign * use.z > evidence.z_for(len(self.coding.categories), 1))
        habits: dict[int, list[Habit]] = {}
        for row in clear[np.argsort(-sign * use.z[clear])].tolist():
            own = habits.setdefault(int(use.rater[row]), [])
            if len(own) < _HABITS:
                share, others_share = use.count[row] / use.n[row], use.expected[row] / use.n[row]
                own.append(
                    Habit(category=self.coding.categories[use.category[row]], share=share, others_share=others_share)
                )
        return habits
