"""Human raters and models as subjects, each against gold."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from kappawatch import stats
from kappawatch.domain.policy import Kind
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.panels import AgainstPanel
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property

_ENOUGH_TO_CLEAR, _ENOUGH_OTHER_GOLD = 10, 5  # items
_CLEAR_LEAD = 1.645  # standard errors; it only ever spares a rater, so it needs less evidence than blaming one

_GOLD_ON_DISPUTES = (
    "Gold is evidently given mostly where the raters disagree, and there even good raters look poor. Give gold to "
    "items that are picked at random."
)
_OWN_GOLD = (
    "Many of this rater's right answers were made into gold, and are not scored against it. The rest are no fair "
    "sample. Give gold as an annotation of its own."
)


class HumansAgainstGold(AgainstPanel):
    kind: ClassVar[Kind] = "rater"
    against_gold = True
    others, others_pick = "gold", "gold is"

    @property
    def _panel_mask(self) -> Bools:
        return self.basis.sheet.by_role("gold")

    @property
    def _eligible(self) -> Bools:
        return self.basis.sheet.has_role("human")

    @property
    def _subject_mask(self) -> Bools:
        return self._sample & ~self.basis.sheet.authored_gold

    @cached_property
    def _answers(self) -> Bools:
        """A mask of the subjects' own answers, those that were made into gold included."""
        sheet = self.basis.sheet
        return self._eligible[sheet.ratings.rater] & ~sheet.rulings & sheet.has_role("gold").any()

    @cached_property
    def _representative(self) -> Bools:
        """A mask of those answers, less the excess of disputed items where gold favours them."""
        labels, kept = self.basis.labels, self._answers.copy()
        if labels.gold_on_disputes and kept.any():
            answers, gold = (labels.sheet.ratings.where(mask) for mask in (self._answers, self._panel_mask))
            kept[self._answers] = labels.disputes.representative(answers, gold)
        return kept

    @cached_property
    def _only_disputes(self) -> Bools:
        """Who has too few representative answers to be judged, because gold favours disputes."""
        ratings = self.basis.sheet.ratings
        if not self.basis.labels.gold_on_disputes:
            return np.zeros(ratings.n_raters, dtype=bool)
        return (
            np.bincount(ratings.rater[self._representative], minlength=ratings.n_raters) < self.basis.policy.min_overlap
        )

    @cached_property
    def _sample(self) -> Bools:
        """A mask of the answers that are scored. Who cannot be judged gets the plain score of all of theirs."""
        return self._representative | (self._answers & self._only_disputes[self.basis.sheet.ratings.rater])

    @property
    def time(self) -> Ints:
        return self.basis.sheet.time[self.mask]

    @cached_property
    def judged(self) -> Judged:
        fit = ~(self._low_by_golds_mix | self._only_disputes | self._low_by_own_gold | self._in_other_codes)
        judged = self._judge(self.agreement.kappa, self._eligible & fit)
        _, bound = self._with_own_gold.interval(judged.z)
        return replace(judged, status=np.where(judged.confirmed & (bound >= judged.threshold), "low", judged.status))

    @cached_property
    def _with_own_gold(self) -> stats.Estimates:
        """Kappa with the answers that were made into gold counted as right. It can only spare a rater."""
        sheet = self.basis.sheet
        wanted = self._sample & sheet.authored_gold
        if not wanted.any():
            return self.agreement.kappa
        if self.focus is not None:
            window_start = np.full(sheet.ratings.n_raters, np.iinfo(np.int64).max)
            np.minimum.at(window_start, self.ratings.rater[self.focus], self.time[self.focus])
            wanted &= sheet.time >= window_start[sheet.ratings.rater]
        wanted[self.mask] = self.ratings.mask(self.focus)
        return stats.panel_agreement(self._labels(wanted), self.panel, self.coding.scale).kappa

    @cached_property
    def _low_by_own_gold(self) -> Bools:
        """Whose kappa is low only because their starred answers, which are right, are left out of it."""
        threshold = self.basis.policy.threshold_of(self.kind)
        return (self.agreement.kappa.value < threshold) & (self._with_own_gold.value >= threshold)

    @cached_property
    def _low_by_golds_mix(self) -> Bools:
        """Whose kappa is low only because gold is nearly all one answer, as check items often are."""
        sheet, found, threshold = self.basis.sheet, self.agreement, self.basis.policy.threshold_of(self.kind)
        low: Bools = found.kappa.value < threshold
        if not low.any():
            return low
        elsewhere = self._labels(self.basis.labels.mask & ~np.isin(sheet.ratings.item, self.panel.item))
        of_gold = stats.chance_disagreement(self.panel, self.coding.scale)
        if len(elsewhere) < self.basis.policy.min_overlap:
            return low & (of_gold == 0)  # against gold that never varies, kappa is always 0
        usual = stats.chance_disagreement(elsewhere, self.coding.scale)
        # The misses that the threshold allows at the usual mix, and as many more as chance explains.
        allowed, n = min((1 - threshold) * usual, 1), np.maximum(found.kappa.n, 1)
        z = self._judge(found.kappa, self._eligible).z
        passes = 1 - found.observed_agreement <= allowed + z * np.sqrt(allowed * (1 - allowed) / n)
        return low & (of_gold < usual / 2) & passes & ~self._misses_the_other_gold

    @property
    def _misses_the_other_gold(self) -> Bools:
        """Who gets most of gold's rarer answers wrong, as one does by always giving the commonest."""
        rarer = self.panel.where(self.panel.category != np.bincount(self.panel.category).argmax())
        found = stats.panel_agreement(self.ratings, rarer, self.coding.scale, focus=self.focus)
        return (found.kappa.n >= _ENOUGH_OTHER_GOLD) & (found.accuracy < 0.5)

    def missing(self, index: int) -> str:
        if foreign := self._foreign_codes(index):
            return foreign
        if self._only_disputes[index]:
            return _GOLD_ON_DISPUTES
        if self._low_by_own_gold[index]:
            return _OWN_GOLD
        if self._low_by_golds_mix[index]:
            return (
                f"{self._shown(index)} matches gold on {self.agreement.accuracy[index]:.0%} of the items. But gold is "
                "nearly all one answer, which keeps kappa low even for good raters. Give gold to items that are picked "
                "at random."
            )
        return super().missing(index)

    @property
    def _in_other_codes(self) -> Bools:
        return np.array([bool(self._foreign_codes(index)) for index in range(len(self._eligible))], dtype=bool)

    def _foreign_codes(self, index: int) -> str | None:
        """Return the fault's message if this subject or gold has codes of its own."""
        team, foreign = self.basis.sheet.raters, self.basis.labels.foreign_outsiders
        concerned = [code for code in foreign if code == index or team[code].role == "gold"]
        return foreign[concerned[0]].message if concerned else None

    def why_unfair(self, index: int) -> str | None:
        """Return why a plain comparison of this rater with all of gold allows no verdict, if so."""
        if foreign := self._foreign_codes(index):
            return foreign
        if self.basis.labels.gold_on_disputes:
            return _GOLD_ON_DISPUTES
        return _OWN_GOLD if self._low_by_own_gold[index] else None

    def leads_on(self, labels: Bools) -> Bools:
        """Who does well against gold, and clearly better than the other raters, with these labels of the sheet."""
        sides, focus = (self.ratings, self.panel, self.coding.scale), labels[self.mask]
        kappa = stats.panel_agreement(*sides, focus=focus).kappa
        good = (kappa.n >= _ENOUGH_TO_CLEAR) & (kappa.value >= self.basis.policy.threshold_of(self.kind))
        return good & (stats.lead_over_peers(*sides, focus=focus) > _CLEAR_LEAD)

    @cached_property
    def most_fall_short(self) -> str | None:
        """Says so, if they do."""
        failing, judged = int(self.judged.flagged.sum()), int(np.sum(self.judged.status != "insufficient"))
        if self.kind == "model" or failing < 2 or 2 * failing <= judged:
            return None
        return f"{failing} of {judged} raters fall short of gold, so check the guideline, and the gold itself, first."

    def advise(self, index: int) -> str:
        return " ".join(filter(None, [self.most_fall_short, super().advise(index)]))


class ModelsAgainstGold(HumansAgainstGold):
    kind = "model"

    @property
    def _eligible(self) -> Bools:
        return self.basis.sheet.has_role("model")
