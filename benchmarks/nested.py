"""Times reading nested JSON against reading the same simulated labels from CSV.

python -m benchmarks.nested --labels 1000000

Only the reading is timed, since storing and scoring cost the same for every file.
"""

import argparse
import json
import random
import time
from collections.abc import Callable

from kappawatch.connectors.registry import FILE_READER
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports.importer import tune_process

RATERS = ("ann", "bob", "cy", "dee", "eve")
VALUES = ("positive", "negative", "neutral")

Items = dict[str, dict[str, str]]


def _lines(items: Items, fields: Callable[[dict[str, str]], dict[str, object]]) -> str:
    return "\n".join(json.dumps({"id": item, **fields(own)}) for item, own in items.items())


SHAPES: dict[str, Callable[[Items], str]] = {
    "rater, item": lambda items: json.dumps(
        {name: {item: own[name] for item, own in items.items()} for name in RATERS}
    ),
    "item, rater": json.dumps,
    "annotator objects": lambda items: _lines(
        items, lambda own: {"annotations": [{"annotator": name, "label": value} for name, value in own.items()]}
    ),
    "joined strings": lambda items: _lines(
        items, lambda own: {"annotators": ",".join(own), "labels": ",".join(own.values())}
    ),
    "anonymous lists": lambda items: _lines(items, lambda own: {"labels": list(own.values())}),
}


def simulate(n_labels: int) -> Items:
    rng = random.Random(0)
    truth = {f"item {n}": rng.choice(VALUES) for n in range(n_labels // len(RATERS))}
    return {
        item: {name: right if rng.random() < 0.8 else rng.choice(VALUES) for name in RATERS}
        for item, right in truth.items()
    }


def cpu_seconds(name: str, text: str, n_labels: int) -> float:
    file = InputFile(name, text.encode())
    began = time.process_time()
    reading = FILE_READER.read_files([file])
    seconds = time.process_time() - began
    assert len(reading.events) == n_labels
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=1_000_000)
    items = simulate(parser.parse_args().labels)
    n_labels = len(items) * len(RATERS)
    tune_process()
    rows = (f"{item},{name},{value}" for item, own in items.items() for name, value in own.items())
    baseline = cpu_seconds("labels.csv", "\n".join(["item,rater,label", *rows]), n_labels)
    print(f"CSV of {n_labels:,} labels: CPU {baseline:.1f} s.", flush=True)
    for shape, write in SHAPES.items():
        seconds = cpu_seconds("labels.json", write(items), n_labels)
        print(f"{shape}: CPU {seconds:.1f} s, {seconds / baseline:.2f} times as long (at most 3).", flush=True)


if __name__ == "__main__":
    main()
