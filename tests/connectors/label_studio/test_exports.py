import csv
import json

import pytest

from kappawatch.connectors.label_studio import exports
from kappawatch.domain import clock
from kappawatch.domain.errors import InvalidInputError
from kappawatch.store.projects import projects
from kappawatch.store.tools import annotations, installations
from tests.support.captures import FOLDER, answers, captured, table
from tests.support.files import by_question, read

# Read off export.json by hand. Task 2 has two annotations by user 2 and a skip by user 4.
HUMANS = table(Positive="3/3 6/2 6/3 7/2 7/3 9/1 9/2", Neutral="1/2 1/4 2/2 9/3", Negative="1/3 2/3 4/4", Mixed="3/2")


def csv_rows():
    with (FOLDER / "label_studio/export.csv").open(newline="") as file:
        return list(csv.DictReader(file))


READERS = {
    "json": lambda: exports.read_json(captured("label_studio/export.json")),
    "json_min": lambda: exports.read_rows(captured("label_studio/export-min.json")),
    "csv": lambda: exports.read_rows(csv_rows()),
}


def store(service, changes):
    changed = False
    for part in changes.slices(20):
        with service.runtime.database.write() as connection:
            changed |= annotations.apply(connection, projects.get(connection, "reviews").id, part, clock.now())
    return changed


def test_each_export_is_recognised_and_other_files_are_not():
    assert exports.is_json_export(captured("label_studio/export.json"))
    assert not exports.is_json_export(captured("label_studio/export-min.json"))
    assert exports.is_row_export(captured("label_studio/export-min.json")[0])
    assert exports.is_row_export(csv_rows()[0])
    assert not exports.is_row_export(["id", "annotator", "label", "created_at"])


@pytest.mark.both_databases
def test_the_json_export_gives_humans_gold_and_no_copy_of_a_prediction(service, project):
    store(service, READERS["json"]())
    # Task 9 was imported with three annotations, which Label Studio marked as ground truth although they differ.
    assert answers(service, project) == HUMANS | {"1/ground truth": "Neutral"}


@pytest.mark.parametrize("kind", ["json_min", "csv"])
def test_row_exports_give_the_same_answers(service, project, kind):
    store(service, READERS[kind]())
    # These formats do not tell that 5/1 was copied from a prediction.
    assert answers(service, project) == HUMANS | {"5/1": "Positive"}
    assert answers(service, project, "stars") == {"1/2": 4, "1/3": 2, "1/4": 3}
    assert answers(service, project, "count") == {"1/2": 2, "1/3": 2.5, "1/4": 1}
    assert answers(service, project, "category")["1/2"] == ["Home>Kitchen", "Office"]
    assert not {"text", "image"} & {question["name"] for question in service.all(f"{project}/questions")}


@pytest.mark.parametrize("order", [("json", "csv", "json_min"), ("csv", "json_min", "json")])
def test_an_annotation_counts_once_whichever_exports_brought_it(service, project, order):
    for kind in order:
        store(service, READERS[kind]())
    assert answers(service, project) == HUMANS | {"1/ground truth": "Neutral"}
    assert not any(store(service, READERS[kind]()) for kind in order)


def test_scales_are_inferred_from_the_answers():
    questions = READERS["json"]().questions
    scales = {name: question.scale for name, question in questions.items() if question.scale}
    assert scales == {
        "stars": "ordinal",
        "count": "interval",
        "category": "multilabel",
        "entities": "spans",
        "boxes": "boxes",
    }
    assert {name for name in questions if questions[name].unsupported} == {"certainty", "note"}


def test_a_row_export_without_any_disagreement_asks_which_columns_are_answers():
    rows = [row for row in csv_rows() if row["id"] == "6"]
    with pytest.raises(InvalidInputError, match="among: image, sentiment, text"):
        exports.read_rows(rows)
    assert list(exports.read_rows(rows, questions=["sentiment"]).questions) == ["sentiment"]


def test_a_row_export_tells_choices_from_prose_and_from_choices_per_region():
    rows = [csv_rows()[0] | {"annotation_id": str(n), "note": f"Note {n}", "sentiment": "ab"[n % 2]} for n in range(30)]
    rows[0] |= {"certainty": '["Sure", "Unsure"]', "topics": '{"choices": ["Price", "quality"]}'}
    questions = exports.read_rows(rows).questions
    assert {name for name in questions if questions[name].unsupported} == {"certainty", "note"}
    assert (questions["sentiment"].scale, questions["topics"].scale) == (None, "multilabel")


def test_a_bad_task_is_named():
    document = captured("label_studio/export.json")
    document[1]["annotations"][0]["created_at"] = "soon"
    with pytest.raises(InvalidInputError, match=r"Task 2 of the export cannot be read\. annotations\.0\.created_at"):
        exports.read_json(document)


def reinstalled(name):
    """The same ids, made a month earlier."""
    return (FOLDER / "label_studio" / name).read_text().replace("2026-12-31", "2026-11-30")


@pytest.mark.parametrize("name", ["export.json", "export.csv"])
def test_an_export_from_another_installation_is_refused(service, project, name):
    store(service, READERS["json"]())
    (other,) = read({name: reinstalled(name)}).annotations
    with service.runtime.database.read() as connection:
        project_id = projects.get(connection, "reviews").id
        installations.check_export(connection, project_id, READERS["csv"]().tasks)
        with pytest.raises(InvalidInputError, match="another installation"):
            installations.check_export(connection, project_id, other.tasks)


@pytest.mark.parametrize("name", ["export.json", "export.csv"])
def test_exports_of_two_installations_are_not_merged(name):
    files = {"ann.json": (FOLDER / "label_studio/export.json").read_text()}
    assert len(read(files | {name: (FOLDER / "label_studio" / name).read_text()}).annotations) == 2
    with pytest.raises(InvalidInputError, match=r"two installations.*--layout per-coder"):
        read(files | {name: reinstalled(name)})


def export_csv(rows):
    """Takes the task, annotator, text, tone and topic of each annotation."""
    lines = (f"{n},2026-05-17T14:30:00Z,{','.join(map(str, row))}" for n, row in enumerate(rows, 1))
    return "\n".join(["annotation_id,created_at,id,annotator,text,tone,topic", *lines])


def test_each_persons_own_export_can_be_read_as_a_coders_file():
    files = {
        "ann.csv": export_csv([(1, 1, "Late", "calm", "post"), (2, 1, "Broken", "angry", "ware")]),
        "bob.csv": export_csv([(8, 1, "Broken", "calm", "ware")]),
    }
    found = by_question(files, layout="per-coder", item=["text"])
    assert {key[1:]: value for key, value in found.items() if key[0] == "tone"} == {
        ("Late", "ann"): "calm",
        ("Broken", "ann"): "angry",
        ("Broken", "bob"): "calm",
    }
    assert {key[0] for key in found} == {"tone", "topic"}


@pytest.mark.parametrize(("tasks", "text"), [(6, "Parcel {} came a day late"), (30, "img/{}.jpg")])
def test_a_text_altered_in_one_row_is_no_question_and_what_was_left_out_is_named(tasks, text):
    rows = [[n, user, text.format(n), "calm", "post"] for n in range(tasks) for user in (1, 2)]
    rows[0][2:4] = "Altered", "angry"
    reading = read(export_csv(rows))
    assert list(reading.annotations[0].questions) == ["tone"]
    assert reading.notes == [
        'labels.csv: taken for the tasks\' data: "text", "topic". If one is a question, name it with --label.'
    ]


def test_a_flag_that_an_export_does_not_take_is_pointed_out():
    *_, note = read({"a.json": (FOLDER / "label_studio/export.json").read_text()}, missing=["Mixed"]).notes
    assert "without --missing" in note


@pytest.mark.parametrize(
    ("name", "reader"), [("export.json", exports.read_json), ("export-min.json", exports.read_rows)]
)
def test_ids_that_pandas_wrote_as_floats_are_the_same_ids(name, reader):
    text = (FOLDER / "label_studio" / name).read_text()
    assert reader(json.loads(text, parse_int=float)) == reader(json.loads(text))


def test_a_public_export_gives_its_published_labels(service, project, data_folder):
    folder = data_folder / "labelstudio_leoka"
    store(service, exports.read_json(json.loads((folder / "export.json").read_bytes())))
    with (folder / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    stored = {key: value for key, value in answers(service, project, "Category").items() if "ground truth" not in key}
    assert stored == {f"{row['item']}/{int(row['rater'][1:])}": row["label"].split("|") for row in rows}
    service.tick("recompute")
    alpha = service.ok("GET", f"{project}/scores", question="Category")["krippendorff_alpha"]["value"]
    assert alpha == pytest.approx(0.364209, abs=1e-6)
