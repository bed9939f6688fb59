"""Sentences about faults in the data, which keep agreement from being judged."""

from collections.abc import Sequence

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages.facts import Outliers
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.messages.wording import counted, first_few, named


def clashing_codes(raters: Sequence[str], reason: Reason) -> str:
    return f"The labels of {first_few([named(rater) for rater in raters])} cannot be compared. {reason.text}"


def no_verdict(reason: Reason) -> str:
    return f"Agreement cannot be judged. {reason.text}"


def outliers(found: Outliers) -> str:
    n_others = found.n_labels - 1
    others = f", like {counted(n_others, 'other label')}," if n_others else ""
    return (
        f"The label {found.worst}{others} is far outside the usual {found.usual_low:g} to {found.usual_high:g}. That "
        "distorts every score and interval, and can hide a poor rater. Correct or retract such labels, which head "
        "the disputed items unless all raters gave them, or declare the scale's categories."
    )


def unscored_labels(reason: Reason) -> str:
    advice = "Declare the question's categories and scale to fit them, or correct them in the labeling tool."
    return f"{reason.text} {advice}"


def no_overlap(n_labels: int) -> str:
    return (
        f"None of the last {n_labels:,} labels shares its item with another rater, so agreement is not being "
        "measured. Give some items to two raters, and check that both use the same item ids."
    )


def one_answer(n_items: int, answer: str) -> str:
    return (
        f"Nearly all labels on the last {n_items:,} shared items are {quoted(answer)}, although they used to vary. "
        "That lifts the scores without putting anyone to the test. Check that the form does not submit a default, "
        "and that the items have not changed."
    )
