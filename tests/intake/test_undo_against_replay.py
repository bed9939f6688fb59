"""After any imports, labels and undos, a project is like one that never got the undone imports."""

import random

import pytest

from tests.support.servers import ROUNDS
from tests.support.uploads import counts, imported, rows, undo

# Each step takes half of these, so one run tries hundreds of histories.
KEYS = [(f"i{number}", rater) for number in range(100) for rater in ("ann", "bob")]
# Two answers at the very same time of day have no order, so each value has times of its own.
SECONDS = {"yes": 1, "no": 2, None: 3}


def draw_time(rng, timing, value):
    day = f"2025-03-0{rng.randint(1, 2)}"
    return {"none": None, "dates": day, "times": f"{day}T09:0{rng.randint(0, 1)}:0{SECONDS[value]}Z"}[timing]


def draw_labels(rng, timing, values):
    labels = [(*key, rng.choice(values)) for key in rng.sample(KEYS, len(KEYS) // 2)]
    return [(item, rater, value, draw_time(rng, timing, value)) for item, rater, value in labels]


def draw_batch(rng, timing):
    fields = "item", "rater", "value", "labeled_at"
    return {"labels": [dict(zip(fields, row, strict=True)) for row in draw_labels(rng, timing, ["yes", "no", None])]}


def draw_file(rng, timing):
    labels = draw_labels(rng, timing, ["yes", "no"])
    header = "item,rater,label" + ("" if timing == "none" else ",labeled_at")
    content = rows(*(",".join(filter(None, label)) for label in labels), header=header)
    return {"files": {rng.choice(["one.csv", "two.csv"]): content}, "again": rng.random() < 0.25}


def send(service, project, step, **options):
    if "labels" in step:
        return service.ok("POST", f"{project}/labels", step)
    return imported(service, project, **step, **options)


def values(service, project):
    return {(label["item"], label["rater"]): label["value"] for label in service.all(f"{project}/labels")}


@pytest.mark.both_databases
@pytest.mark.parametrize("timing", ["none", "dates", "times"])
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_project_ends_like_one_that_never_got_the_undone_imports(service, project, timing, seed):
    rng = random.Random(seed)
    standing = []
    for _ in range(14):
        draw = rng.random()
        imports = [(step, reply) for step, reply in standing if "files" in step]
        if draw < 0.3 and imports:
            chosen = rng.choice(imports)
            undo(service, project, chosen[1])
            standing.remove(chosen)
        elif draw < 0.5:
            step = draw_batch(rng, timing)
            standing.append((step, send(service, project, step)))
        else:
            step = draw_file(rng, timing)
            rehearsed = send(service, project, step, dry_run=True)
            standing.append((step, send(service, project, step)))
            assert counts(rehearsed) == counts(standing[-1][1])

    twin = service.create_project("twin")
    for step, _ in standing:
        send(service, twin, step)
    assert values(service, project) == values(service, twin)
