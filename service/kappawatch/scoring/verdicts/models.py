"""Models as subjects, each against the human raters."""

import numpy as np

from kappawatch import stats
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.results import Coefficient, LikeForLikeScores
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.panels import AgainstPanel
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.stats.arrays import Bools, Floats, Ints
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
        return plain.changed(plain.confirmed & ~self._worse_than_a_human(plain.z), "low")

    def _worse_than_a_human(self, z: Floats) -> Bools:
        """Return who is worse by z standard errors: like for like or, if most of its items have one human, overall."""
        score, difference = self.measurements.score, self._like_for_like.difference
        _, upper_bound = difference.interval(z)
        team = self._project.measurement
        human = stats.Estimates.of_one(team.coefficients[team.typical_rater or team.judged_by])
        overall_bound = score.padded_value - human.padded_value + z * np.hypot(score.padded_se, human.padded_se)
        is_mostly_unpaired = 2 * difference.n < score.n
        worse: Bools = (upper_bound < 0) | (is_mostly_unpaired & (overall_bound < 0))
        return worse

    def describe(self, index: int) -> str:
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
        return bool(self._like_for_like.difference.high[index] < 0)

    def like_for_like(self, index: int) -> LikeForLikeScores:
        found = self._like_for_like
        model, human, difference = found.model[index], found.human[index], found.difference[index]
        if self.scored.models_on_disputes[index]:
            message = reasons.MODEL_ON_DISPUTES.text
        else:
            message = messages.like_for_like(model, human, difference)
        return LikeForLikeScores(
            n_items=model.n,
            model=Coefficient.of(model),
            human=Coefficient.of(human),
            difference=Coefficient.of(difference).model_copy(update={"band": None}),
            message=message,
        )


class Bystanders(ModelSubjects):
    """Gold and excluded raters, who get a score against the humans but no verdict."""

    @property
    def _eligible(self) -> Bools:
        return ~(self.source.has_role("human") | self.source.has_role("model"))
