"""Human raters as subjects, each against the other humans."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import figure
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.gold import HumansAgainstGold
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.scoring.verdicts.subjects import Basis
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property


class HumanSubjects(RaterSubjects):
    kind = "rater"
    others, others_pick = "the others", "they pick"

    def __init__(self, basis: Basis, against_gold: HumansAgainstGold) -> None:
        super().__init__(basis)
        self._against_gold = against_gold

    @property
    def coding(self) -> Coding:
        return self.basis.labels.coding

    @property
    def ratings(self) -> stats.Ratings:
        return self.basis.labels.ratings

    @property
    def time(self) -> Ints:
        return self.basis.labels.time

    @cached_property
    def agreement(self) -> stats.RaterAgreement:
        return stats.rater_agreement(self.ratings, self.coding.scale, focus=self.focus)

    @cached_property
    def below(self) -> Judged:
        """By their kappa alone, whoever is at fault."""
        return self._judge(self.agreement.kappa, self.basis.sheet.has_role("human"))

    @cached_property
    def judged(self) -> Judged:
        """One poor rater drags every partner's score down, so confirming one takes being worse than the others too."""
        below = self.below
        _, bound = self.agreement.difference.interval(below.z)
        at_fault = (bound < 0) & ~self.backed_by_gold
        return replace(below, status=np.where(below.confirmed & ~at_fault, "low", below.status))

    @cached_property
    def backed_by_gold(self) -> Bools:
        """Who agrees with gold more than the others do, and so differs from them by being right."""
        gold, labels = self._against_gold, self.basis.labels
        backed: Bools = (gold.judged.status == "ok") & bool(gold.most_fall_short)
        if self.below.confirmed.any() and gold.mask.any():
            # Gold is sparse, so its own window reaches further back, and can hide that the others have just drifted.
            in_window = labels.pairable.copy()
            in_window[labels.pairable] = self.ratings.mask(self.focus)
            backed |= self.below.confirmed & gold.leads_on(in_window)
        return backed

    @cached_property
    def without_yardstick(self) -> Bools:
        """Who has partners that hardly meet anyone else, or only one partner. Only their pairs can be judged."""
        needed, difference = self.basis.policy.min_overlap, self.agreement.difference
        lacking: Bools = (self.agreement.kappa.n >= needed) & (~difference.defined | (difference.n < needed))
        return lacking

    def missing(self, index: int) -> str:
        sheet = self.basis.sheet
        if n_rulings := np.count_nonzero(sheet.ratings.rater[sheet.rulings] == index):
            left_out = wording.counted(int(n_rulings), "label")
            return f"{super().missing(index)} Left out: {left_out} that they added as ground truth."
        return super().missing(index)

    def describe(self, index: int) -> str:
        score, threshold, among = self.judged.score[index], self.threshold(index), self.agreement.others[index].value
        start = f"{self._shown(index)} agrees with the others at kappa {wording.with_interval(score, threshold)}"
        start += f" {self.basis.span(score.n, 'shared item')}"
        if self.has_fallen(index):
            start += f", down from {figure(self._earlier.value[index])}"
        if not self.judged.flagged[index]:
            return f"{start}, {wording.standing('ok', score, threshold)}."
        text = f"{start}. That is {wording.standing(str(self.below.status[index]), score, threshold)}"
        if self.backed_by_gold[index]:
            return f"{text}. But {self._shown(index)} agrees with gold more than the others do."
        if among is None:
            return f"{text}. Without others to compare among themselves, the scores cannot say who is at fault."
        if self.below.confirmed[index] and not self.judged.confirmed[index]:
            if not self.agreement.paired[index]:
                return f"{text}, but a poor partner or harder items could explain that, so blame nobody yet."
            return f"{text}, but not clearly below the others among themselves ({figure(among)}), so blame nobody yet."
        text += f"; the others agree among themselves at {figure(among)}"
        if self.agreement.paired[index]:
            return f"{text}."
        return f"{text}, but on other items: first make sure that {self._shown(index)} is not given the hard ones."

    def has_fallen(self, index: int) -> bool:
        """Whether a rater who is confirmed in the recent window was clearly better before it."""
        if not (self.basis.recent and self.judged.confirmed[index]):
            return False
        before = self._earlier
        return bool(
            before.n[index] >= self.basis.policy.min_overlap and before.low[index] > self.judged.score.high[index]
        )

    @cached_property
    def _earlier(self) -> stats.Estimates:
        """The confirmed raters' scores before their windows."""
        focus = ~self._latest.mask & self.judged.confirmed[self.ratings.rater]
        return stats.rater_agreement(self.ratings, self.coding.scale, focus=focus).kappa
