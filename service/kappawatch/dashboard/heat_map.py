"""Every pair of raters in one table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from kappawatch.domain import limits
from kappawatch.scoring.results import Pair, RaterScores

_ROOMY = 14  # up to so many raters, a cell has room for its figures


@dataclass(frozen=True)
class HeatMap:
    raters: list[str]  # the confirmed and then the lowest, so that poor raters make a band along two edges
    n_left_out: int
    capped: bool  # only the worst pairs are published, so an empty cell may be a good one
    pairs: dict[str, dict[str, Pair]]  # by either rater, and then the other

    @property
    def dense(self) -> bool:
        return len(self.raters) > _ROOMY


def build(raters: Sequence[RaterScores], pairs: Sequence[Pair], most: int) -> HeatMap:
    """Return the table of at most `most` raters: the confirmed ones, and then those who have the most pairs."""
    cleared = {row.rater: row.status != "confirmed" for row in raters if row.role == "human" and not row.excluded}
    team = sorted(cleared, key=cleared.__getitem__)
    partners = Counter(name for pair in pairs for name in (pair.a, pair.b))
    kept = set(sorted(team, key=lambda name: (cleared[name], -partners[name]))[:most])
    cells: dict[str, dict[str, Pair]] = {name: {} for name in kept}
    for pair in pairs:
        if pair.a in kept and pair.b in kept:
            cells[pair.a][pair.b] = cells[pair.b][pair.a] = pair
    return HeatMap([name for name in team if name in kept], len(team) - len(kept), len(pairs) >= limits.PAIRS, cells)
