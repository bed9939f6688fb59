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


def is_lifted(now: Standing, without: Standing) -> bool:
    """Return whether a cause makes up over half of what a subject lacks to reach its threshold."""
    return bool(without.score > (now.score + now.threshold) / 2)


def persists(identity: Identity, verdicts: WindowVerdicts, what_if: WindowVerdicts) -> bool:
    """Return whether a confirmed subject is still clearly low without a cause, and most of its shortfall remains.

    Confirming it has allowed for every subject and look, so this one further question takes only the 95% interval.
    A recent window is that low now and then by chance, and an alert on people must not rest on less evidence. So
    those must be confirmed without the cause too.
    """
    if verdicts.window.is_recent or identity.kind not in ("project", "category", "slice"):
        return False
    now, without = standing_of(verdicts, identity), standing_of(what_if, identity)
    is_clearly_low = bool(without.high < without.threshold)
    return now.status == "confirmed" and is_clearly_low and not is_lifted(now, without)
