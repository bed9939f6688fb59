"""Sentences about a pair of raters."""

from collections.abc import Sequence

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.facts import Difference, JudgedScore
from kappawatch.scoring.messages.wording import counted, figure, named

ADVICE = "Read the items on which they differ, and see how each agrees with the others before you blame either."


def describe(a: str, b: str, score: JudgedScore) -> str:
    """Return a pair's score in a sentence."""
    return f"{named(a)} and {named(b)} agree at {wording.judged(score)}."


def only_the_worst_listed(n_pairs: int, n_listed: int) -> str:
    return (
        f"Of {n_pairs:,} pairs only the worst {n_listed:,} are listed. Only those and the {n_listed:,} that are most "
        "clearly low can raise an alert. Any two can be compared."
    )


def commonest_differences(a: str, b: str, differences: Sequence[Difference], n_in_all: int) -> str | None:
    """Return sentences on how two raters differ, or None if that has no pattern."""
    if not differences:
        return None
    clauses = [
        f"{named(a)} picks {quoted(first)} where {named(b)} picks {quoted(second)} on {counted(n_items, 'item')}"
        for first, second, n_items in differences
    ]
    return f"Most often {', and '.join(clauses)}. In all they differ on {counted(n_in_all, 'item')}."


def advise_pair(with_others: Sequence[tuple[str, float | None]], differences: str | None) -> str:
    """Return the next step for a low pair, given each rater's mean score with other partners, or None without any."""
    elsewhere = [
        f"With other partners {named(rater)} agrees at about {figure(mean)}."
        for rater, mean in with_others
        if mean is not None
    ]
    alone = [rater for rater, mean in with_others if mean is None]
    if len(alone) == 1:
        step = f", and give {named(alone[0])} a second partner, to show whether the items are the cause"
    else:
        step = ": the scores cannot say who is right"
    return wording.joined(*elsewhere, differences, f"Go through those items with both{step}.")


def advise_group(raters: Sequence[str], good_pairs: Sequence[tuple[str, str, float]], differences: str | None) -> str:
    """Return the next step for a group of raters who are all low, given the pairs within it that agree well."""
    names = wording.first_few([named(rater) for rater in raters])
    if good_pairs:
        agree = [f"{named(a)} with {named(b)} ({figure(score)})" for a, b, score in good_pairs[: wording.MOST_NAMED]]
        group = f"They are part of a divided group: {names}. Within it, some do agree well: {wording.listed(agree)}."
    else:
        group = f"{names} all agree poorly with each other, so the scores cannot say who is right."
    step = "Check whether their items or their training differ from the other raters'."
    return wording.joined(group, differences, step)
