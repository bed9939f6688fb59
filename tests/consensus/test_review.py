"""Final labels, the review queue and rulings, through the API."""

import csv
from datetime import timedelta

import pytest

from kappawatch.consensus import lists
from kappawatch.domain import clock
from kappawatch.jobs import indexing
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.store.projects import projects, questions
from tests.support.captures import everything_stored, row_counts
from tests.support.service import Client
from tests.support.studio_project import StudioProject

ANSWERS = {"calm": "aaaaa", "slip": "aaaab", "split": "aaabb", "tie": "ab", "lone": "b", "checked": "aab"}


@pytest.fixture
def labelled(service, project):
    """Five raters who mostly agree, a few disputes, and gold on one of those."""
    answers = ANSWERS | {f"easy{n}": "ab"[n % 2] * 5 for n in range(20)}
    rows = [
        {"item": item, "rater": f"r{place}", "value": value, "item_attributes": {"size": len(given)}}
        for item, given in answers.items()
        for place, value in enumerate(given)
    ]
    service.ok("PUT", f"{project}/raters/key", {"role": "gold"})
    service.post_labels(project, [*rows, ("checked", "key", "b")])
    return project


def final(service, project, **params):
    rows = service.all(f"{project}/final", **params)
    return {row["item"]: (row["value"], row["decided_by"]) for row in rows if not row["item"].startswith("easy")}


def queue(service, project, **params):
    return [row["item"] for row in service.all(f"{project}/review", limit=2, **params)]


def reviewer(service, name):
    return Client(service.address, service.ok("POST", "/tokens", {"name": name})["token"])


@pytest.mark.both_databases
def test_a_ruling_shows_at_once_and_can_be_taken_back(service, labelled, monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_LABELS", 1)
    service.tick()
    before = final(service, labelled, limit=4)
    assert before.pop("tie")[1] == "consensus"
    assert before == {
        **dict.fromkeys(("calm", "slip", "split"), ("a", "consensus")),
        "lone": ("b", "single"),
        "checked": ("b", "gold"),
    }
    assert queue(service, labelled) == ["tie", "split", "slip"]

    with reviewer(service, "Mia") as mia:
        ruling = mia.ok("POST", f"{labelled}/rulings", {"item": "split", "value": "B", "note": " Sarcasm. "})
    assert (ruling["value"], ruling["note"], ruling["ruled_by"]) == ("b", "Sarcasm.", "Mia")
    service.post_labels(labelled, [{"item": "unseen", "rater": "r0", "value": "a", "adjudication": True}])
    with monkeypatch.context() as patch:
        patch.setattr("kappawatch.consensus.job.prepare_read", lambda *_, **__: None)  # as while a large fit rests
        assert service.ok("GET", f"{labelled}/final")["stale"]
        after = final(service, labelled)
        assert (after["split"], after["unseen"]) == (("b", "adjudication"), ("a", "adjudication"))
        assert queue(service, labelled) == ["tie", "slip"]
    for name in ("majority", "disagreements"):
        rows = {row["item"]: row for row in service.all(f"{labelled}/{name}")}
        said = {item: [rows[item][key] for key in ("majority", "ruling", "decided_by", "overruled")] for item in rows}
        assert said["split"] == ["a", "b", "adjudication", True]
        assert (said["checked"], said["slip"]) == (["a", "b", "gold", True], ["a", None, None, False])

    assert [row["item"] for row in service.all(f"{labelled}/rulings", limit=1)] == ["unseen", "split"]
    assert service.all(f"{labelled}/rulings", category="B") == service.all(f"{labelled}/rulings", with_note=True)
    assert service.all(f"{labelled}/rulings", item="split") == [ruling]
    service.ok("DELETE", f"{labelled}/rulings/{ruling['id']}")
    assert (final(service, labelled)["split"], queue(service, labelled)[1]) == (("a", "consensus"), "split")
    assert service.delete(f"{labelled}/rulings/{ruling['id']}").status_code == 404


def test_the_queue_takes_every_filter_and_both_lists_come_as_csv(service, labelled):
    service.ok("PUT", f"{labelled}/raters/judge", {"role": "model"})
    service.post_labels(labelled, [("calm", "judge", "b")])
    for params, expected in (
        ({"rater": "r4"}, ["split", "slip"]),
        ({"rater": "judge"}, ["calm"]),
        ({"a": "r0", "b": "r3"}, ["split"]),
        ({"category": "b", "where": "size:5"}, ["split", "slip"]),
        ({"where": "size:2"}, ["tie"]),
    ):
        assert queue(service, labelled, **params) == expected
    assert list(final(service, labelled, where="size:3")) == ["checked"]
    header, *rows = csv.reader(service.get(f"{labelled}/review?format=csv").content.decode("utf-8-sig").splitlines())
    assert header == ["item", "value", "decided_by", "confidence", "n_labels"]
    assert [(row[0], row[4]) for row in rows] == [("tie", "2"), ("split", "5"), ("slip", "5")]
    assert "checked,b,gold,1.0,3" in service.get(f"{labelled}/final?format=csv").text


def test_the_queue_counts_no_item_that_an_undo_has_deleted(service, project, runtime):
    def count():
        queue(service, project)
        with runtime.database.read() as connection:
            labels = ItemLabels(connection, projects.find_by_id(connection, 1), questions.choose(connection, 1, None))
            return len(lists.queue(labels, "all", ItemFilter()))

    service.post_labels(project, [("kept", "ana", "a")])
    imported = service.post(f"{project}/imports", files={"file": ("a.csv", "item,rater,label\n1,ana,a\n1,ben,b\n")})
    assert count() == 1
    service.ok("POST", f"{project}/imports/{imported.json()['id']}/undo")
    assert count() == 0


@pytest.mark.parametrize("answer", [str, list])
def test_a_ruling_within_the_merged_majority_does_not_overrule_it(service, project, answer):
    rows = [(item, f"r{place}", answer(value)) for item in "123" for place, value in enumerate("aabc")]
    service.post_labels(project, rows)
    service.ok("PUT", f"{project}/questions/label", {"merge": [["a", "b"]]})
    for item, value in zip("123", "abc", strict=True):
        service.ok("POST", f"{project}/rulings", {"item": item, "value": answer(value)})
    for name, expected in (("disagreements", {"3"}), ("majority", {"2", "3"})):
        assert {row["item"] for row in service.all(f"{project}/{name}") if row["overruled"]} == expected


def test_nobody_overwrites_a_ruling_unawares(service, labelled):
    address, ahead = f"{labelled}/rulings", (clock.now() + timedelta(minutes=2)).isoformat()
    service.post_labels(
        labelled, [{"item": "tie", "rater": "r4", "value": "a", "adjudication": True, "labeled_at": ahead}]
    )
    (first,) = service.all(address)
    refused = service.post(address, json={"item": "tie", "value": "b"})
    assert refused.status_code == 409 and 'r4 has already settled "tie" as "a"' in refused.json()["detail"]
    second = service.ok("POST", address, {"item": "tie", "value": "b", "replaces": first["id"]})
    assert (second["ruled_by"], final(service, labelled)["tie"]) == ("admin", ("b", "adjudication"))
    assert service.post(address, json={"item": "tie", "value": "a", "replaces": first["id"]}).status_code == 409
    assert service.delete(f"{service.create_project('other')}/rulings/{second['id']}").status_code == 404
    service.ok("DELETE", f"{address}/{second['id']}")
    assert service.all(address) == [first]


def test_a_ruling_that_could_not_count_is_refused_and_leaves_nothing(service, labelled, runtime):
    address = f"{labelled}/rulings"
    service.ok("PUT", f"{labelled}/raters/r4", {"excluded": True})
    with reviewer(service, "r4") as excluded:
        before = row_counts(runtime)
        assert excluded.post(address, json={"item": "tie", "value": "a"}).status_code == 409
    for body, status in (
        ({"item": "nothing", "value": "a"}, 404),
        ({"item": "checked", "value": "a"}, 409),
        ({"item": "tie", "value": ["a", "b"]}, 422),
        ({"item": "tie", "value": None}, 422),
        ({"item": "tie", "value": "a", "note": "x" * 2_001}, 422),
    ):
        assert service.post(address, json=body).status_code == status
    assert row_counts(runtime) == before
    service.ok("PUT", f"{labelled}/questions/label", {"categories": ["a", "b"]})
    assert service.post(address, json={"item": "tie", "value": "c"}).status_code == 422


def test_a_reviewers_correction_in_a_tool_is_a_ruling_that_only_the_tool_can_undo(service, project):
    studio = StudioProject(service)
    first = studio.annotate(1, 1, tone="Pos")
    studio.annotate(1, 2, tone="Neg")
    studio.annotate(1, 3, tone="Pos")
    studio.edit(first, 9, tone="Neg")
    for body in studio.webhooks:
        service.ok("POST", f"{project}/webhooks/label-studio", body)
    studio.stop()
    assert final(service, project, question="tone") == {"1": ("Neg", "adjudication")}
    assert queue(service, project, question="tone") == []
    service.ok("PUT", f"{project}/raters/9", {"display_name": "Ines"})
    (ruling,) = service.all(f"{project}/rulings", question="tone")
    assert (ruling["ruled_by"], ruling["display_name"], ruling["is_correction"]) == ("9", "Ines", True)
    refused = service.post(f"{project}/rulings", json={"item": "1", "question": "tone", "value": "Pos"})
    assert "Ines has already" in refused.text
    assert service.delete(f"{project}/rulings/{ruling['id']}").status_code == 409


@pytest.mark.parametrize("gone", ["/raters/Mia", "/questions/label", ""])
def test_a_note_goes_with_its_author_question_or_project(service, labelled, runtime, gone):
    with reviewer(service, "Mia") as mia:
        mia.ok("POST", f"{labelled}/rulings", {"item": "tie", "value": "a", "note": "Private remark"})
    assert "Private remark" in everything_stored(runtime)
    service.ok("DELETE", f"{labelled}{gone}")
    service.tick()
    assert "Private remark" not in everything_stored(runtime)


def test_a_ruling_and_its_note_survive_the_labels_export_and_go_with_its_undo(service, labelled):
    ruling = service.ok("POST", f"{labelled}/rulings", {"item": "tie", "value": "b", "note": "=1,\nor so"})
    copy = service.create_project("copy")
    imported = service.post(
        f"{copy}/imports", files={"file": ("a.csv", service.get(f"{labelled}/labels?format=csv").content)}
    )
    (copied,) = service.all(f"{copy}/rulings")
    assert copied | {"id": ruling["id"]} == ruling
    service.ok("POST", f"{copy}/imports/{imported.json()['id']}/undo")
    assert row_counts(service.runtime)["ruling_notes"] == 1
