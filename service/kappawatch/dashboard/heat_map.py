"""Every pair of raters in one table."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kappawatch.domain import limits
from kappawatch.scoring.queries.published_pairs import PairList
from kappawatch.scoring.results import Pair, RaterScores
from kappawatch.store.results.pairs import NamedPair

FEW_PAIRS = 300  # those of 25 raters who all meet
_ROOMY = 14  # up to so many raters, a cell has room for the shared items too
_SHADE_STEP = 0.2  # of a score below its threshold
_SHADES = 4
_MOST_DESCRIBED = 1_300  # pairs; with more, a tooltip on each cell would double the page


@dataclass(frozen=True)
class HeatCell:
    """The pair of the row's rater with a `partner`, or a run of raters with whom they have no listed pair."""

    partner: str
    pair: Pair | None
    width: int = 1

    @property
    def shade(self) -> int:
        """From 1 just below the threshold to `_SHADES` far below it, or 0 unless the pair is flagged."""
        pair = self.pair
        if pair is None or pair.score.value is None or pair.status not in ("low", "confirmed"):
            return 0
        return min(max(math.ceil((pair.threshold - pair.score.value) / _SHADE_STEP), 1), _SHADES)


@dataclass(frozen=True)
class HeatMap:
    raters: list[str]  # the confirmed and then the lowest, so that poor raters make a band along two edges
    n_left_out: int
    capped: bool  # only the worst pairs are published, so an empty cell may be a good one
    pairs: dict[str, dict[str, Pair]]  # by either rater, and then the other

    @property
    def dense(self) -> bool:
        return len(self.raters) > _ROOMY

    @property
    def has_tooltips(self) -> bool:
        return sum(map(len, self.pairs.values())) <= 2 * _MOST_DESCRIBED

    def row(self, rater: str) -> Iterator[HeatCell]:
        """Yield a rater's cells. In a dense map a run of empty ones is one, since most of a crowd never meet."""
        pairs = self.pairs[rater]
        for is_empty, run in groupby(self.raters, lambda other: other != rater and other not in pairs):
            others = list(run)
            if is_empty and self.dense:
                yield HeatCell(others[0], None, len(others))
            else:
                yield from (HeatCell(other, pairs.get(other)) for other in others)


def build(raters: Sequence[RaterScores], pairs: PairList, most_raters: int, most_pairs: int) -> HeatMap:
    """Return the table of the raters who fit: the confirmed ones, and then those who have the most pairs."""
    cleared = {row.rater: row.status != "confirmed" for row in raters if row.role == "human" and not row.excluded}
    team = sorted(cleared, key=cleared.__getitem__)
    n_pairs = _count_by_rater(team, pairs)
    candidates = sorted(team, key=lambda name: (cleared[name], -n_pairs[name]))
    if len(team) > _ROOMY and n_pairs:  # or most rows of a crowd would be empty
        candidates = [name for name in candidates if n_pairs[name]]
    candidates = candidates[:most_raters]
    partners: defaultdict[str, dict[str, int]] = defaultdict(dict)  # the positions of each rater's pairs
    for position, a, b in _pairs_of_the_first(candidates, pairs, most_pairs):
        partners[a][b] = partners[b][a] = position

    cells: dict[str, dict[str, Pair]] = {}
    positions: list[int] = []
    for name in candidates:
        more = [position for other, position in partners[name].items() if other in cells]
        if len(positions) + len(more) > most_pairs:
            break
        positions += more
        cells[name] = {}
    for pair in pairs.at(positions):
        cells[pair.a][pair.b] = cells[pair.b][pair.a] = pair
    return HeatMap([name for name in team if name in cells], len(team) - len(cells), len(pairs) >= limits.PAIRS, cells)


def _count_by_rater(team: list[str], pairs: PairList) -> Counter[str]:
    """Return how many pairs each rater is in. Where all meet, which makes the most pairs, none has to be read."""
    if len(pairs) and len(pairs) == math.comb(len(team), 2):
        return Counter(dict.fromkeys(team, len(team) - 1))
    return pairs.count_by_rater()


def _pairs_of_the_first(raters: list[str], pairs: PairList, most_pairs: int) -> Sequence[NamedPair]:
    """Return the pairs among enough of the first raters to overfill the map, or else among all."""
    n_raters = math.isqrt(2 * most_pairs) + 2  # enough if they all meet
    while True:
        found = pairs.among(set(raters[:n_raters]))
        if len(found) > most_pairs or n_raters >= len(raters):
            return found
        n_raters *= 2
