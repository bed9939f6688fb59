"""Sentences about one category."""

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.facts import JudgedScore


def describe(category: str, score: JudgedScore, *, share: float, is_rare: bool) -> str:
    """Return a category's score in a sentence."""
    noun = "rare category" if is_rare else "category"
    return f"The raters agree on the {noun} {quoted(category)} ({share:.1%} of the labels) at {wording.judged(score)}."


def advise(specific_agreement: float) -> str:
    """Return the next step for a low category."""
    step = "Read the items where only some pick it, and give the guideline examples of it."
    return f"{_picked_by_both(specific_agreement)} {step}"


def advise_on_mix_up(specific_agreement: float, other: str, n_items: int) -> str:
    """Return the next step for a low category that is mixed up with another."""
    return (
        f"{_picked_by_both(specific_agreement)} It is most often confused with {quoted(other)}. "
        f"{wording.read_those(n_items)}, and give the guideline examples that tell the two apart."
    )


def unused_lately(n_items: int) -> str:
    return f"Nobody has picked it on the last {n_items:,} shared items."


def _picked_by_both(specific_agreement: float) -> str:
    return f"When one rater picks it, another does too {specific_agreement:.0%} of the time."
