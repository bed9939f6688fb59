"""Between the differences that `stats.regions` counts and the `Mistake` that messages and links name."""

from collections.abc import Sequence

import numpy as np

from kappawatch.domain.values import folded
from kappawatch.scoring.kinds.measurements import MistakePattern
from kappawatch.scoring.results import CauseName, Mistake
from kappawatch.stats import regions
from kappawatch.stats.arrays import Ints
from kappawatch.stats.regions import Cause, RegionDifferences

CAUSE_NAMES: dict[Cause, CauseName] = {
    Cause.MISSES: "misses",
    Cause.INVENTS: "invents",
    Cause.RELABELS: "relabels",
    Cause.BOUNDS: "bounds",
}
_CAUSES = {name: cause for cause, name in CAUSE_NAMES.items()}


def commonest(differences: RegionDifferences, names: Sequence[str]) -> dict[int, Mistake]:
    """Return each subject's commonest mistake, by its code."""
    found = regions.commonest_differences(differences)
    rows = zip(
        found.subject, found.cause, found.category, found.other_category, found.share, found.n_items, strict=True
    )
    return {
        int(subject): Mistake(
            picks=None if cause == Cause.MISSES else names[own],
            others_pick=None if cause == Cause.INVENTS else names[theirs],
            n_items=int(n_items),
            cause=CAUSE_NAMES[Cause(cause)],
            share=float(share),
        )
        for subject, cause, own, theirs, share, n_items in rows
    }


def items_showing(differences: RegionDifferences, pattern: MistakePattern, names: Sequence[str]) -> Ints:
    """Return the codes of the items that have a difference of this pattern."""
    fits = np.ones(len(differences), dtype=bool)
    if pattern.cause is not None:
        fits &= differences.cause == _CAUSES[pattern.cause]
    sides = (pattern.picks, differences.category), (pattern.others_pick, differences.other_category)
    for name, category in sides:
        if name is not None:
            fits &= category == find_name(names, name)
    return np.unique(differences.item[fits])


def find_name(names: Sequence[str], typed: str) -> int | None:
    """Return the index of a name as someone has typed it, or None."""
    if typed in names:
        return names.index(typed)
    return next((index for index, name in enumerate(names) if folded(name) == folded(typed.strip())), None)
