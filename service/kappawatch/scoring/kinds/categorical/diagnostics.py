"""The facts that explain the scores of a categorical question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.categorical import codes, outliers
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.kinds.extras import Diagnostics, Offsets
from kappawatch.scoring.kinds.measurements import AnswerCounts, ClashingCodes, Habits, ProjectMeasurement
from kappawatch.scoring.messages import categorical as messages
from kappawatch.scoring.messages.facts import Difference, Outliers
from kappawatch.scoring.results import Confusion, IntraclassScores, Mistake
from kappawatch.stats.arrays import Bools
from kappawatch.stats.commonest import against_commonest
from kappawatch.stats.estimates import float_or_none

_CONFUSIONS = 50
_DIFFERENCES = 2
_UNSTABLE_CHANCE = 0.8  # from here on, one point of observed agreement moves kappa by 0.05 or more


@dataclass(frozen=True)
class CategoricalDiagnostics(Diagnostics):
    ratings: stats.Ratings
    coding: Coding

    @property
    def answers_recur(self) -> bool:
        return self.coding.answers_recur

    @property
    def needs_a_scale(self) -> bool:
        return self.coding.may_be_a_rating_scale

    def notes(self, project: ProjectMeasurement, threshold: float) -> list[str]:
        return [note for note in (self._paradox(project), self._split(project, threshold)) if note]

    def _paradox(self, project: ProjectMeasurement) -> str | None:
        """Return a note on the kappa paradox, if one category has nearly all the labels."""
        kappa = project.coefficient("fleiss_kappa").value
        ac1 = project.coefficient("gwet_ac1").value
        pabak = project.coefficient("pabak").value
        chance = project.expected_agreement or 0
        if self.coding.weights != "none":  # with weights, chance agreement is high on any scale
            return None
        if chance < _UNSTABLE_CHANCE or kappa is None or ac1 is None or pabak is None:
            return None
        found = stats.category_agreement(self.ratings, self.coding.scale)
        commonest_first = [int(code) for code in np.argsort(-found.count) if found.count[code]]
        return messages.kappa_paradox(
            specific_agreement={self.coding.name(code): found.specific_agreement[code] for code in commonest_first},
            top_share=found.prevalence[commonest_first[0]],
            chance=chance,
            observed=project.observed_agreement or 0,
            kappa=kappa,
            ac1=ac1,
            pabak=pabak,
        )

    def _split(self, project: ProjectMeasurement, threshold: float) -> str | None:
        """Return a note on why kappa and alpha fall on different sides of the threshold, if they do."""
        kappa = project.coefficient("fleiss_kappa").value
        alpha = project.coefficient("krippendorff_alpha").value
        if kappa is None or alpha is None or not project.straddles(threshold):
            return None
        has_near_misses = self.coding.scale.ordered or self.coding.weights != "none"
        return messages.kappa_and_alpha_differ(kappa, alpha, threshold, has_near_misses=has_near_misses)

    def confusions(self) -> list[Confusion]:
        if not self.answers_recur:
            return []
        found = stats.confusions(self.ratings, top=_CONFUSIONS)
        name = self.coding.name
        return [
            Confusion(a=name(a), b=name(b), n_items=n_items, alpha_if_merged=float_or_none(merged))
            for a, b, n_items, merged in zip(found.a, found.b, found.n_items, found.alpha_if_merged, strict=True)
        ]

    def habits(self, panel: LabelSet | None, focus: Bools | None) -> Habits:
        if self.coding.scale.continuous:
            return Habits()
        others = None if panel is None else panel.ratings
        found = stats.rater_habits(self.ratings, self.coding.scale, focus=focus, panel=others, top=1)
        return Habits(self._mistakes(found.confusions) if self.answers_recur else {}, found.use)

    def offsets(self, panel: LabelSet | None, focus: Bools | None) -> Offsets | None:
        scale = self.coding.scale
        others = None if panel is None else panel.ratings
        if scale.scores is None:
            return None
        found = stats.mean_differences(self.ratings, scale, focus=focus, panel=others)
        compared_with = self.ratings if others is None else others
        if focus is not None:
            compared_with = compared_with.where(np.isin(compared_with.item, self.ratings.item[focus]))
        return Offsets(found, float(scale.scores[compared_with.category].std()) if len(compared_with) else 0)

    def intraclass(self) -> IntraclassScores | None:
        if not self.coding.scale.ordered or self.coding.declaration.numbers is None:
            return None
        return IntraclassScores.of(stats.intraclass(self.ratings, self.coding.scale))

    def _mistakes(self, found: stats.RaterConfusions) -> dict[int, Mistake]:
        name = self.coding.name
        return {
            int(rater): Mistake(picks=name(own), others_pick=name(instead), n_items=int(n))
            for rater, own, instead, n in zip(found.rater, found.category, found.instead, found.n_items, strict=True)
        }

    def differences(self, a: int, b: int) -> list[Difference]:
        if self.coding.scale.continuous:
            return []
        table = stats.compare(self.ratings, a, b, self.coding.scale).confusion
        cells = np.flatnonzero(table.row != table.col)
        largest = cells[np.argsort(-table.data[cells], kind="stable")[:_DIFFERENCES]]
        name = self.coding.name
        return [Difference(name(table.row[cell]), name(table.col[cell]), int(table.data[cell])) for cell in largest]

    def counts_against(self, others: LabelSet) -> AnswerCounts | None:
        if not self.answers_recur or not len(self.ratings):
            return None
        found = against_commonest(self.ratings, others.ratings)
        size = len(self.coding.answers)
        counts = sparse.csr_array((np.ones(len(found.item)), (found.own, found.commonest)), (size, size))
        return AnswerCounts([self.coding.name(answer) for answer in range(size)], counts)

    def outliers(self, *, known: bool) -> Outliers | None:
        return outliers.find(self.ratings, self.coding, known=known)

    def clashing_codes(self, rater_names: Sequence[str]) -> ClashingCodes | None:
        return codes.among_raters(self.ratings, self.coding, rater_names)

    def clashing_codes_of(self, outsiders: Mapping[int, str], humans: Bools) -> dict[int, ClashingCodes]:
        return codes.of_outsiders(self.ratings, self.coding, outsiders, humans)
