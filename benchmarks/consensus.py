"""Measures the consensus against gold, on public crowds and on simulated teams of equals.

python -m benchmarks.consensus FOLDER, where the folder holds the public label sets (see docs/development.md).
"""

import argparse
import csv
import json
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from kappawatch import stats
from kappawatch.stats import regions

RUNS = 200
# The number of raters, their accuracy, and the shares of the categories.
TEAMS = (
    (3, 0.8, [0.5, 0.5]),
    (3, 0.68, [0.6, 0.4]),
    (4, 0.75, [0.6, 0.4]),
    (2, 0.8, [0.7, 0.2, 0.1]),
    (3, 0.85, [0.9, 0.07, 0.03]),
    (5, 0.65, [0.25] * 4),
    (3, 0.7, [0.1] * 10),
)


def on_crowd(folder: Path) -> tuple[float, float]:
    """Return the accuracy on gold, and the share of the errors that lie in the most doubtful fifth of gold's items."""
    _, *rows = csv.reader((folder / "labels.csv").read_text().splitlines())
    gold = dict(csv.reader((folder / "gold.csv").read_text().splitlines()))
    ratings = stats.Ratings.from_rows(rows)
    found = stats.consensus(ratings)
    by_doubt = [code for code in np.argsort(found.confidence, kind="stable") if ratings.item_names[code] in gold]
    wrong = np.array([ratings.category_names[found.category[i]] != gold[ratings.item_names[i]] for i in by_doubt])
    return 1 - wrong.mean(), wrong[: len(wrong) // 5].sum() / wrong.sum()


def on_boxes(folder: Path) -> float:
    """Return the pooled F1 of the merged boxes against gold, at an IoU of 0.5."""
    labels, gold = (
        [json.loads(line) for line in (folder / name).read_text().splitlines()]
        for name in ("labels.jsonl", "gold.jsonl")
    )
    ratings = regions.RegionRatings.from_rows((row["item"], row["rater"], row["value"]) for row in labels)
    found = regions.merge(ratings)
    merged = dict(zip(ratings.ratings.item_names, np.split(found.edges, found.bounds[1:-1]), strict=True))
    n_matched = n_boxes = 0
    for row in gold:
        true = np.array([[box[name] for name in ("x", "y", "width", "height")] for box in row["value"]]).reshape(-1, 4)
        true[:, 2:] += true[:, :2]
        n_matched += count_matches(merged[row["item"]], true)
        n_boxes += len(true) + len(merged[row["item"]])
    return 2 * n_matched / n_boxes


def count_matches(first: np.ndarray, second: np.ndarray) -> int:
    """Return the size of the largest matching between two lists of left, top, right and bottom."""
    sides = np.minimum(first[:, None, 2:], second[:, 2:]) - np.maximum(first[:, None, :2], second[:, :2])
    shared = sides.clip(0).prod(axis=2)
    areas = [(boxes[:, 2:] - boxes[:, :2]).prod(axis=1) for boxes in (first, second)]
    matches = shared >= 0.5 * (areas[0][:, None] + areas[1] - shared)
    return int(matches[linear_sum_assignment(matches, maximize=True)].sum())


def lead_among_equals(seed: int, n_raters: int, accuracy: float, shares: list[float], n_items: int = 200) -> float:
    """Return the consensus's accuracy less that of a vote whose ties are shared."""
    random, size = np.random.default_rng(seed), len(shares)
    truth = random.choice(size, (n_items, 1), p=shares)
    wrong = (truth + random.integers(1, size, (n_items, n_raters))) % size
    table = np.where(random.random(wrong.shape) < accuracy, truth, wrong)
    found = stats.consensus(stats.Ratings(*np.indices(table.shape).reshape(2, -1), table.ravel(), n_raters, size))
    counts = (table[:, :, None] == np.arange(size)).sum(axis=1)
    wins = counts == counts.max(axis=1, keepdims=True)
    by_vote = np.take_along_axis(wins, truth, axis=1)[:, 0] / wins.sum(axis=1)
    return np.mean(found.category == truth[:, 0]) - by_vote.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    print("| Crowd | Vote | crowd-kit | kappawatch | Errors in the most doubtful fifth |\n|---|--:|--:|--:|--:|")
    rows = {
        name: (known["majority"], known["crowd_kit_dawid_skene"], *on_crowd(folder / "crowds" / name))
        for name, known in sorted(json.loads((folder / "crowds/expected.json").read_text()).items())
    }
    rows["Mean"] = np.mean(list(rows.values()), axis=0)
    for name, (vote, peer, own, caught) in rows.items():
        print(f"| {name} | {vote:.3f} | {peer:.3f} | {own:.3f} | {caught:.0%} |")
    print(f"\nMerged boxes against gold: F1 {on_boxes(folder / 'crowd_boxes'):.3f}\n")
    for team in TEAMS:
        leads = 100 * np.array([lead_among_equals(seed, *team) for seed in range(RUNS)])
        print(f"Equals {team}: {leads.mean():+.2f} ± {leads.std() / RUNS**0.5:.2f} points on a vote")


if __name__ == "__main__":
    main()
