import pytest
from sqlalchemy import event, func, select

from kappawatch.consensus import fitting, job
from kappawatch.consensus.final import final_labels
from kappawatch.jobs import registry
from kappawatch.store.consensus import fits, labels
from kappawatch.store.db.tables.consensus import consensus_labels
from kappawatch.store.db.tables.labeling import items
from kappawatch.store.labels import label_arrays
from kappawatch.store.projects import questions

PROJECT = 1


def final(service, question="label"):
    """Each item's value, what decided it, and its number of votes."""
    with service.runtime.database.read() as connection:
        asked = questions.of_project(connection, PROJECT)[question]
        names = dict(connection.execute(select(items.c.id, items.c.name)).all())
        found = final_labels(connection, asked, names)
        assert set(connection.scalars(select(items.c.id).where(labels.has_final_label(asked.id, items.c.id)))) == set(
            found
        )
    return {names[item]: (label.value, label.decided_by, label.n_labels) for item, label in found.items()}


def read(service, function):
    with service.runtime.database.read() as connection:
        return function(connection, PROJECT)


def is_due(service):
    return ("consensus", PROJECT) in registry.due(service.runtime)


def votes(item, *values, **fields):
    return [
        {"item": item, "rater": rater, "value": value, **fields} for rater, value in zip("abc", values, strict=False)
    ]


@pytest.mark.both_databases
def test_a_final_label_is_the_latest_ruling_else_gold_else_the_consensus_of_the_humans(service, project):
    for name, settings in {"truth": {"role": "gold"}, "bot": {"role": "model"}, "gone": {"excluded": True}}.items():
        service.ok("PUT", f"{project}/raters/{name}", settings)
    service.post_labels(
        project, [row for item in "1234" for row in votes(item, "Cat", "cat", "dog")] + votes("5", "dog")
    )
    service.post_labels(
        project, [("2", "truth", "DOG"), ("3", "truth", "dog"), ("6", "truth", "cat"), ("7", "bot", "cat")]
    )
    service.post_labels(project, [("1", "bot", "dog"), ("1", "gone", "dog"), ("5", "bot", "cat")])
    service.ok("POST", f"{project}/markers", {"note": "new guideline", "starts_scoring": True})
    assert read(service, fits.is_stale)
    service.tick("consensus")
    assert not read(service, fits.is_stale) and not is_due(service)

    def rule(item, rater, value, day):
        ruling = {"item": item, "rater": rater, "value": value, "adjudication": True}
        service.post_labels(project, [ruling | {"labeled_at": f"2024-01-0{day}T10:00:00Z"}])

    rule("3", "lead", "fox", 2)
    rule("3", "boss", "cat", 1)
    rule("4", "gone", "dog", 1)
    assert final(service) == {
        "1": ("Cat", "consensus", 3),
        "2": ("dog", "gold", 3),
        "3": ("fox", "adjudication", 3),
        "4": ("Cat", "consensus", 3),
        "5": ("dog", "single", 1),
        "6": ("Cat", "gold", 0),
    }
    rule("3", "lead", None, 3)
    assert final(service)["3"] == ("Cat", "adjudication", 3)

    service.ok("DELETE", f"{project}/raters/a")
    service.tick("erase", "consensus")
    assert "5" not in final(service) and final(service)["1"][2] == 2
    service.ok("DELETE", project)
    service.tick()
    with service.runtime.database.read() as connection:
        assert not connection.scalar(select(func.count()).select_from(consensus_labels))


def test_each_kind_of_question_gets_its_own_consensus(service, project):
    for name, scale in {"stars": "ordinal", "size": "interval", "tags": "multilabel", "unused": "interval"}.items():
        service.ok("PUT", f"{project}/questions/{name}", {"scale": scale})
    rows = votes("1", 1, 5, 3, question="stars") + votes("2", 2, 2, 4, question="stars")
    rows += votes("1", 10.5, 11.5, question="size") + votes("2", 0.123456, 0.123456, question="size")
    rows += votes("1", ["x", "y"], ["y", "z"], ["z", "x", "w"], question="tags") + votes(
        "2", [], [], ["x"], question="tags"
    )
    service.post_labels(project, rows)
    service.tick("consensus")
    found = {
        name: [value for value, *_ in final(service, name).values()] for name in ("stars", "size", "tags", "unused")
    }
    assert found == {"stars": ["3", "2"], "size": ["11", "0.123456"], "tags": [["x", "y", "z"], []], "unused": []}


def test_a_costly_fit_rests_under_a_trickle_starts_warm_and_writes_only_what_changed(
    service, project, monkeypatch, advance
):
    clock = iter(range(0, 1000, 2))  # every fit takes two seconds
    monkeypatch.setattr(job.time, "thread_time", lambda: next(clock))
    monkeypatch.setattr(fitting, "_FEWEST_LABELS", 0)
    starts, written = [], []
    consensus, add = fitting.stats.consensus, labels.add
    monkeypatch.setattr(fitting.stats, "consensus", lambda *a, **k: starts.append(k["start"]) or consensus(*a, **k))
    monkeypatch.setattr(labels, "add", lambda *given: written.append(len(given[2])) or add(*given))
    service.post_labels(
        project, [row for n in range(400) for row in votes(str(n), n % 2, n % 2, n % 2 if n % 9 else 2)]
    )
    service.tick("consensus")
    assert sum(written) == 400

    service.post_labels(project, [("new", "Aaron", 1)])
    advance(seconds=20)
    assert not is_due(service) and read(service, fits.is_stale)
    job.prepare_read(service.runtime, PROJECT)
    assert is_due(service) and "new" not in final(service)
    service.tick("consensus")
    assert sum(written) == 401 and [start is not None for start in starts] == [False, True]

    service.post_labels(project, [("newer", "a", 1)])
    assert not is_due(service)
    advance(minutes=30)
    assert is_due(service)
    service.tick("consensus")

    service.post_labels(project, [(f"batch {n}", "a", 1) for n in range(12)])  # 1% more
    assert is_due(service)
    job.prepare_read(service.runtime, PROJECT)
    assert "batch 0" in final(service) and not read(service, fits.is_stale)


def test_fresh_scores_and_downloads_bring_fresh_final_labels_even_while_a_costly_fit_rests(
    service, project, monkeypatch
):
    clock = iter(range(0, 1000, 2))  # every fit takes two seconds
    monkeypatch.setattr(job.time, "thread_time", lambda: next(clock))
    service.post_labels(project, [row for n in range(400) for row in votes(str(n), n % 2, n % 2, n % 2)])
    service.tick()

    for name in ("final", "review"):
        service.post_labels(project, votes(name, 0, 1))
        assert service.ok("GET", f"{project}/{name}")["stale"]
        service.tick()
        assert not service.ok("GET", project)["stale"] and read(service, fits.is_stale)
        page = service.ok("GET", f"{project}/{name}", limit=1000)
        assert not page["stale"] and name in [row["item"] for row in page["results"]]

        service.post_labels(project, votes(f"{name} as a file", 0, 1))
        assert f"{name} as a file" in service.get(f"{project}/{name}?format=csv").text


@pytest.mark.both_databases
def test_an_update_from_memory_takes_in_edits_retractions_and_rulings(service, project, monkeypatch):
    monkeypatch.setattr(fitting, "_FEWEST_LABELS", 0)
    service.post_labels(project, [row for n in range(100) for row in votes(str(n), "cat", "cat", "dog")])
    job.catch_up(service.runtime, PROJECT)
    monkeypatch.delattr(label_arrays, "load")
    monkeypatch.delattr(labels, "of_question")
    service.post_labels(project, votes("0", "dog", "dog") + votes("1", None, None, None) + votes("new", "fox", "fox"))
    service.post_labels(project, votes("2", "owl", adjudication=True))
    assert job.catch_up(service.runtime, PROJECT)
    service.post_labels(project, votes("3", None, None))
    assert job.catch_up(service.runtime, PROJECT)
    expected = {str(n): ("cat", "consensus", 3) for n in range(4, 100)}
    expected |= {"0": ("dog", "consensus", 3), "2": ("owl", "adjudication", 3), "3": ("dog", "single", 1)}
    assert final(service) == expected | {"new": ("fox", "consensus", 2)}


def test_a_fit_that_an_erasure_overtakes_stores_nothing_and_runs_again(service, project, monkeypatch):
    service.post_labels(project, votes("1", "cat"))
    fit = fitting.fit

    def overtaken(*given):
        service.ok("DELETE", f"{project}/raters/a")
        return fit(*given)

    monkeypatch.setattr(fitting, "fit", overtaken)
    service.tick("consensus")
    assert final(service) == {} and is_due(service)


def test_a_page_passes_quickly_over_the_items_that_wait_for_the_first_fit(service, project, monkeypatch):
    service.post_labels(project, [label for n in range(2_000) for label in votes(f"i{n}", "yes")])
    service.ok("POST", f"{project}/rulings", {"item": "i1999", "value": "yes"})
    monkeypatch.setattr(job, "_PATIENCE_SECONDS", 0)
    statements = []
    event.listen(service.runtime.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    page = service.ok("GET", f"{project}/final", limit=1)
    assert (page["stale"], [row["item"] for row in page["results"]]) == (True, ["i1999"])
    assert len(statements) < 100
