"""Every pair of raters in one table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kappawatch.domain import limits
from kappawatch.scoring.queries.published_pairs import PairList
from kappawatch.scoring.results import Pair, RaterScores

FEW_PAIRS = 300  # those of 25 raters who all meet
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


def build(raters: Sequence[RaterScores], pairs: PairList, most_raters: int, most_pairs: int) -> HeatMap:
    """Return the table of the raters who fit: the confirmed ones, and then those who have the most pairs."""
    cleared = {row.rater: row.status != "confirmed" for row in raters if row.role == "human" and not row.excluded}
    team = sorted(cleared, key=cleared.__getitem__)
    partners: defaultdict[str, dict[str, int]] = defaultdict(dict)  # the positions of each rater's pairs
    for position, a, b in pairs.names:
        partners[a][b] = partners[b][a] = position

    cells: dict[str, dict[str, Pair]] = {}
    positions: list[int] = []
    for name in sorted(team, key=lambda name: (cleared[name], -len(partners[name])))[:most_raters]:
        more = [position for other, position in partners[name].items() if other in cells]
        if len(positions) + len(more) > most_pairs:
            break
        positions += more
        cells[name] = {}
    for pair in pairs.at(positions):
        cells[pair.a][pair.b] = cells[pair.b][pair.a] = pair
    return HeatMap([name for name in team if name in cells], len(team) - len(cells), len(pairs) >= limits.PAIRS, cells)
