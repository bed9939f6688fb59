"""Models as subjects, each against the human raters."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import figure
from kappawatch.scoring.results import LikeForLike
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.panels import AgainstPanel
from kappawatch.scoring.verdicts.subjects import as_estimates, coefficient
from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.caching import cached_property

_MODEL_ON_DISPUTES = (
    "The model evidently labels only items where the raters disagree, and there nobody can agree with them all. Let "
    "it label items that are picked at random."
)


class ModelSubjects(AgainstPanel):
    kind = "model"
    others, others_pick = "the human raters", "they pick"

    @property
    def _panel_mask(self) -> Bools:
        return self.basis.labels.mask

    @property
    def _eligible(self) -> Bools:
        return self.basis.sheet.has_role("model")

    @property
    def time(self) -> Ints:
        """A model often labels everything at once, and is put to the test only when the humans reach an item."""
        sheet = self.basis.sheet
        return np.maximum(sheet.time[self.mask], sheet.item_time[self.ratings.item])

    @cached_property
    def below(self) -> Judged:
        """By their kappa alone, however well the humans agree."""
        labels = self.basis.labels
        fit = labels.sheet.has_role("model") & self._eligible & ~labels.models_on_disputes
        fit[list(labels.foreign_outsiders)] = False
        return self._judge(self.agreement.kappa, fit)

    @cached_property
    def judged(self) -> Judged:
        """No model agrees well with humans who disagree, so confirming one takes being worse than a human too."""
        below = self.below
        if not below.confirmed.any() or self.basis.labels.ratings.by_item().n < self.basis.policy.min_overlap:
            return below
        spared = below.confirmed & ~self._worse_than_a_human(below.z)
        return replace(below, status=np.where(spared, "low", below.status))

    def _worse_than_a_human(self, z: Floats) -> Bools:
        """Return who is worse by z standard errors: like for like or, if most of its items have one human, overall."""
        kappa, difference = self.agreement.kappa, self._like_for_like.difference
        _, bound = difference.interval(z)
        team = stats.project_agreement(self.basis.ratings, self.basis.labels.coding.scale)
        human = as_estimates(team.krippendorff_alpha if self.coding.scale.why_no_kappa else team.fleiss_kappa)
        overall_bound = kappa.padded_value - human.padded_value + z * np.hypot(kappa.padded_se, human.padded_se)
        mostly_unpaired = 2 * difference.n < kappa.n
        worse: Bools = (bound < 0) | (mostly_unpaired & (overall_bound < 0))
        return worse

    def describe(self, index: int) -> str:
        if self.judged.confirmed[index] or not self.below.confirmed[index]:
            return super().describe(index)
        stands = self._stands(index, doubt="it is not clearly worse than a human")
        return f"{self._shown(index)} agrees with {self.others} at kappa {stands}."

    def missing(self, index: int) -> str:
        return self.why_unfair(index) or super().missing(index)

    def why_unfair(self, index: int) -> str | None:
        """Return why a plain comparison of this model with a human allows no verdict, if so."""
        if foreign := self.basis.labels.foreign_outsiders.get(index):
            return foreign.message
        return _MODEL_ON_DISPUTES if self.basis.labels.models_on_disputes[index] else None

    @cached_property
    def _like_for_like(self) -> stats.LikeForLike:
        return stats.like_for_like(self.ratings, self.panel, self.coding.scale, focus=self.focus)

    def is_worse_than_a_rater(self, index: int) -> bool:
        return bool(self._like_for_like.difference.high[index] < 0)

    def like_for_like(self, index: int) -> LikeForLike:
        found = self._like_for_like
        model, human, difference = found.model[index], found.human[index], found.difference[index]
        low, high = difference.interval()
        if self.basis.labels.models_on_disputes[index]:
            message = _MODEL_ON_DISPUTES
        elif model.value is None or human.value is None or low is None or high is None:
            message = "Whether it is as good as a rater cannot be told: that takes items that two humans have labelled."
        else:
            answer = "worse than" if high < 0 else "better than" if low > 0 else "not measurably different from"
            message = (
                f"Like for like it is {answer} a rater: against the same remaining humans it scores "
                f"{figure(model.value)} and a human {figure(human.value)}, a difference of "
                f"{wording.with_interval(difference)}."
            )
        scores = {"model": coefficient(model), "human": coefficient(human)}
        gap = coefficient(difference).model_copy(update={"band": None})
        return LikeForLike(n_items=model.n, **scores, difference=gap, message=message)

    def advise(self, index: int) -> str:
        return f"{self.like_for_like(index).message} {super().advise(index)}"


class Bystanders(ModelSubjects):
    """Gold and excluded raters, who get a score against the humans but no verdict."""

    @property
    def _eligible(self) -> Bools:
        sheet = self.basis.sheet
        return ~(sheet.has_role("human") | sheet.has_role("model"))
