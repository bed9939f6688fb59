"""Measures how often the intervals of the intraclass correlations hold the true value, on simulated normal scores.

python -m benchmarks.intraclass
"""

import numpy as np

from kappawatch import simulation, stats

RUNS = 500
DESIGNS = ((50, 4, 4), (50, 10, 2), (300, 10, 3), (300, 50, 2))  # items, raters, labels an item
AGREEMENT, CONSISTENCY = 4 / 6, 4 / 5  # from variances of 4 for items, 1 for raters and 1 for error


def holds(rng: np.random.Generator, n_items: int, n_raters: int, per_item: int) -> tuple[bool, bool]:
    item, rater = simulation.assign(rng, n_items, n_raters, per_item)
    score = rng.normal(0, 2, n_items)[item] + rng.normal(0, 1, n_raters)[rater] + rng.normal(0, 1, len(item))
    values, codes = np.unique(score, return_inverse=True)
    found = stats.intraclass(stats.Ratings(item, rater, codes, n_raters, len(values)), stats.Scale.interval(values))
    agreement, consistency = found.agreement, found.consistency
    return agreement.low <= AGREEMENT <= agreement.high, consistency.low <= CONSISTENCY <= consistency.high


def main() -> None:
    rng = np.random.default_rng(0)
    print("| Items | Raters | Labels an item | Agreement | Consistency |\n|--:|--:|--:|--:|--:|")
    for design in DESIGNS:
        agreement, consistency = np.mean([holds(rng, *design) for _ in range(RUNS)], axis=0)
        print(f"| {' | '.join(map(str, design))} | {agreement:.0%} | {consistency:.0%} |")


if __name__ == "__main__":
    main()
