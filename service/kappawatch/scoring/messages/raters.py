"""Sentences about one rater or model."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import regions, wording
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.messages.wording import counted, figure, named
from kappawatch.scoring.results import Coefficient, Habit, Mistake

# Why a rater has no `alpha_without`.
NOT_IN_THE_PROJECT = "this rater's labels are not part of the project's alpha"
TOO_FEW_LEFT = "too few labels would be left to compare"

START_WITH_THE_TEAM = "Start with what keeps the whole team low."


class Reference(NamedTuple):
    """Whom a rater is compared with."""

    name: str
    picks: str  # the same as the subject of a clause, with its verb


THE_OTHERS = Reference("the others", "they pick")
THE_HUMANS = Reference("the human raters", "they pick")
GOLD = Reference("gold", "gold is")


class Blame(Enum):
    """How far a human's low score can be put down to them."""

    BACKED_BY_GOLD = auto()
    NO_YARDSTICK = auto()  # the others share no items among themselves
    MAYBE_THE_PARTNER = auto()
    LIKE_THE_OTHERS = auto()
    ON_THE_SAME_ITEMS = auto()  # the others' score is to be read beside theirs
    ON_OTHER_ITEMS = auto()


_BLAME = {
    Blame.BACKED_BY_GOLD: ". But {rater} agrees with gold more than the others do.",
    Blame.NO_YARDSTICK: ". Without others to compare among themselves, the scores cannot say who is at fault.",
    Blame.MAYBE_THE_PARTNER: ", but a poor partner or harder items could explain that, so blame nobody yet.",
    Blame.LIKE_THE_OTHERS: ", but not clearly below the others among themselves ({others}), so blame nobody yet.",
    Blame.ON_THE_SAME_ITEMS: "; the others agree among themselves at {others}.",
    Blame.ON_OTHER_ITEMS: (
        "; the others agree among themselves at {others}, but on other items: first make sure that {rater} is not "
        "given the hard ones."
    ),
}


def describe(rater: str, reference: Reference, score: JudgedScore) -> str:
    """Return a rater's score in a sentence."""
    return f"{named(rater)} agrees with {reference.name} at {wording.judged(score)}."


def describe_spared_model(model: str, score: JudgedScore) -> str:
    """Return in a sentence the score of a model that is below its threshold, but no worse than a human."""
    judged = wording.judged(score, doubt="it is not clearly worse than a human")
    return f"{named(model)} agrees with {THE_HUMANS.name} at {judged}."


def describe_worse_model(model: str, score: JudgedScore) -> str:
    """Return in a sentence the score of a model that is below its threshold, and known to be worse than a human."""
    return describe(model, THE_HUMANS, score._replace(status="confirmed"))


def describe_in_low_team(rater: str, score: JudgedScore, *, others: float, is_better: bool) -> str:
    """Return the score of a rater who is below the threshold, and no worse than a team that is too."""
    standing = "is above the others’ level" if is_better else "shares the others’ level"
    return (
        f"{named(rater)} agrees with {THE_OTHERS.name} at {wording.measured(score)}. That is below the threshold of "
        f"{wording.limit(score.threshold)}, but so is the whole project, and {named(rater)} {standing}: they agree "
        f"among themselves at {figure(others)}."
    )


def describe_low_human(
    rater: str, score: JudgedScore, blame: Blame, *, others: float | None, earlier: float | None
) -> str:
    """Return a flagged human's score, their `earlier` one if they have fallen, and how it stands to the `others`'."""
    fall = "" if earlier is None else f", down from {figure(earlier)}"
    ending = _BLAME[blame].format(rater=named(rater), others="" if others is None else figure(others))
    return (
        f"{named(rater)} agrees with {THE_OTHERS.name} at {wording.measured(score)}{fall}. "
        f"That is {wording.against_threshold(score)}{ending}"
    )


def advise_on_mistake(rater: str, reference: Reference, mistake: Mistake) -> str:
    """Return the next step for a rater with this most frequent disagreement."""
    if mistake.cause or mistake.picks is None or mistake.others_pick is None:
        return regions.advise_rater(rater, reference.name, mistake)
    return (
        f"Most often {named(rater)} picks {quoted(mistake.picks)} where {reference.picks} "
        f"{quoted(mistake.others_pick)}. {wording.read_those(mistake.n_items)}."
    )


def advise_on_habits(rater: str, reference: Reference, habits: Sequence[Habit]) -> str:
    """Return the next step for a rater who uses these categories, if any, more or less than the others."""
    shares = [
        f"{named(rater)} picks {quoted(habit.category)} for {habit.share:.0%} of these items, and "
        f"{reference.name} for {habit.others_share:.0%}."
        for habit in habits
    ]
    return wording.joined(*shares, "Read the items on which they differ.")


def describe_leaning(rater: str, reference: Reference, difference: Coefficient) -> str:
    """Return a sentence on how much lower or higher a rater rates."""
    value = difference.value or 0
    nearer, farther = sorted(abs(end or 0) for end in (difference.low, difference.high))
    return (
        f"{named(rater)} rates {wording.points(abs(value))} points {'lower' if value < 0 else 'higher'} than "
        f"{reference.name} on the same items ({wording.points(nearer)} to {wording.points(farther)})."
    )


def own_rulings_left_out(n: int) -> str:
    return f"Left out: {counted(n, 'label')} that they added as ground truth."


def most_fall_short_of_gold(n_flagged: int, n_judged: int) -> str:
    return f"{n_flagged} of {n_judged} raters fall short of gold, so check the guideline, and the gold itself, first."
