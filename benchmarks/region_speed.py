"""Times a whole recompute of spans and of boxes against the loops that people write today, and its growth.

    python -m benchmarks.region_speed [--answers 100000]

Times are CPU seconds. The recompute reads the database, parses, scores, judges and writes. A loop decodes the
answers' JSON, and gives each pair of raters' F1, in all and by category, at the two thresholds that we report.

nervaluate's strict F1 is a little lower where one rater's spans overlap each other: it pairs them greedily, so a span
that only overlaps another can use up the one that a later span equals.
"""

import argparse
import json
import multiprocessing
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.labels import Shape, fill, store
from benchmarks.recompute import recomputing
from benchmarks.region_labels import Scene
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Pair
from kappawatch.store.db.database import Database
from kappawatch.store.projects import questions

Answers = list[list[dict]]
_FIELDS = ("x", "y", "width", "height")
_PAIRS_TIMED = 19  # of the 190; the loop takes as long for each


@dataclass(frozen=True)
class RegionShape(Shape):
    labels: int = 100_000
    raters: int = 20
    scale: str = "boxes"

    def raw_values(self, category: np.ndarray) -> tuple[Answers, np.ndarray]:
        item, rater, _ = self.simulate()
        scene = Scene(self.scale, objects=10.5, categories=self.categories)
        return scene.answers(np.random.default_rng(0), item, np.where(rater == 0, 0.25, 1)), np.arange(len(item))


def with_nervaluate(first: Answers, second: Answers) -> float:
    """Return the strict F1. The same call gives the scores of overlapping spans, and all by category."""
    from nervaluate import Evaluator

    tags = sorted({span["label"] for answer in first + second for span in answer})
    return Evaluator(first, second, tags=tags, loader="dict").evaluate()["overall"]["strict"].f1


def with_pycocotools(first: Answers, second: Answers) -> float:
    """Return the F1 at IoU 0.75, having counted what that at 0.5 and the categories' take too."""
    from pycocotools import mask
    from scipy.optimize import linear_sum_assignment

    n_boxes, n_matched = Counter(), {0.5: Counter(), 0.75: Counter()}
    for answers in zip(first, second, strict=True):
        own, other = (np.array([box["label"] for box in answer]) for answer in answers)
        n_boxes.update([*own.tolist(), *other.tolist()])
        if not all(answers):
            continue
        boxes = (np.array([[box[field] for field in _FIELDS] for box in answer], dtype=float) for answer in answers)
        iou = np.where(own[:, None] == other, mask.iou(*boxes, [0] * len(other)), 0)
        for threshold, counts in n_matched.items():
            rows, columns = linear_sum_assignment(iou >= threshold, maximize=True)
            counts.update(own[rows[iou[rows, columns] >= threshold]].tolist())
    return 2 * n_matched[0.75].total() / n_boxes.total()


def time_loop(shape: RegionShape, score: Callable[[Answers, Answers], float]) -> tuple[float, dict]:
    """Return the seconds for all pairs of raters, from those for a tenth of them, and that tenth's scores."""
    item, rater, category = shape.simulate()
    stored = list(map(json.dumps, shape.raw_values(category)[0]))
    began = time.process_time()
    by_rater = defaultdict(dict)
    for at, who, answer in zip(item.tolist(), rater.tolist(), stored, strict=True):
        by_rater[f"r{who:04}"][at] = json.loads(answer)
    decoding = time.process_time() - began
    pairs = list(combinations(sorted(by_rater), 2))
    score(*[[by_rater["r0001"][next(iter(by_rater["r0001"]))]]] * 2)  # imports are not timed
    began = time.process_time()
    scores = {}
    for a, b in pairs[:: len(pairs) // _PAIRS_TIMED]:
        shared = by_rater[a].keys() & by_rater[b].keys()
        scores[a, b] = score([by_rater[a][at] for at in shared], [by_rater[b][at] for at in shared])
    return decoding + (time.process_time() - began) * len(pairs) / len(scores), scores


def time_recompute(url: str) -> tuple[float, float]:
    """Return the least seconds of three, and the peak megabytes of a process that does nothing else. Linux only."""
    seconds = []
    with recomputing(url) as work:
        for _ in range(3):
            began = time.process_time()
            work()
            seconds.append(time.process_time() - began)
    return min(seconds), int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def published_f1(url: str) -> dict:
    database = Database(url)
    with database.read() as connection:
        pairs = published.rows(connection, questions.of_project(connection, 1)["label"], Pair)
    database.close()
    return {(pair.a, pair.b): pair.strict_f1.value for pair in pairs}


def alone(work: Callable, *arguments: object) -> tuple:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=100_000)
    n_answers = parser.parse_args().answers
    print(
        "| Scale | Recompute | Peak memory | A tenth of the answers | Loop | Times as fast |\n|---|--:|--:|--:|--:|--:|"
    )
    for scale, score in (("spans", with_nervaluate), ("boxes", with_pycocotools)):
        shape = RegionShape(n_answers, scale=scale)
        with store("SQLite") as url, store("SQLite") as small_url:
            alone(fill, url, "p", shape)
            alone(fill, small_url, "p", replace(shape, labels=n_answers // 10))
            ours, megabytes = alone(time_recompute, url)
            small, _ = alone(time_recompute, small_url)
            theirs, scores = alone(time_loop, shape, score)
            f1 = published_f1(url)
        gap = max(abs(f1[pair] - value) for pair, value in scores.items())
        cells = f"{ours:.1f} s | {megabytes:,.0f} MB | {small:.2f} s | {theirs:.1f} s | {theirs / ours:.1f}"
        print(f"| {scale} | {cells} | (strict F1 differs by at most {gap:.1g})", flush=True)


if __name__ == "__main__":
    main()
