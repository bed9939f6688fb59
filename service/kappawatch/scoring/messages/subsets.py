"""Sentences about slices and teams."""

from collections.abc import Sequence
from typing import NamedTuple

from kappawatch.domain.attributes import Slice
from kappawatch.domain.quoting import quoted, shortened
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.messages.wording import counted, figure, named
from kappawatch.scoring.results import Confusion, LowSubset

ON_OTHER_ITEMS = "on the other items"
IN_OTHER_PAIRINGS = "in the other pairings"
NO_ALERT_WITHOUT_EXCESS = "It raises no alert unless they disagree clearly more than elsewhere."
ONE_RATER_EXPLAINS_IT = "It rests on the labels of one rater, so look at the raters first."
SLICE_ADVICE = "Read some of these items, and check that the guideline and the raters' training cover them."
BETWEEN_TEAMS_ADVICE = "Go through their disputed items with both teams: the scores cannot say which is right."
WITHIN_TEAM_ADVICE = "Check whether this team's training or items differ from the others'."


class Paradox(NamedTuple):
    commonest: str  # answer
    share: float  # of the labels that give it
    chance: float  # the agreement that chance alone gives


class Contrast(NamedTuple):
    """The mean disagreement in a subset, and elsewhere."""

    own: float
    others: float | None  # None if there is too little else
    is_share: bool  # whether disagreement is the share of pairs of labels that differ
    paradox: Paradox | None


def about(kind: str, subject: Sequence[str]) -> str:
    """Return a phrase for a slice or a pairing of teams."""
    first, second = subject
    if kind == "slice":
        return f"the slice {_slice(Slice(first, second))}"
    return (
        f"the team {shortened(first)}" if first == second else f"the teams {shortened(first)} and {shortened(second)}"
    )


def _slice(where: Slice) -> str:
    return f"{shortened(where.attribute)} {quoted(where.value)}"


def describe_slice(where: Slice, score: JudgedScore) -> str:
    return f"On the items with {_slice(where)} the raters agree at {wording.judged(score)}."


def describe_teams(a: str, b: str, score: JudgedScore) -> str:
    if a == b:
        return f"Within the team {shortened(a)} the raters agree at {wording.judged(score)}."
    return f"The teams {shortened(a)} and {shortened(b)} agree with each other at {wording.judged(score)}."


def describe_split(a: str, b: str, category: str, score: JudgedScore, overall: JudgedScore) -> str:
    """Return the score of two teams on the category on which they part, and on all categories."""
    return (
        f"On {quoted(category)} the teams {shortened(a)} and {shortened(b)} agree with each other at "
        f"{wording.judged(score)}. Over all categories {wording.COEFFICIENT_WORDS[overall.coefficient]} is "
        f"{wording.with_interval(overall.estimate)}."
    )


def comparison(contrast: Contrast, elsewhere: str) -> str | None:
    """Return sentences on how a subset's disagreement compares with that elsewhere, and on the paradox if it holds."""
    return wording.joined(_paradox(contrast.paradox), _disagreement(contrast, elsewhere)) or None


def _paradox(paradox: Paradox | None) -> str | None:
    if paradox is None:
        return None
    has_majority = paradox.share > 0.5
    cause = (
        f"{paradox.share:.0%} of the labels are {quoted(paradox.commonest)}" if has_majority else "answers vary little"
    )
    return (
        f"That is the kappa paradox: {cause} here, so chance alone gives {paradox.chance:.0%} agreement, and even good "
        "raters get a low score."
    )


def _disagreement(contrast: Contrast, elsewhere: str) -> str | None:
    own, others = contrast.own, contrast.others
    if others is None:
        return None
    if contrast.is_share:
        return f"Two labels differ {own:.0%} of the time here, and {others:.0%} {elsewhere}."
    if not others:
        return f"They do not disagree at all {elsewhere}."
    return f"Their disagreement here is {own / others:.1f} times that {elsewhere}."


def commonest_split(confusion: Confusion) -> str:
    return f"Most often they split between {quoted(confusion.a)} and {quoted(confusion.b)}."


def rests_on(raters: Sequence[str]) -> str:
    """Return a sentence that nearly all of a subset's shared items have a label by each of these raters."""
    return (
        f"Nearly all of it rests on the labels of {wording.listed([named(rater) for rater in raters])}, so the scores "
        "cannot tell whether the items are the cause. Have other raters label some of them."
    )


def without_rater(rater: str, score: float) -> str:
    return f"Without the labels of {named(rater)}, who is not low on the whole, it would be {figure(score)}."


def swap(first: str, second: str, n_items: int, n_reverse: int, a: str, b: str) -> str:
    """Return a sentence that team `b` picks `second` where team `a` picks `first`."""
    return (
        f"Most often {shortened(b)} picks {quoted(second)} where {shortened(a)} picks {quoted(first)}: on "
        f"{counted(n_items, 'item')}, against {n_reverse:,} the other way round."
    )


def shift(difference: float, a: str, b: str) -> str:
    """Return a sentence that team `b` rates higher than team `a` by this much."""
    direction = "higher" if difference > 0 else "lower"
    return f"On the same items {shortened(b)} rates {abs(difference):.3g} {direction} than {shortened(a)} on average."


def use(category: str, n_of_a: int, n_of_b: int, a: str, b: str) -> str:
    """Return a sentence that one team chooses a category more often, given how often each does."""
    (fewer, seldom), (more, often) = sorted([(n_of_a, shortened(a)), (n_of_b, shortened(b))])
    if not fewer:
        return f"On the same items {often} picks {quoted(category)}, and {seldom} never does."
    return f"On the same items {often} picks {quoted(category)} {more / fewer:.1f} times as often as {seldom}."


def related_pairings(scores: Sequence[tuple[str, str, float]]) -> str | None:
    """Return a sentence with the scores of other pairings, those within a team first and then the lowest."""
    ordered = sorted(scores, key=lambda each: (each[0] != each[1], each[2]))
    parts = [
        f"{figure(score)} " + (f"within {shortened(a)}" if a == b else f"between {shortened(a)} and {shortened(b)}")
        for a, b, score in ordered[: wording.MOST_NAMED]
    ]
    return f"It is {wording.listed(parts)}." if parts else None


def excuse(kind: str, subject: Sequence[str]) -> str:
    """Return a sentence on why a low rater is not to blame."""
    if kind == "slice":
        return f"They work on {about(kind, subject)}, which is low, and are not clearly worse than others there."
    return f"Agreement is low for {about(kind, subject)}, and they are not clearly worse than their teammates."


def confirmed_low(subjects: Sequence[LowSubset]) -> str:
    """Return a sentence that these slices and teams are confirmed low."""
    parts = [f"{about(each.kind, each.subject)} ({figure(each.score)})" for each in subjects]
    return f"Agreement is clearly too low for {wording.first_few(parts)}."


def taken_over(kind: str, subject: Sequence[str]) -> str:
    return f"It follows from the low agreement for {about(kind, subject)}, whose alert takes its place."


def is_gone(kind: str) -> str:
    """Return a sentence on why a slice or a pairing of teams is no longer among the subjects."""
    if kind == "slice":
        return "No scored item has that value now, or its attribute is no longer sliced."
    return "No scored rater is in that team now, or in one of the two."


def not_sliced(attributes: Sequence[str], most: int) -> str:
    return (
        f"Not sliced, for having a value of its own for most items or over {most:,} values: "
        f"{wording.first_few([quoted(name) for name in attributes])}."
    )
