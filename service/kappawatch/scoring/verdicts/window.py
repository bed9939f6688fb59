"""Everything that is judged about one question in one window."""

from dataclasses import replace

import numpy as np

from kappawatch import stats
from kappawatch.domain.policy import Kind, Window
from kappawatch.scoring.labels.selection import Selection
from kappawatch.scoring.results import AgainstGold, Coefficient, Flag, RaterScores, Scores
from kappawatch.scoring.verdicts.categories import CategorySubjects
from kappawatch.scoring.verdicts.gold import HumansAgainstGold, ModelsAgainstGold
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.models import Bystanders, ModelSubjects
from kappawatch.scoring.verdicts.pairs import PairSubjects
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.scoring.verdicts.raters import RaterSubjects
from kappawatch.scoring.verdicts.subjects import Basis, Subjects, coefficient
from kappawatch.stats.arrays import Floats
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import number

_KIND_ORDER = ("project", "rater", "model", "category", "pair")


class Assessment:
    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        self.project = ProjectSubject(basis)
        self.categories = CategorySubjects(basis)
        self.models = ModelSubjects(basis)
        self._bystanders = Bystanders(basis)
        self.humans_against_gold = HumansAgainstGold(basis)
        self.models_against_gold = ModelsAgainstGold(basis)
        self.humans = HumanSubjects(basis, self.humans_against_gold)
        self.pairs = PairSubjects(basis, self.project, self.humans)

    @property
    def sections(self) -> list[Subjects]:
        """Those that raise flags. Most pairs share too few recent items to be judged on them."""
        raters = [self.humans, self.models, self.humans_against_gold, self.models_against_gold]
        return [self.project, *raters, self.categories, *([] if self.basis.recent else [self.pairs])]

    def section(self, kind: Kind, *, against_gold: bool = False) -> Subjects:
        return next(
            each for each in (*self.sections, self.pairs) if (each.kind, each.against_gold) == (kind, against_gold)
        )

    def against_humans_of(self, rater: int) -> RaterSubjects:
        known = self.basis.sheet.raters[rater]
        return self.humans if known.role == "human" and not known.excluded else self._outsiders_of(rater)

    def _outsiders_of(self, rater: int) -> ModelSubjects:
        known = self.basis.sheet.raters[rater]
        return self.models if known.role == "model" and not known.excluded else self._bystanders

    def against_gold_of(self, rater: int) -> HumansAgainstGold:
        return self.models_against_gold if self.basis.sheet.raters[rater].role == "model" else self.humans_against_gold

    def without(self, raters: list[int]) -> "Assessment":
        return Assessment(replace(self.basis, labels=self.basis.labels.without(raters))) if raters else self

    @cached_property
    def alpha_without(self) -> Floats:
        """By rater code, over the project's window."""
        return stats.alpha_without(self.basis.ratings, self.basis.labels.coding.scale)

    def scores(self) -> Scores:
        scores = self.project.scores()
        if not self.basis.recent and self.pairs.note:
            scores.notes.append(self.pairs.note)
        return scores

    def flags(self) -> list[Flag]:
        """Confirmed ones first, then causes before symptoms, then the worst first."""
        flags = [flag for section in self.sections for flag in section.flags()]
        return sorted(flags, key=lambda flag: (flag.status != "confirmed", _KIND_ORDER.index(flag.kind), flag.score))

    def raters(self) -> list[RaterScores]:
        """Everyone who has labelled this question: the worst first, and those who cannot be judged last."""
        sheet = self.basis.sheet
        n_labels = np.bincount(sheet.ratings.rater, minlength=len(sheet.raters))
        rows = [self._rater(code, int(n_labels[code])) for code in np.flatnonzero(n_labels).tolist()]
        return sorted(rows, key=lambda row: (row.status == "insufficient", row.kappa.value is None, row.kappa.value))

    def _rater(self, code: int, n_labels: int) -> RaterScores:
        rater = self.basis.sheet.raters[code]
        section = self.against_humans_of(code)
        counts = section is self.humans
        verdict = section.verdict(code)
        if rater.excluded or rater.role == "gold":
            verdict.reason = "This rater is excluded from the scores." if rater.excluded else "Gold is not judged."
        without = Coefficient(reason="this rater's labels are not part of the project's alpha")
        if counts:
            value = number(self.alpha_without[code])
            reason = "too few labels would be left to compare" if value is None else None
            without = Coefficient(value=value, band=stats.band(value), reason=reason)
        return RaterScores(
            **vars(verdict),
            rater=rater.name,
            display_name=rater.display_name,
            role=rater.role,
            excluded=rater.excluded,
            n_labels=n_labels,
            n_items=int(section.judged.score.n[code]),
            kappa=coefficient(section.judged.score[code]),
            others=coefficient(self.humans.agreement.others[code]) if counts else None,
            alpha_without=without,
            overuses=section.overuses.get(code, []),
            underuses=section.underuses.get(code, []),
            most_often=section.mistakes.get(code),
            gold=_against_gold(self.against_gold_of(code), code),
            like_for_like=self._outsiders_of(code).like_for_like(code) if rater.role == "model" else None,
        )


def assess(labels: Selection) -> dict[Window, Assessment]:
    return {window: Assessment(Basis(labels, window)) for window in ("all", "recent")}


def _against_gold(section: HumansAgainstGold, code: int) -> AgainstGold | None:
    kappa = section.judged.score[code]
    if not kappa.n:
        return None
    accuracy = number(section.agreement.accuracy[code])
    return AgainstGold(**vars(section.verdict(code)), n_items=kappa.n, accuracy=accuracy, kappa=coefficient(kappa))
