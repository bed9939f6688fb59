"""Human raters and models as subjects, each against gold."""

from typing import ClassVar

import numpy as np

from kappawatch import stats
from kappawatch.domain.policy import SubjectKind
from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages import reasons, wording
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.panels import AgainstPanel
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property

_ITEMS_TO_CLEAR = 10
_RARER_GOLD_ITEMS = 5  # to judge a rater by, where gold is nearly all one answer
_CLEAR_LEAD = 1.645  # standard errors; it only ever spares a rater, so it needs less evidence than blaming one


class HumansAgainstGold(AgainstPanel):
    kind: ClassVar[SubjectKind] = "rater"
    against_gold = True
    reference = messages.GOLD

    @property
    def _panel_mask(self) -> Bools:
        return self.source.by_role("gold")

    @property
    def _eligible(self) -> Bools:
        return self.source.has_role("human")

    @property
    def _subject_mask(self) -> Bools:
        return self._sample & ~self.source.authored_gold

    @property
    def time(self) -> Ints:
        return self.source.made_at[self.mask]

    @cached_property
    def _answers(self) -> Bools:
        """A mask of the subjects' own answers, those that were made into gold included. Without gold it is empty."""
        source = self.source
        if not source.has_role("gold").any():
            return np.zeros(len(source.all), dtype=bool)
        return self._eligible[source.all.rater] & ~source.rulings

    @cached_property
    def _representative(self) -> Bools:
        """A mask of those answers, less the excess of disputed items where gold favours them."""
        kept = self._answers.copy()
        if self.scored.gold_on_disputes and kept.any():
            answers = self.source.all.where(self._answers)
            gold = self.source.all.where(self._panel_mask)
            kept[self._answers] = answers.representative(self.scored.disputes, gold)
        return kept

    @cached_property
    def _only_disputes(self) -> Bools:
        """A mask of the raters who have too few representative answers to be judged, because gold favours disputes."""
        labels = self.source.all
        if not self.scored.gold_on_disputes:
            return np.zeros(labels.n_raters, dtype=bool)
        return np.bincount(labels.rater[self._representative], minlength=labels.n_raters) < self.policy.min_overlap

    @cached_property
    def _sample(self) -> Bools:
        """A mask of the answers that are scored. Who cannot be judged gets the plain score of all of theirs."""
        return self._representative | (self._answers & self._only_disputes[self.source.all.rater])

    @cached_property
    def statuses(self) -> Statuses:
        unfair = self._low_by_uniform_gold | self._only_disputes | self._low_by_own_gold | self._in_other_codes
        plain = self._judge(self.measurements.score, self._eligible & ~unfair)
        _, upper_bound = self._with_own_gold.interval(plain.z)
        return plain.changed(plain.confirmed & (upper_bound >= plain.threshold), "low")

    @cached_property
    def _with_own_gold(self) -> stats.Estimates:
        """The scores with the answers that were made into gold counted as right. They can only spare a rater."""
        source = self.source
        wanted = self._sample & source.authored_gold
        if not wanted.any():
            return self.measurements.score
        if self.focus is not None:
            window_start = np.full(source.all.n_raters, np.iinfo(np.int64).max)
            np.minimum.at(window_start, self.labels.rater[self.focus], self.time[self.focus])
            wanted &= source.made_at >= window_start[source.all.rater]
        wanted[self.mask] = self._in_window
        return self._labels_in(wanted).measure_against(self._labels_in(self._panel_mask), None).score

    @cached_property
    def _low_by_own_gold(self) -> Bools:
        """Whose score is low only because their starred answers, which are right, are left out of it."""
        threshold = self.policy.threshold_of(self.kind)
        return (self.measurements.score.value < threshold) & (self._with_own_gold.value >= threshold)

    @cached_property
    def _low_by_uniform_gold(self) -> Bools:
        """Whose score is low only because gold is nearly all one answer, as check items often are."""
        found, threshold = self.measurements, self.policy.threshold_of(self.kind)
        is_low: Bools = found.score.value < threshold
        if not is_low.any():
            return is_low
        nobody = np.zeros_like(is_low)
        chance_in_gold = self.panel.chance_disagreement()
        elsewhere = self._labels_in(self.scored.mask & ~np.isin(self.source.all.item, self.panel.item))
        if len(elsewhere) < self.policy.min_overlap:
            return is_low if chance_in_gold == 0 else nobody  # against gold that never varies, the score is always 0
        usual_chance = elsewhere.chance_disagreement()
        if chance_in_gold >= usual_chance / 2:
            return nobody
        # The misses that the threshold allows at the usual mix, and as many more as chance explains.
        allowed = min((1 - threshold) * usual_chance, 1)
        z = self._judge(found.score, self._eligible).z
        margin = z * np.sqrt(allowed * (1 - allowed) / np.maximum(found.score.n, 1))
        would_pass = 1 - found.observed_agreement <= allowed + margin
        spared: Bools = is_low & would_pass & ~self._misses_the_rarer_gold
        return spared

    @property
    def _misses_the_rarer_gold(self) -> Bools:
        """A mask of the raters who get most of gold's rarer answers wrong, as by always giving the commonest."""
        rarer = self.panel.where(self.panel.answer != np.bincount(self.panel.answer).argmax())
        found = self.labels.measure_against(rarer, self.focus)
        return (found.score.n >= _RARER_GOLD_ITEMS) & (found.accuracy < 0.5)

    @property
    def _in_other_codes(self) -> Bools:
        return np.array([bool(self._clashing_codes(code)) for code in range(len(self.source.raters))], dtype=bool)

    def _clashing_codes(self, index: int) -> Reason | None:
        """Return the reason that this subject or gold has codes of its own, or None."""
        for code, foreign in self.scored.foreign_outsiders.items():
            if code == index or self.source.raters[code].role == "gold":
                return foreign.reason
        return None

    def _own_reason(self, index: int) -> Reason:
        if clash := self._clashing_codes(index):
            return clash
        if self._only_disputes[index]:
            return reasons.GOLD_ON_DISPUTES
        if self._low_by_own_gold[index]:
            return reasons.OWN_GOLD
        if self._low_by_uniform_gold[index]:
            return reasons.uniform_gold(self._shown(index), self.measurements.accuracy[index], self.judged_by)
        return super()._own_reason(index)

    def why_unfair(self, index: int) -> Reason | None:
        """Return why a plain comparison of this rater with all of gold allows no verdict, or None."""
        if clash := self._clashing_codes(index):
            return clash
        if self.scored.gold_on_disputes:
            return reasons.GOLD_ON_DISPUTES
        return reasons.OWN_GOLD if self._low_by_own_gold[index] else None

    def leads_on(self, mask: Bools) -> Bools:
        """Return who does well against gold with the labels in this mask, and clearly better than the other raters."""
        focus = mask[self.mask]
        score = self.labels.measure_against(self.panel, focus).score
        is_good = (score.n >= _ITEMS_TO_CLEAR) & (score.value >= self.policy.threshold_of(self.kind))
        return is_good & (self.labels.lead_over_peers(self.panel, focus) > _CLEAR_LEAD)

    @cached_property
    def _n_flagged_and_judged(self) -> tuple[int, int]:
        return int(self.statuses.flagged.sum()), int(np.sum(~self.statuses.having("insufficient")))

    @property
    def most_fall_short(self) -> bool:
        """Whether most of the judged raters, and at least two, are flagged. Then gold itself is in doubt."""
        n_flagged, n_judged = self._n_flagged_and_judged
        return n_flagged >= 2 and 2 * n_flagged > n_judged

    @property
    def note(self) -> str | None:
        """A sentence that most raters fall short, or None if they do not."""
        return messages.most_fall_short_of_gold(*self._n_flagged_and_judged) if self.most_fall_short else None

    def advise(self, index: int) -> str:
        return wording.joined(self.note, super().advise(index))


class ModelsAgainstGold(HumansAgainstGold):
    kind = "model"

    @property
    def _eligible(self) -> Bools:
        return self.source.has_role("model")

    @property
    def most_fall_short(self) -> bool:
        return False  # models that fail cast no doubt on gold
