"""Sentences on whether a model is as good as a human rater."""

from kappawatch import stats
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.wording import counted, figure, limit
from kappawatch.scoring.results import ModelVerdict

VERDICT_WORDS: dict[ModelVerdict, str] = {
    "as_good": "As good as a rater",
    "worse": "Worse than a rater",
    "unknown": "Not yet known",
}
NOT_MEASURED = "Whether it is as good as a rater is not measured on this kind of question."


def too_few_items(n_items: int, needed: int) -> str:
    return (
        f"Whether it is as good as a rater is not yet known: that takes {needed:,} varied items that two humans have "
        f"labelled, and it has {n_items:,}."
    )


def like_for_like(verdict: ModelVerdict, margin: float, found: stats.LikeForLike, index: int) -> str:
    """Return a model's verdict with the scores behind it, which must be defined."""
    difference = found.difference[index]
    answers = {
        "as_good": f"Like for like it is as good as a rater, within the margin of {limit(margin)}",
        "worse": f"Like for like it is worse than a rater, by more than the margin of {limit(margin)}",
        "unknown": f"Whether it is as good as a rater, within the margin of {limit(margin)}, is not yet known",
    }
    is_better = difference.low is not None and difference.low > 0
    answer = "Like for like it is as good as a rater, and even better" if is_better else answers[verdict]
    return (
        f"{answer}: against the same remaining humans on {counted(difference.n, 'shared item')} it scores "
        f"{figure(found.model.value[index])} and a human {figure(found.human.value[index])}, a difference of "
        f"{wording.with_interval(difference)}."
    )


def worse_overall(margin: float, model: stats.Estimate, human: stats.Estimate) -> str:
    """Return the verdict on a model whose items mostly have one human."""
    return (
        f"It is worse than a rater, by more than the margin of {limit(margin)}: it scores "
        f"{wording.with_interval(model)}, and the humans among themselves {wording.with_interval(human)}. Few of its "
        "items have two humans, so those scores rest on different items."
    )
