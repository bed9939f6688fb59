"""Undoing the import of tables."""

import random

import pytest
from sqlalchemy import select

from kappawatch.domain import clock
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.contents import Upload
from kappawatch.store.db.tables import labeling
from kappawatch.store.imports import leftovers
from kappawatch.store.projects import projects, question_deletion, questions
from tests.support.captures import answers, everything_stored, row_counts
from tests.support.data import from_table
from tests.support.service import Client
from tests.support.uploads import counts, imported, rows, undo

pytestmark = pytest.mark.both_databases

TIMED = "item,rater,label,labeled_at"
JOURNAL = ("import_steps", "import_repeats", "overwrites")


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


def stored(runtime):
    """Every row that an import can add or change."""
    tables = labeling.labels, labeling.items, labeling.raters, labeling.questions, labeling.spellings
    with runtime.database.read() as connection:
        return {table.name: connection.execute(select(table).order_by(table.c.id)).all() for table in tables}


def project_id(runtime):
    with runtime.database.read() as connection:
        return projects.get(connection, "reviews").id


def values(service, project):
    return {f"{label['item']}/{label['rater']}": label["value"] for label in service.all(f"{project}/labels")}


def declared(service, project):
    scales = {question["name"]: question["scale"] for question in service.all(f"{project}/questions")}
    return scales, {label["rater"]: label["role"] for label in service.all(f"{project}/labels")}


def test_an_undo_leaves_every_row_as_it_was(service, runtime, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "nominal"})
    service.post_labels(project, [{"item": "1", "rater": "ann", "value": "1", "item_text": "real"}, ("1", "bob", "2")])
    imported(service, project, {"right.csv": rows("2,ann,1", "2,bob,1")})
    before = stored(runtime)
    wrong = rows(
        "1,ann,label,3,wrong,",
        "1,bob,label,4,wrong,2020-01-01 10:00",
        "2,bob,label,1,other,",
        "3,cy,tone,x,new,",
        header="item,rater,question,label,text,labeled_at",
    )
    codebook = '[questions.label]\nscale = "ordinal"\n[raters]\nann = "model"\ncy = "gold"'
    reply = imported(service, project, wrong, codebook, text="text")
    assert undo(service, project, reply) == {
        "id": reply["id"],
        "name": "labels.csv",
        "removed": 1,
        "restored": 1,
        "declarations": ["label"],
        "roles": ["ann"],
        "removed_raters": ["cy"],
        "removed_questions": ["tone"],
    }
    assert stored(runtime) == before
    assert service.all(f"{project}/imports")[0]["state"] == "undone"
    assert service.post(f"{project}/imports/{reply['id']}/undo").status_code == 409

    again = imported(service, project, wrong, codebook, text="text")
    assert (again["repeat"], counts(again), again["id"] > reply["id"]) == (False, (1, 1, 2), True)


def test_scores_history_and_alerts_follow(service, project, advance):
    right = from_table([[45, 5], [5, 45]])
    assert service.score(project, right)["cohen_kappa"]["value"] == pytest.approx(0.8)
    advance(minutes=10)
    reply = imported(service, project, rows(*(f"i{n},ben,{'ab'[n % 2]}" for n in range(100))))
    assert service.score(project)["cohen_kappa"]["value"] == pytest.approx(0, abs=0.05)
    assert [alert["state"] for alert in service.all(f"{project}/alerts")] == ["firing"]
    advance(minutes=10)
    undo(service, project, reply)
    assert service.score(project)["cohen_kappa"]["value"] == pytest.approx(0.8)
    assert [alert["state"] for alert in service.all(f"{project}/alerts")] == ["resolved"]
    assert [point["cohen_kappa"]["value"] for point in service.all(f"{project}/history")] == pytest.approx([0.8, 0.8])


def test_a_late_undo_keeps_the_history(service, project, advance):
    reply = imported(service, project, rows("other,ann,a"))
    service.score(project, from_table([[45, 5], [5, 45]]))
    before = service.all(f"{project}/history")
    advance(days=2)
    undo(service, project, reply)
    assert service.all(f"{project}/history") == before != []


@pytest.mark.parametrize("time", ["", "2024-05-17T10:00:00Z"])
def test_what_arrived_since_stays_even_if_it_repeated_the_import(service, project, time):
    reply = imported(service, project, rows(*(f"{n},ann,a,{time}" for n in range(4)), header=TIMED))
    service.post_labels(project, [("0", "ann", "b"), ("1", "bob", "b")])
    assert service.post_labels(project, [{"item": "2", "rater": "ann", "value": "a", "labeled_at": time or None}]) == 0
    later = imported(service, project, {"later.csv": rows(f"3,ann,a,{time}", f"4,bob,a,{time}", header=TIMED)})
    undo(service, project, reply)
    assert values(service, project) == {"0/ann": "b", "1/bob": "b", "2/ann": "a", "3/ann": "a", "4/bob": "a"}
    undo(service, project, later)
    assert values(service, project) == {"0/ann": "b", "1/bob": "b", "2/ann": "a"}


@pytest.mark.parametrize("date", ["", "2024-05-17"])
@pytest.mark.parametrize("seed", range(2))
def test_in_any_order_the_last_word_that_was_not_undone_counts(service, project, seed, date):
    rng, words, standing = random.Random(seed), [], []
    for number in range(24):
        said = {f"{item}/ann": rng.choice("ab") for item in rng.sample("123", 2)}
        action = rng.choice(["import"] * 4 + ["undo"] * 3 + ["post"])
        if action == "undo" and standing:
            reply = standing.pop(rng.randrange(len(standing)))
            undo(service, project, reply)
            words = [(owner, each) for owner, each in words if owner != reply["id"]]
        elif action == "post":
            sent = [{"item": key[0], "rater": "ann", "value": v, "labeled_at": date or None} for key, v in said.items()]
            service.post_labels(project, sent)
            words.append((None, said))
        else:
            said[f"own {number}/rater {number % 3}"] = "a"
            lines = (f"{key.replace('/', ',')},{value},{date}" for key, value in said.items())
            standing.append(imported(service, project, rows(*lines, header=TIMED)))
            words.append((standing[-1]["id"], said))
        expected = {key: value for _, each in words for key, value in each.items()}
        assert values(service, project) == expected
        left = stored(service.runtime)
        assert {row.name for row in left["items"]} == {key.split("/")[0] for key in expected}
        assert {row.name for row in left["raters"]} == {key.split("/")[1] for key in expected}


@pytest.mark.parametrize("second", ["ordinal", "interval"])
@pytest.mark.parametrize("first_undone", [0, 1])
def test_declarations_and_roles_come_back_in_any_order(service, project, second, first_undone):
    service.post_labels(project, [("0", "ann", 1)])
    settings = [("ordinal", "model"), (second, "model" if second == "ordinal" else "gold")]
    replies = [
        imported(service, project, rows(f"{number + 1},ann,2"), f'[raters]\nann = "{role}"', scale=scale)
        for number, (scale, role) in enumerate(settings)
    ]
    undo(service, project, replies[first_undone])
    scale, role = settings[1 - first_undone]
    assert declared(service, project) == ({"label": scale}, {"ann": role})
    undo(service, project, replies[1 - first_undone])
    assert declared(service, project) == ({"label": None}, {"ann": "human"})


def test_a_later_declaration_stays_even_if_it_repeated_the_import(service, runtime, project):
    reply = imported(service, project, rows("1,ann,2"), '[raters]\nann = "model"', scale="ordinal")
    service.ok("PUT", f"{project}/questions/label", {"scale": "ordinal"})
    service.ok("PUT", f"{project}/raters/ann", {"role": "model"})
    undo(service, project, reply)
    assert declared(service, project) == ({"label": "ordinal"}, {})
    assert [(row.name, row.role) for row in stored(runtime)["raters"]] == [("ann", "model")]


def test_a_model_whose_later_labels_stay_does_not_turn_human(service, project):
    reply = imported(service, project, rows("1,gpt,a,model", header="item,rater,label,role"))
    service.post_labels(project, [("2", "gpt", "a")])
    undo(service, project, reply)
    assert declared(service, project)[1] == {"gpt": "model"}


def test_a_wrong_text_goes_and_one_that_was_sent_again_stays(service, project):
    reply = imported(service, project, rows("1,ann,a,one", "2,ann,a,two", header="item,rater,label,text"), text="text")
    service.post_labels(project, [("1", "bob", "a"), {"item": "2", "rater": "bob", "value": "a", "item_text": "two"}])
    undo(service, project, reply)
    assert [label["item_text"] for label in service.all(f"{project}/labels")] == [None, "two"]


def test_a_forgotten_import_keeps_its_labels_when_an_earlier_one_is_undone(service, project):
    first = imported(service, project, rows("1,ann,a", "2,ann,a"))
    second = imported(service, project, {"other.csv": rows("1,ann,a")})
    service.ok("DELETE", f"{project}/imports/{second['id']}")
    assert service.post(f"{project}/imports/{second['id']}/undo").status_code == 404
    undo(service, project, first)
    assert values(service, project) == {"1/ann": "a"}


def test_an_interrupted_import_is_undone_and_so_is_its_fault(service, runtime, project):
    before = stored(runtime)
    upload = Upload([InputFile("labels.csv", rows(*(f"{n},ann,a" for n in range(500))).encode())])
    database, number = runtime.database, project_id(runtime)

    def try_to_undo(written, total):
        (record,) = service.all(f"{project}/imports")
        assert "still running" in service.post(f"{project}/imports/{record['id']}/undo").json()["detail"]
        raise Killed

    with pytest.raises(Killed):
        importer.store(database, number, upload, importer.check(database, number, upload), try_to_undo)
    (record,) = service.all(f"{project}/imports")
    assert 0 < undo(service, project, record)["removed"] == record["written"] < 500
    assert (stored(runtime), service.ok("GET", project)["faults"]) == (before, [])


def test_a_large_undo_lets_labels_in_and_is_taken_up_again(service, runtime, project, monkeypatch):
    reply = imported(service, project, rows(*(f"{n},ann,a" for n in range(1_000))))
    remove_items, calls = leftovers.remove_items, []

    def die_at_the_second_turn(*arguments):
        calls.append(1)
        return remove_items(*arguments) if len(calls) == 1 else kill()

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(leftovers, "remove_items", die_at_the_second_turn)
        importer.take_back(runtime.database, project_id(runtime), reply["id"])
    status = service.ok("GET", project)
    assert 0 < status["n_labels"] < 1_000
    assert "Undo it again" in status["faults"][0]["message"]
    service.post_labels(project, [("5", "ann", "a")])
    undo(service, project, reply)
    assert (values(service, project), service.ok("GET", project)["faults"]) == ({"5/ann": "a"}, [])
    assert [row_counts(runtime)[table] for table in JOURNAL] == [0, 0, 0]


def test_only_the_admin_undoes_and_only_within_the_project(service, project):
    reply = imported(service, project, rows("1,ann,a"))
    path = f"/imports/{reply['id']}/undo"
    with Client(service.address, service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]) as client:
        assert client.post(project + path).status_code == 403
    assert service.post(service.create_project("other") + path).status_code == 404
    assert answers(service, project, "label") == {"1/ann": "a"}


def test_an_erased_rater_leaves_no_trace_and_no_undo_brings_them_back(service, runtime, project):
    service.post_labels(project, [("1", "zofia", "a"), ("1", "bob", "a")])
    reply = imported(service, project, {"zofia.csv": rows("1,zofia,b", "1,bob,b")}, '[raters]\nzofia = "model"')
    service.ok("DELETE", f"{project}/raters/zofia")
    assert "zofia" not in everything_stored(runtime)
    undo(service, project, reply)
    assert values(service, project) == {"1/bob": "a"}


def test_a_deleted_question_leaves_no_trace_and_its_namesake_is_left_alone(service, runtime, project):
    service.ok("PUT", f"{project}/questions/tone", {"categories": ["secret", "1"]})
    reply = imported(service, project, rows("1,ann,1"), question="tone", categories="1,2")
    with runtime.database.write() as connection:  # as far as a deletion that is cut off comes
        number = projects.get(connection, "reviews").id
        question_deletion.begin(connection, number, questions.of_project(connection, number)["tone"], clock.now())
    service.post_labels(project, [{"item": "1", "rater": "ann", "value": "x", "question": "tone"}])
    undo(service, project, reply)  # before the job has removed the old question's rows
    service.tick()
    assert "secret" not in everything_stored(runtime)
    assert answers(service, project, "tone") == {"1/ann": "x"}
    assert service.all(f"{project}/questions")[0]["categories"] is None


def test_a_deleted_project_leaves_no_record_of_its_imports(service, runtime, project):
    for extra in ("2", "3"):
        imported(service, project, rows("1,ann,1", f"{extra},ann,1"), scale="ordinal")
    assert all(row_counts(runtime)[table] for table in JOURNAL)
    service.ok("DELETE", project)
    service.tick()
    assert [row_counts(runtime)[table] for table in (*JOURNAL, "imports")] == [0, 0, 0, 0]
