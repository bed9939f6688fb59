"""The labels CSV, imported into an empty project, gives the same labels and scores."""

import csv
import io
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.captures import answers, label_studio_bodies, row_counts
from tests.support.service import Client
from tests.support.uploads import upload

HEADER_0_1_0 = "item,rater,question,value,labeled_at,adjudication,item_url,item_text,role\r\n"
ODD = ["NA", "a|b", "[a]", "{}", "'q", "=1", " pad ", "#N/A", "1", "1.0", 1, 2.5, True, "true", "two\nlines", '"', "é;"]


def exported(service, project, **params):
    return service.get(f"{project}/labels", params={"format": "csv", **params}).content


def copy_of(service, project):
    copy = service.create_project("copy")
    reply = upload(service, copy, exported(service, project))
    assert reply.is_success, reply.text
    service.tick("recompute")
    return copy


def rounded(document):
    """Raters get other ids in the copy, so sums are taken in another order."""
    return json.loads(json.dumps(document), parse_float=lambda number: round(float(number), 9))


def everything(service, project):
    """All that is known of the questions that have labels. By `repr`, since 1 equals True."""
    labels = service.all(f"{project}/labels")
    found = {"labels": sorted(map(repr, labels)), "csv": exported(service, project)}
    for question in service.all(f"{project}/questions"):
        name = question["name"]
        if any(label["question"] == name for label in labels):
            found[name] = question
            for window in ("all", "recent"):
                scores = service.ok("GET", f"{project}/scores", question=name, window=window)
                scores["unjudged_questions"].sort(key=repr)  # the file does not hold the questions' order
                found[name, window] = rounded(scores | {"computed_at": None, "project": None})
                found[name, window, "raters"] = rounded(service.all(f"{project}/raters", question=name, window=window))
    return found


@pytest.fixture
def from_label_studio(service, project):
    """Spans, free text, ground truth, a correction, a prediction and a value outside the config."""
    for number, body in label_studio_bodies().items():
        if number <= 25:
            service.ok("POST", f"{project}/webhooks/label-studio", body)
    return project


@pytest.mark.both_databases
def test_a_label_studio_project_comes_back_whole(service, from_label_studio):
    project = from_label_studio
    labels = service.all(f"{project}/labels")
    corrections = service.all(f"{project}/labels", corrections=True)
    assert len({label["unscored"] for label in labels}) >= 3
    assert any(label["role"] == "gold" and label["entered_by"] for label in labels)
    assert corrections

    copy = copy_of(service, project)
    assert everything(service, copy) == everything(service, project)
    assert sorted(map(repr, service.all(f"{copy}/labels", corrections=True))) == sorted(map(repr, corrections))


def test_an_imported_export_can_be_undone(service, from_label_studio):
    copy = service.create_project("copy")
    imported = upload(service, copy, exported(service, from_label_studio)).json()
    service.ok("POST", f"{copy}/imports/{imported['id']}/undo")
    assert (service.all(f"{copy}/labels"), service.all(f"{copy}/questions")) == ([], [])


def fill(service, project, rng):
    """Simulated labels of every kind: live, dated and in bulk, with edits, retractions and adjudications."""
    raters = {
        "ana": {"display_name": "=Ana"},
        "Ana": {},
        "gold": {},
        "#REF!": {"excluded": True},
        "gpt": {"role": "model"},
        "old": {"role": "model", "excluded": True},
        "key": {"role": "gold"},
    }
    for name, settings in raters.items():
        service.ok("PUT", f"{project}/raters/{name.replace('#', '%23')}", settings)
    values = {
        "odd": lambda: rng.choice(ODD),
        "tags": lambda: rng.sample(ODD[:6], rng.randrange(3)),
        "tone": lambda: rng.choice(["low", "mid", "high", "typo"]),
        "size": lambda: rng.choice([1, 2, 3.5, -4]),
    }
    bulk = [f"i{n},{rater},tone,{values['tone']()}" for n in range(40, 50) for rater in ("ana", "key")]
    assert upload(service, project, "\n".join(["item,rater,question,label", *bulk])).is_success
    start = datetime(2024, 5, 1, tzinfo=UTC)
    for _ in range(4):
        rows = []
        for _ in range(200):
            question = rng.choice(list(values))
            time = start + timedelta(microseconds=rng.randrange(10**12))
            rows.append(
                {
                    "item": f"i{rng.randrange(50)}",
                    "rater": rng.choice(list(raters)),
                    "question": question,
                    "value": None if rng.random() < 0.05 else values[question](),
                    "labeled_at": time.isoformat() if rng.random() < 0.5 else None,
                    "adjudication": rng.random() < 0.05,
                    "item_text": rng.choice([None, " -text", "'"]),
                }
            )
        service.post_labels(project, rows)
    tone = {"scale": "ordinal", "categories": ["low", "mid", "high"], "weights": "linear"}
    service.ok("PUT", f"{project}/questions/tone", tone)
    service.ok("PUT", f"{project}/questions/size", {"scale": "interval"})


@pytest.mark.both_databases
@pytest.mark.parametrize("seed", range(2))
def test_any_labels_come_back_with_the_same_scores(service, project, seed):
    fill(service, project, random.Random(seed))
    copy = copy_of(service, project)
    service.ok("PUT", project, {"score_first": 2, "recent_labels": 20})
    service.ok("PUT", copy, {"score_first": 2, "recent_labels": 20})
    service.tick("recompute")
    assert everything(service, copy) == everything(service, project)


def test_what_the_importing_project_has_declared_stands(service, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "ordinal"})
    service.post_labels(project, [("1", "ana", 3)])
    other = service.create_project("other")
    service.ok("PUT", f"{other}/questions/label", {"scale": "interval"})
    assert upload(service, other, exported(service, project)).is_success
    assert service.all(f"{other}/questions")[0]["scale"] == "interval"


def test_an_export_by_0_1_0_imports_even_with_spans(service, project):
    rows = "1,ana,label,NA,2024-05-17T14:30:00Z,false,,,human\r\n1,key,label,'=a,,false,,,gold\r\n"
    rows += '1,ana,names,"[{""start"":0,""end"":4}]",,false,,,human\r\n'
    assert upload(service, project, "\ufeff" + HEADER_0_1_0 + rows).is_success
    assert answers(service, project, "label") == {"1/ana": "NA", "1/key": "=a"}
    assert answers(service, project, "names") == {"1/ana": [{"start": 0, "end": 4}]}
    assert [each["name"] for each in service.all(f"{project}/questions") if each["unsupported"]] == ["names"]


def test_an_export_with_a_column_of_a_later_release_is_still_one(service, project):
    service.post_labels(project, [("1", "ana", "a|b")])
    header, row = exported(service, project).splitlines()
    reply = upload(service, service.create_project("other"), header + b",later\n" + row + b",x\n")
    assert reply.json()["tables"][0]["layout"] == "kappawatch export"


def test_an_export_that_was_rearranged_in_a_spreadsheet_is_still_one(service, project):
    service.post_labels(project, [("1", "ana", 2)])
    header, row = (line.split(",")[::-1] for line in exported(service, project).decode("utf-8-sig").splitlines())
    other = service.create_project("other")
    assert upload(service, other, f"Labels of May\n\n{';'.join(header).upper()}\n{';'.join(row)}\n").is_success
    assert exported(service, other) == exported(service, project)


def test_the_list_of_corrections_is_not_taken_for_the_raters_own_answers(service, from_label_studio):
    reply = upload(service, from_label_studio, exported(service, from_label_studio, corrections=True))
    assert (reply.status_code, "corrections" in reply.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("column", "cell"),
    [("value", "[NaN]"), ("declaration", '{"scale":"big"}'), ("corrections", "[1]"), ("made_at", "soon")],
)
def test_a_damaged_cell_is_named(service, project, column, cell):
    service.post_labels(project, [("1", "ana", ["a"])])
    (row,) = csv.DictReader(io.StringIO(exported(service, project).decode("utf-8-sig")))
    writer = csv.DictWriter(damaged := io.StringIO(), list(row))
    writer.writeheader()
    writer.writerow(row | {column: cell})
    reply = upload(service, project, damaged.getvalue())
    assert (reply.status_code, f'line 2, column "{column}"' in reply.json()["detail"]) == (422, True)


def ingest(service, project):
    return Client(service.address, service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"])


@pytest.mark.both_databases
def test_an_ingest_token_changes_no_role_and_no_declaration_through_a_file(service, project):
    declared = service.create_project("declared")
    service.ok("PUT", f"{declared}/questions/label", {"scale": "ordinal"})
    service.post_labels(declared, [("1", "ana", 3)])
    choice = '{"from_name": "label", "to_name": "t", "type": "choices", "value": {"choices": ["a"]}}'
    annotation = f'"id": 1, "completed_by": 2, "created_at": "2024-05-17T14:30:00Z", "result": [{choice}]'
    files = [
        *(f"item,rater,label,role\n1,ann,a,human\n1,key,b,{role}\n" for role in ("gold", "model", "excluded")),
        "item,rater,label\n1,ann,a\n1,gold,b\n",
        HEADER_0_1_0 + "1,key,label,a,,false,,,gold\r\n",
        exported(service, declared),
        {"export.json": f'[{{"id": 1, "data": {{}}, "annotations": [{{{annotation}, "ground_truth": true}}]}}]'},
    ]
    with ingest(service, project) as client:
        before = row_counts(service.runtime)
        assert [upload(client, project, file).status_code for file in files] == [403] * len(files)
        assert row_counts(service.runtime) == before


def test_an_ingest_token_may_send_roles_and_scales_that_the_project_has_already(service, from_label_studio):
    with ingest(service, from_label_studio) as client:
        assert upload(client, from_label_studio, exported(service, from_label_studio)).status_code == 200
        assert upload(client, from_label_studio, "item,rater,label,role\n1,ann,a,human\n").status_code == 200
