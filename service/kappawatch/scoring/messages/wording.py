"""Numbers and names as they stand in a sentence for a team lead."""

from collections.abc import Sequence

from kappawatch import stats
from kappawatch.domain.quoting import shortened
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.results import CoefficientName

COEFFICIENT_WORDS: dict[CoefficientName, str] = {
    "kappa": "kappa",
    "cohen_kappa": "kappa",
    "fleiss_kappa": "Fleiss’ kappa",
    "krippendorff_alpha": "alpha",
    "gwet_ac1": "AC1",
    "pabak": "PABAK",
}
MOST_NAMED = 5  # raters or pairs in one sentence


def named(rater: str) -> str:
    """Return a rater's name for a sentence. A tool's user may have only a number, which would read as a count."""
    return shortened(f"Rater {rater}" if rater.isdecimal() else rater)


def counted(number: int, thing: str) -> str:
    """Return a phrase such as "1 label" or "1,200 labels"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(parts: Sequence[str], conjunction: str = "and") -> str:
    """Return a phrase such as "a, b and c"."""
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def first_few(parts: Sequence[str]) -> str:
    """Return the parts as `listed` does, ending with "3 more" in place of the rest of a long list."""
    if len(parts) <= MOST_NAMED:
        return listed(parts)
    return listed([*parts[:MOST_NAMED], f"{len(parts) - MOST_NAMED} more"])


def figure(value: float, threshold: float | None = None) -> str:
    """Return a score with two decimals, or as many more as it takes to show that it is below the threshold."""
    digits = 2
    while threshold is not None and value < threshold <= round(value, digits):
        digits += 1
    return f"{round(value, digits) + 0.0:.{digits}f}"


def points(value: float) -> str:
    """Return a distance on a rating scale with two decimals, or with two digits if it is tiny."""
    return f"{value:.2g}" if 0 < abs(value) < 0.01 else f"{value + 0.0:,.2f}"


def limit(threshold: float) -> str:
    """Return a threshold with two decimals, or with all that it has."""
    return f"{threshold:.2f}" if round(threshold, 2) == threshold else f"{threshold:g}"


def with_interval(score: stats.Estimate, threshold: float | None = None) -> str:
    """Return a phrase such as "0.31 (0.17 to 0.45)"."""
    if score.value is None:
        return "undefined"
    low, high = score.interval()
    interval = "" if low is None or high is None else f" ({figure(low)} to {figure(high)})"
    return figure(score.value, threshold) + interval


def measured(score: JudgedScore) -> str:
    """Return a phrase such as "kappa 0.31 (0.17 to 0.45) on 100 shared items"."""
    span = "over the last" if score.is_recent else "on"
    value = with_interval(score.estimate, score.threshold)
    return f"{COEFFICIENT_WORDS[score.coefficient]} {value} {span} {counted(score.estimate.n, 'shared item')}"


def against_threshold(score: JudgedScore, doubt: str | None = None) -> str:
    """Return a phrase such as "below the threshold of 0.60". `doubt` says why it is only `low`, if not by chance."""
    threshold = f"the threshold of {limit(score.threshold)}"
    if score.status == "ok":
        return f"which meets {threshold}"
    if score.status != "low":
        return f"below {threshold}"
    if doubt:
        return f"below {threshold}, though {doubt}"
    if score.estimate.high is not None and score.estimate.high < score.threshold:
        return f"below {threshold}, though with so many scores watched chance could explain that"
    return f"below {threshold}, though chance could explain that"


def judged(score: JudgedScore, doubt: str | None = None) -> str:
    """Return a phrase such as "kappa 0.31 (0.17 to 0.45) on 100 shared items, below the threshold of 0.60"."""
    return f"{measured(score)}, {against_threshold(score, doubt)}"


def read_those(n_items: int) -> str:
    """Return the advice to read this many items."""
    return "Read that item" if n_items == 1 else f"Read those {n_items:,} items"


def sentence(phrase: str) -> str:
    """Return the phrase with a capital and a full stop."""
    return f"{phrase[0].upper()}{phrase[1:].removesuffix('.')}."


def joined(*sentences: str | None) -> str:
    """Return the sentences as one text, without those that are missing."""
    return " ".join(filter(None, sentences))
