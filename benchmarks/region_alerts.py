"""Measures false alarms and delays on simulated projects of spans and boxes. Prints the table in docs/regions.md.

It drives the service's own scoring and alert code with the default settings, without a database.

    python -m benchmarks.region_alerts [--runs 100] [CASE ...]
"""

import argparse
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from benchmarks.alerts import QUESTION, START, TARGET
from benchmarks.region_labels import Scene
from kappawatch import simulation
from kappawatch.alerting import rules
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.domain.clock import to_micros
from kappawatch.domain.policy import Policy
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater

GOOD = Scene()
BARELY_GOOD = Scene(found=0.7, relabelled=0.01)  # even its rarest category is above the threshold
BEFORE, AFTER, STEP = 200, 150, 10  # of the rater's own items: healthy, then missing, and between recomputes
STILL_FOUND = 0.25


@dataclass(frozen=True)
class Case:
    title: str
    scene: Scene
    raters: int
    per_item: int = 3
    has_a_fault: bool = False

    @property
    def looks(self) -> list[int]:
        """After how many items each recompute comes."""
        if not self.has_a_fault:
            return list(range(50, 1_001, 50))
        own = [BEFORE // 4, BEFORE, *range(BEFORE + 2 * STEP, BEFORE + AFTER + 1, STEP)]
        return [self.items_for(n) for n in own]

    def items_for(self, n_own: int) -> int:
        return n_own * self.raters // self.per_item


SPARSE_SPANS = Scene("spans", objects=0.3, found=0.7, relabelled=0.01)
CASES = {
    "healthy": Case("Healthy boxes, 5 raters", BARELY_GOOD, 5),
    "healthy-20": Case("Healthy boxes, 20 raters", BARELY_GOOD, 20),
    "healthy-sparse": Case("Healthy spans, 0.3 an item, 2 raters", SPARSE_SPANS, 2, per_item=2),
    "team-3": Case("One of 3 misses three quarters", GOOD, 3, has_a_fault=True),
    "team-8": Case("One of 8 misses three quarters", GOOD, 8, has_a_fault=True),
    "team-5-by-2": Case("One of 5 does, two labels an item", GOOD, 5, per_item=2, has_a_fault=True),
}


def evaluations(case: Case, rng: np.random.Generator) -> Iterator[tuple[int, float, list[Finding]]]:
    """After each recompute: the rater's items since the fault began, the project's alpha, and the open alerts."""
    item, rater = simulation.assign(rng, case.looks[-1], case.raters, case.per_item)
    at_fault = (rater == TARGET) & (item >= case.items_for(BEFORE)) & case.has_a_fault
    answers = case.scene.answers(rng, item, np.where(at_fault, STILL_FOUND, 1))
    # Equal answers are stored once.
    raw_value = np.array([index + 1 if answer else 0 for index, answer in enumerate(answers)])
    time = to_micros(START) + 1_000_000 * np.arange(len(item))
    team = [Rater(code, f"r{code:02}") for code in range(case.raters)]
    standing: list[Finding] = []
    for n in np.searchsorted(item, case.looks).tolist():
        values = dict(zip(raw_value[:n].tolist(), answers, strict=False))
        arrays = LabelArrays(item[:n], rater[:n], raw_value[:n], time[:n], values)
        verdicts, outcome = judge(select(build_labels(QUESTION, Policy.of(), team, arrays))), rules.AlertOutcome()
        rules.decide(outcome, "simulated", verdicts, standing, Recency(START + timedelta(seconds=n)))
        standing = list(outcome.open.values())
        yield int(at_fault[:n].sum()), verdicts["all"].project.measurement.score.value, standing


@dataclass
class Run:
    alpha: float = np.nan  # before any fault
    wrong: bool = False  # any alert while all is well, or one that names an innocent rater
    delay: float = np.inf
    names_the_cause: bool = False


def run(case: Case, seed: int) -> Run:
    result = Run()
    target, *innocent = (f"r{code:02}" for code in range(case.raters))
    for elapsed, alpha, alerts in evaluations(case, np.random.default_rng([seed, list(CASES.values()).index(case)])):
        if not elapsed:
            result.alpha = alpha
        for alert in alerts:
            result.wrong |= not elapsed or any(name in alert.message for name in innocent)
            if elapsed and alert.subject == [target] and elapsed < result.delay:
                result.delay = elapsed
                result.names_the_cause = "cause=misses" in alert.path
    return result


def row(case: Case, runs: list[Run]) -> str:
    cells = [case.title, str(len(runs)), f"{np.mean([each.alpha for each in runs]):.2f}"]
    cells.append(str(sum(each.wrong for each in runs)))
    if case.has_a_fault:
        cells.append(f"{statistics.median(each.delay for each in runs):.0f}")
        cells.append(str(sum(each.names_the_cause for each in runs)))
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    print("| Case | Runs | Alpha | Wrong alert | Median delay | Named, with the cause |\n|---|--:|--:|--:|--:|--:|")
    for case in (CASES[name] for name in arguments.cases):
        print(row(case, [run(case, seed) for seed in range(arguments.runs)]), flush=True)


if __name__ == "__main__":
    main()
