"""Models as subjects, each against the human raters."""

import numpy as np

from kappawatch import stats
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import models as model_messages
from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.results import Coefficient, LikeForLikeScores, ModelVerdict
from kappawatch.scoring.verdicts import settling
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.panels import AgainstPanel
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.stats.arrays import Bools, Floats, Ints, ratio
from kappawatch.stats.caching import cached_property


class ModelSubjects(AgainstPanel):
    kind = "model"
    reference = messages.THE_HUMANS

    def __init__(self, window: WindowLabels, project: ProjectSubject) -> None:
        super().__init__(window)
        self._project = project

    @property
    def _panel_mask(self) -> Bools:
        return self.scored.mask

    @property
    def _eligible(self) -> Bools:
        return self.source.has_role("model")

    @property
    def time(self) -> Ints:
        # A model often labels everything at once, and is put to the test only when the humans reach an item.
        return np.maximum(self.source.made_at[self.mask], self.source.item_time[self.labels.item])

    @cached_property
    def by_score_alone(self) -> Statuses:
        """The statuses however well the humans agree."""
        is_fair = self.source.has_role("model") & self._eligible & ~self.scored.models_on_disputes
        is_fair[list(self.scored.foreign_outsiders)] = False
        return self._judge(self.measurements.score, is_fair)

    @cached_property
    def statuses(self) -> Statuses:
        # No model agrees well with humans who disagree, so confirming one takes being worse than a human too.
        plain = self.by_score_alone
        if not plain.confirmed.any() or not self.scored.has_enough_items:
            return plain
        is_at_fault = self._worse_than_a_human(plain.z) & ~self._as_good
        return plain.changed(plain.confirmed & ~is_at_fault, "low")

    def _items_to_confirm(self) -> Floats:
        """It also takes being worse than a human."""
        needed = super()._items_to_confirm()
        if not self.scored.has_enough_items:
            return needed
        score, difference = self.measurements.score, self._like_for_like.difference
        human = stats.Estimates.of_one(self._typical_human)
        overall = ratio(human.padded_value - score.padded_value, np.hypot(score.padded_se, human.padded_se))
        clearance = np.where(2 * difference.n < score.n, overall, settling.clearance(difference, 0))
        return np.where(self._as_good, np.nan, np.maximum(needed, self._items_to_reach(clearance)))

    @property
    def _typical_human(self) -> stats.Estimate:
        team = self._project.measurement
        return team.coefficients[team.typical_rater or team.judged_by]

    def _worse_than_a_human(self, z: float | Floats, margin: float = 0) -> Bools:
        """Return who is worse by z standard errors: like for like or, if most of its items have one human, overall."""
        score, difference = self.measurements.score, self._like_for_like.difference
        _, upper_bound = difference.interval(z)
        human = stats.Estimates.of_one(self._typical_human)
        overall_bound = score.padded_value - human.padded_value + z * np.hypot(score.padded_se, human.padded_se)
        is_mostly_unpaired = 2 * difference.n < score.n
        worse: Bools = (upper_bound < -margin) | (is_mostly_unpaired & (overall_bound < -margin))
        return worse

    @cached_property
    def _is_comparable(self) -> Bools:
        """A mask of the models that can be judged, and have enough items with two humans."""
        difference = self._like_for_like.difference
        has_enough = difference.defined & (difference.n >= self.policy.min_overlap)
        return has_enough & ~self.by_score_alone.having("insufficient")

    @cached_property
    def _as_good(self) -> Bools:
        return self._is_comparable & (self._like_for_like.difference.low >= -self.policy.model_margin)

    @cached_property
    def _worse(self) -> Bools:
        is_judged = ~self.by_score_alone.having("insufficient") & self.scored.has_enough_items
        return is_judged & ~self._as_good & self._worse_than_a_human(stats.Z95, self.policy.model_margin)

    def describe(self, index: int) -> str:
        if self.statuses[index] == "low" and self._worse[index]:
            return messages.describe_worse_model(self._shown(index), self.judged_score(index))
        if self.by_score_alone.confirmed[index] and not self.statuses.confirmed[index]:
            return messages.describe_spared_model(self._shown(index), self.judged_score(index))
        return super().describe(index)

    def advise(self, index: int) -> str:
        return f"{self.like_for_like(index).message} {super().advise(index)}"

    def _own_reason(self, index: int) -> Reason:
        return self.why_unfair(index) or super()._own_reason(index)

    def why_unfair(self, index: int) -> Reason | None:
        """Return why a plain comparison of this model with a human allows no verdict, or None."""
        if foreign := self.scored.foreign_outsiders.get(index):
            return foreign.reason
        return reasons.MODEL_ON_DISPUTES if self.scored.models_on_disputes[index] else None

    @cached_property
    def _like_for_like(self) -> stats.LikeForLike:
        return self.labels.like_for_like(self.panel, self.focus)

    def is_worse_than_a_rater(self, index: int) -> bool:
        return bool(self._like_for_like.difference.high[index] < 0 and not self._as_good[index])

    def like_for_like(self, index: int) -> LikeForLikeScores:
        found = self._like_for_like
        verdict: ModelVerdict = "as_good" if self._as_good[index] else "worse" if self._worse[index] else "unknown"
        ahead = self._is_comparable & (found.difference.value > found.difference.value[index])
        return LikeForLikeScores(
            n_items=found.model[index].n,
            model=Coefficient.of(found.model[index]),
            human=Coefficient.of(found.human[index]),
            difference=Coefficient.of_difference(found.difference[index]),
            verdict=verdict,
            margin=self.policy.model_margin,
            rank=1 + int(ahead.sum()) if self._is_comparable[index] else None,
            message=self._explain(index, verdict),
        )

    def _explain(self, index: int, verdict: ModelVerdict) -> str:
        found, margin = self._like_for_like, self.policy.model_margin
        if reason := self.scored.why_no_verdict or self.why_unfair(index):
            return reason.text
        if self.source.raters[index].excluded:
            return reasons.EXCLUDED.text
        if verdict == "worse" and not found.difference.high[index] < -margin:
            return model_messages.worse_overall(margin, self.measurements.score[index], self._typical_human)
        if found.model[index].reason is stats.Undefined.NOT_APPLICABLE:
            return model_messages.NOT_MEASURED
        if verdict == "unknown" and not self._is_comparable[index]:
            return model_messages.too_few_items(found.model[index].n, self.policy.min_overlap)
        return model_messages.like_for_like(verdict, margin, found, index)


class Bystanders(ModelSubjects):
    """Gold and excluded raters, who get a score against the humans but no verdict."""

    @property
    def _eligible(self) -> Bools:
        return ~(self.source.has_role("human") | self.source.has_role("model"))
