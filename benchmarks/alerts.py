"""Measures false alarms and delays of the alert rules on simulated projects, beside a plain threshold.

It drives the service's own scoring and alert code with the default settings, without a database.

    python benchmarks/alerts.py [--runs 200] [CASE ...]
"""

import argparse
import statistics
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np

from kappawatch import simulation
from kappawatch.alerting import rules
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.labels import attributes
from kappawatch.scoring.labels.question import build_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts, judge
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

ItemsByValue = dict[str, dict[str, np.ndarray]]  # by attribute

START = datetime(2025, 1, 1, tzinfo=UTC)
QUESTION = Question(1, "label", Declaration(), Overrides(), None)
RARE = 3  # the last category
TARGET = 0  # the rater who gets worse


@dataclass(frozen=True)
class Case:
    title: str
    fault: str | None = None  # "rater", "category" or "neglect"
    kappa: float = 0.7
    raters: int = 20
    per_item: int = 3
    shared: float = 1.0  # the share of items that get more than one label
    shares: tuple[float, ...] = (0.50, 0.30, 0.17, 0.03)
    healthy_items: int = 20_000
    faulty_items: int = 0
    step: int = 200  # items between recomputes; while all is well before a fault, a tenth of that stretch
    run_share: float = 1.0


def falling(title: str, raters: int, per_item: int = 3, shared: float = 1.0) -> Case:
    """The rater has about 300 pairable labels before the fall, and is scored after every 5 of up to 400 more."""
    items_a_label = raters / (per_item * shared)
    sizes = {"healthy_items": 300, "faulty_items": 400, "step": 5}
    return Case(
        title, "rater", 0.7, raters, per_item, shared, **{k: round(n * items_a_label) for k, n in sizes.items()}
    )


NEGLECT = {"fault": "neglect", "shares": (0.50, 0.30, 0.19, 0.01), "healthy_items": 5_000, "faulty_items": 15_000}
CASES = {
    "healthy": Case("Healthy at 0.65, every 200 items", kappa=0.65),
    "healthy-often": Case("Healthy at 0.65, every 10 items", kappa=0.65, step=10, run_share=0.1),
    "borderline": Case("Healthy at 0.62, every 200 items", kappa=0.62),
    "all-low": Case(
        "Everyone alike at 0.45, every 100 items", kappa=0.45, healthy_items=10_000, step=100, run_share=0.5
    ),
    "team-20": falling("One of 20 raters falls to 0.3", 20),
    "team-5": falling("One of 5 raters falls to 0.3", 5),
    "team-3": falling("One of 3 raters falls to 0.3", 3),
    "team-2": falling("One of 2 raters falls to 0.3", 2, per_item=2),
    "team-3-by-2": falling("One of 3 falls, two labels an item", 3, per_item=2),
    "thin": falling("One of 12 falls, a tenth of the items double-rated", 12, per_item=2, shared=0.1),
    "category": Case("A 3% category at 0.2", "category", 0.75, healthy_items=0, faulty_items=4_000, step=25),
    "neglect-3": Case("One of 3 stops using a 1% category", raters=3, step=250, **NEGLECT),
    "neglect-20": Case("One of 20 stops using a 1% category", step=500, **NEGLECT),
}


def simulate(case: Case, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    truth = rng.choice(len(case.shares), size=case.healthy_items + case.faulty_items, p=case.shares)
    item, rater = simulation.assign(rng, len(truth), case.raters, case.per_item)
    kept = (np.arange(len(item)) % case.per_item == 0) | (rng.random(len(truth)) < case.shared)[item]
    item, rater = item[kept], rater[kept]
    at_fault = (rater == TARGET) & (item >= case.healthy_items)
    # Two raters agree at the geometric mean of their own kappas.
    kappa = np.where(at_fault & (case.fault == "rater"), 0.3**2 / case.kappa, case.kappa)
    category = simulation.answer(rng, truth[item], kappa, case.shares)
    common = rng.choice(RARE, size=len(item), p=np.divide(case.shares[:RARE], 1 - case.shares[RARE]))
    if case.fault == "neglect":
        category = np.where(at_fault & (category == RARE), common, category)
    if case.fault == "category":  # each rater decides on it at kappa 0.2, and otherwise answers as usual
        share = case.shares[RARE]
        chosen = simulation.answer(rng, (truth[item] == RARE) * 1, np.full(len(item), 0.2), (1 - share, share)) == 1
        category = np.where(chosen, RARE, np.where(category == RARE, common, category))
    return item, rater, category


def evaluations(
    case: Case, labels: tuple[np.ndarray, ...], teams: Sequence[str] = (), slices: ItemsByValue | None = None
) -> Iterator[tuple[int, WindowVerdicts, list[Finding]]]:
    """After each recompute: the number of labels so far, the all-time verdicts, and the open alerts."""
    team = [Rater(code, f"r{code:02}", team=teams[code] if teams else None) for code in range(case.raters)]
    values = {code: f"c{code}" for code in range(len(case.shares))}
    first_step = max(case.healthy_items // 10, 1) if case.fault else case.step
    ends = [*range(first_step, case.healthy_items + 1, first_step)]
    ends += range(case.healthy_items + case.step, case.healthy_items + case.faulty_items + 1, case.step)
    time = to_micros(START) + 1_000_000 * np.arange(len(labels[0]))
    standing: list[Finding] = []
    for n in np.searchsorted(labels[0], ends).tolist():
        arrays = LabelArrays(*(column[:n] for column in (*labels, time)), values)
        verdicts, standing = recompute(team, arrays, standing, slices)
        yield n, verdicts["all"], standing


def recompute(
    team: list[Rater], arrays: LabelArrays, standing: list[Finding], slices: ItemsByValue | None = None
) -> tuple[QuestionVerdicts, list[Finding]]:
    """Return the verdicts and the open alerts, on labels that came a second apart."""
    source = build_labels(QUESTION, Policy.of(), team, arrays)
    source = replace(source, attributes=attributes.code(slices or {}, source.item_ids))
    verdicts, outcome = judge(select(source)), rules.AlertOutcome()
    rules.decide(outcome, "simulated", verdicts, standing, Recency(START + timedelta(seconds=len(arrays.item))))
    return verdicts, list(outcome.open.values())


@dataclass
class Run:
    """Delays count the rater's own pairable labels or the category's labels, from the start of the fault."""

    wrong: bool = False
    delay: float = np.inf
    plain_wrong: bool = False
    plain_delay: float = np.inf


def run(case: Case, seed: int) -> Run:
    item, rater, category = labels = simulate(case, np.random.default_rng([seed, list(CASES.values()).index(case)]))
    counts = (rater == TARGET) & (np.bincount(item)[item] > 1) if case.fault == "rater" else category == RARE
    elapsed = np.cumsum(counts & (item >= case.healthy_items))
    is_right, is_wrong = _judges(case)
    result = Run()
    for n, everything, alerts in evaluations(case, labels):
        started = item[n - 1] >= case.healthy_items
        result.wrong |= any(is_wrong(alert) for alert in alerts)
        if started and any(is_right(alert) for alert in alerts):
            result.delay = min(result.delay, elapsed[n - 1])

        # A plain threshold flags every pair, rater and category whose all-time estimate is below it.
        raters, pairs = everything.humans.statuses.flagged, everything.pairs
        if case.fault is None:
            result.plain_wrong |= bool(pairs.statuses.flagged.any() or raters.any())
        elif case.raters > 2:
            result.plain_wrong |= bool(np.delete(raters, TARGET).any())
        rare = everything.categories.find([f"c{RARE}"])
        if started and (
            raters[TARGET] if case.fault == "rater" else rare and everything.categories.statuses.flagged[rare]
        ):
            result.plain_delay = min(result.plain_delay, elapsed[n - 1])
        if case.fault in ("category", "neglect") and result.delay < np.inf:
            break
    return result


def _judges(case: Case) -> tuple[Callable[[Finding], bool], Callable[[Finding], bool]]:
    """Which alerts name the fault, and which are false alarms or name an innocent rater."""
    target, rare = [f"r{TARGET:02}"], [f"c{RARE}"]
    if case.fault is None:
        return lambda _: False, lambda alert: case.kappa > 0.6 or alert.kind in ("rater", "pair")
    if case.raters == 2:
        return lambda alert: alert.kind == "pair", lambda alert: alert.kind != "pair"
    right = {"rater": [target], "category": [rare], "neglect": [target, rare, target + rare]}[case.fault]
    innocent = [f"r{code:02}" for code in range(case.raters) if [f"r{code:02}"] not in right]
    return lambda alert: alert.subject in right, lambda alert: any(name in alert.message for name in innocent)


def row(case: Case, runs: list[Run]) -> str:
    def share(flags: list[bool]) -> str:
        return f"{sum(flags)} ({np.mean(flags):.1%})"

    def median(delays: list[float]) -> str:
        found = np.isfinite(delays)
        if case.fault is None:
            return ""
        middle = statistics.median(delays)
        return (f"{middle:.0f}" if middle < np.inf else "never") + ("" if found.all() else f" (found in {found.sum()})")

    cells = [case.title, str(len(runs)), share([each.wrong for each in runs]), median([each.delay for each in runs])]
    cells += [share([each.plain_wrong for each in runs]), median([each.plain_delay for each in runs])]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--processes", type=int)
    arguments = parser.parse_args()
    print("| Case | Runs | Wrong alert | Median delay | Plain: wrong flag | Plain: median delay |")
    print("|---|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(arguments.processes) as pool:
        for case in (CASES[name] for name in arguments.cases):
            seeds = range(max(round(arguments.runs * case.run_share), 1))
            print(row(case, list(pool.map(partial(run, case), seeds))), flush=True)


if __name__ == "__main__":
    main()
