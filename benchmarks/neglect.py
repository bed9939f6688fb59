"""Counts the simulated projects in which the rule for a neglected category, on its own, ever names a rater wrongly.

Nobody neglects a category in any of them. Only this rule is run, which is many times faster than all of them.

    python -m benchmarks.neglect [--runs 200] [CASE ...]
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks.alerts import CASES, QUESTION, RARE, START, TARGET, Case, simulate
from kappawatch import simulation
from kappawatch.domain.clock import to_micros
from kappawatch.domain.policy import Policy
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater

Labels = tuple[np.ndarray, np.ndarray, np.ndarray]

SHORTER = replace(CASES["healthy"], healthy_items=6_000)


def as_in_the_alerts_table(case: Case, seed: int) -> Labels:
    return simulate(case, np.random.default_rng([seed, list(CASES.values()).index(case)]))


def with_an_overuser(case: Case, seed: int) -> Labels:
    rng = np.random.default_rng(seed)
    item, rater, category = simulate(case, rng)
    return item, rater, np.where((rater == TARGET) & (rng.random(len(item)) < 0.15), RARE, category)


def of_unequal_skill(case: Case, seed: int) -> Labels:
    rng = np.random.default_rng(seed)
    truth = rng.choice(len(case.shares), size=case.healthy_items, p=case.shares)
    item, rater = simulation.assign(rng, len(truth), case.raters, case.per_item)
    return item, rater, simulation.answer(rng, truth[item], np.linspace(0.5, 0.9, case.raters)[rater], case.shares)


HEALTHY = {
    **{name: (CASES[name].title, CASES[name], as_in_the_alerts_table) for name in ("healthy", "borderline", "all-low")},
    "unequal": ("Raters from kappa 0.5 to 0.9", SHORTER, of_unequal_skill),
    "overuser-3": ("One of 3 overuses the category", replace(SHORTER, raters=3), with_an_overuser),
    "overuser-5": ("One of 5 does, two labels an item", replace(SHORTER, raters=5, per_item=2), with_an_overuser),
}


def names_anyone(case: Case, labels: Labels) -> bool:
    team = [Rater(code, f"r{code:02}") for code in range(case.raters)]
    values = {code: f"c{code}" for code in range(len(case.shares))}
    time = to_micros(START) + 1_000_000 * np.arange(len(labels[0]))
    for n in np.searchsorted(labels[0], range(case.step, case.healthy_items + 1, case.step)).tolist():
        arrays = LabelArrays(*(column[:n] for column in (*labels, time)), values)
        verdicts = judge(select(build_labels(QUESTION, Policy.of(), team, arrays)))
        if any(window.neglect.statuses.confirmed.any() for window in verdicts.values()):
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(HEALTHY), help=", ".join(HEALTHY))
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    print("| Case | Runs | A rater is named |\n|---|--:|--:|")
    for title, case, labels_of in (HEALTHY[name] for name in arguments.cases):
        seeds = range(max(round(arguments.runs * case.run_share), 1))
        print(f"| {title} | {len(seeds)} | {sum(names_anyone(case, labels_of(case, s)) for s in seeds)} |", flush=True)


if __name__ == "__main__":
    main()
