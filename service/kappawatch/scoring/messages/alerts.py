"""Sentences about what has become of an alert. `now` is always the subject's present score in a sentence."""

from collections.abc import Sequence

from kappawatch import stats
from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import counted, listed, named

QUESTION_NOT_SCORED = "Its question is no longer scored."
RATER_ERASED = "The rater has been erased."
TOO_FEW_LABELS_LEFT = "Too few of its labels are left."
CATEGORY_NOT_SCORED = "The category is no longer scored under that name, as after a merge."

# By the name of the rule that suppressed a flag.
# A what-if shows only that the evidence would no longer be enough, so these name no sole cause.
# They name nobody, so that erasing a rater leaves nothing of them in another subject's flag.
WHY_NO_ALERT = {
    "old_window": "The last label in this window is over seven days old, so it shows the past and not a drift.",
    "team_of_two": "A team of two is judged as a pair, since the scores cannot say which of them is right.",
    "low_project": "The whole team is low, and one alert stands for all that follows from that.",
    "poor_rater": "It rests on a rater who is clearly worse than the others, at least in part.",
    "same_confusion": "It follows from a confusion of two categories that has an alert already.",
    "same_group": "These two are part of a group that has an alert already.",
    "low_with_others": "At least one of the two is low with other partners too, so the pair is not the cause.",
    "hard_slice": "It rests on a slice of the items on which the raters disagree more, at least in part.",
    "low_teams": "It rests on the low agreement within a team or between two, at least in part.",
    "teams_may_differ": "Two teams seem to use this category differently. A few more shared items will tell.",
    "one_low_rater": "It rests on one rater who is low elsewhere too, so that rater is the likelier cause.",
    "extra_overlap": "Items that are in doubt have had more second labels than the rest, which pulls this score down.",
    "like_the_rest": "It is not clearly worse than the team as a whole, which is below its threshold too.",
    "neglected_category": "It rests on a rater who leaves out a category, at least in part. That has an alert.",
    "failing_category": "The category itself has an alert, which names the raters who leave it out.",
}


def about_category(category: str) -> str:
    """Return a phrase for the subject of a category's alert."""
    return f"the category {quoted(category)}"


def about_use(rater: str, category: str) -> str:
    """Return a phrase for the subject of an alert on a neglected category."""
    return f"{named(rater)}’s use of {quoted(category)}"


def about_raters(raters: Sequence[str]) -> str:
    """Return a phrase for the subject of an alert that names these raters. The project's names none."""
    return " and ".join(named(rater) for rater in raters) or "the project"


def closed(about: str, why: str) -> str:
    return f"The alert on {about} is closed, which is not a recovery. {why}"


def closed_by_marker(about: str, marker: str, now: str) -> str:
    return f"The alert on {about} is closed. {new_start(marker)} {now}"


def new_start(marker: str) -> str:
    return f"Scoring now starts at the marker {quoted(marker)}."


def no_longer_judged(reason: str, marker: str | None = None) -> str:
    return wording.joined("It can no longer be judged.", None if marker is None else new_start(marker), reason)


def fault_cleared(message: str) -> str:
    return f"This no longer holds: {message}"


def question_deleted(question: str, message: str) -> str:
    return f"The question {quoted(question)} has been deleted, which is not a recovery. The alert was: {message}"


def relapsed(now: str) -> str:
    return f"This had mended, and is back. {now}"


def settings_changed(now: str) -> str:
    return f"The settings have changed. {now}"


def labels_gone(now: str) -> str:
    return f"Labels behind it no longer count. {now}"


def untested(cause: str, now: str) -> str:
    return f"{cause} That lifts the score without putting it to the test. {now}"


def margin_needed(now: str) -> str:
    return f"{now} The alert resolves once that is by a clear margin."


def role_changed(rater: str, role: str) -> str:
    return f"{named(rater)} now has the role {role}."


def excluded(raters: Sequence[str]) -> str:
    verb = "has" if len(raters) == 1 else "have"
    return f"{listed([named(rater) for rater in raters])} {verb} been excluded from the scores."


def raters_removed(n: int) -> str:
    return f"The labels of {counted(n, 'rater')} have been removed."


def good_lately(recent: stats.Estimate) -> str:
    return (
        f"Over the last {counted(recent.n, 'shared item')} it is {wording.with_interval(recent)}; if the problem is "
        "fixed, add a marker that starts scoring."
    )
