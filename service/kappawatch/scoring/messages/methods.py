"""A question's scores as a paper's methods section would give them."""

from importlib.metadata import version

from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.scoring.messages.scales import SCALE_WORDS
from kappawatch.scoring.messages.wording import counted, figure, limit
from kappawatch.scoring.results import Coefficient, Scores


def needs_a_scale(scores: Scores) -> bool:
    """Return whether the scores get no verdict until the question's scale is declared."""
    return scores.reason_code == "undeclared_scale"


def methods_sentence(scores: Scores) -> str | None:
    """Return the coefficients, weights and counts, or None if alpha is undefined or may be on the wrong scale."""
    if scores.krippendorff_alpha.value is None or needs_a_scale(scores):
        return None
    about = "" if scores.question == DEFAULT_QUESTION else f' on "{scores.question}"'
    words = SCALE_WORDS[scores.scale]
    metric = f"distance: the number of {words.distance}" if scores.f1 else words.distance
    raters = counted(scores.n_raters, "rater") if scores.n_raters else "anonymous raters"
    sentence = (
        f"Agreement{about} among {raters}, on the {counted(scores.n_items, 'item')} with "
        f"two or more labels ({counted(scores.n_labels - scores.n_single_items, 'label')}), was Krippendorff’s "
        f"α = {_estimate(scores.krippendorff_alpha, metric)}"
    )
    name, kappa = ("Cohen’s", scores.cohen_kappa) if scores.n_raters == 2 else ("Fleiss’", scores.fleiss_kappa)
    if kappa.value is not None:
        weights = "unweighted" if scores.weights == "none" else f"{scores.weights} weights"
        sentence += f" and {name} κ = {_estimate(kappa, weights)}"
    if scores.f1 and scores.strict_f1 and scores.min_iou:
        sentence += (
            f" and F1 = {_estimate(scores.f1, counted(scores.n_regions or 0, 'region'))}, or "
            f"{figure(scores.strict_f1.value or 0)} {words.strictly}. Regions were matched one to one if they had the "
            f"same label and an intersection over union of at least {limit(scores.min_iou)}"
        )
    return f"{sentence}."


def intraclass_sentence(scores: Scores) -> str | None:
    """Return the intraclass correlations, or None unless both are defined."""
    found = scores.intraclass
    if found is None or found.agreement.value is None or found.consistency.value is None:
        return None
    caveat = "" if found.complete else " Not every rater rated every item, so these intervals are approximate."
    return (
        f"The intraclass correlation of one rating is {_estimate(found.agreement, 'two-way, absolute agreement')}, "
        f"and {_estimate(found.consistency, 'consistency')} if raters’ constant offsets are forgiven.{caveat}"
    )


def interval_sentence() -> str:
    """Return how the intervals were computed."""
    return (
        "Confidence intervals are Wald intervals with large-sample standard errors over items, computed after adding "
        f"four pseudo-items (two agreeing, two disagreeing), by kappawatch {version('kappawatch')}."
    )


def _estimate(score: Coefficient, detail: str) -> str:
    interval = (
        "" if score.low is None or score.high is None else f"; 95% CI {figure(score.low)} to {figure(score.high)}"
    )
    return f"{figure(score.value or 0)} ({detail}{interval})"
