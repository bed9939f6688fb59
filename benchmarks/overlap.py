"""Measures what following `next` gains over random overlap, with the driver of `benchmarks.alerts`.

Twelve raters label each item once. After each batch, a tenth as many items get a second label: random ones of that
batch, or the first of the service's own list, from the first rater that it names.

    python -m benchmarks.overlap [--runs 200] [CASE ...]
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.alerts import START, TARGET, recompute
from kappawatch import simulation
from kappawatch.alerting.notifications import Finding
from kappawatch.domain.clock import to_micros
from kappawatch.scoring.queries.overlap import doubts, signs
from kappawatch.scoring.queries.overlap.choice import Chooser
from kappawatch.scoring.queries.overlap.doubts import ScoredSubject
from kappawatch.scoring.queries.overlap.singles import Singles
from kappawatch.scoring.results import Coefficient
from kappawatch.scoring.verdicts.window import QuestionVerdicts
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater

SHARES = (0.50, 0.30, 0.17, 0.03)
VALUES = {code: f"c{code}" for code in range(len(SHARES))}
TEAM = [Rater(code, f"r{code:02}") for code in range(12)]
SHARED = 0.1
BATCH = 400  # items between recomputes
HISTORY = 25  # batches with random overlap, before the first recompute
LEAD_IN = 2  # further batches before the fall
MOST_BATCHES = 60  # after it


class Scenario(NamedTuple):
    title: str
    follows_next: bool
    kappa: float = 0.7
    falls_to: float | None = 0.3
    n_batches: int = MOST_BATCHES


SCENARIOS = {
    "next": Scenario("One rater falls to 0.3, following `next`", True),
    "random": Scenario("One rater falls to 0.3, random overlap", False),
    "healthy": Scenario("Healthy at 0.65, following `next`", True, 0.65, None, 10),
}


class Run(NamedTuple):
    delay: float  # in items, from the fall
    wrong: set[tuple[str, ...]]  # the kind and subject of each other alert


class Project:
    """The labels so far. With one seed, the items and their first labels are the same whichever get a second."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario = scenario
        self._work, self._checks = (np.random.default_rng([seed, stream]) for stream in (0, 1))
        self.truth, self.first_rater, self.item, self.rater, self.category = np.empty((5, 0), dtype=np.int64)
        self.has_fallen = False

    def add_batch(self) -> None:
        item = len(self.truth) + np.arange(BATCH)
        self.truth = np.append(self.truth, self._work.choice(len(SHARES), size=BATCH, p=SHARES))
        self.first_rater = np.append(self.first_rater, self._work.integers(len(TEAM), size=BATCH))
        self._label(self._work, item, self.first_rater[item])

    def check_at_random(self) -> None:
        item = len(self.truth) - 1 - self._checks.choice(BATCH, size=round(BATCH * SHARED), replace=False)
        other = (self.first_rater[item] + self._checks.integers(1, len(TEAM), size=len(item))) % len(TEAM)
        self._label(self._checks, item, other)

    def follow_next(self, verdicts: QuestionVerdicts) -> None:
        """Go by the verdicts from before the latest batch, as the published ones would be."""
        alone = np.flatnonzero(np.bincount(self.item)[self.item] == 1)
        singles = Singles.latest_first(self.item[alone], self.rater[alone], alone)
        subjects = list(_subjects(verdicts))
        in_doubt = doubts.find(subjects, signs.odds_of_a_fall(verdicts["all"].scored))
        chooser = Chooser(TEAM, TEAM, subjects, in_doubt, items_of_slice=lambda _: alone[:0])
        chosen = chooser.choose(singles, round(BATCH * SHARED))
        self._label(self._checks, *np.transpose([(each.item_id, each.raters[0].id) for each in chosen]))

    def _label(self, rng: np.random.Generator, item: np.ndarray, rater: np.ndarray) -> None:
        kappa = np.full(len(item), self._scenario.kappa)
        if self.has_fallen:  # two raters agree at the geometric mean of their own kappas
            kappa[rater == TARGET] = self._scenario.falls_to**2 / self._scenario.kappa
        self.category = np.append(self.category, simulation.answer(rng, self.truth[item], kappa, SHARES))
        self.item, self.rater = np.append(self.item, item), np.append(self.rater, rater)

    def arrays(self) -> LabelArrays:
        time = to_micros(START) + 1_000_000 * np.arange(len(self.item))
        return LabelArrays(self.item, self.rater, self.category, time, VALUES)


def _subjects(verdicts: QuestionVerdicts) -> Iterator[ScoredSubject]:
    """Yield what the published rows of raters would say, without the cost of making them."""
    for window, found in verdicts.items():
        humans = found.humans
        for code, score in enumerate(Coefficient.of_each(humans.statuses.score)):
            status, threshold, more = humans.statuses[code], humans.threshold(code), humans.items_to_settle(code)
            yield ScoredSubject("rater", (TEAM[code].name,), window, status, score, threshold, more)


def run(scenario: Scenario, seed: int) -> Run:
    project = Project(scenario, seed)
    for _ in range(HISTORY):
        project.add_batch()
        project.check_at_random()
    standing: list[Finding] = []
    verdicts, standing = recompute(TEAM, project.arrays(), standing)
    wrong: set[tuple[str, ...]] = set()
    for batch in range(1 - LEAD_IN, scenario.n_batches + 1):
        project.has_fallen = batch > 0 and scenario.falls_to is not None
        project.add_batch()
        if scenario.follows_next:
            project.follow_next(verdicts)
        else:
            project.check_at_random()
        verdicts, standing = recompute(TEAM, project.arrays(), standing)
        raised = {(alert.kind, *alert.subject) for alert in standing}
        right = {("rater", TEAM[TARGET].name)} if project.has_fallen else set()
        wrong |= raised - right
        if raised & right:
            return Run(batch * BATCH, wrong)
    return Run(np.inf, wrong)


def row(scenario: Scenario, runs: list[Run]) -> str:
    n_wrong = sum(1 for each in runs if each.wrong)
    cells = [scenario.title, str(len(runs)), f"{n_wrong} ({n_wrong / len(runs):.1%})"]
    found = [each.delay for each in runs if each.delay < np.inf]
    if found:
        median = statistics.median(each.delay for each in runs)
        return f"| {' | '.join(cells)} | {len(found)} | {median:,.0f} | {statistics.mean(found):,.0f} |"
    return f"| {' | '.join(cells)} | | | |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(SCENARIOS), help=", ".join(SCENARIOS))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="also print each run, and the CPU time so far")
    arguments = parser.parse_args()
    print("| Case | Runs | Any other alert | Named | Median items until named | Mean |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in arguments.cases:
        runs = []
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.runs):
            runs.append(run(SCENARIOS[name], seed))
            if arguments.verbose:
                print(f"    {name} {seed} {time.process_time():.0f} s: {runs[-1]}", flush=True)
        print(row(SCENARIOS[name], runs), flush=True)


if __name__ == "__main__":
    main()
