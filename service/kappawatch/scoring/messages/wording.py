"""Numbers and names as they stand in a sentence for a team lead."""

from collections.abc import Sequence

from kappawatch import stats
from kappawatch.domain.quoting import quoted as quoted
from kappawatch.domain.quoting import shortened as shortened


def named(rater: str) -> str:
    """A tool's user may be known only by a number, which alone would read as a count."""
    return shortened(f"Rater {rater}" if rater.isdecimal() else rater)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def first_few(names: list[str], most: int) -> list[str]:
    """Ends with "3 more" in place of the rest."""
    return names if len(names) <= most else [*names[:most], f"{len(names) - most} more"]


def listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def figure(value: float, threshold: float | None = None) -> str:
    """Two decimals, or as many more as it takes to show that the value is below the threshold."""
    digits = 2
    while threshold is not None and value < threshold <= round(value, digits):
        digits += 1
    return f"{round(value, digits) + 0.0:.{digits}f}"


def limit(threshold: float) -> str:
    return f"{threshold:.2f}" if round(threshold, 2) == threshold else f"{threshold:g}"


def with_interval(score: stats.Estimate, threshold: float | None = None) -> str:
    """Such as "0.31 (0.17 to 0.45)"."""
    if score.value is None:
        return "undefined"
    low, high = score.interval()
    interval = "" if low is None or high is None else f" ({figure(low)} to {figure(high)})"
    return figure(score.value, threshold) + interval


def standing(status: str, score: stats.Estimate, threshold: float, doubt: str | None = None) -> str:
    """How a judged score stands to its threshold. `doubt` says why it is only `low`, where that is not chance."""
    if status == "ok":
        return f"which meets the threshold of {limit(threshold)}"
    below = f"below the threshold of {limit(threshold)}"
    if status != "low":
        return below
    interval_is_below = score.high is not None and score.high < threshold
    by_chance = f"{'with so many scores watched ' * interval_is_below}chance could explain that"
    return f"{below}, though {doubt or by_chance}"


def read_those(n_items: int) -> str:
    return "Read that item" if n_items == 1 else f"Read those {n_items:,} items"


def sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:].removesuffix('.')}."
