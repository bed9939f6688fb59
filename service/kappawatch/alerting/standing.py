"""Where a subject stands, and whether leaving out a supposed cause mends it or only thins its evidence."""

from typing import NamedTuple

import numpy as np

from kappawatch.alerting.identity import Identity
from kappawatch.scoring.results import Status
from kappawatch.scoring.verdicts.window import WindowVerdicts


class Standing(NamedTuple):
    status: Status
    score: float
    high: float  # the upper end of its 95% interval
    threshold: float


def standing_of(verdicts: WindowVerdicts, identity: Identity) -> Standing:
    """Return a subject's standing, which has no figures if it is not among those scored."""
    assert identity.kind != "fault"
    among = verdicts.subjects(identity.kind, against_gold=identity.against_gold)
    subjects, index = among.locate(list(identity.subject))
    if index is None:
        return Standing("insufficient", np.nan, np.nan, np.nan)
    score = subjects.statuses.score
    return Standing(subjects.statuses[index], score.value[index], score.high[index], subjects.threshold(index))


def is_lifted(now: Standing, without: Standing, share: float = 0.5) -> bool:
    """Return whether a cause makes up over this share of what a subject lacks to reach its threshold."""
    return bool(without.score > now.score + share * (now.threshold - now.score))


def share_to_take_over(identity: Identity, verdicts: WindowVerdicts) -> float:
    """Return the share of a subject's shortfall that a cause must make up to take the place of its open alert.

    Where `persists` would raise the alert again at a half, it is well above that, or the two would take turns.
    """
    return 0.75 if _may_persist(identity, verdicts) else 0.5


def persists(identity: Identity, verdicts: WindowVerdicts, what_if: WindowVerdicts) -> bool:
    """Return whether a confirmed subject is still clearly low without a cause, and most of its shortfall remains.

    Confirming it has allowed for every subject and look, so this one further question takes only the 95% interval.
    """
    if not _may_persist(identity, verdicts):
        return False
    now, without = standing_of(verdicts, identity), standing_of(what_if, identity)
    is_clearly_low = without.status != "insufficient" and bool(without.high < without.threshold)
    return now.status == "confirmed" and is_clearly_low and not is_lifted(now, without)


def _may_persist(identity: Identity, verdicts: WindowVerdicts) -> bool:
    """Return whether a subject may raise an alert although it is not confirmed without a cause.

    A recent window is clearly low now and then by chance, and an alert on people must not rest on less evidence.
    """
    return not verdicts.window.is_recent and identity.kind in ("project", "category", "slice")
