"""Sentences about the project as a whole, and notes on which labels were scored."""

from collections.abc import Sequence
from datetime import datetime

from kappawatch.domain.quoting import quoted
from kappawatch.scoring.messages import wording
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.messages.reasons import TIE_BREAKS, Reason
from kappawatch.scoring.messages.wording import COEFFICIENT_WORDS, counted, figure, named
from kappawatch.scoring.results import CoefficientName, Confusion

NO_LABELS_YET = "It has no labels yet."
NOT_SCORED_YET = "It has not been scored yet."
NO_SCORE_YET = "it has not been computed yet"
NO_RATER_IS_WORSE = "No rater is clearly worse than the others."
ANONYMOUS_LABELS = "Nothing says who gave the anonymous labels, so they are scored for no rater or pair."
NO_COHEN_WITHOUT_RATERS = "it needs to know which rater gave which label"
TIE_BREAKS_LEFT_OUT = (
    f"{TIE_BREAKS}. So only each item's first two labels are scored; the setting score_first changes that."
)


def describe(score: JudgedScore, reached_by: CoefficientName | None) -> str:
    """Return the project's score in a sentence. `reached_by` is another coefficient that meets the threshold."""
    doubt = f"{COEFFICIENT_WORDS[reached_by]} reaches it" if reached_by else None
    return f"The raters agree at {wording.judged(score, doubt)}."


def advise(commonest: Confusion | None) -> str:
    """Return the next step for a low project."""
    if commonest is None:
        return "Read the items on which they differ most, and sharpen the guideline for them."
    return (
        f"Most often they split between {quoted(commonest.a)} and {quoted(commonest.b)}, on "
        f"{counted(commonest.n_items, 'item')}. Read some of those, and sharpen the guideline for them."
    )


def without_advice(message: str) -> str:
    """Return the part of a low project's message that `describe` wrote. That is one sentence, and quotes nobody."""
    description, _, _ = message.partition(". ")
    return f"{description}."


def cannot_be_judged(reason: Reason) -> str:
    return f"Agreement cannot be judged yet. {reason.text}"


def worst_raters(scores: Sequence[tuple[str, float]], coefficient: CoefficientName) -> str:
    """Return a sentence that ranks these raters, each with their score."""
    names = wording.first_few([f"{named(rater)} ({figure(score)})" for rater, score in scores])
    return f"Clearly worse than the others, with their {COEFFICIENT_WORDS[coefficient]} against the rest: {names}."


def without_worst_raters(score: float, coefficient: CoefficientName, threshold: float) -> str:
    return f"Without their labels {COEFFICIENT_WORDS[coefficient]} would be {figure(score, threshold)}."


def raters_lean(n_raters: int) -> str:
    return (
        f"{counted(n_raters, 'rater')} {'rates' if n_raters == 1 else 'rate'} clearly lower or higher than the others: "
        "see each one's mean difference, and give the guideline an example for each point of the scale."
    )


def rare_category(category: str, specific_agreement: float) -> str:
    return f"When one picks the rare {quoted(category)}, another agrees {specific_agreement:.0%} of the time."


def one_answer_lately(n_items: int, answer: str) -> str:
    return f"Every label on the last {n_items:,} shared items is {quoted(answer)}."


def scored_as_one(categories: Sequence[str]) -> str:
    return (
        f"{wording.first_few([quoted(name) for name in categories])} are merged for scoring, so these scores do not "
        "say whether raters can tell them apart. Labels and final labels stay as they were given."
    )


def only_first_labels(n: int) -> str:
    return f"Only each item's first {n} labels are scored, as score_first asks."


def scoring_starts(marker: str, at: datetime) -> str:
    return f"Scoring starts at the marker {quoted(marker)} of {at:%Y-%m-%d}."


def undated_labels_kept(n: int) -> str:
    return (
        f"It keeps {counted(n, 'label')} of unknown date, for having been uploaded after it. To leave an upload out, "
        "date the marker after that upload."
    )


def edits_left_out(n: int) -> str:
    return (
        f"Left out: {counted(n, 'older label')} changed since, as scoring only the answers that changed would "
        "mislead. To score a second round on the same items, send every label with its new labeled_at."
    )


def rulings_left_out(n: int) -> str:
    return (
        f"Left out: {counted(n, 'label')} that a reviewer added as ground truth after the raters had answered. A "
        "ruling is no independent opinion."
    )


def corrections_ignored(n: int) -> str:
    return (
        f"Someone other than their rater changed {counted(n, 'label')}. The rater's own answer is scored wherever it "
        "was seen, since corrections inflate agreement. Where it was never seen, the changed answer is scored as "
        "theirs."
    )
