"""How often the 95% intervals of spans and boxes hold the true value. Prints the table in docs/regions.md.

    python -m benchmarks.region_coverage [--runs 500]

Objects lie in fixed places, so that the true scores follow from the shares below and from no matching. Every run goes
through the library's public functions. Exits with 1 if an interval covers less than the target.
"""

import argparse
import itertools
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kappawatch import stats
from kappawatch.stats import regions

TARGET = 0.92
ITEMS = (20, 50, 200)
F1S = (0.64, 0.8, 0.96)
LAYOUTS = ((0.3, 10), (3, 40), (20, 200), (0.9, 1))  # objects on an item, and places; the last has a high chance
INVENTED = 0.2  # of the errors; the others are misses
EVENNESS = 4  # of the items' difficulty: the sum of a beta distribution's parameters


@dataclass(frozen=True)
class Cell:
    raters: int
    items: int
    objects: float
    places: int
    f1: float

    @property
    def invented(self) -> float:
        """The regions that a rater invents, for each one found."""
        return INVENTED * (1 - self.f1)

    @property
    def found(self) -> float:
        """The mean share of the objects that a rater finds. Two both find f1 · (1 + invented) of one's."""
        return (self.f1 * (1 + self.invented) * (EVENNESS + 1) - 1) / EVENNESS

    @property
    def alpha(self) -> float:
        chance = self.objects * self.found / self.places / (1 + self.invented)
        return (self.f1 - chance) / (1 - chance)

    def simulate(self, rng: np.random.Generator) -> regions.RegionRatings:
        """Return the raters' labels, followed on each item by gold's."""
        at_place = [span("ab"[place % 2], place) for place in range(self.places)]
        is_there = rng.random((self.items, 1, self.places)) < self.objects / self.places
        ease = rng.beta(EVENNESS * self.found, EVENNESS * (1 - self.found), (self.items, 1, 1))
        is_found = is_there & (rng.random((self.items, self.raters, self.places)) < ease)
        n_invented = rng.poisson(self.objects * self.found * self.invented, (self.items, self.raters + 1))
        n_invented[:, -1] = 0
        elsewhere = (span("ab"[place % 2 % self.places], place) for place in itertools.count(self.places))
        rows = [
            (item, rater, [*map(at_place.__getitem__, row.nonzero()[0]), *itertools.islice(elsewhere, extra)])
            for item, marks in enumerate(np.concatenate([is_found, is_there], axis=1))
            for rater, (row, extra) in enumerate(zip(marks, n_invented[item].tolist(), strict=True))
        ]
        return regions.RegionRatings.from_rows(rows)


def span(label: str, place: int) -> dict:
    return {"label": label, "start": 10 * place, "end": 10 * place + 5}


def scores(cell: Cell, everyone: regions.RegionRatings) -> Iterator[tuple[str, stats.Estimate, float]]:
    """Yield each score's name, estimate and true value."""
    is_gold = everyone.ratings.rater == cell.raters
    ratings = everyone.where(~is_gold)
    project = regions.project_agreement(ratings)
    yield "F1", project.f1, cell.f1
    yield "Alpha", project.alpha, cell.alpha
    if cell.places > 1 and everyone.regions.n_categories:
        yield "Category", regions.category_agreement(ratings).alpha[0], cell.alpha
    if cell.raters > 2:
        yield "Pair", regions.pair_agreement(ratings, chance=project.chance).alpha[0], cell.alpha
        raters = regions.rater_agreement(ratings)
        yield "Rater", raters.alpha[0], cell.alpha
        yield "Rater − others", raters.difference[0], 0
    else:
        against_gold = regions.panel_agreement(ratings, everyone.where(is_gold))
        yield "Precision", against_gold.precision[0], 1 / (1 + cell.invented)
        yield "Recall", against_gold.recall[0], cell.found


def coverage(cell: Cell, runs: int, seed: int) -> dict[str, float]:
    """Return for each score the share of its intervals that hold the true value."""
    rng = np.random.default_rng(seed)
    covered = defaultdict(list)
    for _ in range(runs):
        for name, estimate, true in scores(cell, cell.simulate(rng)):
            if estimate.low is not None:
                covered[name].append(estimate.low <= true <= estimate.high)
    return {name: float(np.mean(hits)) for name, hits in covered.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    found = defaultdict(list)
    for seed, (raters, items, layout, f1) in enumerate(itertools.product((2, 5), ITEMS, LAYOUTS, F1S)):
        cell = Cell(raters, items, *layout, f1)
        shares = coverage(cell, runs, seed)
        print(cell, *(f"{name} {share:.1%}" for name, share in shares.items()), file=sys.stderr, flush=True)
        for name, share in shares.items():
            found[raters, name].append(share)
    print("| Raters | Score | Worst | Median |\n|--:|---|--:|--:|")
    for (raters, name), shares in found.items():
        print(f"| {raters} | {name} | {min(shares):.1%} | {np.median(shares):.1%} |")
    sys.exit(min(map(min, found.values())) < TARGET)


if __name__ == "__main__":
    main()
