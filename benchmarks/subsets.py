"""Measures the alerts on slices and teams in simulated projects, with the driver of `benchmarks.alerts`.

Every project has 30 slices in three attributes. In three of them one category has nine items in ten.

    python -m benchmarks.subsets [--runs 200] [CASE ...]
"""

import argparse
import statistics
import time
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchmarks.alerts import Case, ItemsByValue, evaluations
from kappawatch import simulation

SHARES = (0.50, 0.30, 0.17, 0.03)
N_RATERS = 20
LANGUAGES = {"ja": 0.10, "en": 0.45, "de": 0.25, "fr": 0.10, "es": 0.06, "it": 0.04}
LOPSIDED = {"fr": 0, "es": 1, "it": 3}  # the category that each is full of, the last one being the rare one
FOUR_TEAMS = ("acme", "bolt", "crow", "dune") * (N_RATERS // 4)
TWO_TEAMS = ("acme", "bolt") * (N_RATERS // 2)
SPECIALISTS = 3  # the first raters

Subject = tuple[str, ...]  # an alert's kind, and its subject


@dataclass
class Project:
    """The labels before they are answered. `kappa` is by label."""

    rng: np.random.Generator
    language: np.ndarray
    truth: np.ndarray
    item: np.ndarray
    rater: np.ndarray
    kappa: np.ndarray

    @property
    def in_japanese(self) -> np.ndarray:
        return self.language[self.item] == "ja"

    def answers(self) -> np.ndarray:
        return simulation.answer(self.rng, self.truth[self.item], self.kappa, SHARES)

    def give_japanese_to(self, n_raters: int) -> None:
        """Have the first raters give the first label of every Japanese item, and no other label."""
        self.rater += n_raters
        is_first = np.diff(self.item, prepend=-1) > 0
        own = is_first & self.in_japanese
        self.rater[own] = self.rng.integers(n_raters, size=own.sum())


def healthy(project: Project) -> np.ndarray:
    return project.answers()


def hard_slice(project: Project) -> np.ndarray:
    project.kappa[project.in_japanese] = 0.3
    return project.answers()


def specialists_on_a_hard_slice(project: Project) -> np.ndarray:
    project.give_japanese_to(SPECIALISTS)
    return hard_slice(project)


def one_poor_specialist(project: Project) -> np.ndarray:
    project.give_japanese_to(SPECIALISTS)
    project.kappa[project.rater == 0] = 0.02
    return project.answers()


def one_poor_rater(project: Project) -> np.ndarray:
    project.kappa[project.rater == 0] = 0.3**2 / 0.7
    return project.answers()


def teams_differ(project: Project) -> np.ndarray:
    """Where the others pick the third category, bolt picks the second."""
    answers = project.answers()
    in_bolt = project.rater % 2 == 1
    return np.where(in_bolt & (answers == 2), 1, answers)


def one_of_four_teams_differs(project: Project) -> np.ndarray:
    answers = project.answers()
    return np.where((project.rater % 4 == 1) & (answers == 2), 1, answers)


class Scenario(NamedTuple):
    title: str
    answer: Callable[[Project], np.ndarray]
    right: tuple[Subject, ...] = ()  # the alerts that name the cause; only one of them may be raised
    kappa: float = 0.7
    teams: tuple[str, ...] = FOUR_TEAMS
    per_item: int = 3
    shared: float = 1.0  # the share of items that get more than one label
    n_items: int = 2_000
    step: int = 200  # items between recomputes
    n_specialists: int = 0


JAPANESE = (("slice", "language", "ja"),)
BOLT = (("team", "acme", "bolt"), ("team", "bolt", "crow"), ("team", "bolt", "dune"))
THIN = {"per_item": 2, "shared": 0.1, "n_items": 30_000, "step": 3_000}
SPECIAL = {"per_item": 2, "n_items": 4_000, "step": 400, "n_specialists": SPECIALISTS}
SCENARIOS = {
    "healthy": Scenario("Healthy at 0.65", healthy, kappa=0.65, n_items=8_000, step=400),
    "healthy-thin": Scenario("Healthy at 0.65, a tenth double-rated", healthy, kappa=0.65, **THIN),
    "slice": Scenario("A tenth of the items at 0.3", hard_slice, JAPANESE),
    "slice-thin": Scenario("The same, a tenth double-rated", hard_slice, JAPANESE, **THIN),
    "specialists": Scenario("The same, and 3 raters work only there", specialists_on_a_hard_slice, JAPANESE, **SPECIAL),
    "poor-specialist": Scenario(
        "One of a slice's 3 raters is poor", one_poor_specialist, (("rater", "r00"),), **SPECIAL
    ),
    "poor-rater": Scenario("One of 20 raters is at 0.3", one_poor_rater, (("rater", "r00"),)),
    "teams": Scenario("Two teams differ on a 17% category", teams_differ, BOLT[:1], teams=TWO_TEAMS),
    "teams-thin": Scenario("The same, a tenth double-rated", teams_differ, BOLT[:1], teams=TWO_TEAMS, **THIN),
    "teams-4": Scenario("One of 4 teams differs on it", one_of_four_teams_differs, BOLT),
}


def simulate(scenario: Scenario, rng: np.random.Generator) -> tuple[tuple[np.ndarray, ...], ItemsByValue]:
    """Return each label's item, rater and category, and the slices."""
    n = scenario.n_items
    language = rng.choice(list(LANGUAGES), size=n, p=list(LANGUAGES.values()))
    truth = rng.choice(len(SHARES), size=n, p=SHARES)
    for name, category in LOPSIDED.items():
        truth[(language == name) & (rng.random(n) < 0.9)] = category
    item, rater = simulation.assign(rng, n, N_RATERS - scenario.n_specialists, scenario.per_item)
    kept = (np.arange(len(item)) % scenario.per_item == 0) | (rng.random(n) < scenario.shared)[item]
    project = Project(rng, language, truth, item[kept], rater[kept], np.full(kept.sum(), scenario.kappa))
    category = scenario.answer(project)

    # One source holds most of the Japanese items, so that two slices overlap.
    source = np.where((language == "ja") & (rng.random(n) < 0.8), 0, rng.choice(4, size=n, p=(0.1, 0.3, 0.3, 0.3)))
    columns = {"language": language, "source": source, "batch": np.arange(n) * 20 // n}
    slices = {
        name: {str(value): np.flatnonzero(column == value) for value in np.unique(column)}
        for name, column in columns.items()
    }
    return (project.item, project.rater, category), slices


def run(name: str, seed: int) -> dict[Subject, int]:
    """Return every alert that one run raised, with the number of items at the time."""
    scenario = SCENARIOS[name]
    labels, slices = simulate(scenario, np.random.default_rng([seed, zlib.crc32(name.encode())]))
    case = Case(scenario.title, raters=N_RATERS, shares=SHARES, healthy_items=scenario.n_items, step=scenario.step)
    raised: dict[Subject, int] = {}
    for n, _, alerts in evaluations(case, labels, scenario.teams, slices):
        for alert in alerts:
            raised.setdefault((alert.kind, *alert.subject), int(labels[0][n - 1]) + 1)
    return raised


def row(scenario: Scenario, runs: list[dict[Subject, int]]) -> str:
    def share(count: int) -> str:
        return f"{count} ({count / len(runs):.1%})"

    alone = [each for each in runs if len(each) == 1 and set(each) <= set(scenario.right)]
    n_wrong = sum(1 for each in runs if each) - len(alone)
    cells = [scenario.title, str(len(runs)), share(len(alone)) if scenario.right else "", share(n_wrong)]
    cells.append(f"{statistics.median(min(each.values()) for each in alone):,.0f}" if alone else "")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(SCENARIOS), help=", ".join(SCENARIOS))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--verbose", action="store_true", help="also print the other alerts, and the CPU time")
    arguments = parser.parse_args()
    print("| Case | Runs | Found, as the only alert | Any other alert | Median items until found |")
    print("|---|--:|--:|--:|--:|")
    for name in arguments.cases:
        began = time.process_time()
        runs = [run(name, seed) for seed in range(arguments.runs)]
        print(row(SCENARIOS[name], runs), flush=True)
        if arguments.verbose:
            others = Counter(alert for each in runs for alert in each if alert not in SCENARIOS[name].right)
            print(f"    {time.process_time() - began:.0f} s; {dict(others)}", flush=True)


if __name__ == "__main__":
    main()
