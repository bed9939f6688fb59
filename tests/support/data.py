"""The public label sets, and simulated ones."""

import csv
import json
from datetime import timedelta

import krippendorff
import numpy as np
import pandas as pd

from kappawatch import simulation
from kappawatch.domain import clock


def public_labels(data_folder, name, *, several=False):
    """A set's labels as the API takes them."""
    with (data_folder / name / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        label = row.pop("label")
        row["value"] = [part for part in label.split("|") if part] if several else label
    return rows


def expected_figures(data_folder, name):
    return json.loads((data_folder / name / "expected.json").read_text(encoding="utf-8"))


def from_table(table, categories=("a", "b"), raters=("ana", "ben")):
    """Two raters' labels that make this confusion table."""
    cells = [(row, column) for row, counts in enumerate(table) for column, n in enumerate(counts) for _ in range(n)]
    return [
        (f"i{n}", rater, categories[code])
        for n, cell in enumerate(cells)
        for rater, code in zip(raters, cell, strict=True)
    ]


class Team:
    """Simulated raters, who label a new item every second."""

    CATEGORIES = ("positive", "negative", "neutral", "rare")

    def __init__(self, size, *, per_item=3, shares=(0.5, 0.3, 0.2), seed=1, days_ago=1):
        self.size, self.per_item, self.shares = size, per_item, shares
        self.truth = {}
        self._rng = np.random.default_rng(seed)
        self._start = clock.now() - timedelta(days=days_ago)

    def label(self, n_items, kappa=0.8, *, timed=True, **own_kappas):
        """`r0=0.05` gives that rater a kappa of their own."""
        first = len(self.truth)
        truth = self._rng.choice(len(self.shares), size=n_items, p=self.shares)
        item, rater = simulation.assign(self._rng, n_items, self.size, self.per_item)
        kappas = np.array([own_kappas.get(f"r{code}", kappa) for code in range(self.size)])
        category = simulation.answer(self._rng, truth[item], kappas[rater], self.shares)
        self.truth |= {f"i{first + n}": self.CATEGORIES[code] for n, code in enumerate(truth)}
        return [
            {"item": f"i{first + i}", "rater": f"r{r}", "value": self.CATEGORIES[c]}
            | ({"labeled_at": self.time_of(first + i)} if timed else {})
            for i, r, c in zip(item.tolist(), rater.tolist(), category.tolist(), strict=True)
        ]

    def time_of(self, item_number):
        return (self._start + timedelta(seconds=item_number)).isoformat()


def settled(team, labels):
    """The labels of a judge who is always right, and looks only at the items that are disputed."""
    answers = pd.DataFrame(labels).groupby("item")["value"].nunique()
    return [{"item": item, "rater": "judge", "value": team.truth[item]} for item in answers.index[answers > 1]]


def oracle_alpha(labels, level="nominal"):
    """The krippendorff package's alpha of these labels."""
    table = pd.DataFrame(labels).pivot(index="rater", columns="item", values="value")
    if level == "nominal":
        table = table.replace({value: code for code, value in enumerate({label["value"] for label in labels})})
    return krippendorff.alpha(table.to_numpy(dtype=float), level_of_measurement=level)
