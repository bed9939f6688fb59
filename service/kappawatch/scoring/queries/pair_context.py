"""What the verdict on two raters takes from the labels of all the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.verdicts.window import WindowVerdicts
from kappawatch.store.projects.raters import Rater


@dataclass(frozen=True)
class PairContext:
    n_pairs: int  # that are judged
    unfair_against_humans: dict[int, Reason]  # by the id of a model
    unfair_against_gold: dict[int, Reason]  # by the id of a human or model
    chance: float | None = None  # that two humans borrow

    @classmethod
    def of(cls, scored: ScoredLabels) -> Self:
        """Return the context of all of a question's labels."""
        source = scored.source
        verdicts = WindowVerdicts(WindowLabels(scored))
        roles = np.array([rater.role for rater in source.raters])
        models = np.flatnonzero(roles == "model").tolist()
        facing_gold = np.flatnonzero(roles != "gold").tolist() if "gold" in roles else []
        against_humans = {code: verdicts.models.why_unfair(code) for code in models}
        against_gold = {code: verdicts.against_gold_of(code).why_unfair(code) for code in facing_gold}
        return cls(
            scored.pairable.count_pairs(source.policy.min_overlap),
            {source.raters[code].id: reason for code, reason in against_humans.items() if reason},
            {source.raters[code].id: reason for code, reason in against_gold.items() if reason},
            scored.pairable.chance_for_pairs(),
        )

    def why_unfair(self, a: Rater, b: Rater) -> Reason | None:
        """Return why the items that two raters of different roles share are no fair sample, or None."""
        if a.role == b.role:
            return None
        if "gold" in (a.role, b.role):
            return self.unfair_against_gold.get(b.id if a.role == "gold" else a.id)
        return self.unfair_against_humans.get(a.id if a.role == "model" else b.id)
