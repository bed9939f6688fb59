"""The project as a subject: all of its human raters together."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.categorical import outliers
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import counted, figure, quoted
from kappawatch.scoring.results import Confusion, Scores, Unscored
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.subjects import Subjects, as_estimates, coefficient
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import number

_CONFUSIONS = 50
_REASONS = 10
_UNSTABLE_CHANCE = 0.8  # from here on, one point of observed agreement moves kappa by 0.05 or more


class ProjectSubject(Subjects):
    kind = "project"

    @cached_property
    def agreement(self) -> stats.ProjectAgreement:
        return stats.project_agreement(self.basis.ratings, self.basis.labels.coding.scale)

    @cached_property
    def judged(self) -> Judged:
        """Alpha and Fleiss' kappa must concur, where both apply. The score is alpha, unless only kappa falls short."""
        basis, n = self.basis, self.agreement.n_items
        enough, looks = np.array([n >= basis.policy.min_overlap]), basis.looks(n, basis.n_timed_items)
        alpha, fleiss = (
            basis.judge(as_estimates(score), basis.policy.threshold_of("project"), enough, looks)
            for score in (self.agreement.krippendorff_alpha, self.agreement.fleiss_kappa)
        )
        if fleiss.status[0] in (alpha.status[0], "insufficient"):
            return alpha
        return replace(alpha if alpha.flagged[0] else fleiss, status=np.array(["low"]))

    @cached_property
    def confusions(self) -> list[Confusion]:
        coding = self.basis.labels.coding
        if not coding.answers_recur:
            return []
        found = stats.confusions(self.basis.ratings, top=_CONFUSIONS)
        return [
            Confusion(a=coding.name(a), b=coding.name(b), n_items=n, alpha_if_merged=number(merged))
            for a, b, n, merged in zip(found.a, found.b, found.n_items, found.alpha_if_merged, strict=True)
        ]

    def subject(self, index: int) -> list[str]:
        return []

    def find(self, subject: list[str]) -> int:
        return 0

    def describe(self, index: int) -> str:
        by_alpha = self.judged.score.value[0] == self.agreement.krippendorff_alpha.value
        name, other = ("alpha", "Fleiss’ kappa") if by_alpha else ("Fleiss’ kappa", "alpha")
        return f"The raters agree at {name} {self._stands(0, doubt=f'{other} reaches it' if self._split() else None)}."

    def advise(self, index: int) -> str:
        if not self.confusions or self.basis.labels.coding.scale.ordered:  # there the commonest splits are near misses
            return "Read the items on which they differ most, and sharpen the guideline for them."
        top = self.confusions[0]
        return (
            f"Most often they split between {quoted(top.a)} and {quoted(top.b)}, on {counted(top.n_items, 'item')}. "
            "Read some of those, and sharpen the guideline for them."
        )

    def missing(self, index: int) -> str:
        if self.basis.sheet.unscored.total() > len(self.basis.labels.ratings):
            return self.basis.sheet.why_unscored
        return super().missing(index) + (f" {self._why_edits_are_left_out()}" if self.basis.sheet.n_edited else "")

    def _why_edits_are_left_out(self) -> str:
        return (
            f"Left out: {counted(self.basis.sheet.n_edited, 'older label')} changed since, as scoring only the answers "
            "that changed would mislead. To score a second round on the same items, send every label with its new "
            "labeled_at."
        )

    def items_filter(self, index: int) -> dict[str, str]:
        return {}

    def scores(self) -> Scores:
        basis, found, verdict = self.basis, self.agreement, self.verdict(0)
        sheet, labels = basis.sheet, basis.labels
        counted_raters = basis.ratings.rater if basis.recent else sheet.ratings.rater[labels.mask]
        if verdict.reason:
            message = f"Agreement cannot be judged yet. {verdict.reason}"
        else:
            message = self.describe(0) if verdict.status == "ok" else self.flag(0).message
        notes = outliers.describe(labels), self._paradox(), self._split(), labels.note, *self._left_out()
        return Scores(
            **vars(verdict),
            question=sheet.question.name,
            window=basis.window,
            scale=labels.coding.scale_name,
            weights=labels.coding.weights,
            n_labels=len(counted_raters),
            n_items=found.n_items,
            n_single_items=len(counted_raters) - found.n_labels,
            n_raters=int(np.count_nonzero(np.bincount(counted_raters))),
            n_unscored=sheet.unscored.total(),
            unscored=[Unscored(reason=reason, count=count) for reason, count in sheet.unscored.most_common(_REASONS)],
            n_adjudications=sheet.n_adjudications + int(sheet.rulings.sum()),
            n_corrections=sheet.n_corrections,
            observed_agreement=found.observed_agreement,
            expected_agreement=found.expected_agreement,
            cohen_kappa=coefficient(found.cohen_kappa),
            fleiss_kappa=coefficient(found.fleiss_kappa),
            krippendorff_alpha=coefficient(found.krippendorff_alpha),
            gwet_ac1=coefficient(found.gwet_ac1),
            pabak=coefficient(found.brennan_prediger),
            message=message,
            notes=[note for note in notes if note],
        )

    def _paradox(self) -> str | None:
        found, coding = self.agreement, self.basis.labels.coding
        kappa, ac1, pabak = found.fleiss_kappa.value, found.gwet_ac1.value, found.brennan_prediger.value
        chance, observed = found.expected_agreement or 0, found.observed_agreement
        # With weights, chance agreement is high on any scale.
        if coding.weights != "none" or chance < _UNSTABLE_CHANCE or kappa is None or ac1 is None or pabak is None:
            return None
        categories = stats.category_agreement(self.basis.ratings, coding.scale)
        common, *_ = order = [int(k) for k in np.argsort(-categories.count) if categories.count[k]]
        specific = [f"{categories.specific_agreement[k]:.0%} on {quoted(coding.name(k))}" for k in order[:3]]
        return (
            f"Kappa is unstable here (the kappa paradox): {categories.prevalence[common]:.0%} of the labels are "
            f"{quoted(coding.name(common))}, so chance alone gives {chance:.0%} agreement, and a few items move kappa "
            f"a long way. The raters agree on {observed:.0%}; kappa is {figure(kappa)}, AC1 {figure(ac1)} and PABAK "
            f"{figure(pabak)}. Specific agreement is {wording.listed(specific)}. AC1 and PABAK stay high even if "
            "nobody agrees on the rare categories, so they never clear a flag."
        )

    def _split(self) -> str | None:
        threshold, found = self.threshold(0), self.agreement
        kappa, alpha = found.fleiss_kappa.value, found.krippendorff_alpha.value
        if kappa is None or alpha is None or (kappa < threshold) == (alpha < threshold):
            return None
        cause = (
            "they give near misses different credit"
            if self.basis.labels.coding.scale.ordered or self.basis.labels.coding.weights != "none"
            else "kappa counts each item alike, while alpha counts each label alike and allows for a small sample"
        )
        return (
            f"Fleiss’ kappa ({figure(kappa, threshold)}) and alpha ({figure(alpha, threshold)}) fall on different "
            f"sides of the threshold of {wording.limit(threshold)}, because {cause}. The project is ok only when "
            "both reach it."
        )

    def _left_out(self) -> list[str]:
        sheet, notes = self.basis.sheet, []
        if sheet.start:
            notes.append(f"Scoring starts at the marker {quoted(sheet.start.note)} of {sheet.start.at:%Y-%m-%d}.")
            if n_untimed := int(np.count_nonzero(sheet.time[self.basis.labels.mask] < 0)):
                notes.append(
                    f"It keeps {counted(n_untimed, 'label')} of unknown date, for having been uploaded after it. To "
                    "leave an upload out, date the marker after that upload."
                )
        if sheet.n_edited:
            notes.append(self._why_edits_are_left_out())
        if n_rulings := int(sheet.rulings.sum()):
            notes.append(
                f"Left out: {counted(n_rulings, 'label')} that a reviewer added as ground truth after the raters had "
                "answered. A ruling is no independent opinion."
            )
        if sheet.n_corrections:
            notes.append(
                f"Someone other than their rater changed {counted(sheet.n_corrections, 'label')}. The rater's own "
                "answer is scored wherever it was seen, since corrections inflate agreement."
            )
        if sheet.unscored:
            notes.append(sheet.why_unscored)
        return notes
