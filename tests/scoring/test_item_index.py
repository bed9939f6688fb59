"""With an index of items, old or new, every list and page says what it says from all labels."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from kappawatch.consensus import settled
from kappawatch.domain.events import LabelEvent
from kappawatch.jobs import indexing, registry
from kappawatch.scoring.queries import comparison, items, matrices
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.results import COEFFICIENTS
from kappawatch.store.labels import label_arrays, write
from kappawatch.store.projects import markers, projects, questions, raters
from tests.support.captures import label_studio_bodies, row_counts

START = datetime(2025, 1, 1, tzinfo=UTC)
HUMANS = ["ana", "ben", "cy", "dee", "eve"]
VALUES = {
    "nominal": lambda rng: rng.choices(["Yes", "no", "NO", "rare"], [10, 5, 2, 1])[0],
    "interval": lambda rng: round(rng.gauss(0, 1), 3),
    "multilabel": lambda rng: rng.sample(["Yes", "no", "rare"], rng.randint(0, 2)),
    "spans": lambda rng: [
        {"label": rng.choice(["Yes", "no", "rare"]), "start": start, "end": start + rng.randint(4, 5)}
        for start in sorted(rng.sample([0, 10, 20], rng.randint(0, 2)))
    ],
}


@pytest.fixture(autouse=True)
def index_small_questions(monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_LABELS", 1)


def simulated(rng, value, numbers, tie_breaks=False):
    for number in numbers:
        truth, at = value(rng), START + timedelta(minutes=number)
        chosen = rng.sample(HUMANS, 3 if tie_breaks else rng.choice([1, 3, 3, 4]))
        given = [truth if rng.random() < 0.6 else value(rng) for _ in chosen]
        n = 2 if tie_breaks and given[0] == given[1] else len(chosen)
        for place in range(n):
            yield LabelEvent(f"i{number}", chosen[place], given[place], labeled_at=at + timedelta(seconds=place))
        for other in ("model", "gold"):
            if rng.random() < 0.3:
                yield LabelEvent(f"i{number}", other, truth, labeled_at=at)


def rounded(found):
    if isinstance(found, dict):
        return {name: rounded(each) for name, each in found.items()}
    return list(map(rounded, found)) if isinstance(found, list) else round(found, 9) if type(found) is float else found


def everything(open_labels, has_categories):
    """Each query starts afresh, so that it cannot rest on what another has loaded."""
    filters = [{}, {"rater": "ana"}, {"rater": "model"}, {"rater": "ben", "against_gold": True}]
    filters += [{"a": "ana", "b": "cy"}, {"a": "gold", "b": "cy"}, {"rater": "ana", "outvoted": True}]
    if has_categories:
        filters += [{"rater": "cy", "picks": "no", "others_pick": "Yes"}, {"category": "rare"}]
        filters += [{"category": "yes", "confused_with": "no"}, {"category": "rare", "project_window": True}]
    found = {}
    for window in ("all", "recent"):
        for only in filters:
            found[window, str(only)] = items.disagreements(open_labels(), window, ItemFilter(**only)).item_ids.tolist()
        found[window, "rater"] = matrices.of_rater(open_labels(), window, "ana")
        found[window, "category"] = has_categories and matrices.of_category(open_labels(), window, "no")
        found[window, "instead"] = matrices.chosen_instead(open_labels(), window, "no")
    for pair in (("ana", "ben"), ("model", "cy"), ("gold", "dee")):
        compared = comparison.compare(open_labels(), *pair).model_dump()
        if not has_categories:  # the intervals are padded with a sample of the values
            found[pair, "bounds"] = [compared[name].pop(end) or 0 for name in COEFFICIENTS for end in ("low", "high")]
        if compared.get("f1") and compared["f1"]["value"]:  # regions take their chance agreement from the index
            alpha = compared.pop("krippendorff_alpha")
            found[pair, "bounds"] = [
                compared.pop("expected_agreement"),
                *(alpha[each] for each in ("value", "low", "high")),
            ]
        found[pair] = rounded(compared)
    listing = items.majority(open_labels())
    found["voted"] = listing.item_ids.tolist()
    for start in (0, len(listing) - 25):
        shown = settled.page(open_labels(), listing, (start,), 25, whole=True)
        found[start] = [rounded(item.model_dump()) for _, item in shown]
    return found


def check_against_all_labels(runtime, scale, monkeypatch):
    with runtime.database.read() as connection:
        project = projects.get(connection, "p")
        question = questions.choose(connection, project.id, None)
        unindexed = ItemLabels(connection, project, question)
        unindexed.index = None
        expected = everything(lambda: unindexed, scale != "interval")
        expected |= {key: pytest.approx(bounds, abs=0.02) for key, bounds in expected.items() if "bounds" in str(key)}
        with monkeypatch.context() as patch:
            patch.delattr(label_arrays, "load")  # which would load all labels
            assert everything(lambda: ItemLabels(connection, project, question), scale != "interval") == expected
    assert expected["all", "{}"] != expected["recent", "{}"] != []


@pytest.mark.parametrize(
    ("engine", "scale", "design"),
    [
        ("postgresql", "nominal", "marker"),
        ("sqlite", "nominal", "tie-breaks"),
        ("sqlite", "interval", "first two"),
        ("sqlite", "multilabel", "plain"),
        ("sqlite", "spans", "plain"),
    ],
)
def test_an_old_index_gives_what_all_labels_give(runtime, monkeypatch, scale, design):
    rng, value = random.Random(1), VALUES[scale]

    def add(events):
        with runtime.database.write() as connection:
            write.add_events(connection, 1, list(events), START, live=False)

    with runtime.database.write() as connection:
        projects.create(connection, "p", START)
        projects.change(connection, 1, {"recent_labels": 20, "score_first": 2 if design == "first two" else None})
        questions.change(connection, 1, "label", {"scale": scale})
        for role in ("model", "gold"):
            raters.change(connection, 1, role, {"role": role})
        if design == "marker":
            markers.add(connection, 1, "v2", START + timedelta(minutes=60), starts_scoring=True)
    add(simulated(rng, value, range(400), design == "tie-breaks"))
    indexing.run(runtime, 1)

    add(simulated(rng, value, range(400, 410), design == "tie-breaks"))
    later = START + timedelta(days=1)
    edited = rng.sample(range(100, 400), 12)
    add(LabelEvent(f"i{n}", rng.choice(HUMANS), value(rng) if n % 2 else None, labeled_at=later) for n in edited)
    add(LabelEvent("i399", rater, None, labeled_at=later) for rater in HUMANS)
    check_against_all_labels(runtime, scale, monkeypatch)


def disputed(service, project):
    return [row["item"] for row in service.all(f"{project}/disagreements")]


def test_the_index_is_made_again_only_after_enough_has_changed(service, project, runtime, advance):
    def made_at():
        service.tick("index")
        assert "index" not in dict(registry.due(runtime))
        with runtime.database.read() as connection:
            return connection.exec_driver_sql("SELECT made_at FROM item_indexes").scalar()

    service.post_labels(project, [(f"i{n}", rater, "a") for n in range(200) for rater in HUMANS[:3]])
    first = made_at()
    service.post_labels(project, [("i7", "ana", "b")])
    assert (made_at(), disputed(service, project)) == (first, ["i7"])
    advance(minutes=16)
    second = made_at()
    service.post_labels(project, [(f"i{n}", "ben", "b") for n in range(4)])
    assert first < second < made_at()

    service.ok("PUT", f"{project}/raters/ben", {"excluded": True})
    assert disputed(service, project) == ["i7"]
    service.ok("DELETE", f"{project}/raters/ana")
    assert (row_counts(runtime)["item_indexes"], disputed(service, project)) == (0, [])


def test_an_annotation_that_is_deleted_in_a_tool_leaves_the_lists_at_once(service, project):
    def votes():
        return sum(row["n_labels"] for row in service.all(f"{project}/majority", question="sentiment"))

    webhook = f"{project}/webhooks/label-studio"
    created = next(body for body in label_studio_bodies().values() if body["action"] == "ANNOTATION_CREATED")
    service.ok("POST", webhook, created)
    service.tick("index")
    assert votes() == 1
    deleted = {"action": "ANNOTATIONS_DELETED", "annotations": [{"id": created["annotation"]["id"]}]}
    service.ok("POST", webhook, deleted | {"project": created["project"]})
    assert service.all(f"{project}/majority", question="sentiment") == []


def test_settling_one_page_makes_the_next_skip_nothing(service, project):
    service.post_labels(project, [(f"i{n}", rater, rater) for n in range(9) for rater in "ab"])
    service.tick("index")
    assert service.ok("GET", f"{project}/disagreements", cursor="7")["results"][0]["item"] == "i1"  # as in 0.2.0
    seen, address = [], f"{project}/disagreements?limit=2"
    while address:
        page = service.ok("GET", address)
        seen += [row["item"] for row in page["results"]]
        service.post_labels(project, [(row["item"], "b", "a") for row in page["results"]])
        address = page["next"]
    assert seen == [f"i{n}" for n in reversed(range(9))]


def test_the_lists_can_be_kept_to_a_slice(service, project):
    rows = [
        {"item": f"i{n}", "rater": rater, "value": rater if n < 4 else "a", "item_attributes": {"half": n % 2}}
        for n in range(6)
        for rater in "ab"
    ]
    service.post_labels(project, rows)
    for name, expected in (("disagreements", ["i3", "i1"]), ("majority", ["i1", "i3", "i5"])):
        assert [row["item"] for row in service.all(f"{project}/{name}", where="half:1", limit=1)] == expected
        assert service.get(f"{project}/{name}?where=half").status_code == 422
        assert service.get(f"{project}/{name}?where=third:1").status_code == 404
