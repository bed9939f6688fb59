"""Silence must not look like health: finds what keeps a question from being judged."""

from collections.abc import Container, Iterator
from datetime import datetime

import numpy as np

from kappawatch.alerting.candidates import RECENT
from kappawatch.alerting.findings import project_path
from kappawatch.alerting.notifications import Finding
from kappawatch.domain.clock import to_micros
from kappawatch.scoring.kinds.categorical import outliers
from kappawatch.scoring.labels import windows
from kappawatch.scoring.labels.selection import Selection
from kappawatch.scoring.messages.wording import first_few, listed, named, quoted
from kappawatch.store.projects.faults import Fault

_UNSCORED_LABELS, _UNSCORED_SHARE = 10, 0.01
_UNPAIRED_RUN, _FIRST_UNPAIRED_RUN = 200, 1_000
_PAIRABLE_EXPECTED = 20  # at the earlier rate, in a run that holds none
_SAME_RUN, _SLIPS = 100, 4
_RATERS_NAMED = 5


def blind_spots(slug: str, labels: Selection, standing: Container[str], now: datetime) -> Iterator[Finding]:
    """`standing` holds the names of those that are alerts already, which are harder to clear than to raise."""
    sheet, question = labels.sheet, labels.sheet.question.name

    def fault(name: str, message: str) -> Finding:
        path = project_path(slug, question)
        return Finding(
            kind="fault", subject=[name], question=question, status="insufficient", message=message, path=path
        )

    if foreign := labels.foreign_codes or next(iter(labels.foreign_outsiders.values()), None):
        who = listed(first_few([named(rater.shown) for rater in foreign.raters], _RATERS_NAMED))
        finding = fault("codes", f"The labels of {who} cannot be compared. {foreign.message}")
        yield finding.model_copy(update={"group": [rater.name for rater in foreign.raters]})

    if labels.withheld and not labels.foreign_codes and labels.ratings.by_item().n >= sheet.policy.min_overlap:
        name = "scale" if labels.coding.may_be_a_rating_scale else "tie-breaks"
        yield fault(name, f"Agreement cannot be judged. {labels.withheld}")

    if stray := outliers.describe(labels, standing="stray values" in standing):
        yield fault("stray values", stray)

    unscored = sheet.unscored.total()
    if unscored >= _UNSCORED_LABELS and ("unscored" in standing or unscored >= _UNSCORED_SHARE * len(sheet.ratings)):
        advice = "Declare the question's categories and scale to fit them, or correct them in the labeling tool."
        yield fault("unscored", f"{sheet.why_unscored} {advice}")

    if run := _unpaired_run(labels, None if "overlap" in standing else now):
        yield fault(
            "overlap",
            f"None of the last {run:,} labels shares its item with another rater, so agreement is not being measured. "
            "Give some items to two raters, and check that both use the same item ids.",
        )

    run, answer = windows.one_answer_only(labels, _SLIPS * ("one answer" in standing))
    if run >= _SAME_RUN and ("one answer" in standing or labels.time.max() >= to_micros(now - RECENT)):
        yield fault(
            "one answer",
            f"Nearly all labels on the last {run:,} shared items are {quoted(answer)}, although they used to vary. "
            "That lifts the scores without putting anyone to the test. Check that the form does not submit a default, "
            "and that the items have not changed.",
        )


def of_fault(slug: str, fault: Fault) -> Finding:
    path = project_path(slug)
    return Finding(
        kind="fault", subject=[fault.name], question=None, status="insufficient", message=fault.message, path=path
    )


def _unpaired_run(labels: Selection, now: datetime | None) -> int:
    """How many labels have come since the last pairable one, if that is too many for chance; otherwise 0."""
    sheet, single = labels.sheet, labels.mask & ~labels.pairable
    if len(labels.ratings):
        run = sheet.time[single & (sheet.time > max(labels.time.max(), 0))]
        share = len(labels.ratings) / (labels.mask.sum() - len(run))
        too_long = len(run) >= max(_UNPAIRED_RUN, _PAIRABLE_EXPECTED / share) and len(run) > 2 * _usual_lead(labels)
    else:  # a lone human may be meant to be compared only with a model or gold
        run = np.abs(sheet.time[single])
        too_long = len(run) >= _FIRST_UNPAIRED_RUN and int(np.ptp(sheet.ratings.rater[single])) > 0
    return len(run) if too_long and (now is None or run.max() >= to_micros(now - RECENT)) else 0


def _usual_lead(labels: Selection) -> float:
    """How many labels usually come between an item's first and its last, as when raters take turns at a batch."""
    every, item, time = np.sort(labels.sheet.time[labels.mask]), labels.ratings.item, labels.time
    last = labels.sheet.item_time[item]
    waited = (time > 0) & (time < last)
    leads = np.searchsorted(every, last[waited], "right") - np.searchsorted(every, time[waited], "right")
    return float(np.median(leads)) if len(leads) else 0
