"""Whose status is in doubt, and how much attention each is owed."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from scipy.special import ndtr

from kappawatch.domain.policy import Window
from kappawatch.scoring.results import Coefficient, Status

MOST_DOUBTS = 20
_LEAST_ODDS, _MOST_ODDS = 0.5, 32  # of a fall that no score shows yet
# Of being below the threshold. A rater's is higher, since early signs watch those who seem fine.
_LEAST_CHANCE = {"rater": 0.4, "slice": 0.25, "team": 0.25}
_MOST_CHANCE = 0.85  # a surer one gets no more, so that it leaves some for the others
_UNKNOWN = 0.5  # the chance of a subject that cannot be judged yet


class ScoredSubject(NamedTuple):
    """A rater, a slice or two teams in one window."""

    kind: Literal["rater", "slice", "team"]
    names: tuple[str, ...]
    window: Window
    status: Status
    score: Coefficient
    threshold: float
    items_to_settle: int | None


class Doubt(NamedTuple):
    subject: ScoredSubject
    weight: float  # its claim on second labels, where 1 is that of an even chance of being below the threshold
    is_early_sign: bool = False  # its score is still fine


def find(subjects: Sequence[ScoredSubject], odds_of_a_fall: Mapping[str, float]) -> list[Doubt]:
    """Return the subjects in doubt, each in the window that is the more doubtful, the most doubtful first."""
    settled = {(each.kind, each.names) for each in subjects if each.status == "confirmed"}
    doubts: dict[tuple[str, tuple[str, ...]], Doubt] = {}
    for subject in sorted(subjects, key=_chance_of_being_low, reverse=True):
        key = subject.kind, subject.names
        if key in settled or key in doubts:
            continue
        chance = min(_chance_of_being_low(subject), _MOST_CHANCE)
        odds = odds_of_a_fall.get(subject.names[0], 0) if subject.kind == "rater" else 0
        by_sign = min(odds, _MOST_ODDS)
        if chance >= _LEAST_CHANCE[subject.kind]:
            # Squared, so that one real suspect outweighs the many who are near the threshold by chance.
            doubts[key] = Doubt(subject, max((chance / (1 - chance)) ** 2, by_sign))
        elif odds >= _LEAST_ODDS:
            doubts[key] = Doubt(subject, by_sign, is_early_sign=True)
    return sorted(doubts.values(), key=lambda doubt: -doubt.weight)


def _chance_of_being_low(subject: ScoredSubject) -> float:
    """Return how likely the true score is below the threshold, or 0 if more shared items would change nothing."""
    is_all_time = subject.window == "all"
    if subject.status == "insufficient":
        return _UNKNOWN if is_all_time and subject.items_to_settle else 0
    if subject.status == "low" and is_all_time and not subject.items_to_settle:
        return 0
    if subject.score.value is None or not subject.score.se:
        return _UNKNOWN if subject.status == "low" else 0
    return float(ndtr((subject.threshold - subject.score.value) / subject.score.se))
