"""Sentences that sum up the published rows of a question's raters and models, for a page or a terminal."""

from collections.abc import Iterator, Sequence

from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.project import NO_RATER_IS_WORSE
from kappawatch.scoring.messages.wording import counted, figure, named
from kappawatch.scoring.results import RaterScores

_LEANINGS_SHOWN = 3


def shares_the_level(row: RaterScores) -> bool:
    """Return whether a rater is below the threshold only as far as the whole team is."""
    return row.standing in ("shared", "better")


def worse_first(rows: Sequence[RaterScores]) -> list[RaterScores]:
    """Return the raters in their order, but first the confirmed ones and then those who may be worse than the team."""
    return sorted(rows, key=lambda row: (row.status != "confirmed", row.standing != "maybe_worse"))


def standings(rows: Sequence[RaterScores]) -> str | None:
    """Return who is worse than a low team and how many share its level, or None if nobody does."""
    n_sharing = sum(map(shares_the_level, rows))
    if not n_sharing:
        return None
    worse = [f"{_name(row)} ({figure(row.kappa.value or 0)})" for row in rows if row.standing == "worse"]
    n_doubtful = sum(row.standing == "maybe_worse" for row in rows)
    sharing = "rater below the threshold shares" if n_sharing == 1 else "raters below the threshold share"
    return wording.joined(
        f"Clearly worse than the others: {wording.first_few(worse)}." if worse else NO_RATER_IS_WORSE,
        f"{counted(n_doubtful, 'rater')} may be worse." if n_doubtful else None,
        f"{n_sharing:,} {sharing} the others’ level or a better one, as far as their labels show.",
    )


def leanings(rows: Sequence[RaterScores]) -> Iterator[str]:
    """Yield a sentence for each of the few raters and models who rate furthest from the others."""
    leaning = [(row, row.mean_difference) for row in rows if row.leaning and row.mean_difference and not row.excluded]
    leaning.sort(key=lambda each: -abs(each[1].value or 0))
    for row, difference in leaning[:_LEANINGS_SHOWN]:
        reference = messages.THE_OTHERS if row.role == "human" else messages.THE_HUMANS
        yield messages.describe_leaning(row.display_name or row.rater, reference, difference)
    if n_more := len(leaning[_LEANINGS_SHOWN:]):
        yield f"{n_more:,} more {'rates' if n_more == 1 else 'rate'} clearly lower or higher."


def self_agreement(rows: Sequence[RaterScores]) -> str | None:
    """Return the raters' agreement with their own retests, the lowest first, or None if nobody has any."""
    retested = [
        (row.self_agreement.value, row) for row in rows if row.self_agreement and row.self_agreement.value is not None
    ]
    retested.sort(key=lambda each: each[0])
    parts = [f"{_name(row)} {figure(value)} on {counted(row.n_retests, 'retest')}" for value, row in retested]
    return f"Agreement with their own first answers: {wording.first_few(parts)}." if parts else None


def ranked_models(rows: Sequence[RaterScores]) -> list[RaterScores]:
    """Return the models that are not excluded: the best first, and those without a rank last."""

    def place(row: RaterScores) -> tuple[int, float]:
        rank = row.like_for_like.rank if row.like_for_like else None
        return rank or len(rows) + 1, -(row.kappa.value or 0)

    return sorted((row for row in rows if row.like_for_like and not row.excluded), key=place)


def _name(row: RaterScores) -> str:
    return named(row.display_name or row.rater)
