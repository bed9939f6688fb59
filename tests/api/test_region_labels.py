"""Regions by REST, and through the labels export."""

import json

from tests.support.captures import answers
from tests.support.uploads import imported, undo, upload

SPAN = {"label": "org", "start": 4, "end": 8}
BOX = {"label": "cat", "x": 1, "y": 2.5, "width": 3, "height": 4, "rotation": 30}


def test_regions_are_stored_in_their_normal_form_and_come_back_through_the_export(service, project):
    padded = SPAN | {"end": 9, "text": "Acme "}
    rows = [
        {"item": "1", "rater": "ana", "value": [padded, SPAN]},
        {"item": "1", "rater": "ben", "value": []},
        {"item": "2", "rater": "ana", "value": [padded], "item_text": "The Acme office"},
        {"item": "2", "rater": "ana", "value": [BOX], "question": "objects"},
    ]
    service.post_labels(project, rows)
    spans = {"1/ana": [SPAN], "1/ben": [], "2/ana": [SPAN | {"text": "Acme"}]}
    assert service.post_labels(project, [("1", "ana", [SPAN])]) == 0

    export = service.get(f"{project}/labels", params={"format": "csv"}).text
    copy = service.create_project("copy")
    imported(service, copy, export)
    for each in (project, copy):
        assert answers(service, each, "label") == spans
        assert answers(service, each, "objects") == {"2/ana": [BOX]}
        assert not any(label["unscored"] for label in service.all(f"{each}/labels"))
    refused = upload(service, copy, export.replace('""end"": 8', '""end"": 2').replace('""end"":8', '""end"":2'))
    assert "line 2" in refused.text
    assert "is not after its start" in refused.text


def test_a_malformed_or_unfit_region_refuses_the_batch_and_names_its_place(service, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "spans", "categories": ["org"]})
    for value, cause in [
        ([SPAN, SPAN | {"end": 1}], "region (number 2): its end (1) is not after its start (4)"),
        ([SPAN | {"end": float("nan")}], "its end must be a finite number"),
        ([BOX], "holds boxes, but the question's scale is spans"),
        ("org", "must be a list of spans"),
        ([SPAN | {"label": "place"}], "not one of the declared categories"),
    ]:
        labels = [{"item": "1", "rater": "ana", "value": []}, {"item": "2", "rater": "ana", "value": value}]
        body = json.dumps({"labels": labels})
        reply = service.post(f"{project}/labels", content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code == 422
        assert "labels[1].value" in reply.json()["detail"]
        assert cause in reply.json()["detail"]
    assert service.all(f"{project}/labels") == []


def test_an_upload_takes_folders_as_the_names_of_its_files_and_can_be_undone(service, project):
    reply = imported(service, project, {"ana/1.ann": "T1\torg 4 8\tAcme\n", "ana/2.ann": "", "ben/1.ann": ""})
    assert answers(service, project, "label") == {"1/ana": [SPAN], "2/ana": [], "1/ben": []}
    undo(service, project, reply)
    assert service.all(f"{project}/labels") == []
